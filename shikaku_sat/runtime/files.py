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

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_PLAIN_ASCII = re.compile(rb"[\t-\r\x1a\x1b -~]*+")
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
    import chardet

    found = chardet.detect(data, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS)
    # It names no encoding for what it takes for binary, as it does a drawing that is full of colour codes.
    text = data.decode(found["encoding"] or "utf-8", errors="replace")
    if binary := _CONTROL.search(text):
        line = text.count("\n", 0, binary.start()) + 1
        raise InputError(f"line {line}: this is a binary file, or text in an unknown encoding; save it as UTF-8")
    return text
