"""A variable for each candidate, numbered from 1 in the order of their table."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from shikaku_sat.encoders.projections import Choices
from shikaku_sat.formula.labels import Label
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.formula.terms import Model
from shikaku_sat.puzzle.model import Clue, Rectangle, name_clue, name_rectangle
from shikaku_sat.search.table import Table


def candidate_variables(formula: BooleanFormula, clues: Sequence[Clue], table: Table) -> Choices:
    """They must be the formula's first variables. Candidate i of the table is variable i + 1."""
    assert not formula.variables
    formula.new_variables(table.size, partial(_meaning, clues, table))
    return _NumberedChoices(table)


def name_choice(clue: Clue, rectangle: Rectangle) -> str:
    return f"{name_clue(clue)} takes {name_rectangle(rectangle)}"


def _meaning(clues: Sequence[Clue], table: Table, index: int) -> Label:
    clue = clues[table.clue_of(index)]
    return Label(name_choice(clue, table.rectangle(index)), clue)


class _NumberedChoices(Choices):
    """Solving needs no dictionaries, so they are made only if someone asks for them."""

    def __init__(self, candidates: Table) -> None:
        self._candidates = candidates

    @cached_property
    def variable_of(self) -> list[dict[Rectangle, int]]:  # type: ignore[override]
        variables = self.variables()
        return [dict(zip(own, variables, strict=False)) for own in self._candidates.candidates()]

    def __reduce__(self) -> tuple[type, tuple[object]]:
        """A compiled table does not pickle."""
        return Choices, (self.variable_of,)

    def decode(self, model: Model) -> list[Rectangle]:
        return self._candidates.chosen_by(model)

    def values(self, solution: Sequence[Rectangle]) -> list[tuple[int, int]]:
        return [(index + 1, 1) for index in self._candidates.indices_of(solution)]

    def table(self) -> list[list[Sequence[int]]]:
        variables = self.variables()
        own_rectangles = map(self._candidates.of_clue, range(self._candidates.clues))
        return [[(next(variables), *rectangle) for rectangle in own] for own in own_rectangles]

    def variables(self) -> Iterator[int]:
        return iter(range(1, self._candidates.size + 1))
