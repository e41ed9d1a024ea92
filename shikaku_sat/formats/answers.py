"""Reading someone's answer: a list or table of rectangles, a grid of region labels, or borders drawn in any format."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from shikaku_sat.errors import InputError, located
from shikaku_sat.formats import drawn, json_form, json_text, links, literals, pzprv3, share_link, synonyms
from shikaku_sat.formats.borders import answer_from_borders
from shikaku_sat.formats.cells import attempt, raised
from shikaku_sat.formats.choice import table_or_labels, with_guesses_told
from shikaku_sat.formats.grid.headers import is_title
from shikaku_sat.formats.grid.lines import Line, blocks
from shikaku_sat.formats.penpa import envelope
from shikaku_sat.formats.quadruples import TABLE_WIDTHS, answer_from_numbers
from shikaku_sat.formats.reading import normalised, read_text
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Solution, bounding_box, cell_count, require_puzzle
from shikaku_sat.puzzle.rules import Answer, first_violation, in_clue_order, placement_violation
from shikaku_sat.runtime.limits import plain_int

# Text in any answer format, rectangles such as a Solution's, or loaded JSON.
AnswerLike = str | Answer | Sequence[Answer] | Sequence[Sequence[int]] | Sequence[Mapping[str, int]] | Mapping[str, Any]

_UNLABELLED = frozenset(["", ".", "-", "_", "·", "?", "#"])


def as_answers(puzzle: Puzzle, answer: AnswerLike, strict: bool = False) -> list[Answer]:
    """The caller passes their guesses on."""
    if isinstance(answer, str):
        return read_answers(answer, [puzzle], strict)
    if isinstance(answer, Answer):
        return [answer]
    # What is no list stands as one item with no numbers, and so gets the message below.
    listed: list[Any] = list(answer) if isinstance(answer, Iterable) else [()]
    if listed and all(isinstance(each, Answer) for each in listed):
        return listed
    if isinstance(answer, Mapping) or any(map(_has_named_keys, listed)):
        return read_answers(json_text.as_text(answer if isinstance(answer, Mapping) else listed), [puzzle], strict)
    numbers = [list(map(plain_int, each)) if isinstance(each, Iterable) else [] for each in listed]
    if not all(len(each) == 4 and set(map(type, each)) == {int} for each in numbers):
        raise InputError("an answer is text, or rectangles of four whole numbers: top, left, height, width")
    if not listed or any(isinstance(each, Rectangle) for each in listed):
        return [Answer([Rectangle(*each) for each in numbers])]
    return [answer_from_numbers(numbers, puzzle, strict)]


def as_rectangle_of_numbers(value: object) -> Rectangle:
    """From a Rectangle, four numbers in its order, or its JSON. It is never read in any other way."""
    if isinstance(value, Mapping):
        value = [value.get(field) for field in Rectangle._fields]
    numbers = list(map(plain_int, value)) if isinstance(value, Iterable) else []
    if len(numbers) != 4 or set(map(type, numbers)) != {int}:
        raise InputError(f"a rectangle is four whole numbers (top, left, height, width), not {value!r:.60}")
    return Rectangle(*numbers)


def _has_named_keys(item: object) -> bool:
    """Whether it is a rectangle in JSON, or a solution made of those."""
    return isinstance(item, Mapping) or (isinstance(item, list) and any(isinstance(each, Mapping) for each in item))


def right_answers(puzzle: Puzzle, answer: AnswerLike, strict: bool = False) -> list[Solution]:
    """The different solutions in `answer`, which must all be right."""
    solutions = []
    for each in with_guesses_told(as_answers(puzzle, answer, strict)):
        if fault := first_violation(puzzle, each):
            raise InputError(f"the answer is wrong: {with_reading(fault.message, each)}")
        solutions.append(in_clue_order(puzzle, each.rectangles))
    return list(dict.fromkeys(solutions))


def with_reading(fault: str, answer: Answer) -> str:
    return f"{fault}, reading each rectangle as {answer.reading}" if answer.reading else fault


def solution_from_json(data: object, puzzle: Puzzle | None) -> Solution:
    value = json_text.load(json_text.as_text(data), 1)
    answers = _json_answers(value)
    if len(answers) != 1 or not isinstance(answers[0], list):
        raise InputError("this JSON should hold one solution: a list of rectangles, or an object that has one")
    rectangles = json_form.rectangles(answers[0])
    if puzzle is None and isinstance(value, dict) and ("clues" in value or "puzzle" in value):
        puzzle = json_form.from_value(value)
    if puzzle is not None:
        require_puzzle(puzzle)
        return right_answers(puzzle, rectangles)[0]
    if any(min(top, left) < 0 or min(height, width) < 1 for top, left, height, width in rectangles):
        raise InputError("a rectangle needs a top and a left of at least 0, and a height and a width of at least 1")
    _, _, rows, cols = bounding_box([Rectangle(0, 0, 1, 1), *rectangles])
    return Solution(Puzzle(rows, cols, []), tuple(rectangles))


def partial_answer(puzzle: Puzzle, answer: AnswerLike, strict: bool = False) -> Answer:
    """A player may start from the puzzle's own text, or from a drawing with every cell boxed.

    The caller passes its guess on.
    """
    if isinstance(answer, str):
        text = normalised(answer)
        is_link = any(kind.search(text) for kind in (pzprv3.LINK, envelope.LINK, share_link.LINK))
        has_borders = is_link or drawn.detect(text) or pzprv3.detect(text)
        if not has_borders and (not text.strip() or list(read_text(text)) == [puzzle]):
            return Answer()
    first = as_answers(puzzle, answer, strict)[0]
    boxed = first.by_borders and len(first.rectangles) == cell_count(puzzle)
    return Answer() if boxed or first.is_key else first


def read_answers(text: str, puzzles: Sequence[Puzzle], strict: bool = False) -> list[Answer]:
    """The answers in `text`: any number for one puzzle, or one for each of several."""
    text = normalised(text)
    shown: Sequence[tuple[Puzzle, Answer]] = ()
    if pzprv3.detect(text):
        shown = list(map(raised, pzprv3.read_answers(text)))
    elif drawn.detect(text):
        shown = [(each.puzzle, each.answer()) for each in (raised(d) for _, d in drawn.drawings(text))]
    elif links.detect(text) and not json_text.detect(text):
        shown = list(map(raised, links.read_answers(text)))
    if shown:
        answers = [answer for _, answer in shown]
    elif literals.detect(text) or json_text.detect(text):
        written = literals.matrices(text) if literals.detect(text) else json_text.values(text)
        values = ((where, each) for where, value in written for each in _json_answers(raised(value)))
        answers = [
            raised(attempt(_from_json, value, _nth(puzzles, index), strict, where=where))
            for index, (where, value) in enumerate(values)
        ]
    else:
        answers = [_from_lines(lines, _nth(puzzles, n), strict) for n, lines in enumerate(_label_blocks(text))]
    if not answers:
        raise InputError("it holds no answer")
    if len(puzzles) > 1 and len(answers) != len(puzzles):
        raise InputError(f"it holds {len(answers)} answers for {len(puzzles)} puzzles")
    for index, (drawn_on, _) in enumerate(shown):
        _check_size(drawn_on.rows, drawn_on.cols, _nth(puzzles, index))
    return answers


def _nth(puzzles: Sequence[Puzzle], index: int) -> Puzzle:
    return puzzles[min(index, len(puzzles) - 1)]


def _check_size(rows: int, cols: int, puzzle: Puzzle) -> None:
    if (rows, cols) != (puzzle.rows, puzzle.cols):
        raise InputError(f"the answer is {rows}x{cols}, but the puzzle is {puzzle.rows}x{puzzle.cols}")


def _json_answers(value: Any) -> list[Any]:
    if isinstance(value, dict):
        if isinstance(value.get("solutions"), list):
            return list(value["solutions"])
        for key in synonyms.ANSWERS:
            if key in value:
                return [value[key]]
        # A collection has an object for each puzzle.
        inner = (each for child in value.values() if isinstance(child, dict) for each in _json_answers(child))
        return [each for each in inner if each is not None] or [None]
    several = json_text.is_matrix(value) and all(isinstance(item, dict) for each in value for item in each)
    return list(value) if several else [value]


def _from_json(value: Any, puzzle: Puzzle, strict: bool) -> Answer:
    if isinstance(value, str) and len(grids := list(_label_blocks(normalised(value)))) == 1:
        return _from_lines(grids[0], puzzle, strict)
    if json_text.is_matrix(value):
        rows = [["" if cell is None else str(cell) for cell in row] for row in value]
        as_labels = partial(_from_labels, rows, puzzle)
        # A matrix as wide as the board, and not of quadruples, is labels with a row too many or too few.
        is_labels = len(rows[0]) == puzzle.cols != 4 and len(rows) != len(puzzle.clues)
        table = None if is_labels else _from_table(rows, puzzle, strict)
        if table and _has_the_boards_shape(rows, puzzle):
            return table_or_labels(table, as_labels, puzzle, strict=strict)
        return table or as_labels()
    if not isinstance(value, list):
        raise InputError('this JSON should be a list of rectangles, or have them under "solutions"')
    return Answer(json_form.rectangles(value))


def _from_table(
    rows: Sequence[Sequence[str]], puzzle: Puzzle, strict: bool, named: list[int] | None = None
) -> Answer | None:
    """If each row can be a rectangle. `named` are the columns of its top, left, height and width."""
    widths = set(map(len, rows))
    if len(widths) != 1 or not widths <= set(TABLE_WIDTHS):
        return None
    numbers = [[number for token in row if (number := json_text.whole(token)) is not None] for row in rows]
    if set(map(len, numbers)) != widths:
        return None
    if named and max(named) < len(numbers[0]):
        return answer_from_numbers([[row[at] for at in named] for row in numbers], puzzle, strict, is_named=True)
    return answer_from_numbers([row[:4] for row in numbers], puzzle, strict)


def _has_the_boards_shape(rows: Sequence[Sequence[str]], puzzle: Puzzle) -> bool:
    return (len(rows), len(rows[0])) == (puzzle.rows, puzzle.cols)


def _label_blocks(text: str) -> Iterator[list[Line]]:
    # MiniZinc ends each solution with ten dashes, and the last with ten equals signs.
    text = re.sub(r"(?m)^(?:-{10}|={10})$", "", text) if re.search(r"(?m)^\d+(?: +\d+){3}", text) else text
    return (block for block in blocks(text) if not all(_is_comment(line) for line in block))


def _is_comment(line: Line) -> bool:
    return line.text.startswith("# ") and any(len(field) > 2 and field.isalpha() for field in line.fields)


def _from_lines(lines: list[Line], puzzle: Puzzle, strict: bool) -> Answer:
    lines = [line for line in lines if not _is_comment(line)]
    rows = [line.fields for line in lines if not is_title(line)]
    titles = [line.text for line in takewhile(is_title, lines)]
    named = synonyms.columns_named(titles[-1], *synonyms.RECTANGLE_COLUMNS) if titles else None
    table = _from_table(rows, puzzle, strict, named)
    if table and named:
        return table
    if table and _has_the_boards_shape(rows, puzzle):
        return table_or_labels(table, partial(_from_label_lines, lines, puzzle), puzzle, strict=strict)
    # Labels of the wrong size can pass for a table, but then hardly one of its rectangles is legal.
    if table and (strict or any(placement_violation(puzzle, each, set()) is None for each in table.rectangles)):
        return table
    return _from_label_lines(lines, puzzle)


def _from_label_lines(lines: list[Line], puzzle: Puzzle) -> Answer:
    rows: list[Sequence[str]] = [
        line.text if len(line.fields) == 1 and puzzle.cols > 1 else line.fields for line in lines
    ]
    # What stands above the grid is a title or a size, unless it looks like more rows.
    extra = lines[: max(0, len(rows) - puzzle.rows)]
    size = sorted(word for line in extra for word in line.text.replace("x", " ").replace(",", " ").split())
    if size == sorted(map(str, (puzzle.rows, puzzle.cols))) or all(len(r) != puzzle.cols for r in rows[: len(extra)]):
        del rows[: len(extra)]
    with located(lines[0].where):
        return _from_labels(rows, puzzle)


def _from_labels(rows: Sequence[Sequence[str]], puzzle: Puzzle) -> Answer:
    """Neighbours with one label are one region, so a label may serve again elsewhere."""
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} of the answer has {len(row)} cells, but row 1 has {len(rows[0])}")
    _check_size(len(rows), len(rows[0]), puzzle)
    outside = {(y, x) for y, row in enumerate(rows) for x, label in enumerate(row) if label in _UNLABELLED}
    answer = answer_from_borders(puzzle.rows, puzzle.cols, outside, lambda a, b: rows[a[0]][a[1]] != rows[b[0]][b[1]])
    # Holes may carry a label of their own.
    answer.rectangles = [each for each in answer.rectangles if not puzzle.holes.issuperset(each.cells())]
    answer.crooked = [cell for cell in answer.crooked if cell not in puzzle.holes]
    answer.by_borders = False
    return answer
