"""Answers in rows: a table of rectangles, whose numbers mean what a heading or an option says, or a grid of labels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from shikaku_sat.errors import InputError, located
from shikaku_sat.formats.cells import Row, answer_from_borders, attempt
from shikaku_sat.formats.grid.captions import headers_in, is_title
from shikaku_sat.formats.layouts import RECTANGLES, Layout
from shikaku_sat.formats.lines import Line, between_blank_rows, blocks
from shikaku_sat.formats.rule import TABLE_WIDTHS, setting
from shikaku_sat.puzzle.checker import Answer, is_right, placement_violation
from shikaku_sat.puzzle.model import Puzzle, Rectangle, plural
from shikaku_sat.runtime.json_text import whole

_UNLABELLED = frozenset(["", ".", "-", "_", "·", "?", "#"])
# One or two rectangles may fit in another layout by chance, and twenty leave no doubt.
_FEWEST_TO_TELL, _ENOUGH_TO_TELL = 3, 20


class AnswerOptions(NamedTuple):
    """What a user may say about how answers are to be read."""

    layout: Layout | None = None
    # Whether not even to look for another layout in which a wrong answer would be right.
    strict: bool = False

    @staticmethod
    def of(answer_layout: str | None, strict: bool = False) -> "AnswerOptions":
        return AnswerOptions(RECTANGLES.from_option(answer_layout), strict)


def from_rows(rows: Sequence[Row], puzzle: Puzzle, options: AnswerOptions, heading: Layout | None = None) -> Answer:
    """A table is judged in one layout alone. If it seems to be in another, a warning names that."""
    layout = heading or options.layout or RECTANGLES.usual[0]
    if not heading and not _is_a_table(rows, puzzle, options.layout):
        return answer_from_labels([row.tokens for row in rows], puzzle)
    answer = Answer(_rectangles_in(rows, layout), reading=str(layout))
    if not options.strict and not is_right(puzzle, answer.rectangles):
        numbered = [] if heading else [layout._replace(columns=("name", *layout.columns))]
        answer.warning = _what_may_be_meant(rows, puzzle, layout, [*RECTANGLES.rivals_of(heading), *numbered])
    return answer


def _what_may_be_meant(rows: Sequence[Row], puzzle: Puzzle, layout: Layout, rivals: Sequence[Layout]) -> str | None:
    """For a table that is wrong. A reason that rests on a misreading would mislead its player."""

    def advice(other: Layout) -> str:
        return f"if that is its layout, {setting(RECTANGLES.option, other)}"

    for other in rivals if len(rows) == len(puzzle.clues) else ():
        if isinstance(found := attempt(_rectangles_in, rows, other), list) and is_right(puzzle, found):
            return f"the answer is wrong as {layout}, but would be right as {other}; {advice(other)}"
    if len(rows) >= _FEWEST_TO_TELL and _share_that_fit(rows, puzzle, layout) < 0.5:
        best = max(rivals, key=partial(_share_that_fit, rows, puzzle))
        if _share_that_fit(rows, puzzle, best) > 0.5:
            return f"most of the rectangles fit no clue as {layout}, but would as {best}; {advice(best)}"
    if len(rows) > len(puzzle.clues) + 1:
        counts = f"{len(rows):,} rectangles for {plural(len(puzzle.clues), 'clue')}"
        return f"the table has {counts}; if it holds several answers, put a blank line between them"
    return None


def _share_that_fit(rows: Sequence[Row], puzzle: Puzzle, layout: Layout) -> float:
    """Of the first rectangles, how many a clue could take."""
    found = attempt(_rectangles_in, rows[:_ENOUGH_TO_TELL], layout)
    if isinstance(found, InputError):
        return 0
    return sum(not placement_violation(puzzle, each, set()) for each in found) / len(found)


def _is_a_table(rows: Sequence[Row], puzzle: Puzzle, given: Layout | None) -> bool:
    """Numbers as wide as the board may also be labels. They may be if they mark as many regions as there are clues."""
    layout = given or RECTANGLES.usual[0]
    widths = (*TABLE_WIDTHS, len(layout.columns))
    if not any(len(row.tokens) in widths and _has_numbers(row.tokens) for row in rows[:2]):
        return False
    labels = attempt(answer_from_labels, [row.tokens for row in rows], puzzle)
    rectangles = attempt(_rectangles_in, rows, layout)
    if not given and isinstance(labels, Answer) and len(labels.rectangles) + len(labels.crooked) == len(puzzle.clues):
        if isinstance(rectangles, InputError) or any(placement_violation(puzzle, each, set()) for each in rectangles):
            return False
        # Labels very seldom spell out rectangles that the clues could take.
        if is_right(puzzle, labels.rectangles) and not is_right(puzzle, rectangles):
            raise InputError(
                f"{rows[0].where}: these numbers may be rectangles or a grid of labels. If they are labels, "
                f"write letters; if they are rectangles, {setting(RECTANGLES.option, layout)}"
            )
        return True
    if given or len(rows[0].tokens) != puzzle.cols or len(rows) == len(puzzle.clues):
        return True
    # It cannot be right either way. This only chooses the message, and serves a player who has just begun.
    if isinstance(rectangles, InputError):
        return isinstance(labels, InputError)
    return 2 * sum(not placement_violation(puzzle, each, set()) for each in rectangles) >= len(rows)


def _has_numbers(tokens: Sequence[str]) -> bool:
    """Enough for a rectangle with a mistake in it, and too many for a title or a size."""
    return sum(map(bool, tokens)) >= 3 and sum(whole(token) is not None for token in tokens) >= 2 and "x" not in tokens


def _rectangles_in(rows: Sequence[Row], layout: Layout) -> list[Rectangle]:
    width = max(len(layout.columns), *(len(row.tokens) for row in rows))
    table = []
    for where, tokens in rows:
        if len(tokens) != width:
            raise InputError(f"{where}: it has {plural(len(tokens), 'field')}, where a rectangle has {width}")
        numbers = [0 if word == "name" else whole(token) for token, word in zip(tokens, layout.columns, strict=False)]
        if None in numbers:
            at = numbers.index(None)
            raise InputError(f"{where}: its {layout.columns[at]} should be a whole number, not {tokens[at][:20]!r}")
        table.append([number or 0 for number in numbers])
    return list(layout.rectangles(table))


def from_text(text: str, puzzles: Iterator[Puzzle], options: AnswerOptions) -> Iterator[Answer]:
    """A blank line starts the next answer, but a table goes on until it has a row for each clue."""
    parts, heading, puzzle = list(_parts(text))[::-1], None, next(puzzles)
    while parts:
        lines = parts.pop()
        start = next((at for at, line in enumerate(lines) if _has_numbers(line.fields)), len(lines))
        above, table = lines[:start], _table_in(lines[start:])
        own_heading = _heading_in(above, lines[start:], options.layout)
        heading, lines = own_heading or heading, [line for line in lines if not _is_comment(line)]
        is_prose = (heading or parts) and all(_is_words(line, puzzle) for line in lines)
        if not lines or (not table and (own_heading or is_prose)):
            continue
        if table and (heading or _is_a_table(_without_spare_columns(table, options), puzzle, options.layout)):
            if stray := next((line for line in above if not _is_a_caption(line, puzzle)), None):
                raise InputError(f"{stray.where}: {stray.text[:30]!r} is neither a rectangle nor the board's size")
            while parts and _has_numbers(parts[-1][0].fields) and len(table) + len(parts[-1]) <= len(puzzle.clues):
                table += _table_in(parts.pop())
            rows = [Row(line.where, line.fields[: len(heading.columns)]) for line in table] if heading else None
            yield from_rows(rows or _without_spare_columns(table, options), puzzle, options, heading)
        else:
            yield _from_label_lines(lines, puzzle)
        puzzle = next(puzzles)


def _parts(text: str) -> Iterator[list[Line]]:
    """The runs of lines between blank ones."""
    # MiniZinc ends each solution with ten dashes, and the last with ten equals signs.
    text = re.sub(r"(?m)^(?:-{10}|={10})$", "", text) if re.search(r"(?m)^\d+(?: +\d+){3}", text) else text
    unbracketed = re.sub(r"(?m)^ *+\(([-\d, ]++)\),?$", r"\1", text)
    return (part for block in blocks(unbracketed) for part in between_blank_rows(block))


def _is_a_caption(line: Line, puzzle: Puzzle) -> bool:
    """Words, a count, or the board's size."""
    numbers = sorted(map(int, re.findall(r"\d{1,9}", line.text)))
    is_words = is_title(line) or line.is_comment or not numbers
    return is_words or (len(numbers) == 1 and not line.has_letters) or numbers == sorted((puzzle.rows, puzzle.cols))


