"""What `area` and `regular` share: a variable for each cell that a clue may own, and none for its candidates."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from shikaku_sat.encoders.claims import covered_once
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, name_cell, name_clue, open_cells

# The cells that a clue's candidates cover: for each row from the top down, its columns.
Territory = Mapping[int, range]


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
