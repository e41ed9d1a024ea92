"""Exit codes, and turning errors into them."""

import os
import sys
from collections.abc import Callable
from enum import IntEnum
from functools import wraps
from typing import ParamSpec

import typer

from shikaku_sat.cli.terminal import warn
from shikaku_sat.errors import Cause, CutShortError, ImpossibleError, InputError, UsageError

P = ParamSpec("P")


class Exit(IntEnum):
    DONE = 0
    NO = 1
    BAD_INPUT = 2
    CUT_SHORT = 3
    BUG = 4
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def exit_for(cause: Cause | None, *, no: bool = False) -> Exit:
    return Exit.CUT_SHORT if cause else Exit.NO if no else Exit.DONE


def complain(error: Exception, about: str = "") -> Exit:
    """Print one message for an error, and give its exit code."""
    prefix = f"error: {about}: " if about else "error: "
    if isinstance(error, InputError | UsageError):
        warn(f"{prefix}{error}")
        return Exit.BAD_INPUT
    if isinstance(error, ImpossibleError):
        warn(f"{about}: {error}" if about else str(error))
        return Exit.NO
    if isinstance(error, CutShortError | MemoryError):
        warn(f"{prefix}{str(error) or 'the machine ran out of memory'}")
        return Exit.CUT_SHORT
    if isinstance(error, OSError):
        warn(f"{prefix}{error}")
        return Exit.BAD_INPUT
    warn(f"{prefix}this is a bug in shikaku-sat or in a plugin: {error!r}; set SHIKAKU_SAT_DEBUG=1 for the traceback")
    if os.environ.get("SHIKAKU_SAT_DEBUG"):
        import traceback

        traceback.print_exception(error)
    return Exit.BUG


def guarded(command: Callable[P, Exit]) -> Callable[P, None]:
    @wraps(command)
    def run(*arguments: P.args, **options: P.kwargs) -> None:
        try:
            code = command(*arguments, **options)
            sys.stdout.flush()
        except KeyboardInterrupt:
            warn("interrupted")
            code = Exit.INTERRUPTED
        except BrokenPipeError:
            # Python flushes once more on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            code = Exit.PIPE_CLOSED
        except Exception as error:
            code = complain(error)
        raise typer.Exit(int(code))

    return run
