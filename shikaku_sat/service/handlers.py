"""Each route's job: apply the server's limits, call the library, and give its JSON."""

import warnings
from collections.abc import Callable, Generator
from dataclasses import fields
from typing import Any

import shikaku_sat as library
from shikaku_sat.drawing.picture import solutions_svg
from shikaku_sat.errors import CutShortError, ImpossibleError, InputWarning, UsageError
from shikaku_sat.exchange.excerpt import clue_in_formula
from shikaku_sat.formats.answers import as_answers, partial_answer, right_answers
from shikaku_sat.formats.cells import warnings_of
from shikaku_sat.formats.choice import split_guesses
from shikaku_sat.formats.json_text import as_text
from shikaku_sat.formats.sources import parse_quietly
from shikaku_sat.generation.generate import fresh_seed
from shikaku_sat.generation.packs import level_json
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.puzzle.rules import Answer
from shikaku_sat.runtime.jobs import call, stream
from shikaku_sat.runtime.limits import NO_LIMITS, Limits, checked_limits
from shikaku_sat.runtime.pool import spare_places
from shikaku_sat.service import bodies
from shikaku_sat.service.settings import MAX_RECTANGLES, MAX_TEXT_CHARACTERS, RefusalError, Settings
from shikaku_sat.solving.options import PORTFOLIO, SolveOptions
from shikaku_sat.solving.portfolio import MEMBERS

Json = dict[str, Any]

# Shorter text is read in less time than a trip to the worker takes.
_READ_HERE_UP_TO = 2_000


