"""Limits on a job, and checks of numeric options."""

from numbers import Real
from operator import index
from typing import Any, NamedTuple

from shikaku_sat.errors import Cause, CutShortError, UsageError

# Some thirty years, which is what `inf` comes to.
LONGEST_TIMEOUT = 10**9
# A very short limit is meant for the solver. A disk or a busy machine can take longer than that.
_LEAST_SECONDS = 1


class Limits(NamedTuple):
    # Seconds on the clock, and MiB of resident memory with that of any program the job starts.
    timeout: float | None = None
    memory: int | None = None

    def for_all(self, count: int) -> "Limits":
        """For work beside the solving, such as reading or drawing, where the time of many puzzles adds up."""
        if self.timeout is None:
            return self
        return self._replace(timeout=min(count * max(self.timeout, _LEAST_SECONDS), LONGEST_TIMEOUT))

    def out_of_time(self) -> CutShortError:
        return CutShortError(f"the time limit of {self.timeout:g} s ran out", Cause.TIMEOUT)

    def out_of_memory(self) -> CutShortError:
        return CutShortError(f"the memory limit of {self.memory} MiB ran out", Cause.MEMORY)


NO_LIMITS = Limits()


def checked_limits(timeout: float | None, memory: int | None) -> Limits:
    if timeout is None and memory is None:
        return NO_LIMITS
    if timeout is not None:
        # An integer can be too large for a float.
        if not (isinstance(timeout, Real) and float(min(timeout, LONGEST_TIMEOUT)) > 0):
            raise UsageError(f"the timeout must be a number of seconds above 0, not {timeout!r}")
        timeout = min(timeout if type(timeout) is int else float(timeout), LONGEST_TIMEOUT)
    return Limits(timeout, None if memory is None else whole_number("memory", memory, 1))


def whole_number(option: str, value: int, least: int) -> int:
    number = plain_int(value)
    if type(number) is not int or number < least:
        raise UsageError(f"{option} must be a whole number of at least {least}, not {value!r}")
    return number


def plain_int(value: Any) -> Any:
    """An integer of any library, such as NumPy, as Python's own. Anything else, True included, stays as it is."""
    try:
        return value if isinstance(value, bool) else index(value)
    except TypeError:
        return value
