"""What the writers share: a comment above each run of constraints, to say which rule it states."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from shikaku_sat.formula.labels import Label, Runs

T = TypeVar("T")

# Puts a rule into words that are safe in a one-line comment. With None in its place, no rule is written.
Wording = Callable[[Label], str] | None


def under_headings(
    count: int, runs: Runs, text_of: Callable[[range], Iterable[str]], wording: Wording, mark: str
) -> Iterator[str]:
    """The text of `count` constraints. `mark` starts a comment."""
    if wording is None:
        yield from text_of(range(count))
        return
    heading = None
    for run, positions in runs.spans(count):
        rule = wording(runs.rule(run))
        if rule != heading:
            heading = rule
            yield f"{mark} rule {rule}\n"
        yield from text_of(positions)


def line_by_line(item_at: Callable[[int], T], line: Callable[[T], str]) -> Callable[[range], Iterable[str]]:
    return lambda positions: map(line, map(item_at, positions))
