"""Reading files, and what their names say: whether they are compressed, and which folders they would give away."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zlib import crc32

from shikaku_sat.errors import InputError

SUFFIXES = (".gz", ".xz", ".bz2")

MAX_FILE_BYTES = 256 << 20

StrPath = str | os.PathLike[str]

# With utf_16_le or utf_16_be in the list, short files are garbled. So UTF-16 needs its byte order mark.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# A grid looks like a mess to charset-normalizer, which would reject it at its usual threshold of 0.2.
_MOST_MESS = 10.0
# Linux follows no more, and a loop of links must end.
_MOST_LINKS = 40
# To look for each in turn is three times as fast as a pattern.
_CONTROLS = [chr(code) for code in (*range(0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20))]

# A path can name a person, a client or a project, so a file that may be published has none.
# These are the folders of one that starts from a root, a drive or a home. Within quotes they may have spaces.
# In a backend's name, the path follows "command:".
_FOLDERS = re.compile(
    r"""(?<=["'])(?:[A-Za-z]:|~)?[/\\](?:[^"'/\\]++[/\\])++"""
    r"""|(?:(?<![^\s=])|(?<=command:))(?:[A-Za-z]:|~)?[/\\](?:[^\s/\\]++[/\\])++"""
)


def split_suffix(path: str | os.PathLike[str]) -> tuple[str, str | None]:
    """The name without its compression suffix, and that suffix."""
    name = os.fspath(path)
    plain, suffix = os.path.splitext(name)
    return (plain, suffix.lower()) if suffix.lower() in SUFFIXES else (name, None)


def compressing(file: IO[bytes], suffix: str) -> Any:
    """A file that passes what it gets to `file`, and leaves that open."""
    import bz2
    import gzip
    import lzma

    if suffix == ".gz":
        # With no name and no date in it, the same text gives the same bytes. Level 9 takes five times as long.
        return gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0)
    return lzma.LZMAFile(file, "wb") if suffix == ".xz" else bz2.BZ2File(file, "wb")


@contextmanager
def inflating(file: IO[bytes], suffix: str | None) -> Iterator[Any]:
    """What `file` holds. Read no more than you can keep: a small file can hold a great deal."""
    if suffix is None:
        yield file
        return
    import bz2
    import gzip
    import lzma
    import zlib

    try:
        with gzip.open(file) if suffix == ".gz" else lzma.open(file) if suffix == ".xz" else bz2.open(file) as inflated:
            yield inflated
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        raise InputError(f"its name ends in {suffix}, but it is cut short or damaged, or is not compressed") from None


def read_file(path: StrPath) -> str:
    """The text of a file, or of standard input for `-`. Its suffix says if it is compressed. Errors do not name it."""
    from charset_normalizer import from_bytes

    with inflating(io.BytesIO(read_stored_bytes(path)), split_suffix(path)[1]) as inflated:
        data = inflated.read(MAX_FILE_BYTES + 1)
    check_file_size(len(data), " once it is decompressed")
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=_MOST_MESS, preemptive_behaviour=False)
    # Its own ranking is made for prose, and takes a short grid in UTF-8 for Windows-1252.
    decoded = min(readings, key=lambda each: each.encoding == "cp1252", default=None)
    text = "" if decoded is None else str(decoded)
    if decoded is None or any(control in text for control in _CONTROLS):
        raise InputError(
            "this is a binary file, or text in an unknown encoding; save it as UTF-8. "
            "If it is compressed or a spreadsheet, its name must end in the suffix, such as .gz or .xlsx"
        )
    return text


def read_stored_bytes(path: StrPath) -> bytes:
    """As they are in the file, which must be within the limit."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if sys.stdin else b""
        else:
            with open(path, "rb") as file:
                size = os.fstat(file.fileno()).st_size
                check_file_size(size)
                data = file.read() if size else file.read(MAX_FILE_BYTES + 1)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {reason_for(error)}") from None
    check_file_size(len(data))
    return data


def read_bytes(path: StrPath) -> bytes:
    """With no limit on the size, so only for a job whose memory can be limited."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read it: {reason_for(error)}") from None


def descriptor_of(path: StrPath) -> int | None:
    """The open file of this process that a name such as /dev/stdout or /dev/fd/63 stands for."""
    name = os.fspath(path)
    for _ in range(_MOST_LINKS):
        folder, last = os.path.split(name)
        if last.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(last)
        if not os.path.islink(name):
            break
        name = os.path.join(folder, os.readlink(name))
    return None


def check_file_size(size: int, when: str = "") -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"it is over the limit of {MAX_FILE_BYTES >> 20} MiB{when}")


def reason_for(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


def folder_tag(folder: str) -> str:
    """Enough to tell a few folders apart, and too little to work out a name from."""
    plain = folder.replace("\\", "/").rstrip("/")
    return f"{crc32(plain.encode(errors='replace')) & 0xFFFF:04x}"


def without_folders(text: str) -> str:
    """`/home/me/bin/kissat -q` becomes `@1f3a/kissat -q`."""
    return _FOLDERS.sub(lambda folders: f"@{folder_tag(folders[0])}/", text)
