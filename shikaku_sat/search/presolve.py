"""Decide what the `cover` and `room` rules can, and split the rest into independent regions."""

from collections.abc import Mapping, Sequence

from shikaku_sat.puzzle.model import Puzzle, Rectangle, cell_count, total_and_unknowns
from shikaku_sat.runtime.arrays import Ints, ints
from shikaku_sat.search.board import Board
from shikaku_sat.search.candidates import candidate_table
from shikaku_sat.search.masks import Masks, fits, has_room_for, swept
from shikaku_sat.search.region import Presolved, Region
from shikaku_sat.search.table import Table, table_of

NONE = -1


def presolve(puzzle: Puzzle, uses_sum: bool = False) -> Presolved | None:
    """None when the rules end in a contradiction.

    With `uses_sum`, a puzzle's only `?` has the area that the others leave. Formulas must not rest on that, since an
    encoder's version fixes its clauses.
    """
    table = candidate_table(puzzle, True, _only_unknown_area(puzzle) if uses_sum else 0)
    if fits(table):
        masks = swept(puzzle, table)
        try:
            if not masks.gave_up():
                return _left_by(masks, puzzle) if masks.is_consistent else None
        finally:
            masks.release()
    return on_a_board(puzzle, table)


def first_tilings(puzzle: Puzzle) -> tuple[list[list[Rectangle]], bool]:
    """Up to two tilings that a short search finds on a board that fits masks, and whether there is no other."""
    found: list[list[Rectangle]] = []
    if not has_room_for(puzzle.rows, puzzle.cols):
        return found, False
    table = candidate_table(puzzle, True, _only_unknown_area(puzzle))
    if not fits(table):
        return found, False
    masks = swept(puzzle, table)
    if masks.is_consistent:
        masks.search(found, 2)
    are_all = len(found) < 2 and not masks.gave_up()
    masks.release()
    return found, are_all


def _left_by(masks: Masks, puzzle: Puzzle) -> Presolved:
    if not masks.open_clues:
        return Presolved(masks.tiling(), [])
    whole, indices = masks.table, sorted([masks.open[place] for place in range(masks.open_clues)])
    table = Table(whole.rows, whole.cols, len(indices))
    for clue in indices:
        table.add_clue(whole.clue_row[clue], whole.clue_col[clue])
        for slot in range(whole.first[clue], whole.first[clue] + masks.live[clue]):
            index = masks.order[slot]
            table.add_candidate(whole.top[index], whole.left[index], whole.bottom[index], whole.right[index])
    return Presolved(masks.tiling(), _regions_in(table, indices, puzzle))


def on_a_board(puzzle: Puzzle, table: Table) -> Presolved | None:
    """The presolve for a puzzle of any size."""
    board = Board(table)
    if board.cells + len(puzzle.holes) < puzzle.rows * puzzle.cols or not board.start():
        return None
    regions = [_region(board, group, group, puzzle) for group in _groups(board)]
    return Presolved(board.tiling(), regions)


def open_regions(puzzle: Puzzle) -> list[Region]:
    """Of a puzzle that is known to have a solution."""
    presolved = presolve(puzzle)
    assert presolved
    return presolved.regions


def _only_unknown_area(puzzle: Puzzle) -> int:
    total, unknowns = total_and_unknowns(puzzle)
    return max(0, cell_count(puzzle) - total) if unknowns == 1 else 0


def split(puzzle: Puzzle, candidates: Mapping[int, Sequence[Rectangle]]) -> list[Region]:
    """The regions that these clues of the puzzle form, each with two or more of its candidates."""
    indices = sorted(candidates)
    whole = Rectangle(0, 0, puzzle.rows, puzzle.cols)
    table = table_of([puzzle.clues[each] for each in indices], [candidates[each] for each in indices], whole)
    return _regions_in(table, indices, puzzle)


def _regions_in(table: Table, indices: list[int], puzzle: Puzzle) -> list[Region]:
    """`indices` has the puzzle's number for each clue of the table."""
    board = Board(table)
    return [_region(board, group, [indices[clue] for clue in group], puzzle) for group in _groups(board)]


def _groups(board: Board) -> list[list[int]]:
    """The undecided clues, of which two share a group when both reach some cell."""
    clues = board.table.clues
    undecided = [clue for clue in range(clues) if board.live[clue] > 1]
    if not undecided:
        return []
    leaders, last_reacher = ints(clues), ints(len(board.reachers), NONE)
    for clue in undecided:
        leaders[clue] = clue
        for row in range(board.first_row[clue], board.end_row[clue]):
            run, start = board.runs_at[clue] + row, row * board.cols
            for cell in range(start + board.run_begin[run], start + board.run_end[run]):
                if last_reacher[cell] != NONE:
                    leaders[_leader(leaders, last_reacher[cell])] = clue
                last_reacher[cell] = clue
    groups: dict[int, list[int]] = {}
    for clue in undecided:
        groups.setdefault(_leader(leaders, clue), []).append(clue)
    return list(groups.values())


def _leader(leaders: Ints, clue: int) -> int:
    while leaders[clue] != clue:
        leaders[clue] = leaders[leaders[clue]]
        clue = leaders[clue]
    return clue


def _region(board: Board, group: list[int], indices: list[int], puzzle: Puzzle) -> Region:
    """`group` numbers its clues as the board does, and `indices` as the puzzle does."""
    whole = board.table
    top, left, bottom, right = whole.rows, whole.cols, 0, 0
    for clue in group:
        for slot in range(whole.first[clue], whole.first[clue] + board.live[clue]):
            index = board.order[slot]
            top, bottom = min(top, whole.top[index]), max(bottom, whole.bottom[index])
            left, right = min(left, whole.left[index]), max(right, whole.right[index])
    table = Table(bottom - top, right - left, len(group))
    reach = 0
    for clue in group:
        for run in range(board.runs_at[clue] + board.first_row[clue], board.runs_at[clue] + board.end_row[clue]):
            reach += board.run_end[run] - board.run_begin[run]
        table.add_clue(whole.clue_row[clue] - top, whole.clue_col[clue] - left)
        for slot in range(whole.first[clue], whole.first[clue] + board.live[clue]):
            index = board.order[slot]
            table.add_candidate(
                whole.top[index] - top, whole.left[index] - left, whole.bottom[index] - top, whole.right[index] - left
            )
    return Region(indices, [puzzle.clues[each] for each in indices], puzzle.shapes, table, (top, left), reach)
