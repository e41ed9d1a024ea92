"""Where a draft falls short: places with a second solution, or that need too hard a rule."""

from collections.abc import Iterator, Sequence
from math import ceil
from random import Random

from shikaku_sat.explaining.effort import Grade
from shikaku_sat.explaining.ladder import Ladder
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.search.candidates import find_candidates
from shikaku_sat.search.presolve import presolve, split
from shikaku_sat.search.region import Region
from shikaku_sat.solving.auto import AUTO_ENGINE

# A clue's planted rectangle, and a rival that should be made impossible.
Flaw = Sequence[Rectangle]

# Of the clues in one large flawed region, one in this many is changed in each round.
_CLUES_PER_CHANGE = 8


def open_regions(puzzle: Puzzle) -> list[Region]:
    presolved = presolve(puzzle)
    assert presolved, "a draft has its planted solution"
    return presolved.regions


def find_flaws(puzzle: Puzzle, planted: Sequence[Rectangle], grade: str | None, rng: Random) -> list[Flaw]:
    """None are left once the puzzle is unique and needs no rule beyond the grade's."""
    flaws: list[Flaw] = []
    for region in _flawed_regions(puzzle, planted, grade):
        clues = len(region.indices)
        for clue in rng.sample(range(clues), ceil(clues / _CLUES_PER_CHANGE)):
            own = planted[region.indices[clue]]
            rivals = [rival for rival in region.on_board(region.candidates[clue]) if rival != own]
            flaws.append((own, rng.choice(rivals)))
    return flaws


def _flawed_regions(puzzle: Puzzle, planted: Sequence[Rectangle], grade: str | None) -> Iterator[Region]:
    if grade == Grade.EASY:
        yield from split(puzzle, _left_open(puzzle, find_candidates(puzzle), "cover"))
        return
    for region in open_regions(puzzle):
        if grade == Grade.MEDIUM:
            yield region
        elif rivals := _second_tiling(region, planted):
            yield from split(puzzle, rivals)
        elif grade == Grade.HARD and (stuck := _left_open(region.puzzle, region.candidates, "subset")):
            yield Region.of(
                puzzle.clues, puzzle.shapes, {region.indices[clue]: region.on_board(own) for clue, own in stuck.items()}
            )


def _second_tiling(region: Region, planted: Sequence[Rectangle]) -> dict[int, list[Rectangle]]:
    for tiling in AUTO_ENGINE.region_tilings(region):
        if rivals := region.differences(tiling, planted):
            return rivals
    return {}


def _left_open(puzzle: Puzzle, candidates: Candidates, level: str) -> dict[int, list[Rectangle]]:
    ladder = Ladder(puzzle, candidates)
    ladder.run(level)
    rectangles = ladder.state.rectangles
    options = enumerate(ladder.state.options)
    return {clue: [rectangles[each] for each in sorted(own)] for clue, own in options if len(own) > 1}
