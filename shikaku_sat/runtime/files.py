"""Reading text from files."""

import io
import os
import re
import sys
from pathlib import Path

from shikaku_sat.errors import InputError
from shikaku_sat.runtime.compression import inflating, split_suffix

MAX_FILE_BYTES = 256 << 20

StrPath = str | os.PathLike[str]

# With utf_16_le or utf_16_be in the list, short files are garbled. So UTF-16 needs its byte order mark.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# A grid looks like a mess to charset-normalizer, which would reject it at its usual threshold of 0.2.
_MOST_MESS = 10.0
# Linux follows no more, and a loop of links must end.
_MOST_LINKS = 40
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def read_file(path: StrPath) -> str:
    """The text of a file, or of standard input for `-`. Its suffix says if it is compressed. Errors do not name it."""
    from charset_normalizer import from_bytes

    with inflating(io.BytesIO(read_stored_bytes(path)), split_suffix(path)[1]) as inflated:
        data = inflated.read(MAX_FILE_BYTES + 1)
    check_file_size(len(data), " once it is decompressed")
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=_MOST_MESS, preemptive_behaviour=False)
    # Its own ranking is made for prose, and takes a short grid in UTF-8 for Windows-1252.
    decoded = min(readings, key=lambda each: each.encoding == "cp1252", default=None)
    if decoded is None or _CONTROL.search(text := str(decoded)):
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
