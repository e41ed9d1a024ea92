"""gzip, xz and bzip2. A name's suffix says how to write a file and how to read it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from shikaku_sat.errors import InputError

SUFFIXES = (".gz", ".xz", ".bz2")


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
