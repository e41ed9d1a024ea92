"""The variables that the Boolean encoders share: one for each candidate, or one for each cell that a clue may own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

from shikaku_sat.encoders.support.base import Choices
from shikaku_sat.encoders.support.claims import covered_once
from shikaku_sat.formula.labels import Label
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.formula.terms import Model
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, name_cell, name_clue, name_rectangle, open_cells
from shikaku_sat.search.table import Table

# The cells that a clue's candidates cover: for each row from the top down, its columns.
Territory = Mapping[int, range]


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


def ownership_variables(formula: BooleanFormula, clue: Clue, territory: Territory) -> dict[Cell, int]:
    """In reading order."""
    cells = [(row, col) for row, cols in territory.items() for col in cols]
    variables = formula.new_variables(len(cells), partial(_name_variable, clue, cells), clue)
    return dict(zip(cells, variables, strict=True))


def require_one_owner_each(formula: BooleanFormula, puzzle: Puzzle, owns_by_clue: Sequence[Mapping[Cell, int]]) -> None:
    owners_of: defaultdict[Cell, list[int]] = defaultdict(list)
    for owns in owns_by_clue:
        for cell, variable in owns.items():
            owners_of[cell].append(variable)
    for cell in open_cells(puzzle):
        formula.rule(covered_once, cell)
        formula.add_cardinality(owners_of[cell], "=", 1)


def name_ownership(clue: Clue, cell: Cell) -> str:
    return f"{name_clue(clue)} owns {name_cell(*cell)}"


def _name_variable(clue: Clue, cells: Sequence[Cell], place: int) -> str:
    return name_ownership(clue, cells[place])
