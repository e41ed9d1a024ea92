"""Doing one job for each puzzle named on the command line."""

import os
import re
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from typing import Any, TypeVar

from shikaku_sat.cli.exits import Exit, complain
from shikaku_sat.cli.terminal import progress_bar, say_json
from shikaku_sat.errors import InputError, InternalError, located
from shikaku_sat.formats.links import is_link
from shikaku_sat.formats.sources import Unreadable, entries, load
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import read_file
from shikaku_sat.runtime.limits import require_whole
from shikaku_sat.runtime.parallel import in_order
from shikaku_sat.runtime.pool import Pool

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


@contextmanager
def in_worker() -> Iterator[None]:
    """One worker for the whole command, so that neither a solver's abort nor Ctrl-C can trap it."""
    with closing(Pool(may_fork=True)) as pool, pool.assign() as worker:
        worker.start()
        yield


def file_of(name: str) -> str:
    return name if os.path.exists(name) else re.sub(r"#\d+$", "", name)


class Batch:
    def __init__(self, sources: Sequence[str], format: str | None) -> None:
        self.entries = list(entries(sources, format))

    @property
    def many(self) -> bool:
        return len(self.entries) > 1

    def files(self) -> list[str]:
        return [file_of(entry.name) for entry in self.entries]

    def run(
        self,
        work: Work[T],
        show: Callable[[T], Exit],
        json_blanks: Mapping[str, Any] | None = None,
        jobs: int = 1,
        group: int = 1,
    ) -> Exit:
        """Do the `work` on `jobs` groups of up to `group` puzzles at a time, and `show` each outcome in order.

        A bad puzzle does not stop the rest, and the highest exit code wins. With `json_blanks`, a
        puzzle that fails still gets its JSON line, filled out with those fields.
        """
        worst = Exit.DONE
        with progress_bar("puzzles", self.many) as advance, closing(self._tasks(work, jobs, group)) as tasks:
            for done, entry in enumerate(self.entries):
                advance(done, len(self.entries))
                try:
                    if isinstance(entry, Unreadable):
                        raise InputError(entry.reason)
                    worst = max(worst, show(next(tasks)()))
                except (InputError, InternalError) as error:
                    worst = max(worst, complain(error, "" if isinstance(error, InputError) else entry.name))
                    if json_blanks is not None:
                        _say_failure(entry.name, json_blanks, error)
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
        self, work: Work[T], show: Callable[[T], Exit], json_blanks: Mapping[str, Any] | None, jobs: int, group: int = 1
    ) -> Exit:
        require_whole("--jobs", jobs, 1)
        jobs = jobs if self.many else 1
        with in_worker() if jobs == 1 else nullcontext():
            return self.run(work, show, json_blanks, jobs, group)

    def each(self, job: Callable[[Puzzle], Exit]) -> Exit:
        """For a job that writes its own output."""
        return self.run(one_by_one(job), lambda code: code)

    def readable(self) -> tuple[list[Puzzle], Exit]:
        """For jobs on the set as a whole."""
        puzzles: list[Puzzle] = []

        def keep(puzzle: Puzzle) -> Exit:
            puzzles.append(puzzle)
            return Exit.DONE

        return puzzles, self.each(keep)


def _say_failure(name: str, blanks: Mapping[str, Any], error: Exception) -> None:
    status, cause = ("error", "input") if isinstance(error, InputError) else ("unknown", "crash")
    say_json({"name": name, **blanks, "status": status, "cause": cause, "reason": str(error)})


@contextmanager
def line_on_failure(name: str, blanks: Mapping[str, Any], as_json: bool) -> Iterator[None]:
    """For commands on one puzzle: with --json, input that cannot be read still gets its line."""
    try:
        yield
    except InputError as error:
        if as_json:
            _say_failure(name, blanks, error)
        raise


def one_puzzle(source: str, format: str | None) -> Puzzle:
    puzzle, *others = load(source, format=format)
    if others:
        raise InputError(f"{source}: it holds {len(others) + 1} puzzles, and this takes one")
    return puzzle


def text_of(path: str) -> str:
    with located(path):
        return read_file(path)


def answer_text(source: str) -> str:
    """From a file, or the link itself."""
    return source if not os.path.exists(source) and is_link(source) else text_of(source)
