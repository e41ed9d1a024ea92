"""Reading someone's answer: a list or table of rectangles, a grid of region labels, or borders drawn in any format."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

from shikaku_sat.errors import InputError, InputWarning
from shikaku_sat.formats import literals, synonyms
from shikaku_sat.formats.answers import tables
from shikaku_sat.formats.answers.tables import AnswerOptions as AnswerOptions, check_answer_size
from shikaku_sat.formats.cells import Row, attempt, raised
from shikaku_sat.formats.grid import drawn
from shikaku_sat.formats.json.reader import is_json, is_matrix, json_values, rectangles_in
from shikaku_sat.formats.layouts import RECTANGLES
from shikaku_sat.formats.links import penpa, pzprv3, share_link
from shikaku_sat.formats.links.reader import answers_in_links, has_links
from shikaku_sat.formats.reading import normalised, read_text
from shikaku_sat.puzzle.checker import Answer, Solution, right_answer
from shikaku_sat.puzzle.model import Puzzle, Rectangle, cell_count, plural
from shikaku_sat.runtime.json_text import as_text
from shikaku_sat.runtime.limits import plain_int

# Text in any answer format, rectangles such as a Solution's, or loaded JSON.
AnswerLike = str | Answer | Sequence[Answer] | Sequence[Sequence[int]] | Sequence[Mapping[str, int]] | Mapping[str, Any]
PLAINLY = AnswerOptions()


def as_answers(puzzle: Puzzle, answer: AnswerLike, options: AnswerOptions = PLAINLY) -> list[Answer]:
    """The caller passes their warnings on."""
    if isinstance(answer, str):
        return read_answers(answer, [puzzle], options)
    if isinstance(answer, Answer):
        return [answer]
    # What is no list stands as one item with no numbers, and so gets the message below.
    listed: list[Any] = list(answer) if isinstance(answer, Iterable) else [()]
    if listed and all(isinstance(each, Answer) for each in listed):
        return listed
    if isinstance(answer, Mapping) or any(map(_has_named_keys, listed)):
        return read_answers(as_text(answer if isinstance(answer, Mapping) else listed), [puzzle], options)
    if not listed or any(isinstance(each, Rectangle) for each in listed):
        return [Answer(list(map(as_rectangle_of_numbers, listed)))]
    numbers = [list(map(plain_int, each)) if isinstance(each, Iterable) else [] for each in listed]
    if not all(len(each) >= 4 and set(map(type, each)) == {int} for each in numbers):
        raise InputError("an answer is text, or rectangles of four whole numbers: top, left, height, width")
    if not options.layout and all(isinstance(each, tuple) and len(each) == 4 for each in listed):
        # Such a tuple stands for a Rectangle, so it is no row of labels even on a board that is four cells wide.
        options = options._replace(layout=RECTANGLES.usual[0])
    return [_from_json(numbers, puzzle, options)]


def split_warnings(answers: Sequence[Answer]) -> tuple[list[str], list[Answer]]:
    """Each warning once, and the answers without them, so that nobody is told twice."""
    told = dict.fromkeys(answer.warning for answer in answers if answer.warning)
    return list(told), [replace(answer, warning=None) for answer in answers]


def with_warnings_told(answers: Sequence[Answer]) -> list[Answer]:
    """To the library's caller."""
    told, rest = split_warnings(answers)
    for warning in told:
        warnings.warn(warning, InputWarning, stacklevel=3)
    return rest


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


def right_answers(puzzle: Puzzle, answer: AnswerLike, options: AnswerOptions = PLAINLY) -> list[Solution]:
    """The different solutions in `answer`, which must all be right."""
    return list(dict.fromkeys(right_answer(puzzle, each) for each in as_answers(puzzle, answer, options)))


def partial_answer(puzzle: Puzzle, answer: AnswerLike, options: AnswerOptions = PLAINLY) -> Answer:
    """A player may start from the puzzle's own text, or from a drawing with every cell boxed.

    The caller passes its warning on.
    """
    if isinstance(answer, str):
        text = normalised(answer)
        is_link = any(kind.search(text) for kind in (pzprv3.LINK, penpa.LINK, share_link.LINK))
        has_borders = is_link or drawn.detect(text) or pzprv3.detect(text)
        if not has_borders and (not text.strip() or list(read_text(text)) == [puzzle]):
            return Answer()
    first = as_answers(puzzle, answer, options)[0]
    boxed = first.by_borders and len(first.rectangles) == cell_count(puzzle)
    return Answer() if boxed else first


def read_answers(text: str, puzzles: Sequence[Puzzle], options: AnswerOptions = PLAINLY) -> list[Answer]:
    """The answers in `text`: any number for one puzzle, or one for each of several."""
    text = normalised(text)
    each_puzzle = chain(puzzles, repeat(puzzles[-1]))
    shown: Sequence[tuple[Puzzle, Answer]] = ()
    if pzprv3.detect(text):
        shown = list(map(raised, pzprv3.read_answers(text)))
    elif drawn.detect(text):
        shown = [(each.puzzle, each.answer()) for each in (raised(d) for _, d in drawn.drawings(text))]
    elif has_links(text) and not is_json(text):
        shown = list(map(raised, answers_in_links(text)))
    if shown:
        answers = [answer for _, answer in shown]
    elif literals.detect(text) or is_json(text):
        written = literals.matrices(text) if literals.detect(text) else json_values(text)
        values = ((where, each) for where, value in written for each in _json_answers(raised(value)))
        answers = [raised(attempt(_from_json, each, next(each_puzzle), options, where=where)) for where, each in values]
    else:
        answers = list(tables.from_text(text, each_puzzle, options))
    if not answers:
        raise InputError("it holds no answer")
    if len(puzzles) > 1 and len(answers) != len(puzzles):
        raise InputError(
            f"it holds {plural(len(answers), 'answer')} for {len(puzzles)} puzzles; FILE#2 names one puzzle"
        )
    for (drawn_on, _), puzzle in zip(shown, each_puzzle, strict=False):
        check_answer_size(drawn_on.rows, drawn_on.cols, puzzle)
    return answers


def _json_answers(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = synonyms.in_our_case(value)
        if isinstance(value.get("solutions"), list):
            return list(value["solutions"])
        for key in synonyms.ANSWERS:
            if key in value:
                return [value[key]]
        # A collection has an object for each puzzle.
        inner = (each for child in value.values() if isinstance(child, dict) for each in _json_answers(child))
        return [each for each in inner if each is not None] or [None]
    several = is_matrix(value) and all(isinstance(item, dict) for each in value for item in each)
    return list(value) if several else [value]


def _from_json(value: Any, puzzle: Puzzle, options: AnswerOptions) -> Answer:
    if isinstance(value, list) and value and all(isinstance(row, str) for row in value):
        value = "\n".join(value)
    inner = list(tables.from_text(normalised(value), repeat(puzzle), options)) if isinstance(value, str) else []
    if len(inner) == 1:
        return inner[0]
    if is_matrix(value):
        rows = [Row(f"row {n}", ["" if cell is None else str(cell) for cell in row]) for n, row in enumerate(value, 1)]
        return tables.from_rows(rows, puzzle, options)
    if not isinstance(value, list):
        raise InputError('this JSON should be a list of rectangles, or have them under "solutions"')
    return Answer(rectangles_in(value))
