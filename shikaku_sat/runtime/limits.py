"""Limits on a job, and checks of numeric options."""

from typing import NamedTuple

from shikaku_sat.errors import Cause, CutShortError, UsageError

# Some thirty years, which is what `inf` comes to.
LONGEST_TIMEOUT = 10**9


class Limits(NamedTuple):
    # Seconds on the clock, and MiB of resident memory with that of any program the job starts.
    timeout: float | None = None
    memory: int | None = None

    def out_of_time(self) -> CutShortError:
        return CutShortError(f"the time limit of {self.timeout:g} s ran out", Cause.TIMEOUT)

    def out_of_memory(self) -> CutShortError:
        return CutShortError(f"the memory limit of {self.memory} MiB ran out", Cause.MEMORY)


NO_LIMITS = Limits()


def checked_limits(timeout: float | None, memory: int | None) -> Limits:
    if timeout is None and memory is None:
        return NO_LIMITS
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise UsageError(f"the timeout must be a number of seconds above 0, not {timeout!r}")
    if memory is not None:
        require_whole("memory", memory, 1)
    return Limits(timeout and min(timeout, LONGEST_TIMEOUT), memory)


def require_whole(option: str, value: int, least: int) -> None:
    if type(value) is not int or value < least:
        raise UsageError(f"{option} must be a whole number of at least {least}, not {value!r}")
