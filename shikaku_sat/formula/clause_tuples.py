"""`Clauses` for an install with no compiler. It keeps the same clauses in the same order, but as tuples.

The interpreter fills an array one literal at a time, and that takes three times as long as making a tuple does.
"""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain

from shikaku_sat.formula.flat import ROWS_PER_BATCH
from shikaku_sat.formula.labels import Runs, Text, shuffled_order
from shikaku_sat.formula.size import check_formula_size
from shikaku_sat.formula.terms import FALSE, TRUE, checked_literal


class ClauseTuples:
    """Each method does what the one of the same name in `Clauses` does."""

    def __init__(self) -> None:
        self.runs = Runs()
        # Each clause, under its literals in sorted order.
        self._clauses: dict[Hashable, tuple[int, ...]] = {}
        self._listed: list[tuple[int, ...]] = []
        self._pushed: list[int] = []
        self.push = self._pushed.append
        self._terms_from_others = 0

    @property
    def count(self) -> int:
        return len(self._clauses)

    @property
    def terms(self) -> int:
        return sum(map(len, self._clauses.values()))

    def rule(self, text: Text, about: object) -> None:
        self.runs.begin(len(self._clauses), text, about)

    def push_all(self, literals: Iterable[int]) -> None:
        checked = list(map(checked_literal, literals))
        self._terms_from_others += len(checked)
        check_formula_size(self._terms_from_others)
        self._pushed += checked

    def end_clause(self) -> None:
        pushed = self._pushed
        clause = tuple(pushed)
        pushed.sort()
        self._clauses.setdefault(tuple(pushed), clause)
        pushed.clear()

    def add(self, literals: Iterable[int]) -> None:
        self.push_all(dict.fromkeys(literals))
        self.end_clause()

    def add_verbatim(self, literals: Iterable[int]) -> None:
        self.push_all(literals)
        self._clauses[len(self._clauses)] = tuple(self._pushed)
        self._pushed.clear()

    def add_one(self, literal: int) -> None:
        if literal != TRUE:
            clause = () if literal == FALSE else (literal,)
            self._clauses[clause] = clause

    def add_two(self, first: int, second: int) -> None:
        if first == TRUE or second == TRUE or first == -second:
            return
        if first in (FALSE, second):
            self.add_one(second)
        elif second == FALSE:
            self.add_one(first)
        else:
            clause = first, second
            self._clauses.setdefault(clause if first < second else (second, first), clause)

    def add_three(self, first: int, second: int, third: int) -> None:
        if third == TRUE or third == -first or third == -second:
            return
        if third in (FALSE, first, second):
            self.add_two(first, second)
        elif first in (FALSE, second):
            self.add_two(second, third)
        elif second == FALSE:
            self.add_two(first, third)
        elif first != TRUE and second != TRUE and first != -second:
            clause = first, second, third
            self._clauses.setdefault(tuple(sorted(clause)), clause)

    def each_row(self) -> Iterable[tuple[int, ...]]:
        return self._clauses.values()

    def row(self, row: int) -> list[int]:
        return list(self._in_order()[row])

    def batches(self, first: int, end: int) -> Iterator[tuple[list[int], list[int]]]:
        for low in range(first, end, ROWS_PER_BATCH):
            batch = self._in_order()[low : min(end, low + ROWS_PER_BATCH)]
            yield list(chain.from_iterable(batch)), list(map(len, batch))

    def shuffled(self, seed: int) -> "ClauseTuples":
        shuffled, clauses = ClauseTuples(), self._in_order()
        order, shuffled.runs = shuffled_order(self.count, seed, self.runs)
        for row in order:
            shuffled._pushed += clauses[row]
            shuffled.end_clause()
        return shuffled

    def _in_order(self) -> list[tuple[int, ...]]:
        if len(self._listed) != len(self._clauses):
            self._listed = list(self._clauses.values())
        return self._listed
