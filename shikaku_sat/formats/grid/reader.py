"""The readings of a whole text: where one grid ends and the next begins.

`block.py` lists the readings of the lines between blank ones, and `choice.py` chooses.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, permutations

from shikaku_sat.formats.cells import PuzzleOrError, Row, adds_up, attempt, puzzle_from_rows
from shikaku_sat.formats.choice import MayBeGridError, Reading, choose
from shikaku_sat.formats.grid.block import RULED_LINE, as_plain_grid, read_block, sized_by_comment
from shikaku_sat.formats.grid.headers import find_header, is_afterword, is_title, with_numbers_as_titles
from shikaku_sat.formats.grid.lines import Line, blocks
from shikaku_sat.puzzle.model import Puzzle, cell_count, spare_cells

Part = list[Line]

_DOTS_AND_NUMBERS = re.compile(r"[ \n]*+(?:(?:\.|[1-9][0-9]*+)(?:[ \n]++|\Z))++")
# On a longer text, weighing the readings is a small part of the time.
_LONGEST_CLEAN_GRID = 10_000


def read_grids(text: str, literal: bool = False) -> list[PuzzleOrError]:
    """`literal` says that the text is known to be grids, so doubts are settled for the plainest reading."""
    if puzzle := _clean_grid(text):
        return [puzzle]
    parts = list(_with_their_headings(_with_numbered_titles(blocks(text))))
    if any(len(part) > 1 for part in parts):
        parts = [part for part in parts if len(part) > 1 or not RULED_LINE.fullmatch(part[0].text)]
    afterword = parts.pop() if len(parts) > 1 and _is_prose(parts[-1]) else None
    cut = [pair for part in parts for pair in _cut_at_captions(part, literal)]
    parts, readings = [part for part, _ in cut], [reading for _, reading in cut]
    whole = _together(readings)
    if len(parts) > 1 and not literal and not whole.adds_up:
        whole = _across_blank_lines(parts, readings)
    if afterword and whole.puzzles and not is_afterword(next(filter(is_title, afterword)), whole.puzzles[-1]):
        return whole.found + read_block(afterword, literal=literal).found
    return whole.found


def _clean_grid(text: str) -> Puzzle | None:
    """The commonest text: one grid of dots and numbers whose clues add up. It has no other reading to be weighed."""
    if len(text) > _LONGEST_CLEAN_GRID or not _DOTS_AND_NUMBERS.fullmatch(text) or "." not in text:
        return None
    lines = [line.split() for line in text.rstrip().split("\n")]
    # A narrower line could be a size, or a clue's row, column and area.
    if len(lines[0]) <= 3 or any(len(line) != len(lines[0]) for line in lines):
        return None
    puzzle = attempt(puzzle_from_rows, [Row(f"line {number}", line) for number, line in enumerate(lines, 1)])
    return puzzle if isinstance(puzzle, Puzzle) and adds_up(puzzle) else None


def _with_numbered_titles(parts: Iterable[Part]) -> Iterator[Part]:
    """A number such as `1.` may also stand alone, above a blank line."""
    previous = None
    for part in parts:
        if previous:
            yield with_numbers_as_titles(previous + part[:2])[:1] if len(previous) == 1 else previous
        previous = with_numbers_as_titles(part)
    if previous:
        yield previous


def _is_prose(part: Part) -> bool:
    return any(map(is_title, part)) and all(is_title(line) or line.text.startswith("#") for line in part)


def _together(readings: Iterable[Reading]) -> Reading:
    return Reading([each for reading in readings for each in reading.found])


def _across_blank_lines(parts: list[Part], readings: list[Reading]) -> Reading:
    """Blank lines may lie within a grid: throughout a double-spaced file, or in some of several grids."""
    is_double_spaced = 2 * sum(len(part) == 1 for part in parts) > len(parts)
    # Two grids of one width also add up as one, so join as little as will do. But a lone row can add up by chance.
    if is_double_spaced and (whole := _as_one_grid(parts)):
        return whole
    mended: list[Reading] = []
    # The parts from `start` on do not add up. Together, their clues are short of their cells by this much.
    start = shortfall = 0
    for index, reading in enumerate(readings):
        shortfall += sum(map(spare_cells, reading.puzzles))
        if reading.adds_up or not reading.is_readable or shortfall == 0:
            joined = None if reading.adds_up else _as_one_grid(parts[start : index + 1])
            mended += [joined] if joined else readings[start : index + 1]
            start, shortfall = index + 1, 0
    apart = _together([*mended, *readings[start:]])
    return apart if apart.adds_up or is_double_spaced else _as_one_grid(parts) or apart


def _as_one_grid(parts: Sequence[Part]) -> Reading | None:
    """If their clues add up as one."""
    if len(parts) < 2 or any(map(sized_by_comment, parts)):
        return None
    whole = read_block([line for part in parts for line in part], literal=False)
    if len(whole.puzzles) != 1 or not whole.adds_up:
        return None
    lines = f"lines {parts[0][0].number} to {parts[-1][-1].number}"
    return whole.guessed(f"with {lines} as one grid, though there are blank lines between")


def _read_part(lines: Part, literal: bool) -> Reading:
    """A grid whose clues do not add up is unsolvable, unless the text shows signs of a misreading."""
    reading = read_block(lines, literal=literal)
    lone_grid = len(reading.puzzles) == 1 and not sized_by_comment(lines)
    if lone_grid and not reading.adds_up and (sign := _sign_of_misreading(lines, reading.only_puzzle())):
        reading.doubt = MayBeGridError(f"{lines[0].where}: {sign}")
    if len(lines) == 1 and lines[0].text.startswith("#") and not literal:
        reading = reading.guessed(f"with {lines[0].where} as a row, and not as a comment")
    return choose([reading], literal=literal)


def _sign_of_misreading(lines: Part, puzzle: Puzzle) -> str | None:
    first, rest = lines[0], lines[1:]
    is_hashed = first.text.startswith("#")
    if is_hashed and rest and read_block(rest, literal=False).adds_up:
        return "this line may be a row that starts with a hole, or a comment; put a word in a comment"
    if (is_hashed or is_title(first)) and (size := re.search(r"(\d{1,9}) ?[xX×] ?(\d{1,9})", first.text)):
        either_way = permutations(map(int, size.groups()))
        if any(rows > puzzle.rows and cols == puzzle.cols for rows, cols in either_way):
            return f"this says {size[0]}, but the grid is {puzzle.rows}x{puzzle.cols}; the file looks cut short"
    whole_numbers = (int(number) for line in lines for number in re.findall(r"[1-9][0-9]{0,6}", line.text))
    if len(lines[-1].fields) == 1 and sum(whole_numbers) == puzzle.rows * puzzle.cols:
        return "with no separators each digit is a clue, but some look like longer numbers; put spaces between cells"
    return None


def _cut_at_captions(lines: Part, literal: bool) -> list[tuple[Part, Reading]]:
    """Puzzles may follow each other with only a title or a comment above each."""
    runs = [list(run) for _, run in groupby(lines, _is_caption)]
    captions, grids = runs[::2], runs[1::2]
    if not _is_caption(lines[0]) or len(grids) < 2 or any(len(grid) < 2 for grid in grids):
        return [(lines, _read_part(lines, literal))]
    pieces = [caption + grid for caption, grid in zip(captions, grids, strict=False)]
    apart = [(piece, _read_part(piece, literal)) for piece in pieces]
    # A comment may also stand within one grid, so the pieces must add up or be numbered alike.
    if len({re.sub(r"\d+", "", piece[0].text) for piece in pieces}) == 1 and re.search(r"\d", lines[0].text):
        return apart
    if not all(read_block(piece, literal=False).adds_up for piece in pieces):
        return [(lines, _read_part(lines, literal))]
    if not read_block(lines, literal=False).is_readable:
        return apart
    return [(piece, each.guessed("with a new puzzle below each comment")) for piece, each in apart]


def _is_caption(line: Line) -> bool:
    if not line.text.startswith("#"):
        return is_title(line)
    return line.has_letters or bool(re.fullmatch(r"#\d+", line.text))


def _with_their_headings(parts: Iterable[Part]) -> Iterator[Part]:
    """Join a part of titles or a header to the grid that follows, and drop parts of comments."""
    heading: Part = []
    for part in parts:
        if not heading and _is_only_comments(part):
            continue
        if _is_heading(part):
            heading += part
        else:
            yield heading + part
            heading = []
    if heading:
        yield heading


def _is_only_comments(part: Part) -> bool:
    """With no other row to go by, lines that all start with # may be a grid whose first column is holes."""
    if not all(line.text.startswith("#") for line in part) or sized_by_comment(part):
        return False
    as_grid = read_block(part, literal=True)
    if not as_grid.is_readable:
        return True
    puzzle = as_grid.puzzles[0]
    takes_every_line = puzzle.rows == len(part) > 1
    has_open_cells = cell_count(puzzle) > 0
    return not ((as_grid.adds_up and puzzle.clues) or (takes_every_line and has_open_cells))


def _is_heading(part: Part) -> bool:
    if sized_by_comment(part):
        return False
    rest = [line for line in part if not line.text.startswith("#") and not is_title(line)]
    if not rest:
        return any(map(is_title, part))
    header = find_header(rest)
    return header is not None and header.lines == len(rest) and not as_plain_grid(rest).adds_up
