"""`Clauses` for an install with no compiler. It keeps the same clauses in the same order, but as tuples.

The interpreter fills an array one literal at a time, and that takes three times as long as making a tuple does.
"""

from collections.abc import Hashable, Iterable
from itertools import chain

from shikaku_sat.formula.flat import Clauses, Rows
from shikaku_sat.formula.labels import Runs
from shikaku_sat.formula.size import check_formula_size
from shikaku_sat.formula.terms import FALSE, TRUE, Clause, checked_literal


class ClauseTuples(Clauses):
    """The compiled `Clauses` allows no subclass, so only an interpreted install can import this."""

    def __init__(self) -> None:
        self.runs = Runs()
        # Each clause, under its literals in sorted order.
        self._clauses: dict[Hashable, tuple[int, ...]] = {}
        self._listed: list[tuple[int, ...]] = []
        self._pushed: list[int] = []
        self.push = self._pushed.append  # type: ignore[assignment]
        self._terms_from_others = 0

    @property
    def count(self) -> int:  # type: ignore[override]
        return len(self._clauses)

    @property
    def terms(self) -> int:  # type: ignore[override]
        return sum(map(len, self._clauses.values()))

    def push_all(self, literals: Iterable[int]) -> None:
        checked = list(map(checked_literal, literals))
        self._terms_from_others += len(checked)
        check_formula_size(self._terms_from_others)
        self._pushed += checked

    def push_row_of(self, other: Rows, row: int) -> None:
        self._pushed += other.row(row)

    def end_clause(self) -> None:
        pushed = self._pushed
        clause = tuple(pushed)
        pushed.sort()
        self._clauses.setdefault(tuple(pushed), clause)
        pushed.clear()

    def end_row(self) -> None:
        self._clauses[len(self._clauses)] = tuple(self._pushed)
        self._pushed.clear()

    def add_two(self, first: int, second: int) -> None:
        """Most clauses are pairs, so these skip the pushing."""
        if first == TRUE or second == TRUE or first == -second:
            return
        if first in (FALSE, second):
            self.add_one(second)
        elif second == FALSE:
            self.add_one(first)
        else:
            clause = first, second
            self._clauses.setdefault(clause if first < second else (second, first), clause)

    def each_row(self) -> Iterable[Clause]:
        return self._clauses.values()

    def row(self, row: int) -> list[int]:
        if len(self._listed) != len(self._clauses):
            self._listed = list(self._clauses.values())
        return list(self._listed[row])

    def _batch(self, low: int, high: int) -> tuple[list[int], list[int]]:
        batch = list(map(self.row, range(low, high)))
        return list(chain.from_iterable(batch)), list(map(len, batch))
