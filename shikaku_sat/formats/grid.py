"""Grids of cells as text, with any separator or none, a size header or none, titles and comments.

Where a text has two readings, the clue sum decides; where it cannot, the text is refused.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, permutations

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import Reading, Row, adds_up, attempt, cell_texts, puzzle_from_rows, raised
from shikaku_sat.formats.grid_block import RULED_LINE, Block
from shikaku_sat.formats.headers import find_header, is_title
from shikaku_sat.formats.lines import Line, blocks
from shikaku_sat.puzzle.model import Puzzle


def write(puzzles: Sequence[Puzzle], separator: str = " ") -> str:
    texts = ["".join(separator.join(row) + "\n" for row in cell_texts(puzzle)) for puzzle in puzzles]
    doubtful = any(puzzle.cols <= 3 or puzzle.holes or not adds_up(puzzle) for puzzle in puzzles)
    if doubtful and list(read("\n".join(texts))) != list(puzzles):
        # A few odd boards look like a header, a comment or a list. This comment settles them.
        texts = [f"# {p.rows}x{p.cols}\n{text}" for p, text in zip(puzzles, texts, strict=True)]
    return "\n".join(texts)


def read(text: str, literal: bool = False) -> list[Reading]:
    """`literal` says that the text is known to be grids, so doubts are settled for the plainest reading."""
    parts = list(_with_their_headings(blocks(text)))
    if any(len(part) > 1 for part in parts):
        parts = [part for part in parts if len(part) > 1 or not RULED_LINE.fullmatch(part[0].text)]
    parts = [piece for part in parts for piece in _cut_at_captions(part)]
    found = [attempt(_read_with_doubts, part, literal) for part in parts]
    readings = [each for some in found for each in (some if isinstance(some, list) else [some])]
    if len(parts) > 1 and not literal and not all(_is_sound(each) for each in readings):
        return _across_blank_lines(parts, readings) or readings
    return readings


def _is_sound(reading: Reading) -> bool:
    return isinstance(reading, Puzzle) and adds_up(reading)


def _cut_at_captions(lines: list[Line]) -> list[list[Line]]:
    """Puzzles may follow each other with only a title or a comment above each."""
    runs = [(caption, list(run)) for caption, run in groupby(lines, _is_caption)]
    if runs[-1][0]:
        runs.pop()
    if len(runs) < 4 or not runs[0][0] or any(len(run) < 2 for caption, run in runs if not caption):
        return [lines]
    pieces = [above + grid for (_, above), (_, grid) in zip(runs[::2], runs[1::2], strict=True)]
    # A comment may also stand within one grid, so the pieces must add up or be captioned alike.
    alike = len({re.sub(r"\d+", "", piece[0].text) for piece in pieces}) == 1 and re.search(r"\d", lines[0].text)
    readings = (attempt(_read_block, piece, False) for piece in pieces)
    return pieces if alike or all(isinstance(each, list) and adds_up(each[0]) for each in readings) else [lines]


def _is_caption(line: Line) -> bool:
    if not line.text.startswith("#"):
        return is_title(line)
    return bool(re.fullmatch(r"#\d+", line.text) or re.search(r"[^\W\d_xX]", line.text))


def _read_with_doubts(lines: list[Line], literal: bool) -> list[Puzzle]:
    """A grid whose clues do not add up is unsolvable, unless the text shows signs of a misreading."""
    puzzles = _read_block(lines, literal)
    if literal or len(puzzles) > 1 or adds_up(puzzle := puzzles[0]) or _sized_by_comment(lines):
        return puzzles
    first, doubt = lines[0], None
    size = re.search(r"(\d{1,9}) ?[xX×] ?(\d{1,9})", first.text) if first.text[0] == "#" or is_title(first) else None
    rest = attempt(_read_block, lines[1:], False) if first.text[0] == "#" and len(lines) > 1 else None
    whole_numbers = [int(number) for line in lines for number in re.findall(r"[1-9][0-9]{0,6}", line.text)]
    if isinstance(rest, list) and adds_up(rest[0]):
        doubt = "this line may be a row that starts with a hole, or a comment; put a word in a comment"
    elif size and any(
        rows > puzzle.rows and cols == puzzle.cols for rows, cols in permutations(map(int, size.groups()))
    ):
        doubt = f"this says {size[0]}, but the grid is {puzzle.rows}x{puzzle.cols}; the file looks cut short"
    elif len(lines[-1].fields) == 1 and sum(whole_numbers) == puzzle.rows * puzzle.cols:
        doubt = "with no separators each digit is a clue, but some look like longer numbers; put spaces between cells"
    if doubt:
        raise InputError(f"{first.where}: {doubt}, or use --format grid")
    return puzzles


def _across_blank_lines(parts: list[list[Line]], readings: list[Reading]) -> list[Reading] | None:
    """Blank lines may lie within one grid, as in a double-spaced file."""
    lines = [line for part in parts for line in part]
    whole = attempt(_read_block, lines, False) if not any(map(_sized_by_comment, parts)) else None
    if not isinstance(whole, list) or len(whole) > 1 or not adds_up(whole[0]):
        return None
    if any(isinstance(each, InputError) for each in readings) or len(parts) == whole[0].rows:
        return list(whole)
    message = (
        f"{parts[1][0].where}: the blank line above may part two puzzles whose clues do not add up, or lie "
        "within one whose clues do; remove it, or use --format grid"
    )
    return [InputError(message)]


def _with_their_headings(parts: Iterator[list[Line]]) -> Iterator[list[Line]]:
    """Join a block of titles or a header to the grid that follows, and drop blocks of comments."""
    heading: list[Line] = []
    for part in parts:
        if all(line.text.startswith("#") for line in part):
            # With no other row to go by, the clue sum tells a column of holes from comments.
            holed = attempt(_read_block, part, True)
            is_grid = isinstance(holed, list) and adds_up(holed[0]) and holed[0].clues
            if not (is_grid or heading or _sized_by_comment(part)):
                if isinstance(holed, list) and holed[0].rows == len(part) > 1 and _has_open_cells(holed[0]):
                    yield part
                continue
        rest = [line for line in part if not line.text.startswith("#") and not is_title(line)]
        header = find_header(rest)
        only_header = header and header.lines == len(rest) and not _is_sound(attempt(_plain_grid, rest))
        if _sized_by_comment(part) or not (only_header or (not rest and any(map(is_title, part)))):
            yield heading + part
            heading = []
        else:
            heading += part
    if heading:
        yield heading


def _has_open_cells(puzzle: Puzzle) -> bool:
    return len(puzzle.holes) < puzzle.rows * puzzle.cols


def _plain_grid(lines: list[Line]) -> Puzzle:
    return puzzle_from_rows([Row(line.where, line.fields) for line in lines])


def _sized_by_comment(lines: list[Line]) -> Puzzle | None:
    if not re.fullmatch(r"# \d+x\d+", lines[0].text):
        return None
    puzzle = attempt(_plain_grid, lines[1:])
    return puzzle if isinstance(puzzle, Puzzle) and lines[0].text == f"# {puzzle.rows}x{puzzle.cols}" else None


def _read_block(lines: list[Line], literal: bool) -> list[Puzzle]:
    if puzzle := _sized_by_comment(lines):
        return [puzzle]
    body = [line for line in lines if not is_title(line)]
    single = [line for line in body if len(line.fields) == 1 and not RULED_LINE.fullmatch(line.text)]
    last = next((line for line in reversed(body) if not line.text.startswith("#")), lines[-1])
    if len(last.fields) > 1 or all(len(line.text) == 1 for line in single or [last]) or not body:
        return Block(lines, literal, unseparated=False).puzzles()
    if RULED_LINE.fullmatch(last.text) and sum(len(line.fields) > 1 for line in body) > 1:
        return Block(lines, literal, unseparated=False).puzzles()
    # One word a line: unseparated characters, or a board of one column.
    column, characters = (attempt(Block(lines, literal, unseparated=each).puzzles) for each in (False, True))
    sound = [each for each in (column, characters) if isinstance(each, list) and all(map(adds_up, each))]
    if len(sound) == 2 and not literal:
        raise InputError(f"{last.where}: this may be one cell or several; put spaces between the cells")
    mostly_short = 2 * sum(len(line.text) == 1 for line in single) > len(single)
    return sound[0] if sound else raised(column if mostly_short else characters)