def _heading_in(above: Sequence[Line], table: Sequence[Line], given: Layout | None) -> Layout | None:
    """To take a heading that we cannot read for a title would give the numbers another meaning."""
    # In a grid of labels, single letters are no heading.
    for line in (line for line in reversed(above) if table or any(len(field) > 2 for field in line.fields)):
        with located(line.where):
            if heading := RECTANGLES.from_heading(line.text if line.is_comment else line.fields, given):
                return heading
    if given or not above or not table or not re.search("[,;\t]", above[-1].text):
        return None
    if sum(len(field) > 1 for field in above[-1].fields) == sum(map(bool, table[0].fields)):
        advice = f"write one such as {RECTANGLES.usual[0]}, or give the answer layout"
        raise InputError(f"{above[-1].where}: this heading does not say what the numbers are; {advice}")
    return None


def _table_in(lines: Iterable[Line]) -> list[Line]:
    """Only comments and prose at the end are left out, and never a line with a mistake in it."""
    table = [line for line in lines if not _is_comment(line)]
    while table and is_title(table[-1]) and not _has_numbers(table[-1].fields):
        table.pop()
    return table


def _without_spare_columns(table: Sequence[Line], options: AnswerOptions) -> list[Row]:
    """A column at either edge that has no number at all is blank, or holds names."""
    used = {at for line in table for at, token in enumerate(line.fields) if whole(token) is not None} or {0}
    start = 0 if options.layout and options.layout.columns[0] == "name" else min(used)
    return [Row(line.where, line.fields[start : max(used) + 1]) for line in table]


