"""The readings of a grid's rows. Empty fields at the edges may not be cells, and a second empty mark may be holes."""

from collections.abc import Iterator, Sequence
from itertools import islice

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import EMPTY_SPELLINGS, Row, attempt, puzzle_from_rows
from shikaku_sat.formats.choice import MayBeGridError, Reading
from shikaku_sat.formats.grid.lines import Line
from shikaku_sat.formats.matrices import with_a_mark_as_holes
from shikaku_sat.puzzle.model import Puzzle, Rectangle, has_unknowns


def margin_readings(lines: Sequence[Line], rows: Sequence[Row], cols: int | None, *, trusted: bool) -> list[Reading]:
    """`cols` is the width that a header gives, and `trusted` says that someone vouches for the grid."""
    readings = _with_and_without_margins(lines, rows, cols, trusted)
    last = next((each for each in reversed(readings) if each.is_readable), None)
    if last and (has_unknowns(last.only_puzzle()) or not any(each.adds_up for each in readings)):
        holed = attempt(with_a_mark_as_holes, last.rows, last.only_puzzle(), last.how)
        if isinstance(holed, InputError):
            last.doubt = holed
        elif holed:
            readings.append(holed)
    return readings


def _with_and_without_margins(
    lines: Sequence[Line], rows: Sequence[Row], cols: int | None, trusted: bool
) -> list[Reading]:
    whole = Reading([attempt(puzzle_from_rows, rows)], rows=rows)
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
    may_have_margins = whole.is_readable and not whole.adds_up and (cols or not trusted)
    if may_have_margins and not any(each.adds_up for each in narrower):
        windows = list(islice(_windows(whole.only_puzzle(), filled, used, cols), 2))
        if len(windows) == 1:
            top, left, height, width = windows[0]
            narrower.append(
                _reading([Row(row.where, row.tokens[left : left + width]) for row in rows[top : top + height]])
            )
        elif windows:
            whole.doubt = MayBeGridError(
                f"{rows[0].where}: the clues add up only if some empty rows or columns at the edges are not part "
                "of the grid, and they do not say which; remove those"
            )
    # The whole rows are not as wide as the header says.
    return narrower if cols and narrower else [whole, *narrower]


def _reading(rows: Sequence[Row], *, likely: bool = False) -> Reading:
    how = f"as {len(rows)}x{len(rows[0].tokens)}, without the empty rows or columns at its edges"
    return Reading([attempt(puzzle_from_rows, rows)], likely, how, rows=rows)


def _windows(puzzle: Puzzle, filled: list[list[int]], used: list[int], cols: int | None) -> Iterator[Rectangle]:
    """The parts of the sheet that hold every filled field, and as many cells as the clues need."""
    first_col, last_col = min(filled[i][0] for i in used), max(filled[i][-1] for i in used)
    cells = sum(clue.area or 0 for clue in puzzle.clues) + len(puzzle.holes)
    for height in range(1, puzzle.rows + 1):
        width, rest = divmod(cells, height)
        if rest or (cols and (height, width) != (puzzle.rows, cols)):
            continue
        tops = range(max(0, used[-1] - height + 1), min(used[0], puzzle.rows - height) + 1)
        lefts = range(max(0, last_col - width + 1), min(first_col, puzzle.cols - width) + 1)
        yield from (Rectangle(top, left, height, width) for top in tops for left in lefts)
