"""What a formula's file can hold beside the formula, such as a comment that names the rule of each run of constraints.

Each format takes what it has a place for.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple, TypeVar

from shikaku_sat.formula.labels import Label, Runs

T = TypeVar("T")

# Puts a rule into words that are safe in a one-line comment. With None in its place, no rule is written.
Wording = Callable[[Label], str] | None

Answer = Literal["sat", "unsat", "unknown"]


def by_rule(count: int, runs: Runs, wording: Callable[[Label], str]) -> Iterator[tuple[str, range]]:
    """Each rule in words, with the positions of its constraints. Neighbours with the same words are joined."""
    for rule, spans in groupby(runs.spans(count), lambda span: wording(runs.rule(span[0]))):
        own = [positions for _, positions in spans]
        yield rule, range(own[0].start, own[-1].stop)


def under_headings(
    count: int, runs: Runs, constraint_at: Callable[[int], T], line: Callable[[T], str], wording: Wording, mark: str
) -> Iterator[str]:
    """A line for each of `count` constraints. `mark` starts a comment."""
    if wording is None:
        yield from map(line, map(constraint_at, range(count)))
        return
    for rule, positions in by_rule(count, runs, wording):
        yield f"{mark} rule {rule}\n"
        yield from map(line, map(constraint_at, positions))


class FileOptions(NamedTuple):
    comments: Iterable[str] = ()
    wording: Wording = None
    # For DIMACS: the variables that a model counter should count. With None, the file has no lines for counters.
    shown: Iterable[int] | None = None
    # The rest are for SMT-LIB. With no logic, the formula decides.
    logic: str | None = None
    answer: Answer = "unknown"
    is_random: bool = False
    license: str | None = None
    # A benchmark asks for no model, since Z3 exits with 1 if it has none to give.
    is_benchmark: bool = False


PLAIN = FileOptions()
