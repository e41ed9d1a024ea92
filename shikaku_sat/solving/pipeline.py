"""Many puzzles in one job. On an easy puzzle, a trip to the worker and back takes longer than the solving."""

from collections.abc import Generator, Iterator, Sequence
from functools import partial

from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.jobs import stream
from shikaku_sat.runtime.limits import NO_LIMITS
from shikaku_sat.solving.engine import Engine
from shikaku_sat.solving.run import Run, Update
from shikaku_sat.solving.searching import search_and_say_why
from shikaku_sat.solving.stats import OnEncoded


def pipelined_runs(puzzles: Sequence[Puzzle], engine: Engine, max_solutions: int) -> Iterator[Run]:
    """With no limits, since those are for each puzzle. Finish each run before taking the next."""
    pipeline = _Pipeline(puzzles, engine, max_solutions)
    for index, puzzle in enumerate(puzzles):
        yield Run(puzzle, engine.choices, partial(pipeline.updates, index))


class _Pipeline:
    def __init__(self, puzzles: Sequence[Puzzle], engine: Engine, max_solutions: int) -> None:
        self._puzzles, self._engine, self._max_solutions = puzzles, engine, max_solutions
        self._job: Iterator[Update | None] | None = None
        self._on_note: OnEncoded = lambda stats: None

    def updates(self, index: int, on_note: OnEncoded) -> Iterator[Update]:
        self._on_note = on_note
        # If this puzzle ends the job, by a crash or a bug, the next one starts another.
        job, self._job = self._job, None
        if job is None:
            arguments = self._puzzles[index:], self._engine, self._max_solutions
            job = stream(_search_each, *arguments, limits=NO_LIMITS, warm_up=self._engine.load, on_note=self._note)
        while (update := next(job, None)) is not None:
            yield update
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
