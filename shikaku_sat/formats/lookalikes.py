"""Tables that are no grid of clues. Read as one, they would be called unsolvable."""

from collections import defaultdict
from collections.abc import Sequence

from shikaku_sat.formats.cells import Row, adds_up, cell_value
from shikaku_sat.formats.quadruples import TABLE_WIDTHS, tile_some_board
from shikaku_sat.puzzle.model import Puzzle, Rectangle, bounding_box


def lookalike_problem(rows: Sequence[Row], puzzle: Puzzle, *, sized: bool = False) -> str | None:
    """`sized` says that a header vouches for the grid, so only strong evidence counts against it."""
    suspect = not sized and not adds_up(puzzle)
    if puzzle.cols == 3 and all(token.isdecimal() for row in rows for token in row.tokens):
        numbers = [[int(token) for token in row.tokens] for row in rows]
        for triples in (numbers, [[y, x, area] for area, y, x in numbers]):
            if _could_be_clues(triples) and (
                suspect or (_fill_their_board(triples) and not (sized and adds_up(puzzle)))
            ):
                return (
                    f"{rows[0].where}: this looks like a list of row, column and area triples; as text they need the "
                    'board\'s size above them, such as 4x6, and in JSON the keys "row", "col" and "area"'
                )
    if not adds_up(puzzle) and _is_answer(rows):
        return f"{rows[0].where}: this looks like an answer, not a puzzle; give it to `check` after its puzzle"
    if suspect and any(map(_are_labels, (rows[0].tokens, [row.tokens[0] for row in rows]))):
        return f"{rows[0].where}: the first row or column looks like labels (1, 2, 3, ...), not clues; remove them"
    return None


def _are_labels(edge: Sequence[str]) -> bool:
    """Whether they count up, with or without the cell in the corner."""
    return any(tokens and tokens[0].isdecimal() and _counts_up(tokens) for tokens in (edge, edge[1:]))


def _counts_up(tokens: Sequence[str]) -> bool:
    values = list(map(cell_value, tokens))
    return len(values) >= 3 and any(values == list(range(first, first + len(values))) for first in (0, 1))


def _could_be_clues(triples: list[list[int]]) -> bool:
    return all(area for _, _, area in triples) and len({(y, x) for y, x, _ in triples}) == len(triples)


def _fill_their_board(triples: list[list[int]]) -> bool:
    ys, xs, areas = zip(*triples, strict=True)
    fills_from_zero = sum(areas) == (max(ys) + 1) * (max(xs) + 1)
    fills_from_one = min(*ys, *xs) > 0 and sum(areas) == max(ys) * max(xs)
    return len(triples) > 1 and (fills_from_zero or fills_from_one)


def _is_answer(rows: Sequence[Row]) -> bool:
    if not all(token.isdecimal() for row in rows for token in row.tokens):
        return False
    numbers = [[int(token) for token in row.tokens] for row in rows]
    is_table = len(numbers) > 1 and len(numbers[0]) in TABLE_WIDTHS
    return (is_table and tile_some_board([row[:4] for row in numbers])) or _labels_rectangles(numbers)


def _labels_rectangles(numbers: list[list[int]]) -> bool:
    """Whether the numbers count up from 0 or 1, and each fills one rectangle, most of them of several cells."""
    cells_of = defaultdict(list)
    for row, line in enumerate(numbers):
        for col, label in enumerate(line):
            cells_of[label].append(Rectangle(row, col, 1, 1))
    count_up = min(cells_of) <= 1 and max(cells_of) - min(cells_of) + 1 == len(cells_of)
    mostly_large = 2 * sum(len(cells) > 1 for cells in cells_of.values()) > len(cells_of) > 1
    return count_up and mostly_large and all(bounding_box(cells).area == len(cells) for cells in cells_of.values())
