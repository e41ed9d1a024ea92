"""The pages of a puzzle book, measured in millimetres."""

from collections.abc import Sequence
from itertools import groupby
from math import inf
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
# A board narrower than this has room only for a heading in small text.
_NARROW_BOARD = 45
# The mean width of a letter, in its size.
_LETTER = 0.58
# Cells: the largest that look well, the least that are pleasant to write in, and those of solutions.
_LARGEST_CELL, _PLEASANT_CELL = 13.0, 7.0
_SOLUTION_CELL, _SMALLEST_SOLUTION_CELL = 3.8, 2.6
# More than this would crowd a page.
_USUAL_MOST_PER_PAGE = 6
# A page's cells shrink by this factor until its puzzles fit.
_SHRINKING = 0.99
# Turning the book is a bother, so a board is turned only if its cells are cramped and then grow by this much.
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
# A width and a height.
Size = tuple[float, float]


class Layout:
    def __init__(self, paper: tuple[float, float], title: str, per_page: int | None) -> None:
        self._paper, self._title, self._per_page = paper, _printable(title), per_page
        self._width, self._height = paper[0] - 2 * _SIDE, paper[1] - _TOP - _FOOT
        # Of the puzzles laid out so far.
        self.smallest_cell = _LARGEST_CELL

    def pages(self, entries: Sequence[Entry], *, has_chapters: bool) -> list[Scene]:
        """A chapter is a run of puzzles of one grade."""
        numbered = list(enumerate(entries, 1))
        puzzle_pages: list[Scene] = []
        # The page of each puzzle, and of each chapter. The title's page is the first.
        puzzle_at: list[int] = []
        chapter_at: dict[str, int] = {}
        for chapter, own in groupby(numbered, lambda each: each[1].grade.capitalize() if has_chapters else ""):
            chapter_at[chapter] = len(puzzle_pages) + 2
            waiting, heading = list(own), chapter
            while waiting:
                count = self._per_page or self._count_that_fits(waiting, heading)
                puzzle_at += [len(puzzle_pages) + 2] * len(waiting[:count])
                puzzle_pages.append(self._puzzle_page(waiting[:count], heading))
                waiting, heading = waiting[count:], ""
        title_page = self._title_page(entries, chapter_at if has_chapters else {}, len(puzzle_pages) + 2)
        solutions = [self._headed_solution(*each, page) for each, page in zip(numbered, puzzle_at, strict=True)]
        pages = [title_page, *puzzle_pages, *self._solution_pages(solutions)]
        for number, page in enumerate(pages, 1):
            page.captions.append(Caption(page.width / 2, page.height - 12, str(number), 3.3, "center"))
        return pages

    def _blank_page(self, heading: str = "") -> Scene:
        page = Scene(self._title, *self._paper, inches_per_unit=1 / 25.4)
        if heading:
            page.captions.append(Caption(page.width / 2, _TOP + 5, heading, 6.5, "center", is_bold=True))
        return page

    def _height_under(self, heading: str) -> float:
        return self._height - _SECTION_HEADING if heading else self._height

    def _title_page(self, entries: Sequence[Entry], chapter_at: dict[str, int], solutions_from: int) -> Scene:
        page = self._blank_page()
        middle, y = page.width / 2, 50.0
        for line in wrap(self._title, int(self._width / (11 * 1.15 * _LETTER)), max_lines=5, placeholder="…"):
            page.captions.append(Caption(middle, y, line, 11, "center", is_bold=True))
            y += 14
        contents = f"{plural(len(entries), 'puzzle')}, with solutions from page {solutions_from}"
        page.captions.append(Caption(middle, y, contents, 4.4, "center"))
        if chapter_at:
            chapters = "   ·   ".join(f"{chapter}, page {number}" for chapter, number in chapter_at.items())
            page.captions.append(Caption(middle, y + 9, chapters, _TEXT, "center"))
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

    def _count_that_fits(self, waiting: Sequence[Numbered], heading: str) -> int:
        """How many of the first ones share a page with cells that are pleasant to write in. A large one is alone."""
        for count in range(min(_USUAL_MOST_PER_PAGE, len(waiting)), 1, -1):
            if self._fit([_puzzle_size(*each, _PLEASANT_CELL) for each in waiting[:count]], heading):
                return count
        return 1

    def _fit(self, sizes: Sequence[Size], heading: str) -> bool:
        heights = [max(sizes[index][1] for index in row) for row in self._rows(sizes, _GAP)]
        is_narrow_enough = all(width <= self._width for width, _ in sizes)
        return is_narrow_enough and sum(heights) + _GAP * (len(heights) - 1) <= self._height_under(heading)

    def _rows(self, sizes: Sequence[Size], gap: float) -> list[list[int]]:
        """The indices in order, with as many in each row as it has room for."""
        rows: list[list[int]] = []
        room = 0.0
        for index, (width, _) in enumerate(sizes):
            if width > room:
                rows.append([])
                room = self._width
            rows[-1].append(index)
            room -= width + gap
        return rows

    def _puzzle_page(self, numbered: Sequence[Numbered], heading: str) -> Scene:
        page, height = self._blank_page(heading), self._height_under(heading)
        top = _TOP + self._height - height
        if len(numbered) == 1:
            number, entry = numbered[0]
            sideways = _cell(entry.puzzle, height, self._width)
            upright = _cell(entry.puzzle, self._width, height)
            if upright < _PLEASANT_CELL and sideways > _WORTH_TURNING * upright:
                self.smallest_cell = min(self.smallest_cell, sideways)
                block = _headed_puzzle(number, entry, sideways)
                page.paste(block, (page.width - block.height) / 2, top + (height + block.width) / 2, turned=True)
                return page
        cells = self._largest_cells(numbered, heading)
        self.smallest_cell = min(self.smallest_cell, *cells)
        blocks = [_headed_puzzle(*each, cell) for each, cell in zip(numbered, cells, strict=True)]
        rows = self._rows_of(blocks, _GAP)
        # What is left over is shared between the gaps and the margins.
        spare = (height - sum(map(_height_of, rows)) - _GAP * (len(rows) - 1)) / (len(rows) + 1)
        y = top + spare
        for row in rows:
            self._paste_row(page, row, y, _GAP)
            y += _height_of(row) + _GAP + spare
        return page

    def _largest_cells(self, numbered: Sequence[Numbered], heading: str) -> list[float]:
        """They are of one size on the whole page, but for a board that would then be too wide."""
        # The last digits must not make a board that fills the width too wide.
        widest = [(self._width - 1e-9) / entry.puzzle.cols for _, entry in numbered]
        common = _LARGEST_CELL
        while True:
            cells = [min(common, each) for each in widest]
            if self._fit([_puzzle_size(*each, cell) for each, cell in zip(numbered, cells, strict=True)], heading):
                return cells
            smaller = common * _SHRINKING
            common = _PLEASANT_CELL if smaller < _PLEASANT_CELL < common else smaller

    def _rows_of(self, blocks: Sequence[Scene], gap: float) -> list[list[Scene]]:
        rows = self._rows([(block.width, block.height) for block in blocks], gap)
        return [[blocks[index] for index in row] for row in rows]

    def _paste_row(self, page: Scene, row: Sequence[Scene], y: float, gap: float) -> None:
        """In the middle of the page, with their headings in line."""
        x = (page.width - sum(block.width for block in row) - gap * (len(row) - 1)) / 2
        for block in row:
            page.paste(block, x, y)
            x += block.width + gap

    def _solution_pages(self, solutions: Sequence[Scene]) -> list[Scene]:
        pages: list[Scene] = []
        y = inf
        for row in self._rows_of(solutions, _GAP / 2):
            if y + _height_of(row) > _TOP + self._height:
                pages.append(self._blank_page("Solutions"))
                y = _TOP + _SECTION_HEADING
            self._paste_row(pages[-1], row, y, _GAP / 2)
            y += _height_of(row) + _GAP / 2
        return pages

    def _headed_solution(self, number: int, entry: Entry, page: int) -> Scene:
        puzzle = entry.puzzle
        two_across = (self._width - _GAP / 2) / 2 / puzzle.cols - 1e-9
        room = self._height - _SECTION_HEADING - _SOLUTION_HEADING
        cell = min(
            _SOLUTION_CELL, max(_SMALLEST_SOLUTION_CELL, two_across), self._width / puzzle.cols, room / puzzle.rows
        )
        where, baseline = f"page {page}", _SOLUTION_HEADING - 1.4
        width = max(cell * puzzle.cols, _SMALL_TEXT * _LETTER * (len(f"{number}{where}") + 2))
        block = Scene(stored_name(puzzle), width, _SOLUTION_HEADING + cell * puzzle.rows)
        block.captions += [
            Caption(0, baseline, str(number), _SMALL_TEXT, is_bold=True),
            Caption(width, baseline, where, _SMALL_TEXT, "right"),
        ]
        block.paste(in_black_and_white(puzzle, entry.solution, cell), 0, _SOLUTION_HEADING, cell)
        return block


def _height_of(row: Sequence[Scene]) -> float:
    return max(block.height for block in row)


def _text_size(puzzle: Puzzle, cell: float) -> float:
    return _TEXT if cell * puzzle.cols > _NARROW_BOARD else _SMALL_TEXT


def _puzzle_size(number: int, entry: Entry, cell: float) -> Size:
    """With its heading, which may be wider than a narrow board."""
    heading = _text_size(entry.puzzle, cell) * _LETTER * (len(f"{number}{entry.grade}") + 3)
    return max(cell * entry.puzzle.cols, heading), _HEADING + cell * entry.puzzle.rows


def _cell(puzzle: Puzzle, width: float, height: float) -> float:
    return min(_LARGEST_CELL, width / puzzle.cols, (height - _HEADING) / puzzle.rows)


def _headed_puzzle(number: int, entry: Entry, cell: float) -> Scene:
    """Above the board: its number, title or size, and author on the left, and its grade on the right."""
    puzzle = entry.puzzle
    size = _text_size(puzzle, cell)
    block = Scene(stored_name(puzzle), *_puzzle_size(number, entry, cell))
    letter, width = size * _LETTER, block.width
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
