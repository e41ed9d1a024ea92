"""Holding a request to the server's limits."""

from collections.abc import Iterator
from contextlib import contextmanager

from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.formats.sources import parse_quietly
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.limits import Limits, checked_limits
from shikaku_sat.runtime.pool import spare_places
from shikaku_sat.service.bodies import Body
from shikaku_sat.service.settings import MAX_RECTANGLES, RefusalError, Settings
from shikaku_sat.solving.options import PORTFOLIO
from shikaku_sat.solving.portfolio import MEMBERS


def refuse_above(asked: int, most: int, what: str) -> None:
    if asked > most:
        raise RefusalError(413, f"{asked:,} is over this server's limit of {most:,} {what}")


def capped_limits(body: Body, settings: Settings) -> Limits:
    timeout, memory = checked_limits(body.timeout, body.memory)
    return Limits(min(timeout or settings.timeout, settings.timeout), min(memory or settings.memory, settings.memory))


def capped_solutions(asked: int, puzzle: Puzzle, settings: Settings) -> int:
    """0 asks for as many as the server allows."""
    room = max(2, MAX_RECTANGLES // max(1, len(puzzle.clues)))
    refuse_above(asked, room, "solutions for a puzzle with so many clues")
    return asked or min(settings.max_solutions, room)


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
