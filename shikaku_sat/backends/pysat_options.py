"""Checking the options of python-sat's solvers, most of which would ignore a wrong name or value in silence."""

import json
from pathlib import Path
from typing import Any

from shikaku_sat.backends.base import Options
from shikaku_sat.errors import UsageError

# For each solver, each option's least and greatest value, as its own option table has them.
_RANGES = Path(__file__).with_name("pysat_options.json")
# It refuses a wrong name or type by itself.
_CHECKS_ITS_OWN = "ergo"


def option_ranges() -> dict[str, dict[str, list[float]]]:
    ranges: dict[str, dict[str, list[float]]] = json.loads(_RANGES.read_text())
    return ranges


def check_options(solver: str, options: Options) -> None:
    from difflib import get_close_matches

    if solver == _CHECKS_ITS_OWN:
        _try_options(solver, options)
        return
    ranges = option_ranges()
    if solver not in ranges:
        able = ", ".join([*ranges, _CHECKS_ITS_OWN, "z3", "cpsat"])
        raise UsageError(f"backend {solver} has no options; these do: {able}")
    for name, value in options.items():
        if name not in ranges[solver]:
            guess = "".join(f" (did you mean {close}?)" for close in get_close_matches(name, ranges[solver], n=1))
            raise UsageError(f"backend {solver} has no option {name!r}{guess}")
        least, most = ranges[solver][name]
        if isinstance(value, str) or not isinstance(value, int | type(least)) or not least <= value <= most:
            raise UsageError(f"the option {name} of {solver} must be from {least} to {most}, not {value!r}")


def _try_options(name: str, options: Options) -> None:
    from pysat.solvers import Solver

    with Solver(name=name) as solver:
        try:
            configure(solver, options)
        except Exception as error:
            raise UsageError(f"backend {name} refuses its options: {error}") from None


def configure(solver: Any, options: Options) -> None:
    # One at a time, because Glucose 4.2's wrapper obeys only the first that it is given. A preset goes first.
    for name in sorted(options, key=lambda name: name != "emulate"):
        solver.configure({name: options[name]})
