"""Reading text from files."""

import io
import os
import re
import sys
from pathlib import Path

from shikaku_sat.errors import InputError
from shikaku_sat.runtime.compression import inflating

MAX_FILE_BYTES = 256 << 20

StrPath = str | os.PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]
# A grid of dots and digits is no language, so no text may be ruled out for looking like noise.
_ANY_TEXT = 10.0
_PLAIN_ASCII = re.compile(rb"[\t-\r -~]*+")
# Linux follows no more, and a loop of links must end.
_MOST_LINKS = 40
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def read_file(path: StrPath) -> str:
    """The text of a file, or of standard input for `-`, compressed or not. Errors do not name the file."""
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
    # Such a file needs neither library, and importing them would add half to the time of a small job.
    if _PLAIN_ASCII.fullmatch(data):
        return data.decode("ascii")
    with inflating(io.BytesIO(data)) as inflated:
        data = inflated.read(MAX_FILE_BYTES + 1)
    check_file_size(len(data), " once it is decompressed")
    return _decoded(data)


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


def _decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=_ANY_TEXT).best()
    if best is None:
        raise InputError("this is a binary file, or text in an unknown encoding; save the puzzle as UTF-8 text or CSV")
    text = str(best)
    if binary := _CONTROL.search(text):
        line = text.count("\n", 0, binary.start()) + 1
        raise InputError(f"line {line}: this is a binary file, not text; save the puzzle as text or CSV")
    return text
