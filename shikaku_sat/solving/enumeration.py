"""Listing a puzzle's solutions: an engine gives tilings, and `search` lets through what the rule checker has passed."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import compress, count
from operator import ne
from time import perf_counter
from typing import TYPE_CHECKING, Any, Protocol, Self

from shikaku_sat.errors import CutShortError, WrongAnswerError
from shikaku_sat.puzzle.checker import checked_tiling, clue_sum_problem
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Tiling
from shikaku_sat.runtime.stages import announce, side_stage
from shikaku_sat.runtime.workers.pool import assigned_worker, stream
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.result import NO_TILING, OnEncoded, Progress, Result, Run, Tilings, Update

# `auto` solves most puzzles with no formula, and importing these would add a fifth to its command's time.
if TYPE_CHECKING:
    from shikaku_sat.backends.base import Attempt, Backend
    from shikaku_sat.encoders.support.base import Encoding
    from shikaku_sat.formula.terms import Model
    from shikaku_sat.solving.formula import Recipe

# Looking for a better reason takes too long on boards beyond this.
_EXPLAIN_UP_TO_CELLS = 120_000
# A solution with fewer rectangles is sent whole in less time than it takes to find what has changed.
_CHANGES_FROM_CLUES = 200


def start_run(puzzle: Puzzle, engine: Engine, options: SolveOptions) -> Run:
    def updates(on_note: OnEncoded) -> Iterable[Update]:
        arguments = puzzle, engine, options.max_solutions
        return stream(search_and_say_why, *arguments, limits=options.limits, warm_up=engine.load, on_note=on_note)

    return Run(puzzle, engine.choices, updates)


def search(
    puzzle: Puzzle,
    tilings: Callable[[Puzzle, Progress], Iterable[Tiling]],
    max_solutions: int,
    note: OnEncoded | None = None,
) -> Generator[Update, None, None]:
    """An engine's `tilings`, each once the rule checker has passed it, and then the news that there are no more."""
    started, progress = perf_counter(), Progress(note)

    def update(found: tuple[Rectangle, ...] | None = None, reason: str | None = None) -> Update:
        stats = progress.stats | {"seconds": perf_counter() - started}
        if found is None:
            return Update(stats, complete=True, reason=reason, verified=progress.verified, winner=progress.winner)
        return Update(stats, found, winner=progress.winner)

    # A wrong sum is a pigeonhole problem, which would keep any SAT solver busy for ever.
    if reason := clue_sum_problem(puzzle):
        yield update(reason=reason)
        return
    announce("looking for a solution")
    found = 0
    for found, tiling in enumerate(tilings(puzzle, progress), 1):
        yield update(checked_tiling(puzzle, tiling))
        if found == max_solutions:
            return
        if found <= 2:
            announce("looking for a second solution" if found == 1 else "listing more solutions")
    yield update(reason=None if found else NO_TILING)


def search_and_say_why(
    puzzle: Puzzle, engine: Engine, max_solutions: int, note: OnEncoded
) -> Generator[Update, None, None]:
    previous = None
    for update in search(puzzle, engine.tilings, max_solutions, note):
        if previous and update.found and len(previous) >= _CHANGES_FROM_CLUES:
            # On a large board a second solution differs in a few rectangles, and is slow to send whole.
            changes = {clue: update.found[clue] for clue in compress(count(), map(ne, previous, update.found))}
            yield update._replace(found=None, changes=changes)
        else:
            yield update
        previous = update.found
    if update.reason and puzzle.rows * puzzle.cols <= _EXPLAIN_UP_TO_CELLS:
        from shikaku_sat.solving.reasons import simple_conflict

        with suppress(CutShortError):
            if conflict := simple_conflict(puzzle):
                yield update._replace(reason=conflict.sentence, verified=True)


class Engine(Protocol):
    """It turns a puzzle into tilings, and must pickle. A `Plan` is the plain one; `auto` and `portfolio` do more."""

    @property
    def choices(self) -> dict[str, Any]:
        """The backend, the encoding and its version, the cardinality method and the presolve, for results."""

    @property
    def backend(self) -> Backend:
        """The solver that has the last word."""

    @property
    def recipe(self) -> Recipe:
        """The formula that it gets."""

    @property
    def is_trusted(self) -> bool:
        """Whether it can be believed when it finds no other solution. The rule checker sees only what is found."""

    def tilings(self, puzzle: Puzzle, progress: Progress) -> Iterator[Tiling]:
        """Every solution, once. They have not yet passed the rule checker."""

    def at_once(self, puzzle: Puzzle, max_solutions: int) -> Result | None:
        """The result, if a few milliseconds of our own code show the puzzle to be unique.

        That needs no worker and no limit, and most puzzles take less time than the trip to a worker would.
        """

    def seeded(self, seed: int, scramble: bool = False) -> Self:
        """The same engine, meeting its choices in another order for any seed but 0, or with its formula scrambled."""

    def load(self, everything: bool = False) -> None:
        """Do the slow imports now, outside any limit or measurement: those that every puzzle needs, or `everything`."""

    def version(self) -> str | None:
        """Of the solvers that it runs."""


