"""Doing one job for each puzzle named on the command line."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TypeVar

from shikaku_sat.cli.exits import Exit
from shikaku_sat.cli.failures import complain
from shikaku_sat.cli.inputs import file_of, read_entries
from shikaku_sat.cli.progress import progress_bar
from shikaku_sat.cli.terminal import say_json
from shikaku_sat.cli.workers import in_worker
from shikaku_sat.errors import CutShortError, InputError, InternalError
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.formats.sources import Unreadable
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.limits import whole_number
from shikaku_sat.runtime.parallel import in_order
from shikaku_sat.runtime.schema import HasSchema
from shikaku_sat.solving.result import failure_json

T = TypeVar("T")
# For some puzzles, a task each. The tasks are called in order.
Work = Callable[[Sequence[Puzzle]], Iterable[Callable[[], T]]]

# So that one job is seldom left with much to do after the others have finished.
_GROUPS_PER_JOB = 16


def one_by_one(function: Callable[[Puzzle], T]) -> Work[T]:
    return lambda puzzles: (partial(function, puzzle) for puzzle in puzzles)


def _done_now(task: Callable[[], T]) -> Callable[[], T]:
    """A task that gives this one's value, or raises its error."""
    from concurrent.futures import Future

    outcome: Future[T] = Future()
    try:
        outcome.set_result(task())
    except (InputError, InternalError) as error:
        outcome.set_exception(error)
    return outcome.result


class Batch:
    def __init__(self, sources: Sequence[str], reading: ReadOptions, timeout: float | None = None) -> None:
        self.entries = list(read_entries(sources, reading, timeout))

    @property
    def many(self) -> bool:
        return len(self.entries) > 1

    def cut_short(self) -> int:
        """How many were not read in time."""
        return sum(isinstance(entry, Unreadable) and entry.cause is not None for entry in self.entries)

    def files(self) -> list[str]:
        return [file_of(entry.name) for entry in self.entries]

    def run(
        self,
        work: Work[T],
        show: Callable[[T], Exit],
        json_of: type[HasSchema] | None = None,
        jobs: int = 1,
        group: int = 1,
    ) -> Exit:
        """Do the `work` on `jobs` groups of up to `group` puzzles at a time, and `show` each outcome in order.

        A bad puzzle does not stop the rest, and the highest exit code wins. With `json_of`, a
        puzzle that fails still gets a JSON line, with the fields of that kind of result.
        """
        worst = Exit.DONE
        with progress_bar("puzzles", self.many) as advance, closing(self._tasks(work, jobs, group)) as tasks:
            for done, entry in enumerate(self.entries):
                advance(done, len(self.entries))
                if isinstance(entry, Unreadable):
                    worst = max(worst, _fail(entry.name, entry.error(), json_of))
                    continue
                try:
                    worst = max(worst, show(next(tasks)()))
                except (InputError, InternalError) as error:
                    worst = max(worst, _fail(entry.name, error, json_of))
        return worst

    def _tasks(self, work: Work[T], jobs: int, group: int) -> Generator[Callable[[], T], None, None]:
        """With several jobs, each has been done by the time that it is called."""
        puzzles = [entry for entry in self.entries if isinstance(entry, Puzzle)]
        if jobs > 1:
            group = max(1, min(group, len(puzzles) // (jobs * _GROUPS_PER_JOB)))
        groups = (puzzles[start : start + group] for start in range(0, len(puzzles), group))
        if jobs == 1:
            yield from (task for some in groups for task in work(some))
            return
        with closing(in_order(lambda some: list(map(_done_now, work(some))), groups, jobs)) as finished:
            yield from (task for some in finished for task in some)

    def run_in_workers(
        self, work: Work[T], show: Callable[[T], Exit], json_of: type[HasSchema] | None, jobs: int, group: int = 1
    ) -> Exit:
        whole_number("jobs", jobs, 1)
        jobs = jobs if self.many else 1
        with in_worker(jobs):
            return self.run(work, show, json_of, jobs, group)

    def each(self, job: Callable[[Puzzle], Exit | None]) -> Exit:
        """For a job that writes its own output."""
        return self.run(one_by_one(lambda puzzle: job(puzzle) or Exit.DONE), lambda code: code)

    def readable(self) -> tuple[list[Puzzle], Exit]:
        """For jobs on the set as a whole."""
        puzzles: list[Puzzle] = []
        return puzzles, self.each(puzzles.append)


def _fail(name: str, error: Exception, json_of: type[HasSchema] | None) -> Exit:
    code = complain(error, name if isinstance(error, InternalError) else "")
    if json_of is not None:
        say_json(failure_json(name, json_of, error))
    return code


@contextmanager
def line_on_failure(name: str, kind: type[HasSchema], as_json: bool) -> Iterator[None]:
    """For commands on one puzzle: with --json, input that cannot be read still gets its line."""
    try:
        yield
    except (InputError, CutShortError) as error:
        if as_json:
            say_json(failure_json(name, kind, error))
        raise
