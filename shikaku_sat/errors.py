"""Every error this package raises on purpose."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from importlib.util import find_spec
from typing import Literal


class Cause(StrEnum):
    """What cut a job short."""

    TIMEOUT = "timeout"
    MEMORY = "memory"
    CRASH = "crash"
    INPUT = "input"
    # A way of proving, checking or generating does not reach this case, however long it is given.
    METHOD = "method"


# A type checker lets a string enum be compared with any text, but it refuses a text that is not listed here.
# No result has the cause INPUT. With every member in the list, mypy would take the list for the enum again.
CauseName = Literal[Cause.TIMEOUT, Cause.MEMORY, Cause.CRASH, Cause.METHOD, "timeout", "memory", "crash", "method"]


class ShikakuError(Exception):
    """The root of all errors raised by shikaku_sat."""


class InputError(ShikakuError, ValueError):
    """A puzzle, answer or file cannot be read or written."""


class InputWarning(UserWarning):
    """A puzzle was read or written, but perhaps not all that was meant."""


class UsageError(ShikakuError, ValueError):
    """An option is unknown, out of range or does not go with another."""


class ImpossibleError(ShikakuError):
    """What was asked for is proven not to exist."""


class CutShortError(ShikakuError):
    """A limit ran out or a solver died. This says nothing about the puzzle."""

    def __init__(self, message: str, cause: CauseName) -> None:
        super().__init__(message, cause)
        self.cause = cause

    def __str__(self) -> str:
        return str(self.args[0])


class WrongModelError(CutShortError):
    """A solver's model is wrong, and that ends only this job. An outside solver's is taken so, as is any in a bench."""


class TemporaryFolderError(ShikakuError, OSError):
    """The folder for temporary files is full, or cannot be written."""


class InternalError(ShikakuError):
    """A bug in shikaku_sat or in a solver."""


class WrongAnswerError(InternalError):
    """A solver's answer breaks the rules, or was already excluded."""


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put a file or a place in front of any InputError from this block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def unknown_name(what: str, name: str, known: Iterable[str]) -> UsageError:
    names = list(known)
    return UsageError(f"unknown {what} {name!r}{did_you_mean(name, names)}; choose from {', '.join(names)}")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Words to put after a misspelt name. They are empty if no known name is close to it."""
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    return f" (did you mean {close[0]}?)" if close else ""


def install_hint(extra: str) -> str:
    return f"install the {extra} extra: run pip install '.[{extra}]' in the shikaku-sat folder"


def require_extra(module: str, extra: str, needed_by: str) -> None:
    if find_spec(module) is None:
        raise UsageError(f"{needed_by} needs {module}; {install_hint(extra)}")
