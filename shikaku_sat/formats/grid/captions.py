"""What stands around a text grid and is no part of it: its size, titles, comments, rules, prose and margins."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import EMPTY, EMPTY_MARKS, HOLE, Row, adds_up, attempt, cell_value, puzzle_from_rows
from shikaku_sat.formats.grid.board import are_unseparated, tokens_of
from shikaku_sat.formats.lines import LETTER, Line, between_blank_rows
from shikaku_sat.puzzle.model import Puzzle, has_unknowns

_RULE = re.compile(r"-{3,}|={3,}|_{3,}|\*{3,}|#{2,}")
_CROSSED = re.compile(r"([0-9]{1,30})(\s*)[xX×]\s*([0-9]{1,30})[,;]*")
_NUMBERING = re.compile(r"\d{1,6}[):]|\d{4}-\d\d-\d\d")
# What a comment with no letter may be: a number, a date, a size or a rule.
_WORDLESS_COMMENT = re.compile(r"#++ *+(?:\(?\d++(?:[-./:, xX×]{1,3}\d++)*+[.):]?|[-=_*#~+ ]*+)[,;\t]*+")
STATED_SIZE = re.compile(r"(\d{1,9}) ?[xX×] ?(\d{1,9})")
_MISTYPED_NUMBER = re.compile(r"[OoIl]\d+|\d+\w")
_LABEL = re.compile(r"(?:(title|author|id):|by\b)\s*+(.+)", re.IGNORECASE)
# More than half, so that "Puzzle 3" is plainly a title.
_MOSTLY = 0.6


def sized_by_comment(lines: Sequence[Line]) -> bool:
    """Whether a comment such as `# 3x2`, as our writer puts it, gives the size of the plain grid below."""
    says_it = len(lines) > 1 and lines[0].text == f"# {len(lines) - 1}x{len(lines[1].fields)}"
    return says_it and isinstance(as_plain_grid(lines[1:]), Puzzle)


def as_plain_grid(lines: Sequence[Line]) -> Puzzle | InputError:
    """Every line a row, and every field a cell."""
    return attempt(puzzle_from_rows, [Row(line.where, line.fields) for line in lines])


def rows_and_captions(block: Sequence[Line]) -> Iterator[tuple[Line, bool]]:
    """Each line, and whether it is a row or a size. A row may also start with #, or look like a rule."""
    is_doubtful = [line.is_comment or bool(_RULE.fullmatch(line.text)) for line in block]
    is_row = [not doubtful and not is_title(line) for line, doubtful in zip(block, is_doubtful, strict=True)]
    if any(is_doubtful):
        plain = [line for line, row in zip(block, is_row, strict=True) if row]
        # From the end, since a size is no guide.
        is_unseparated = are_unseparated(plain[-2:] or [line for line in block if not line.has_letters])
        comments = (line for line in block if line.is_comment and not _CROSSED.fullmatch(line.text.lstrip("# ")))
        hashed = [each for line in comments if _all_cells(each := tokens_of(line, is_unseparated))]
        models = [tokens_of(line, is_unseparated) for line in plain]
        # The first column may be all holes.
        if len(plain) < 2 and _are_a_board(hashed) and all(len(each) <= 2 for each in models):
            models += hashed
        widths = set(map(len, models[1:] if len(models) > 2 else models[-1:]))
        marks = {token for tokens in models for token in tokens if token in EMPTY_MARKS}
        is_plain = [False, *is_row, False]
        for index, line in enumerate(block):
            if is_doubtful[index]:
                is_within = is_plain[index] and is_plain[index + 2]
                is_row[index] = _is_a_row(line, tokens_of(line, is_unseparated), widths, marks, is_within)
    return zip(block, is_row, strict=True)


def _are_a_board(rows: Sequence[Sequence[str]]) -> bool:
    """With nothing else to go by. `# 12` is a comment, and `# 2 .` is a row."""
    values = {cell_value(token) for tokens in rows for token in tokens}
    return len(set(map(len, rows))) == 1 and bool(values - {EMPTY, HOLE}) and (len(rows) > 1 or EMPTY in values)


