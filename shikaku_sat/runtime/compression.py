"""gzip, xz and bzip2. A name's suffix says how to write a file, and its first bytes how to read it."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from shikaku_sat.errors import InputError

SUFFIXES = (".gz", ".xz", ".bz2")
# As much as tells them from text.
MARK_LENGTH = 10
_MARKS = {".gz": rb"\x1f\x8b", ".xz": rb"\xfd7zXZ\x00", ".bz2": rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)"}


def split_suffix(path: str | os.PathLike[str]) -> tuple[str, str | None]:
    """The name without its compression suffix, and that suffix."""
    name = os.fspath(path)
    plain, suffix = os.path.splitext(name)
    return (plain, suffix.lower()) if suffix.lower() in SUFFIXES else (name, None)


def suffix_by_content(start: bytes) -> str | None:
    return next((suffix for suffix, mark in _MARKS.items() if re.match(mark, start)), None)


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
def inflating(file: IO[bytes], suffix: str) -> Iterator[io.BufferedIOBase]:
    """What `file` holds. Read no more of it than you can keep: a small file can hold a great deal."""
    import bz2
    import gzip
    import lzma
    import zlib

    opener: Any = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}[suffix]
    try:
        with opener(file, "rb") as inflated:
            yield inflated
    except (EOFError, OSError, lzma.LZMAError, zlib.error):
        raise InputError(f"it is a {suffix} file that is cut short or damaged") from None