def _is_comment(line: Line) -> bool:
    return line.text.startswith("# ") and any(len(field) > 2 and field.isalpha() for field in line.fields)


def _is_words(line: Line, puzzle: Puzzle) -> bool:
    """And no row of labels, which would be as wide as the board."""
    return is_title(line) and puzzle.cols != (sum(map(bool, line.fields)) if line.fields[1:] else len(line.text))


def _from_label_lines(lines: list[Line], puzzle: Puzzle) -> Answer:
    # A title or the board's size may stand above the grid.
    start = next((at for at, line in enumerate(lines) if not _is_words(line, puzzle)), 0)
    start = min(start, max(0, len(lines) - puzzle.rows))
    for size in headers_in(lines[start : start + 2]):
        if sorted(size[:2]) == sorted((puzzle.rows, puzzle.cols)) and start + size.lines + puzzle.rows == len(lines):
            start += size.lines
    rows = [line.text if len(line.fields) == 1 and puzzle.cols > 1 else line.fields for line in lines[start:]]
    # A spreadsheet may add blank columns at either side.
    if len(rows[0]) > puzzle.cols:
        used = {at for row in rows for at, label in enumerate(row) if label}
        rows = [row[min(used) : max(used) + 1] for row in rows]
    with located(lines[start].where):
        return answer_from_labels(rows, puzzle)


def answer_from_labels(rows: Sequence[Sequence[str]], puzzle: Puzzle) -> Answer:
    """Neighbours with one label are one region, so a label may serve again elsewhere."""
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} of the answer has {len(row)} cells, but row 1 has {len(rows[0])}")
    check_answer_size(len(rows), len(rows[0]), puzzle)
    outside = {(y, x) for y, row in enumerate(rows) for x, label in enumerate(row) if label in _UNLABELLED}
    answer = answer_from_borders(puzzle.rows, puzzle.cols, outside, lambda a, b: rows[a[0]][a[1]] != rows[b[0]][b[1]])
    # Holes may carry a label of their own.
    answer.rectangles = [each for each in answer.rectangles if not puzzle.holes.issuperset(each.cells())]
    answer.crooked = [cell for cell in answer.crooked if cell not in puzzle.holes]
    answer.by_borders = False
    return answer


def check_answer_size(rows: int, cols: int, puzzle: Puzzle) -> None:
    if (rows, cols) != (puzzle.rows, puzzle.cols):
        raise InputError(f"the answer is {rows}x{cols}, but the puzzle is {puzzle.rows}x{puzzle.cols}")
