"""Each route's job: apply the server's limits, call the library, and give its JSON. /docs shows the docstrings."""

import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import shikaku_sat as library
from shikaku_sat.drawing.picture import solutions_svg
from shikaku_sat.errors import CutShortError, ImpossibleError, InputWarning, UsageError, located
from shikaku_sat.exchange.excerpt import clue_in_formula
from shikaku_sat.formats.answers.reader import AnswerOptions, as_answers, partial_answer, right_answers, split_warnings
from shikaku_sat.formats.cells import notes_of
from shikaku_sat.formats.reading import PLAINLY, ReadOptions
from shikaku_sat.formats.sources import parse_quietly
from shikaku_sat.generation.generate import check_has_score, fresh_seed, level_json
from shikaku_sat.puzzle.checker import Answer
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.json_text import as_text
from shikaku_sat.runtime.limits import NO_LIMITS, Limits, checked_limits
from shikaku_sat.runtime.workers.pool import call, spare_places, stream
from shikaku_sat.service import bodies
from shikaku_sat.service.bodies import Body
from shikaku_sat.service.settings import MAX_RECTANGLES, MAX_TEXT_CHARACTERS, RefusalError, Settings
from shikaku_sat.solving.enumeration import start_run
from shikaku_sat.solving.options import PORTFOLIO
from shikaku_sat.solving.portfolio import MEMBERS
from shikaku_sat.solving.solve import make_engine

Json = dict[str, Any]

# Shorter text is read in less time than a trip to the worker takes.
_READ_HERE_UP_TO = 2_000


class Handlers:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._own_limits = Limits(settings.timeout, settings.memory)

    def solve(self, body: bodies.SolveBody) -> Json:
        """Solve a puzzle, and by default test whether its solution is the only one."""
        refuse_above(body.max_solutions, self._settings.max_solutions, "solutions")
        puzzle = self._puzzle(body)
        most = capped_solutions(body.max_solutions, puzzle, self._settings)
        with racing_places(body.backend) as jobs:
            options = replace(body.solve_options(), max_solutions=most, jobs=jobs, **self._limits(body)._asdict())
            return start_run(puzzle, make_engine(options), options).finish().to_json()

    def count(self, body: bodies.PuzzleBody) -> Json:
        """Count the solutions of a puzzle."""
        return library.count(self._puzzle(body), **self._limits(body)._asdict()).to_json()

    def check(self, body: bodies.CheckBody) -> Json:
        """Judge an answer, and name the first rule that it breaks."""
        puzzle = self._puzzle(body)
        answers = self._answers(body, as_answers, puzzle, body.answer)
        return call(library.check, puzzle, answers, limits=self._limits(body)).to_json()

    def explain(self, body: bodies.ExplainBody) -> Json:
        """Give the steps and the grade of a puzzle. With `hint`, `pointer` or an `answer`, give only a hint."""
        if body.hint or body.pointer or "answer" in body.model_fields_set:
            puzzle = self._puzzle(body)
            answer = self._answers(body, _partial_answers, puzzle, body.answer) if body.answer else ()
            return library.hint(puzzle, answer, pointer=body.pointer, **self._limits(body)._asdict()).to_json()
        return library.explain(self._puzzle(body), **self._limits(body)._asdict()).to_json()

    def clue(self, body: bodies.ClueBody) -> Json:
        """Show the candidates of one clue, and the clauses that are about it."""
        arguments = self._puzzle(body), (body.row, body.col), body.solve_options(), body.offset
        return call(clue_in_formula, *arguments, limits=self._limits(body)).to_json()

    def export(self, body: bodies.ExportBody) -> Json:
        """Write the formula of a puzzle, for another solver."""
        puzzle = self._puzzle(body)
        block = None if body.block is None else self._answers(body, _right_answers, puzzle, body.block)
        options = body.model_dump(exclude={*bodies.AnswerBody.model_fields, "to"})
        return self._text(body, puzzle, library.export, options | {"block": block})

    def convert(self, body: bodies.ConvertBody) -> Json:
        """Write a puzzle in another format, or draw it."""
        if body.answer is not None and body.to != "svg":
            raise UsageError('an answer is drawn only with "to": "svg"')
        puzzle = self._puzzle(body)
        if body.to == "svg":
            answers = self._answers(body, _right_answers, puzzle, body.answer) if body.answer else None
            return self._text(body, puzzle, _svg, {"answers": answers})
        return self._text(body, puzzle, library.convert, {})

    def repair(self, body: bodies.RepairBody) -> Json:
        """Undo the likeliest mistake, or change as few clues as will leave one solution."""
        puzzle = self._puzzle(body)
        choices = min(body.choices, self._settings.max_solutions, _room_for_copies(puzzle))
        options = body.model_dump(include={"renumber", "pinned", "keep_symmetry"})
        return library.repair(puzzle, choices=choices, **options, **self._limits(body)._asdict()).to_json()

    def generate(self, body: bodies.GenerateBody) -> Json:
        """Make puzzles with one solution, or instances for solvers."""
        refuse_above(body.count, self._settings.max_solutions, "puzzles")
        pattern = None if body.pattern is None else self._read(body, body.pattern)
        cells = pattern.rows * pattern.cols if pattern else (body.rows or 0) * (body.cols or 0)
        refuse_above(cells * body.count, self._settings.max_cells, "cells in all the boards together")
        library.convert([], body.to)
        seed, limits = fresh_seed() if body.seed is None else int(body.seed), self._limits(body)
        options = body.model_dump(exclude={"to", "timeout", "memory", "layout", "strict", "by_score"})
        options |= {"seed": seed, "pattern": pattern, "exclude": self._excluded(body)}
        if body.by_score:
            check_has_score(body.family, body.solutions)
        made: list[tuple[Puzzle, Json]] = []
        reply: Json = {"seed": seed, "seed_text": str(seed), "format": body.to, "cause": None, "reason": None}
        try:
            # One job for them all, so that the time limit is the request's and not each puzzle's.
            for level in stream(_generated, options, limits=limits):
                made.append(level)
        except CutShortError as error:
            reply |= cut_short(error)
        except ImpossibleError as error:
            reply |= {"status": "unsolvable", "reason": str(error)}
        # They are sorted here, so that those which were made before the time ran out are kept.
        if body.by_score:
            made.sort(key=lambda level: level[1]["score"])
        text = call(library.convert, [puzzle for puzzle, _ in made], body.to, limits=self._own_limits)
        return reply | {"puzzles": [level for _, level in made], "text": text}

    def _excluded(self, body: bodies.GenerateBody) -> list[Puzzle]:
        texts = list(map(as_text, body.exclude))
        if not texts:
            return []
        return call(_read_excluded, texts, body.read_options(), self._settings.max_cells, limits=self._own_limits)

    def _limits(self, body: bodies.Body) -> Limits:
        return capped_limits(body, self._settings)

    def _puzzle(self, body: bodies.PuzzleBody) -> Puzzle:
        return self._read(body, body.puzzle)

    def _read(self, body: bodies.PuzzleBody | bodies.GenerateBody, given: object) -> Puzzle:
        text = as_text(given)
        arguments = text, body.read_options(), self._settings.max_cells
        # A short Penpa+ link can inflate to a large board.
        if len(text) <= _READ_HERE_UP_TO and "&p=" not in text:
            puzzle = read_puzzle(*arguments)
        else:
            puzzle = call(read_puzzle, *arguments, limits=self._own_limits)
        body._warnings = notes_of(puzzle)
        return puzzle

    def _answers(
        self, body: bodies.AnswerBody, read: Callable[..., list[Answer]], puzzle: Puzzle, given: object
    ) -> list[Answer]:
        """Their warnings go into the reply."""
        options = AnswerOptions.of(body.answer_layout, body.strict)
        warned, answers = split_warnings(call(read, puzzle, as_text(given), options, limits=self._limits(body)))
        body._warnings += tuple(warned)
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
    call(read_puzzle, "2 .", PLAINLY, 2, limits=Limits())
    library.solve(library.parse("2 ."), backend="glucose", memory=1 << 20)


