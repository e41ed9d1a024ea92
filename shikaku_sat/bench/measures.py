"""What runs can be ranked by."""

from typing import NamedTuple

from shikaku_sat.errors import UsageError, unknown_name


class Measure(NamedTuple):
    # The field of a line that holds it.
    field: str
    # For an axis, and for a table's heading.
    words: str
    unit: str
    description: str

    @property
    def is_time(self) -> bool:
        return self.unit == "s"

    @property
    def least(self) -> float:
        """It stands in for anything smaller, wherever a logarithm is taken."""
        return 1e-5 if self.is_time else 1


TOTAL, TIME = "total", "time"
TIMES = {
    TOTAL: Measure("seconds", "seconds", "s", "times: encoding, loading, solving and checking"),
    "solver": Measure("solver_seconds", "solver's seconds", "s", "times: the solver's own"),
    "cpu": Measure("cpu_seconds", "CPU seconds", "s", "times: the CPU time of the whole run"),
}
_COUNTS = {
    name: Measure(name, name, name, f"scores: {name}; an unsolved run counts as twice the most of any solved run")
    for name in ("conflicts", "decisions")
}


def find_measure(time: str, by: str) -> Measure:
    if not isinstance(time, str) or time not in TIMES:
        raise unknown_name("time", str(time), TIMES)
    if by == TIME:
        return TIMES[time]
    if not isinstance(by, str) or by not in _COUNTS:
        raise unknown_name("measure", str(by), [TIME, *_COUNTS])
    if time != TOTAL:
        raise UsageError(f"rank either by {by} or by {time} time, not both")
    return _COUNTS[by]