class Handlers:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._own_limits = Limits(settings.timeout, settings.memory)

    def solve(self, body: bodies.SolveBody) -> Json:
        most = self._settings.max_solutions
        _refuse_above(body.max_solutions, most, "solutions")
        puzzle = self._puzzle(body)
        room = max(2, MAX_RECTANGLES // max(1, len(puzzle.clues)))
        _refuse_above(body.max_solutions, room, "solutions for a puzzle with so many clues")
        capped = {"max_solutions": body.max_solutions or min(most, room), **self._limits(body)._asdict()}
        is_portfolio = body.backend == PORTFOLIO
        # Each racing solver takes the place of a worker.
        with spare_places(len(MEMBERS) - 1 if is_portfolio else 0) as spare:
            jobs = 1 + spare if is_portfolio else None
            return library.solve(puzzle, **_options(body) | capped, jobs=jobs).to_json()

    def count(self, body: bodies.PuzzleBody) -> Json:
        return library.count(self._puzzle(body), **self._limits(body)._asdict()).to_json()

    def check(self, body: bodies.CheckBody) -> Json:
        puzzle = self._puzzle(body)
        answers = self._answers(body, as_answers, puzzle, body.answer)
        return call(library.check, puzzle, answers, limits=self._limits(body)).to_json()

    def explain(self, body: bodies.ExplainBody) -> Json:
        if body.hint or body.answer is not None:
            puzzle = self._puzzle(body)
            answer = self._answers(body, _partial_answers, puzzle, body.answer) if body.answer else ()
            return library.hint(puzzle, answer, **self._limits(body)._asdict()).to_json()
        return library.explain(self._puzzle(body), **self._limits(body)._asdict()).to_json()

    def clue(self, body: bodies.ClueBody) -> Json:
        arguments = self._puzzle(body), (body.row, body.col), SolveOptions(**_options(body))
        return call(clue_in_formula, *arguments, limits=self._limits(body))

    def export(self, body: bodies.ExportBody) -> Json:
        puzzle = self._puzzle(body)
        block = None if body.block is None else self._answers(body, as_answers, puzzle, body.block)
        options = body.model_dump(exclude={*bodies.PuzzleBody.model_fields, "to"})
        return self._text(body, puzzle, library.export, options | {"block": block})

    def convert(self, body: bodies.ConvertBody) -> Json:
        if body.answer is not None and body.to != "svg":
            raise UsageError('an answer is drawn only with "to": "svg"')
        puzzle = self._puzzle(body)
        if body.to == "svg":
            answers = self._answers(body, as_answers, puzzle, body.answer) if body.answer else None
            return self._text(body, puzzle, _svg, {"answers": answers})
        return self._text(body, puzzle, library.convert, {})

    def repair(self, body: bodies.RepairBody) -> Json:
        options = body.model_dump(include={"renumber", "pinned", "keep_symmetry"})
        return library.repair(self._puzzle(body), **options, **self._limits(body)._asdict()).to_json()

    def generate(self, body: bodies.GenerateBody) -> Json:
        _refuse_above(body.count, self._settings.max_solutions, "puzzles")
        pattern = None if body.pattern is None else self._read(body, body.pattern, None)
        cells = pattern.rows * pattern.cols if pattern else (body.rows or 0) * (body.cols or 0)
        _refuse_above(cells * body.count, self._settings.max_cells, "cells")
        library.convert([], body.to)
        seed, limits = fresh_seed() if body.seed is None else body.seed, self._limits(body)
        options = body.model_dump(exclude={"to", "timeout", "memory", "strict"}) | {"seed": seed, "pattern": pattern}
        made: list[tuple[Puzzle, Json]] = []
        reply: Json = {"seed": seed, "format": body.to, "cause": None, "reason": None}
        try:
            # One job for them all, so that the time limit is the request's and not each puzzle's.
            for level in stream(_generated, options, limits=limits):
                made.append(level)
        except CutShortError as error:
            reply |= cut_short(error)
        except ImpossibleError as error:
            reply |= {"status": "unsolvable", "reason": str(error)}
        text = call(library.convert, [puzzle for puzzle, _ in made], body.to, limits=self._own_limits)
        return reply | {"puzzles": [level for _, level in made], "text": text}

    def _limits(self, body: bodies.Body) -> Limits:
        asked, most = checked_limits(body.timeout, body.memory), self._settings
        return Limits(min(asked.timeout or most.timeout, most.timeout), min(asked.memory or most.memory, most.memory))

    def _puzzle(self, body: bodies.PuzzleBody) -> Puzzle:
        return self._read(body, body.puzzle, body.format)

    def _read(self, body: bodies.PuzzleBody | bodies.GenerateBody, given: object, format: str | None) -> Puzzle:
        text = as_text(given)
        arguments = text, format, body.strict, self._settings.max_cells
        # A short Penpa+ link can inflate to a large board.
        if len(text) <= _READ_HERE_UP_TO and "&p=" not in text:
            puzzle = _parsed(*arguments)
        else:
            puzzle = call(_parsed, *arguments, limits=self._own_limits)
        body._warnings = warnings_of(puzzle)
        return puzzle

    def _answers(
        self, body: bodies.PuzzleBody, read: Callable[..., list[Answer]], puzzle: Puzzle, given: object
    ) -> list[Answer]:
        """Their guesses go into the reply."""
        guesses, answers = split_guesses(call(read, puzzle, as_text(given), body.strict, limits=self._limits(body)))
        body._warnings += tuple(guesses)
        return answers

    def _text(
        self, body: bodies.ExportBody | bodies.ConvertBody, puzzle: Puzzle, write: Callable[..., str], options: Json
    ) -> Json:
        text, warned = call(_bounded_text, write, puzzle, body.to, options, limits=self._limits(body))
        body._warnings += warned
        return {"name": puzzle.name, "format": body.to, "text": text, "cause": None, "reason": None}


def cut_short(error: CutShortError) -> Json:
    return {"status": "unknown", "cause": str(error.cause), "reason": str(error)}


def warm_up() -> None:
    call(_parsed, "2 .", None, False, 2, limits=Limits())
    library.solve(library.parse("2 ."), backend="glucose", memory=1 << 20)


def _options(body: bodies.Body) -> Json:
    return body.model_dump(include={each.name for each in fields(SolveOptions)})


def _refuse_above(asked: int, most: int, what: str) -> None:
    if asked > most:
        raise RefusalError(413, f"{asked:,} is over this server's limit of {most:,} {what}")


def _parsed(text: str, format: str | None, strict: bool, max_cells: int) -> Puzzle:
    # parse() reads only text; it is load() that would open a file.
    puzzle = parse_quietly(text, format, strict)
    _refuse_above(puzzle.rows * puzzle.cols, max_cells, "cells")
    return puzzle


def _generated(options: Json) -> Generator[tuple[Puzzle, Json], None, None]:
    for puzzle in library.generate(**options):
        yield puzzle, level_json(puzzle, options["seed"], NO_LIMITS, is_instance=bool(options["family"]))


def _partial_answers(puzzle: Puzzle, text: str, strict: bool) -> list[Answer]:
    return [partial_answer(puzzle, text, strict)]


def _svg(puzzle: Puzzle, _: str, answers: list[Answer] | None) -> str:
    return solutions_svg(puzzle, right_answers(puzzle, answers) if answers else [])


def _bounded_text(write: Callable[..., str], puzzle: Puzzle, to: str, options: Json) -> tuple[str, tuple[str, ...]]:
    """With the writer's warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        text = write(puzzle, to, **options)
    _refuse_above(len(text), MAX_TEXT_CHARACTERS, "characters in a reply")
    return text, tuple(str(each.message) for each in caught if each.category is InputWarning)
