"""Doing one job for each puzzle that the command line names. Reading and working both keep to the command's limits."""

from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TypeVar

from shikaku_sat.cli.io.progress import clear_stage_line, progress_bar
from shikaku_sat.cli.io.streams import Exit
from shikaku_sat.cli.io.terminal import complain, say_json
from shikaku_sat.errors import CutShortError, InputError, InternalError, located
from shikaku_sat.formats.cells import PuzzleOrError, raised
from shikaku_sat.formats.reading import ReadOptions, about_how_many
from shikaku_sat.formats.sources import Entry, Unreadable, entries, file_of, readings, source_text
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import descriptor_of, read_file
from shikaku_sat.runtime.limits import Limits, checked_limits, whole_number
from shikaku_sat.runtime.schema import HasSchema
from shikaku_sat.runtime.stages import announce
from shikaku_sat.runtime.workers.parallel import in_order
from shikaku_sat.runtime.workers.pool import Pool
from shikaku_sat.solving.result import Status, failure_json

# A command has one worker, which keeps a solver's abort or a deaf library from trapping it.
COMMAND_POOL = Pool(may_fork=True)

T = TypeVar("T")
# For some puzzles, a task each. The tasks are called in order.
Work = Callable[[Sequence[Puzzle]], Iterable[Callable[[], T]]]

# So that one job is seldom left with much to do after the others have finished.
_GROUPS_PER_JOB = 16


@contextmanager
def in_worker(jobs: int = 1) -> Iterator[None]:
    """Several jobs have workers of their own."""
    if jobs != 1:
        yield
        return
    # The line has a thread, and a process with two threads cannot fork.
    clear_stage_line()
    with COMMAND_POOL.assign() as worker:
        worker.start()
        yield


def read_entries(sources: Iterable[str], options: ReadOptions, timeout: float | None) -> Iterator[Entry]:
    """Reading each puzzle may take `timeout`."""
    if timeout is None:
        announce("reading")
        return entries(sources, partial(readings, options=options))
    return entries(sources, partial(_read_in_worker, options=options, limits=checked_limits(timeout, None)))


def _read_in_worker(source: str, options: ReadOptions, limits: Limits) -> Iterator[PuzzleOrError]:
    # Only this process has these open. The wait is the time of the program that writes to them, and is not counted.
    is_stream = source == "-" or descriptor_of(source) is not None
    text = source_text(source) if is_stream else None
    with COMMAND_POOL.lend() as worker:

        def allow_for(puzzles: int) -> None:
            worker.restart_clock(limits.for_all(puzzles))

        for reading in worker.run(_read, (source, text, options), limits.for_all(1), on_note=allow_for):
            allow_for(1)
            yield reading


def _read(
    source: str, text: str | InputError | None, options: ReadOptions, note: Callable[[int], None]
) -> Iterator[PuzzleOrError]:
    announce("reading")
    text = source_text(source) if text is None else text
    # Some formats are read to the end before their first puzzle is known.
    if isinstance(text, str) and (puzzles := about_how_many(text, options)) > 1:
        note(puzzles)
    yield from readings(source, options, text)


def one_puzzle(source: str, options: ReadOptions, timeout: float | None) -> Puzzle:
    found = list(read_entries([source], options, timeout))
    for entry in found:
        if isinstance(entry, Unreadable):
            raise entry.error()
    puzzle, *others = found
    if others:
        raise InputError(f"{source}: it holds {len(found)} puzzles, and this takes one, such as {others[0].name}")
    assert isinstance(puzzle, Puzzle)
    return puzzle


def text_of(path: str) -> str:
    with located(path):
        return read_file(path)


def answer_text(source: str) -> str:
    """From a file, or the link itself."""
    with located(source):
        return raised(source_text(source))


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
    def __init__(
        self,
        sources: Sequence[str],
        reading: ReadOptions,
        timeout: float | None = None,
        statuses: Collection[str] = tuple(Status),
    ) -> None:
        """A puzzle that fails gets a line of JSON only if its status is among these."""
        self._statuses = statuses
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
                    worst = max(worst, self._fail(entry.name, entry.error(), json_of))
                    continue
                try:
                    worst = max(worst, show(next(tasks)()))
                except (InputError, InternalError) as error:
                    worst = max(worst, self._fail(entry.name, error, json_of))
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

    def _fail(self, name: str, error: Exception, json_of: type[HasSchema] | None) -> Exit:
        code = complain(error, name if isinstance(error, InternalError) else "")
        if json_of is not None and (line := failure_json(name, json_of, error))["status"] in self._statuses:
            say_json(line)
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
