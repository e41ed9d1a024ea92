"""Reasons for having no solution that a person can check against the bare puzzle."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from shikaku_sat.puzzle.checker import clue_sum_problem
from shikaku_sat.puzzle.model import Cell, Clue, Position, Puzzle, name_cell, name_clue, open_cells, plural, positions
from shikaku_sat.runtime.schema import Field, HasSchema
from shikaku_sat.search.board import Board
from shikaku_sat.search.candidates import candidate_table
from shikaku_sat.search.flow import Imbalance, Sharing, demands_on
from shikaku_sat.search.table import Table


@dataclass(frozen=True)
class Conflict(HasSchema):
    """Why there is no solution. docs/deduction.md lists the kinds."""

    kind: str
    sentence: str
    clues: tuple[Clue, ...] = ()
    cells: tuple[Cell, ...] = ()
    weights: list[list[int]] | None = field(default=None, hash=False)

    _schema = (
        Field(
            "kind",
            Literal["sum", "no_room", "out_of_reach", "flow", "core", "weights", "search"],
            "The kind of reason.",
        ),
        Field("clues", list[Clue], "The clues that are involved."),
        Field("cells", list[Position], "The cells that are involved.", lambda each: positions(each.cells)),
        Field("weights", list[list[int]] | None, "For the kind `weights`, a row of them for each row of the board."),
    )


def simple_conflict(puzzle: Puzzle) -> Conflict | None:
    """The simplest reason that needs no solver, if there is one."""
    if problem := clue_sum_problem(puzzle):
        # A mistyped number often has no room. The candidates of a ? could be many, and it is not to blame.
        cramped = next((each for each in _without_room(puzzle, candidate_table(puzzle, False, 1)) if each.area), None)
        if cramped:
            return Conflict("sum", f"{problem}, and {_has_no_room(puzzle, cramped)}", clues=(cramped,))
        return Conflict("sum", problem)
    table = candidate_table(puzzle)
    if cramped := next(_without_room(puzzle, table), None):
        return Conflict("no_room", _has_no_room(puzzle, cramped), clues=(cramped,))
    board = Board(table)
    reached = set(board.cells_to_cover())
    for row, col in open_cells(puzzle):
        if row * puzzle.cols + col not in reached:
            return Conflict("out_of_reach", f"no clue can reach {name_cell(row, col)}", cells=((row, col),))
    imbalance = Sharing(demands_on(board)).imbalance
    return imbalance and imbalance_conflict(puzzle, imbalance)


def _without_room(puzzle: Puzzle, table: Table) -> Iterator[Clue]:
    return (puzzle.clues[index] for index in table.clues_without_candidates())


def _has_no_room(puzzle: Puzzle, clue: Clue) -> str:
    shape = puzzle.shapes.get(clue[:2])
    with_shape = "area and shape" if clue.area else "shape"
    return (
        f"{name_clue(clue, shape)} has no room: no rectangle of that {with_shape if shape else 'area'} fits around it"
    )


def imbalance_conflict(puzzle: Puzzle, imbalance: Imbalance) -> Conflict:
    clues = tuple(puzzle.clues[clue] for clue in imbalance.clues)
    cells = tuple(divmod(cell, puzzle.cols) for cell in imbalance.cells)
    if imbalance.amount > len(cells):
        sentence = f"{name_clues(clues)} need {imbalance.amount} cells between them, but can reach only {len(cells)}"
    else:
        sentence = (
            f"{plural(len(cells), 'cell')} can be reached only by {name_clues(clues)}, "
            f"which can cover no more than {imbalance.amount}"
        )
    return Conflict("flow", sentence, clues, cells)


def name_clues(clues: tuple[Clue, ...]) -> str:
    if len(clues) <= 4:
        return " and ".join(map(name_clue, clues))
    return f"{len(clues)} clues, from {name_clue(clues[0])} to {name_clue(clues[-1])},"
