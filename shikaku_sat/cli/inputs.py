"""Reading what the command line names, within the command's time limit."""

import os
import re
from collections.abc import Generator, Iterable, Iterator

from shikaku_sat.cli.workers import COMMAND_POOL
from shikaku_sat.errors import InputError, located
from shikaku_sat.formats.cells import PuzzleOrError, attempt
from shikaku_sat.formats.links import is_link
from shikaku_sat.formats.registry import check_format, read_text
from shikaku_sat.formats.sources import Entry, Unreadable, entries, listed, named, readings
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import descriptor_of, read_file
from shikaku_sat.runtime.limits import Limits, checked_limits

# A file of thousands of puzzles is split before its first is known, which a limit meant for one must not prevent.
_LEAST_READING_SECONDS = 1


def read_entries(sources: Iterable[str], format: str | None, timeout: float | None) -> Iterator[Entry]:
    """Reading each puzzle may take `timeout`."""
    seconds = checked_limits(timeout, None).timeout
    if seconds is None:
        yield from entries(sources, format)
        return
    check_format(format)
    limits = Limits(max(seconds, _LEAST_READING_SECONDS))
    for each in listed(sources):
        yield from [each] if isinstance(each, Unreadable) else named(each, _read_in_worker(each, format, limits))


def _read_in_worker(source: str, format: str | None, limits: Limits) -> Iterator[PuzzleOrError]:
    # Only this process has these open. The wait is the time of the program that writes to them, and is not counted.
    is_stream = source == "-" or descriptor_of(source) is not None
    text = attempt(read_file, source) if is_stream else None
    if isinstance(text, InputError):
        yield text
        return
    with COMMAND_POOL.lend() as worker:
        for reading in worker.run(_read, (source, text, format), limits):
            worker.restart_clock()
            yield reading


def _read(source: str, text: str | None, format: str | None) -> Generator[PuzzleOrError, None, None]:
    yield from readings(source, format) if text is None else read_text(text, format)


def one_puzzle(source: str, format: str | None, timeout: float | None) -> Puzzle:
    found = list(read_entries([source], format, timeout))
    for entry in found:
        if isinstance(entry, Unreadable):
            raise entry.error()
    puzzle, *others = found
    if others:
        raise InputError(f"{source}: it holds {len(found)} puzzles, and this takes one")
    assert isinstance(puzzle, Puzzle)
    return puzzle


def file_of(name: str) -> str:
    return name if os.path.exists(name) else re.sub(r"#\d+$", "", name)


def text_of(path: str) -> str:
    with located(path):
        return read_file(path)


def answer_text(source: str) -> str:
    """From a file, or the link itself."""
    return source if not os.path.exists(source) and is_link(source) else text_of(source)
