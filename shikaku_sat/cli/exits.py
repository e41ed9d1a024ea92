"""Exit codes."""

from enum import IntEnum

from shikaku_sat.errors import CauseName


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
