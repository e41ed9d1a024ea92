"""Reading what the command line names, within the command's time limit."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from shikaku_sat.cli.workers import COMMAND_POOL
from shikaku_sat.errors import InputError, located
from shikaku_sat.formats.cells import PuzzleOrError, raised
from shikaku_sat.formats.reading import ReadOptions, about_how_many
from shikaku_sat.formats.sources import Entry, Unreadable, entries, readings, source_text
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import descriptor_of, read_file
from shikaku_sat.runtime.limits import Limits, checked_limits
from shikaku_sat.runtime.stages import announce

# A very short limit is meant for the solver. A disk or a busy machine can take longer than that.
_LEAST_READING_SECONDS = 1


def read_entries(sources: Iterable[str], options: ReadOptions, timeout: float | None) -> Iterator[Entry]:
    """Reading each puzzle may take `timeout`."""
    seconds = checked_limits(timeout, None).timeout
    if seconds is None:
        announce("reading")
        return entries(sources, partial(readings, options=options))
    return entries(sources, partial(_read_in_worker, options=options, seconds=max(seconds, _LEAST_READING_SECONDS)))


def _read_in_worker(source: str, options: ReadOptions, seconds: float) -> Iterator[PuzzleOrError]:
    # Only this process has these open. The wait is the time of the program that writes to them, and is not counted.
    is_stream = source == "-" or descriptor_of(source) is not None
    text = source_text(source) if is_stream else None
    with COMMAND_POOL.lend() as worker:

        def allow_for(puzzles: int) -> None:
            worker.restart_clock(Limits(puzzles * seconds))

        for reading in worker.run(_read, (source, text, options), Limits(seconds), on_note=allow_for):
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
    with located(source):
        return raised(source_text(source))