def _read_excluded(texts: list[str], options: ReadOptions, max_cells: int) -> list[Puzzle]:
    puzzles = []
    for number, text in enumerate(texts):
        with located(f"exclude.{number}"):
            puzzles.append(read_puzzle(text, options, max_cells))
    return puzzles


def _generated(options: Json) -> Generator[tuple[Puzzle, Json], None, None]:
    for puzzle in library.generate(**options):
        yield puzzle, level_json(puzzle, NO_LIMITS, options["seed"] if options["family"] else None)


def _partial_answers(puzzle: Puzzle, text: str, options: AnswerOptions) -> list[Answer]:
    return [partial_answer(puzzle, text, options)]


def _right_answers(puzzle: Puzzle, text: str, options: AnswerOptions) -> list[Answer]:
    return [Answer(list(solution)) for solution in right_answers(puzzle, text, options)]


def _svg(puzzle: Puzzle, _: str, answers: list[Answer] | None) -> str:
    return solutions_svg(puzzle, right_answers(puzzle, answers) if answers else [])


def _bounded_text(write: Callable[..., str], puzzle: Puzzle, to: str, options: Json) -> tuple[str, tuple[str, ...]]:
    """With the writer's warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        text = write(puzzle, to, **options)
    refuse_above(len(text), MAX_TEXT_CHARACTERS, "characters in a reply")
    return text, tuple(str(each.message) for each in caught if each.category is InputWarning)


def refuse_above(asked: int, most: int, what: str) -> None:
    if asked > most:
        raise RefusalError(413, f"{asked:,} is over this server's limit of {most:,} {what}")


def capped_limits(body: Body, settings: Settings) -> Limits:
    timeout, memory = checked_limits(body.timeout, body.memory)
    return Limits(min(timeout or settings.timeout, settings.timeout), min(memory or settings.memory, settings.memory))


def capped_solutions(asked: int, puzzle: Puzzle, settings: Settings) -> int:
    """0 asks for as many as the server allows."""
    room = _room_for_copies(puzzle)
    refuse_above(asked, room, "solutions for a puzzle with so many clues")
    return asked or min(settings.max_solutions, room)


def _room_for_copies(puzzle: Puzzle) -> int:
    """How many solutions, or repairs, one reply may hold."""
    return max(2, MAX_RECTANGLES // max(1, len(puzzle.clues)))


def read_puzzle(text: str, options: ReadOptions, max_cells: int) -> Puzzle:
    # This reads only text; it is load() that would open a file.
    puzzle = parse_quietly(text, options)
    refuse_above(puzzle.rows * puzzle.cols, max_cells, "cells")
    return puzzle


@contextmanager
def racing_places(backend: str) -> Iterator[int | None]:
    """The `jobs` for this backend. Each solver of a portfolio takes the place of a worker that is idle."""
    if backend != PORTFOLIO:
        yield None
        return
    with spare_places(len(MEMBERS) - 1) as spare:
        yield 1 + spare