def _is_a_row(line: Line, tokens: Sequence[str], widths: set[int], marks: set[str], is_within: bool) -> bool:
    """For a line that may be a comment or a rule. Dropping a row with a mistake in it would give another puzzle."""
    is_near = any(abs(len(tokens) - width) <= 1 for width in widths)
    has_their_mark = not marks.isdisjoint(tokens)
    if _RULE.fullmatch(line.text):
        return len(tokens) > 1 and _all_cells(tokens) and (len(tokens) in widths or (is_near and has_their_mark))
    if widths and not line.has_letters and not _WORDLESS_COMMENT.fullmatch(line.text):
        return True
    if not _all_cells(tokens):
        return has_their_mark and is_near and _has_cells(tokens, _MOSTLY)
    if _CROSSED.fullmatch(line.text.lstrip("# ")) and not has_their_mark:
        return False
    has_clue = any(cell_value(token) not in (EMPTY, HOLE) for token in tokens)
    return len(tokens) in widths or (is_within and len(tokens) > 1) or (has_their_mark and (has_clue or is_near))


def _all_cells(tokens: Sequence[str]) -> bool:
    return all(cell_value(token) is not None for token in tokens)


def refuse_mistyped_row(line: Line, rows: Sequence[Line], puzzle: Puzzle, may_go_on: bool) -> None:
    """Words right above or below a grid may be a row of it. It `may_go_on` below them."""
    tokens, is_below = tokens_of(line, are_unseparated(rows)), line.number == rows[-1].number + 1
    has_its_size = (str(puzzle.rows), str(puzzle.cols)) in STATED_SIZE.findall(line.text)
    if not is_title(line) or has_its_size or not (is_below or line.number == rows[0].number - 1):
        return
    is_as_wide, is_within = len(tokens) == puzzle.cols, is_below and may_go_on
    shared_marks = EMPTY_MARKS.intersection(tokens).intersection(tokens_of(rows[0], are_unseparated(rows)))
    is_alike = bool(shared_marks) and (is_within or abs(len(tokens) - puzzle.cols) <= 1)
    # With a ? almost any sum is right, so it cannot speak for a title that has cells in it.
    may_be_needed = (has_unknowns(puzzle) or not adds_up(puzzle)) and (is_within or _has_cells(tokens))
    if (is_as_wide and is_alike) or ((is_as_wide or is_alike) and (may_be_needed or _has_cells(tokens, _MOSTLY))):
        # This names the word that is no cell.
        puzzle_from_rows([Row(line.where, tokens)])


def with_numbers_as_titles(blocks: Sequence[list[Line]]) -> Iterator[list[Line]]:
    """A line such as `1.` is a row of two cells, unless the rows below it are wider. Then it becomes `1)`."""
    for block, following in zip(blocks, [*blocks[1:], []], strict=False):
        for index, line in enumerate(block):
            if len(line.fields) == 1 and re.fullmatch(r"\d{1,6}\.", line.text):
                below = following[:2] if len(block) == 1 else block[index + 1 : index + 3]
                lengths = {len(each.text) for each in below}
                are_longer = len(below) == 2 and len(lengths) == 1 and min(lengths) > len(line.text)
                if below and (are_longer or len(below[0].fields) > 1):
                    block[index] = line._replace(text=f"{line.text[:-1]})")
        yield block


def labels_in(titles: Sequence[Line]) -> dict[str, str]:
    """The title, author and id that the lines above a grid give."""
    labels: dict[str, str] = {}
    for line in filter(is_title, titles):
        # A spreadsheet pads a title with empty fields.
        text = line.text.rstrip(",;| \t")
        if quoted := re.fullmatch(r'"((?:[^"]|"")*+)"', text):
            text = quoted[1].replace('""', '"')
        if match := _LABEL.fullmatch(text):
            labels.setdefault((match[1] or "author").lower(), match[2])
        else:
            labels.setdefault("title", text.removesuffix(")") if _NUMBERING.fullmatch(text) else text)
    return labels


def _has_cells(tokens: Sequence[str], share: float = 0) -> bool:
    """Whether some of them, and at least this share of them, are cells that are spelled out."""
    cells = sum(bool(token) and cell_value(token) is not None for token in tokens)
    return cells > 0 and cells >= share * len(tokens)


