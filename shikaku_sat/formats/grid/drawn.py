"""Reading grids drawn with +--+ or box characters, as a puzzle and as an answer."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import gcd

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import (
    PuzzleOrError,
    Row,
    adds_up,
    answer_from_borders,
    attempt,
    cell_value,
    numbered_lines,
    puzzle_from_rows,
)
from shikaku_sat.puzzle.checker import Answer
from shikaku_sat.puzzle.model import MAX_SIDE, Cell, Puzzle, check_size

_TO_ASCII = (
    dict.fromkeys(range(0x2500, 0x2580), "+")
    | dict.fromkeys(map(ord, "─━═┄┅┈┉╌╍"), "-")
    | dict.fromkeys(map(ord, "│┃║┆┇┊┋╎╏"), "|")
)
_EDGE = re.compile(r"\+[-=+]*[-=]\+")
_TOP_EDGE = re.compile(r"^[ \t]*(?:\+[-=]|[┌┏╔╭╒╓][─━═])", re.MULTILINE)
_TOKEN = re.compile(r"[^\s|]+")
_LATER_SOLUTION = re.compile(r"Solution (?!1\b)\d+")


@dataclass
class Drawing:
    puzzle: Puzzle
    lines: list[str]
    # For each row, the index of its line; for each column, the position of its left edge, then the last edge.
    row_lines: list[int]
    edges: list[int]

    def answer(self) -> Answer:
        return answer_from_borders(self.puzzle.rows, self.puzzle.cols, self.puzzle.holes, self._parted)

    def _parted(self, cell: Cell, other: Cell) -> bool:
        row, col = cell
        line = self.row_lines[row]
        if other[0] == row:
            return self.lines[line][self.edges[col + 1]] == "|"
        below = self.lines[line + 1][self.edges[col] + 1 : self.edges[col + 1]]
        return line + 1 != self.row_lines[row + 1] and bool(below.strip())


def detect(text: str) -> bool:
    return bool(_TOP_EDGE.search(text))


def read(text: str) -> Iterator[PuzzleOrError]:
    previous = None
    for caption, drawing in drawings(text):
        puzzle = drawing.puzzle if isinstance(drawing, Drawing) else drawing
        # `solve` draws one puzzle once for each of its solutions.
        if not (puzzle == previous and _LATER_SOLUTION.match(caption)):
            yield puzzle
        previous = puzzle


def drawings(text: str) -> Iterator[tuple[str, Drawing | InputError]]:
    """Each drawing with the line of text above it. Other text is passed over, unless it is a grid row."""
    caption, first, indent, goes_on = "", 0, 0, False
    lines: list[str] = []
    for number, raw in numbered_lines(text + "\n"):
        line = raw.translate(_TO_ASCII).rstrip()
        if line.lstrip().startswith(("+", "|")):
            if len(lines) > 2 and _EDGE.fullmatch(lines[-1]) and _EDGE.fullmatch(line.lstrip()):
                yield caption, attempt(_parse, lines, first)
                caption, lines = "", []
            if not lines:
                first, indent = number, len(line) - len(line.lstrip())
            lines.append(line[indent:])
            goes_on = raw.lstrip()[0] in "├┣╠╞╟"
            continue
        if lines:
            # A rule with a stroke downwards is no bottom edge, though in ASCII it looks like one.
            yield caption, attempt(_parse, lines[: -1 if goes_on and len(lines) > 1 else None], first)
            caption, lines = "", []
        if words := line.split(None, MAX_SIDE):
            caption = line.strip()
            if len(words) > 2 and words[0] != "#" and all(cell_value(word) is not None for word in words):
                yield "", InputError(f"line {number}: this row lies outside the drawing; keep to one layout")


def _parse(lines: list[str], first: int) -> Drawing:
    if not _EDGE.fullmatch(lines[0]):
        raise InputError(f"line {first}: a drawn grid must start with its top edge")
    for number, line in enumerate(lines, first):
        if len(line) != len(lines[0]) or line[0] not in "+|" or line[-1] not in "+|":
            raise InputError(f"line {number}: this line of the drawing does not span it from edge to edge")
    if len(lines) < 3 or not _EDGE.fullmatch(lines[-1]):
        raise InputError(f"line {first + len(lines) - 1}: the drawing has no bottom edge; it is cut short")
    ruled = ["+" in line for line in lines]
    alternates = len(lines) % 2 and not any(ruled[1::2])
    alternates = alternates and all(ruled[i] or not lines[i].strip("| ") for i in range(0, len(lines), 2))
    unruled = [index for index, is_ruled in enumerate(ruled) if not is_ruled]
    row_choices = [list(range(1, len(lines), 2))] if alternates else []
    if unruled not in row_choices:
        row_choices.append(unruled)
    options = [
        attempt(_cut, lines, first, row_lines, edges) for row_lines in row_choices for edges in _edge_choices(lines)
    ]
    readable = [each for each in options if isinstance(each, Drawing)]
    if not readable:
        assert isinstance(options[0], InputError)
        raise options[0]
    # Where empty cells are written out, the right cut leaves no cell blank.
    filled = [each for each in readable if _is_filled(each)]
    is_lattice = _is_lattice(readable[0])
    if len(filled) == 1 or len(readable) == 1 or (filled and is_lattice):
        return (filled or readable)[0]
    # Otherwise the cells are as wide as even steps between the edges allow.
    plain = next((each for each in readable if len({b - a for a, b in pairwise(each.edges)}) == 1), readable[0])
    is_plain = adds_up(plain.puzzle) or (is_lattice and not any(adds_up(each.puzzle) for each in readable))
    if filled or not is_plain:
        raise InputError(f"line {first}: the drawing does not show how many cells it has; put a . in each empty one")
    return plain


def _edge_choices(lines: list[str]) -> list[list[int]]:
    """Where the columns may part: at even steps, since some edges may be drawn nowhere, or just where drawn."""
    marked = sorted({match.start() for line in lines for match in re.finditer(r"[+|]", line)})
    step = gcd(*marked)
    choices = [list(range(0, marked[-1] + 1, pitch)) for pitch in range(min(step, 12), 1, -1) if step % pitch == 0]
    return choices if marked in choices else [marked, *choices]


def _cut(lines: list[str], first: int, row_lines: list[int], edges: list[int]) -> Drawing:
    check_size(len(row_lines), len(edges) - 1)
    rows = []
    for index in row_lines:
        tokens = [""] * (len(edges) - 1)
        for match in _TOKEN.finditer(lines[index]):
            col = bisect_left(edges, match.start()) - 1
            if tokens[col] or match.end() > edges[col + 1]:
                raise InputError(f"line {first + index}: {match[0][:20]!r} does not sit alone in one cell")
            tokens[col] = match[0]
        rows.append(Row(f"line {first + index}", tokens))
    return Drawing(puzzle_from_rows(rows), lines, row_lines, edges)


def _is_filled(drawing: Drawing) -> bool:
    return all(len(_TOKEN.findall(drawing.lines[i])) == drawing.puzzle.cols for i in drawing.row_lines)


def _is_lattice(drawing: Drawing) -> bool:
    """Whether a + marks every corner of every cell."""
    lines, rows = drawing.lines, drawing.row_lines
    spaced = all(later - line == 2 for line, later in pairwise(rows))
    return spaced and all(lines[row + 1][edge] == "+" for row in rows for edge in drawing.edges)
