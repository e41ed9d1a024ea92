"""Doing one job for each puzzle named on the command line."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Any

from shikaku_sat.cli.exits import Exit, complain
from shikaku_sat.cli.terminal import progress_bar, say_json
from shikaku_sat.errors import InputError, InternalError, located
from shikaku_sat.formats.sources import Unreadable, entries, load
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import read_file
from shikaku_sat.runtime.pool import Pool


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
        self.many = len(self.entries) > 1

    def files(self) -> list[str]:
        return [file_of(entry.name) for entry in self.entries]

    def run(self, job: Callable[[Puzzle], Exit], json_blanks: Mapping[str, Any] | None = None) -> Exit:
        """A bad puzzle does not stop the rest, and the highest exit code wins.

        With `json_blanks`, a puzzle that fails still gets its JSON line, filled out with those fields.
        """
        worst = Exit.DONE
        with progress_bar("puzzles", self.many) as advance:
            for done, entry in enumerate(self.entries):
                advance(done, len(self.entries))
                try:
                    if isinstance(entry, Unreadable):
                        raise InputError(entry.reason)
                    worst = max(worst, job(entry))
                except (InputError, InternalError) as error:
                    unreadable = isinstance(error, InputError)
                    worst = max(worst, complain(error, "" if unreadable else entry.name))
                    if json_blanks is not None:
                        _say_failure(entry.name, json_blanks, error)
        return worst

    def readable(self) -> tuple[list[Puzzle], Exit]:
        """For jobs on the set as a whole."""
        puzzles: list[Puzzle] = []

        def keep(puzzle: Puzzle) -> Exit:
            puzzles.append(puzzle)
            return Exit.DONE

        return puzzles, self.run(keep)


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