def is_afterword(line: Line, last: Puzzle) -> bool:
    """Whether words below the last grid are only prose.

    They may be its last row, mistyped, if it does not add up; or its title with the next number, in a file cut short.
    """
    title = labels_in([line]).get("title")
    is_next_title = title and last.title and re.sub(r"\d+", "", title) == re.sub(r"\d+", "", last.title)
    return line.has_letters and not is_next_title and (adds_up(last) or not _has_cells(line.fields))


def is_title(line: Line) -> bool:
    """Whether the line is words, as opposed to a row with a mistyped cell."""
    if line.is_comment or not line.has_letters:
        return bool(_NUMBERING.fullmatch(line.text))
    # In a spreadsheet a title stands in the first field, with no cell beside it.
    if "" in line.fields and (not line.fields[0] or any(f and cell_value(f) is not None for f in line.fields[1:])):
        return False
    words = [word for field in line.fields for word in field.split()]
    lettered = [word for word in words if cell_value(word) is None and LETTER.search(word)]
    if len(words) == 1 and _MISTYPED_NUMBER.fullmatch(words[0]):
        return False
    if len(words) == 1 and 2 * len(LETTER.findall(line.text)) < len(line.text) and not line.text[:3].isalpha():
        return False
    long_first = bool(lettered) and lettered[0] == words[0] and len(LETTER.findall(words[0])) >= 2
    return long_first or (2 * len(lettered) >= len(words) and any(len(word) > 1 for word in lettered))


class Header(NamedTuple):
    """`rows` and `cols` are as written; files have them in either order."""

    rows: int
    cols: int
    lines: int = 1
    # Whether it cannot be a row of cells.
    certain: bool = False
    is_one_number: bool = False


def headers_in(lines: Sequence[Line]) -> list[Header]:
    """The sizes that the first line or two may be giving, the likelier first."""
    if (match := _CROSSED.fullmatch(lines[0].text)) and int(match[1]) and int(match[3]):
        # `2 x 2` and `2x2` could be rows of three cells, but only where x means an empty cell.
        may_be_a_row = bool(re.search("[xX×]", lines[1].text) if lines[1:] else match[2])
        return [Header(int(match[1]), int(match[3]), certain=not may_be_a_row)]
    first = _numbers(lines[0])
    if len(first) != 1:
        return [Header(first[0], first[1])] if len(first) == 2 else []
    square = Header(first[0], first[0], is_one_number=True)
    second = _numbers(lines[1]) if len(lines) > 1 else []
    return [Header(first[0], second[0], lines=2), square] if len(second) == 1 else [square]


def _numbers(line: Line) -> list[int]:
    """The line's one or two positive numbers. Spreadsheets pad it with empty fields."""
    if any(line.fields[2:]) or not any(line.fields[:1]):
        return []
    words = [word.removesuffix(".0") for field in line.fields[:2] for word in field.split()]
    return list(map(int, words)) if all(re.fullmatch(r"[1-9][0-9]{0,30}|0[1-9]", w) for w in words) else []


def without_margins(block: list[Line]) -> list[list[Line]]:
    """Where a grid marks all its empty cells, blank fields around it are no part of it, and blank rows part grids."""
    if not any("" in line.fields for line in block):
        return [block]
    groups, marks = between_blank_rows(block), 0
    for group in groups:
        cells = (line for line in group if not is_title(_trimmed(line)) and not (line.is_comment and line.has_letters))
        rows = list(dropwhile(lambda line: headers_in([_trimmed(line)]), cells))
        if len(set(map(_filled_span, rows))) > 1 or any("" in _trimmed(line).fields for line in rows):
            return [block]
        marks += sum(field in EMPTY_MARKS for line in rows for field in line.fields)
    # One mark could be a mistyped clue.
    return [list(map(_trimmed, group)) for group in groups] if marks > 1 else [block]


def _filled_span(line: Line) -> tuple[int, int]:
    filled = [index for index, field in enumerate(line.fields) if field]
    return filled[0], filled[-1] + 1


def _trimmed(line: Line) -> Line:
    start, end = _filled_span(line)
    return line._replace(text=line.text.strip(",;| \t"), fields=line.fields[start:end])
