"""Where a draft falls short: places with a second solution, or that need too hard a rule."""

from collections.abc import Iterator, Sequence
from random import Random

from shikaku_sat.deduction.ladder import Grade, Ladder
from shikaku_sat.deduction.presolve import presolve
from shikaku_sat.deduction.regions import Region, cut_out, shifted, split
from shikaku_sat.puzzle.candidates import Candidates, find_candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.solving.auto import region_tilings

# A clue's planted rectangle, and a rival that should be made impossible.
Flaw = tuple[Rectangle, Rectangle]

# Of the clues in one large flawed region, one in this many is changed in each round.
_CLUES_PER_CHANGE = 8


def open_regions(puzzle: Puzzle) -> list[Region]:
    presolved = presolve(puzzle)
    assert presolved, "a draft has its planted solution"
    return presolved.regions


def find_flaws(puzzle: Puzzle, planted: Sequence[Rectangle], grade: str | None, rng: Random) -> list[Flaw]:
    """None are left once the puzzle is unique and needs no rule beyond the grade's."""
    flaws = []
    for clues, candidates in _flawed_regions(puzzle, planted, grade):
        for index in rng.sample(range(len(clues)), -(-len(clues) // _CLUES_PER_CHANGE)):
            own = planted[clues[index]]
            flaws.append((own, rng.choice([rival for rival in candidates[index] if rival != own])))
    return flaws


def _flawed_regions(puzzle: Puzzle, planted: Sequence[Rectangle], grade: str | None) -> Iterator[Region]:
    if grade == Grade.EASY:
        yield from split(_left_open(puzzle, find_candidates(puzzle), "cover"), puzzle.cols)
        return
    for region in open_regions(puzzle):
        if grade == Grade.MEDIUM:
            yield region
        elif rivals := _second_tiling(puzzle, region, planted):
            yield from split(rivals, puzzle.cols)
        elif grade == Grade.HARD:
            part, candidates, (top, left) = cut_out(puzzle.clues, region)
            if stuck := _left_open(part, candidates, "subset"):
                yield Region([region.clues[k] for k in stuck], [shifted(own, top, left) for own in stuck.values()])


def _second_tiling(puzzle: Puzzle, region: Region, planted: Sequence[Rectangle]) -> dict[int, list[Rectangle]]:
    for tiling in region_tilings(puzzle, region):
        pairs = zip(region.clues, tiling, strict=True)
        if rivals := {clue: [planted[clue], other] for clue, other in pairs if other != planted[clue]}:
            return rivals
    return {}


def _left_open(puzzle: Puzzle, candidates: Candidates, level: str) -> dict[int, list[Rectangle]]:
    ladder = Ladder(puzzle, candidates)
    ladder.run(level)
    rectangles = ladder.state.rectangles
    options = enumerate(ladder.state.options)
    return {clue: [rectangles[each] for each in sorted(own)] for clue, own in options if len(own) > 1}
