"""The readings of a grid's rows. Empty fields at the edges may be cells, or only a separator at each end."""

from collections.abc import Sequence

from shikaku_sat.formats.cells import EMPTY_SPELLINGS, Row, attempt, puzzle_from_rows
from shikaku_sat.formats.grid.choice import WAY_OUT, Reading
from shikaku_sat.formats.grid.lines import Line
from shikaku_sat.puzzle.model import Puzzle


def margin_readings(lines: Sequence[Line], rows: Sequence[Row], cols: int | None, *, trusted: bool) -> list[Reading]:
    """`cols` is the width that a header gives, and `trusted` says that someone vouches for the grid."""
    whole = _reading(rows)
    if not any("" in line.fields for line in lines):
        return [whole]
    if cols and whole.is_readable and whole.only_puzzle().cols == cols:
        return [whole]
    filled = [[col for col, token in enumerate(row.tokens) if token] for row in rows]
    used = [index for index, columns in enumerate(filled) if columns]
    if not used:
        return [whole]
    narrower = []
    # Where empty cells are spelled out, blank fields at the edges are not cells.
    if any(token in EMPTY_SPELLINGS for row in rows for token in row.tokens if token):
        trimmed = _reading([Row(rows[i].where, rows[i].tokens[filled[i][0] : filled[i][-1] + 1]) for i in used])
        trimmed.likely = trimmed.is_readable and len(used) == len(rows)
        narrower += [trimmed] if trimmed.likely or trimmed.adds_up else []
    barred = all(line.text.startswith("|") and line.text.endswith("|") for line in lines)
    trailing = cols and all(len(row.tokens) == cols + 1 and not row.tokens[-1] for row in rows)
    if barred or trailing:
        first = 1 if barred else 0
        narrower.append(_reading([Row(row.where, row.tokens[first:-1]) for row in rows], likely=True))
    may_have_margins = whole.is_readable and not whole.adds_up and not trusted
    if may_have_margins and _adds_up_without_margins(whole.only_puzzle(), filled, used):
        whole.doubt = (
            f"{rows[0].where}: the clues add up only if some empty rows or columns at the edges are not part "
            f"of the grid; remove those. But {WAY_OUT}"
        )
    # The whole rows are not as wide as the header says.
    return narrower if cols and narrower else [whole, *narrower]


def _reading(rows: Sequence[Row], *, likely: bool = False) -> Reading:
    return Reading([attempt(puzzle_from_rows, rows)], likely, rows=rows)


def _adds_up_without_margins(puzzle: Puzzle, filled: list[list[int]], used: list[int]) -> bool:
    least_rows = used[-1] - used[0] + 1
    least_cols = max(filled[i][-1] for i in used) - min(filled[i][0] for i in used) + 1
    cells = sum(clue.area or 0 for clue in puzzle.clues) + len(puzzle.holes)
    if cells == puzzle.rows * puzzle.cols:
        return False
    heights = range(least_rows, puzzle.rows + 1)
    return any(cells % rows == 0 and least_cols <= cells // rows <= puzzle.cols for rows in heights)
