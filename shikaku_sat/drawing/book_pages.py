"""The pages of a puzzle book, measured in millimetres."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from textwrap import wrap
from typing import NamedTuple

from shikaku_sat.drawing.scene import Caption, Scene, in_black_and_white
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.identity import stored_name
from shikaku_sat.puzzle.model import Puzzle, Rectangle, has_unknowns, plural

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}

# Wide enough on either side for binding, and at the foot for the page's number.
_SIDE, _TOP, _FOOT = 18.0, 18.0, 24.0
_GAP = 10.0
_TEXT, _SMALL_TEXT = 3.9, 2.8
# The room above a board for its heading, and above a page's boards for its own.
_HEADING, _SOLUTION_HEADING, _SECTION_HEADING = 6.5, 4.5, 12.0
# The mean width of a letter, in its size.
_LETTER = 0.58
# Cells: the largest that look well, the least that are pleasant to write in, and those of solutions.
_LARGEST_CELL, _PLEASANT_CELL = 13.0, 7.0
_SOLUTION_CELL, _SMALLEST_SOLUTION_CELL = 3.8, 2.6
_PER_PAGE_CHOICES = (6, 4, 2, 1)
# Turning the book is a bother, so a board is turned only if its cells grow by this much.
_WORTH_TURNING = 1.2

_RULES = (
    "Cut the grid into rectangles along its lines.",
    "Each rectangle holds exactly one number, which is the count of its cells.",
    "Every puzzle has exactly one solution.",
)
_EXAMPLE = Puzzle(4, 5, [(0, 2, 6), (0, 4, 2), (1, 3, 4), (2, 1, 4), (3, 2, 2), (3, 3, 2)])
_EXAMPLE_SOLUTION = [
    Rectangle(*each) for each in ((0, 0, 2, 3), (0, 3, 1, 2), (1, 3, 2, 2), (2, 0, 2, 2), (2, 2, 2, 1), (3, 3, 1, 2))
]


class Entry(NamedTuple):
    solution: Solution
    grade: str
    score: float

    @property
    def puzzle(self) -> Puzzle:
        return self.solution.puzzle


Numbered = tuple[int, Entry]


class Layout:
    def __init__(self, paper: tuple[float, float], title: str, per_page: int | None) -> None:
        self._paper, self._title, self._per_page = paper, _printable(title), per_page
        self._width, self._height = paper[0] - 2 * _SIDE, paper[1] - _TOP - _FOOT
        # Of the puzzles laid out so far.
        self.smallest_cell = _LARGEST_CELL

    def pages(self, entries: Sequence[Entry]) -> list[Scene]:
        numbered = list(enumerate(entries, 1))
        puzzles, solutions = list(self._puzzle_pages(numbered)), list(self._solution_pages(numbered))
        pages = [self._title_page(entries, solutions_from=len(puzzles) + 2), *puzzles, *solutions]
        for number, page in enumerate(pages, 1):
            page.captions.append(Caption(page.width / 2, page.height - 12, str(number), 3.3, "center"))
        return pages

    def _blank_page(self) -> Scene:
        return Scene(self._title, *self._paper, inches_per_unit=1 / 25.4)

    def _title_page(self, entries: Sequence[Entry], solutions_from: int) -> Scene:
        page = self._blank_page()
        middle, y = page.width / 2, 50.0
        for line in wrap(self._title, int(self._width / (11 * 1.15 * _LETTER)), max_lines=5, placeholder="…"):
            page.captions.append(Caption(middle, y, line, 11, "center", is_bold=True))
            y += 14
        contents = f"{plural(len(entries), 'puzzle')}, with solutions from page {solutions_from}"
        page.captions.append(Caption(middle, y, contents, 4.4, "center"))
        y += 28
        page.captions.append(Caption(_SIDE, y, "Rules", 5.5, is_bold=True))
        for rule in _rules_for([entry.puzzle for entry in entries]):
            y += 2
            for line in wrap(rule, int(self._width / (_TEXT * _LETTER))):
                y += 5.6
                page.captions.append(Caption(_SIDE, y, line, _TEXT))
        for x, heading, rectangles in ((middle - 60, "Example", []), (middle + 10, "Its solution", _EXAMPLE_SOLUTION)):
            page.captions.append(Caption(x, y + 18, heading, _TEXT, is_bold=True))
            page.paste(in_black_and_white(_EXAMPLE, rectangles, 10), x, y + 21, 10)
        return page

    def _puzzle_pages(self, numbered: Sequence[Numbered]) -> Iterator[Scene]:
        for per_page, run in groupby(numbered, lambda each: self._per_page or self._fitting(each[1].puzzle)):
            own = list(run)
            for start in range(0, len(own), per_page):
                yield self._puzzle_page(own[start : start + per_page], per_page)

    def _fitting(self, puzzle: Puzzle) -> int:
        return next((count for count in _PER_PAGE_CHOICES if self._best_grid([puzzle], count)[0] >= _PLEASANT_CELL), 1)

    def _slot(self, across: int, count: int) -> tuple[float, float]:
        down = ceil(count / across)
        return (self._width - _GAP * (across - 1)) / across, (self._height - _GAP * (down - 1)) / down

    def _best_grid(self, puzzles: Sequence[Puzzle], count: int) -> tuple[float, int]:
        """The smallest cell and the slots across, of the arrangement in which that cell is largest."""
        sizes = (
            (min(_cell(each, *self._slot(across, count)) for each in puzzles), across) for across in range(1, count + 1)
        )
        return max(sizes, key=lambda size: size[0])

    def _puzzle_page(self, numbered: Sequence[Numbered], per_page: int) -> Scene:
        page = self._blank_page()
        _, across = self._best_grid([entry.puzzle for _, entry in numbered], per_page)
        width, height = self._slot(across, per_page)
        for index, (number, entry) in enumerate(numbered):
            upright, sideways = _cell(entry.puzzle, width, height), _cell(entry.puzzle, height, width)
            is_turned = per_page == 1 and sideways > _WORTH_TURNING * upright
            cell = sideways if is_turned else upright
            self.smallest_cell = min(self.smallest_cell, cell)
            block = _headed_puzzle(number, entry, cell)
            x, y = _SIDE + index % across * (width + _GAP), _TOP + index // across * (height + _GAP)
            if is_turned:
                page.paste(block, x + (width - block.height) / 2, y + (height + block.width) / 2, turned=True)
            else:
                page.paste(block, x + (width - block.width) / 2, y + (height - block.height) / 2)
        return page

    def _solution_pages(self, numbered: Sequence[Numbered]) -> Iterator[Scene]:
        """In rows, as many as fit."""
        page, y = None, 0.0
        for row in self._rows([self._headed_solution(number, entry) for number, entry in numbered]):
            height = max(block.height for block in row)
            if page is None or y + height > _TOP + self._height:
                if page:
                    yield page
                page, y = self._blank_page(), _TOP + _SECTION_HEADING
                page.captions.append(Caption(_SIDE, _TOP + 5, "Solutions", 5.5, is_bold=True))
            x = _SIDE
            for block in row:
                page.paste(block, x, y)
                x += block.width + _GAP / 2
            y += height + _GAP / 2
        if page:
            yield page

    def _rows(self, blocks: Sequence[Scene]) -> Iterator[list[Scene]]:
        row: list[Scene] = []
        for block in blocks:
            if row and sum(each.width + _GAP / 2 for each in row) + block.width > self._width:
                yield row
                row = []
            row.append(block)
        yield row

    def _headed_solution(self, number: int, entry: Entry) -> Scene:
        puzzle = entry.puzzle
        two_across = (self._width - _GAP / 2) / 2 / puzzle.cols - 1e-9
        room = self._height - _SECTION_HEADING - _SOLUTION_HEADING
        cell = min(
            _SOLUTION_CELL, max(_SMALLEST_SOLUTION_CELL, two_across), self._width / puzzle.cols, room / puzzle.rows
        )
        block = Scene(
            stored_name(puzzle), max(cell * puzzle.cols, 4 * _SMALL_TEXT), _SOLUTION_HEADING + cell * puzzle.rows
        )
        block.captions.append(Caption(0, _SOLUTION_HEADING - 1.4, str(number), _SMALL_TEXT, is_bold=True))
        block.paste(in_black_and_white(puzzle, entry.solution, cell), 0, _SOLUTION_HEADING, cell)
        return block


def _cell(puzzle: Puzzle, width: float, height: float) -> float:
    return min(_LARGEST_CELL, width / puzzle.cols, (height - _HEADING) / puzzle.rows)


def _headed_puzzle(number: int, entry: Entry, cell: float) -> Scene:
    """Above the board: its number, title or size, and author on the left, and its grade on the right."""
    puzzle = entry.puzzle
    size = _TEXT if cell * puzzle.cols > 50 else _SMALL_TEXT
    letter = size * _LETTER
    width = max(cell * puzzle.cols, letter * (len(f"{number}{entry.grade}") + 3))
    block = Scene(stored_name(puzzle), width, _HEADING + cell * puzzle.rows)
    baseline, title_from = _HEADING - 2.2, 1.2 * letter * len(str(number)) + letter
    block.captions += [
        Caption(0, baseline, str(number), size, is_bold=True),
        Caption(width, baseline, entry.grade, size, "right"),
    ]
    title = puzzle.title or f"{puzzle.rows} × {puzzle.cols}"
    title = _printable(f"{title}, by {puzzle.author}" if puzzle.author else title)
    room = int((width - title_from) / letter) - len(entry.grade) - 1
    if room > 3:
        block.captions.append(
            Caption(title_from, baseline, title if len(title) <= room else f"{title[: room - 1]}…", size)
        )
    block.paste(in_black_and_white(puzzle, (), cell), 0, _HEADING, cell)
    return block


def _printable(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def _rules_for(puzzles: Sequence[Puzzle]) -> list[str]:
    frames = "A frame around a number gives its rectangle's shape: square, wider than tall, or taller than wide."
    extras = {
        "A ? stands for a number that you must work out.": any(map(has_unknowns, puzzles)),
        "Dark cells are in no rectangle.": any(each.holes for each in puzzles),
        frames: any(each.shapes for each in puzzles),
    }
    return [*_RULES[:2], *(rule for rule, applies in extras.items() if applies), _RULES[2]]
