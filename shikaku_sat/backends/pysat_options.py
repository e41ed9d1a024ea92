"""Checking the options of python-sat's solvers, most of which would ignore a wrong name or value in silence."""

import json
from pathlib import Path
from typing import Any

from shikaku_sat.backends.base import Options
from shikaku_sat.errors import UsageError, did_you_mean

# For each solver, each option's least and greatest number and the words that it takes, from the solver's own table.
_RANGES = Path(__file__).with_name("pysat_options.json")


def option_ranges() -> dict[str, dict[str, list[float | str]]]:
    ranges: dict[str, dict[str, list[float | str]]] = json.loads(_RANGES.read_text())
    return ranges


def check_options(solver: str, options: Options) -> None:
    ranges = option_ranges()
    if solver not in ranges:
        raise UsageError(f"backend {solver} has no options; these do: {', '.join([*ranges, 'z3', 'cpsat'])}")
    for name, value in options.items():
        if name not in ranges[solver]:
            raise UsageError(f"backend {solver} has no option {name!r}{did_you_mean(name, ranges[solver])}")
        # A trial on a small puzzle would not show this one.
        if name == "factor" and value:
            raise UsageError(f"the option factor makes {solver} add variables of its own, and python-sat then aborts")
        if wanted := _wanted_instead(value, ranges[solver][name]):
            raise UsageError(f"the option {name} of {solver} must be {wanted}, not {value!r}")
    _try_options(solver, options)


def _wanted_instead(value: float | str, allowed: list[float | str]) -> str | None:
    words = [each for each in allowed if isinstance(each, str)]
    numbers = [each for each in allowed if not isinstance(each, str)]
    if value in words:
        return None
    if not numbers:
        return " or ".join(words)
    least, most = numbers
    if not isinstance(value, str) and isinstance(value, int | type(least)) and least <= value <= most:
        return None
    return " or ".join([f"from {least} to {most}", *words])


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
