"""gzip, xz and bzip2. A name's suffix says how to write a file, and its first bytes how to read it."""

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
def inflating(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """What `file` holds, compressed or not. Read no more than you can keep: a small file can hold a great deal."""
    from xopen import xopen

    try:
        # With no threads, it starts no other program.
        with xopen(file, "rb", threads=0) as inflated:
            yield inflated
    except (InputError, MemoryError):
        raise
    except Exception:
        # Each of the libraries behind it has errors of its own.
        raise InputError("it is a compressed file that is cut short or damaged") from None
