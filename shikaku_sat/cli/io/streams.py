"""Exit codes, and standard output and error, whose failure must never pass for a verdict."""

import codecs
import errno
import io
import os
import sys
from collections.abc import Iterable
from enum import IntEnum
from typing import Any, TextIO

from shikaku_sat.cli.io.progress import clear_stage_line
from shikaku_sat.errors import CauseName
from shikaku_sat.runtime.files import reason_for

# The second is what Windows says.
_PIPE_CLOSED = (errno.EPIPE, errno.EINVAL)


class Exit(IntEnum):
    DONE = 0
    NO = 1
    BAD_INPUT = 2
    CUT_SHORT = 3
    BUG = 4
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def exit_for(cause: CauseName | None, *, no: bool = False) -> Exit:
    return Exit.CUT_SHORT if cause else Exit.NO if no else Exit.DONE


class _Messages(io.FileIO):
    """A message that cannot be written is lost, and changes no exit code."""

    _has_failed = False

    def write(self, data: Any) -> int:
        if not self._has_failed:
            try:
                return super().write(data)
            except OSError as error:
                self._has_failed = True
                self._on_failure(error)
        return len(data)

    def _on_failure(self, error: OSError) -> None:
        pass


class _Results(_Messages):
    """A result that cannot be written ends the command. Typer and Rich would turn an OSError into exit code 1."""

    def _on_failure(self, error: OSError) -> None:
        if error.errno in _PIPE_CLOSED:
            raise SystemExit(Exit.PIPE_CLOSED)
        print(f"error: cannot write standard output: {reason_for(error)}", file=sys.stderr, flush=True)
        raise SystemExit(Exit.BAD_INPUT)


def set_up_streams() -> None:
    sys.stdout, sys.stderr = _guarded(sys.stdout, _Results), _guarded(sys.stderr, _Messages)


def _guarded(stream: TextIO | None, kind: type[_Messages]) -> TextIO:
    if stream is None:
        return open(os.devnull, "w", encoding="utf-8", errors="backslashreplace")
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.reconfigure(errors="backslashreplace")
    # A Windows console, or a caller's capture, is no plain file.
    if not isinstance(getattr(stream.buffer, "raw", stream.buffer), io.FileIO):
        return stream
    file = io.BufferedWriter(kind(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(file, stream.encoding, stream.errors, line_buffering=kind is _Messages or stream.isatty())


def shows_boxes() -> bool:
    """Box characters in an old code page could not be read back."""
    return codecs.lookup(sys.stdout.encoding or "ascii").name.startswith("utf")


def print_as_file(pieces: Iterable[str]) -> None:
    """The bytes that -o would write, whatever the system's encoding and line ends."""
    sys.stdout.flush()
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.buffer.writelines(piece.encode(errors="replace") for piece in pieces)
    else:
        for piece in pieces:
            clear_stage_line()
            sys.stdout.write(piece)
    sys.stdout.flush()
