"""Turning errors into messages and exit codes."""

import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import typer

from shikaku_sat.cli.exits import Exit
from shikaku_sat.cli.terminal import warn
from shikaku_sat.cli.workers import COMMAND_POOL
from shikaku_sat.errors import CutShortError, ImpossibleError, InputError, UsageError
from shikaku_sat.formats.rule import with_flags

P = ParamSpec("P")


def complain(error: Exception, about: str = "") -> Exit:
    """Print one message for an error, and give its exit code."""
    prefix = f"error: {about}: " if about else "error: "
    if isinstance(error, InputError | UsageError):
        warn(f"{prefix}{with_flags(str(error))}")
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
            code = Exit.PIPE_CLOSED
        except Exception as error:
            code = complain(error)
        finally:
            COMMAND_POOL.stop_idle_workers()
        raise typer.Exit(int(code))

    return run