class LoadedFormula:
    """A puzzle's formula in a solver, and the tilings that have been blocked in it."""

    def __init__(self, encoding: Encoding, backend: Backend, progress: Progress) -> None:
        formula, self.projection = encoding
        self._backend, self.progress = backend, progress
        self.variables = formula.variables
        started = perf_counter()
        with side_stage("loading the formula"):
            self.session = backend.start(formula)
        progress.add(load_seconds=perf_counter() - started)
        # An incremental solver needs it no more.
        self._to_reload = None if backend.incremental else formula
        self.blocked: set[Tiling] = set()
        # The session's own totals, as far as `progress` has them.
        self._counted: dict[str, float] = {}

    @property
    def conflicts(self) -> int:
        return int(self._counted.get("conflicts", 0))

    def new_variable(self) -> int:
        """For clauses that are added to the session."""
        self.variables += 1
        return self.variables

    def next_tiling(self) -> Tiling | None:
        started = perf_counter()
        model = self.session.solve()
        self._count(perf_counter() - started)
        return None if model is None else self.decode(model)

    def attempt(self, assumptions: Sequence[int], conflicts: int | None = None) -> Attempt:
        assert (self._backend.budgets or conflicts is None) and (self._backend.assumptions or not assumptions)
        started = perf_counter()
        attempt = self.session.attempt(assumptions, conflicts)
        self._count(perf_counter() - started)
        return attempt

    def decode(self, model: Model) -> Tiling:
        try:
            tiling = tuple(self.projection.decode(model))
        except IndexError:
            raise WrongAnswerError(
                f"backend {self._backend.name} gave {len(model)} values for {self.variables} variables"
            ) from None
        if tiling in self.blocked:
            raise WrongAnswerError(f"backend {self._backend.name} gave a solution that was already excluded")
        return tiling

    def block(self, tiling: Tiling) -> None:
        self.blocked.add(tiling)
        values = self.projection.values(tiling)
        started = perf_counter()
        if self._to_reload is None:
            self.session.exclude(values)
        else:
            from shikaku_sat.formula.model import not_all_of

            self._to_reload.add_clause(not_all_of(self._to_reload, values))
            self.session.close()
            self.session, self._counted = self._backend.start(self._to_reload), {}
        self.progress.add(load_seconds=perf_counter() - started)

    def tilings(self) -> Tilings:
        """The blocking loop. It gives every tiling, and then closes the solver."""
        with closing(self):
            while (tiling := self.next_tiling()) is not None:
                yield tiling
                self.block(tiling)

    def _count(self, call_seconds: float) -> None:
        """A session that does more in a call than search, such as parsing a model, gives its own `solver_seconds`."""
        totals = self.session.statistics()
        if "solver_seconds" not in totals:
            self.progress.add(solver_seconds=call_seconds)
        for key, total in totals.items():
            self.progress.add(**{key: total - self._counted.get(key, 0)})
            self._counted[key] = total

    def close(self) -> None:
        self.session.close()


def pipelined_runs(puzzles: Sequence[Puzzle], engine: Engine, options: SolveOptions) -> Iterator[Run]:
    """Many puzzles in one job of the assigned worker, to save a trip for each. Finish each run before the next.

    Each has the whole time limit. A memory limit needs a job for each, or one would pay for what another left behind.
    """
    if options.limits.memory is not None:
        return (start_run(puzzle, engine, options) for puzzle in puzzles)
    pipeline = _Pipeline(puzzles, engine, options)
    return (Run(puzzle, engine.choices, partial(pipeline.updates, index)) for index, puzzle in enumerate(puzzles))


class _Pipeline:
    def __init__(self, puzzles: Sequence[Puzzle], engine: Engine, options: SolveOptions) -> None:
        self._puzzles, self._engine, self._options = puzzles, engine, options
        self._job: Iterator[Update | None] | None = None
        self._on_note: OnEncoded = lambda stats: None

    def updates(self, index: int, on_note: OnEncoded) -> Iterator[Update]:
        self._on_note, worker, limits = on_note, assigned_worker(), self._options.limits
        assert worker
        # If this puzzle ends the job, by a limit, a crash or a bug, the next one starts another.
        job, self._job = self._job, None
        if job is None:
            arguments = self._puzzles[index:], self._engine, self._options.max_solutions
            job = stream(_search_each, *arguments, limits=limits, warm_up=self._engine.load, on_note=self._note)
        worker.restart_clock(limits)
        while (update := next(job, None)) is not None:
            yield update
        # Whoever reads our output may keep us waiting, and that is not the next puzzle's time.
        worker.stop_clock()
        self._job = job

    def _note(self, stats: dict[str, float]) -> None:
        """One job serves many runs, so each note goes to the run that is now reading."""
        self._on_note(stats)


def _search_each(
    puzzles: Sequence[Puzzle], engine: Engine, max_solutions: int, note: OnEncoded
) -> Generator[Update | None, None, None]:
    """None parts one puzzle's updates from the next's."""
    for index, puzzle in enumerate(puzzles):
        if index:
            yield None
        yield from search_and_say_why(puzzle, engine, max_solutions, note)
