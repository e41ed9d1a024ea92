"""Making a draft unique within a budget, by moving clues where it has a second solution or needs too hard a rule."""

from collections.abc import Iterator, Sequence
from math import ceil
from random import Random

from shikaku_sat.explaining.ladder import Ladder
from shikaku_sat.explaining.rating import Grade
from shikaku_sat.generation.draft import Draft
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle
from shikaku_sat.search.candidates import find_candidates
from shikaku_sat.search.presolve import open_regions, split
from shikaku_sat.search.region import Region
from shikaku_sat.search.table import Candidates
from shikaku_sat.solving.auto.engine import AUTO_ENGINE

# After this many rounds, costlier ways are tried too. An expert 15x15 takes about 250.
_ROUNDS_OF_THE_USUAL_WAY = 2_000

# A clue's planted rectangle, and a rival that should be made impossible.
Flaw = Sequence[Rectangle]

# Of the clues in one large flawed region, one in this many is changed in each round.
_CLUES_PER_CHANGE = 8

# A draft, or a block of one, that is still flawed after this many rounds seldom gets better.
_ROUNDS_PER_DRAFT, _ROUNDS_PER_BLOCK = 500, 30
# The side of a block. A board of more than four blocks is mended one block at a time.
_BLOCK = 16
# How far around a flaw its mending is checked, in cells.
_REACH = 5
# Some flaws outlast every move of a clue, so now and then the place is tiled again.
_RETILE_CHANCE = 0.1


class Budget:
    """It counts rounds of work and not seconds, so that a seed gives the same outcome on any machine."""

    def __init__(self, rounds: int) -> None:
        self.rounds = self.left = rounds

    @property
    def is_in_trouble(self) -> bool:
        """Whether the usual way has failed for long enough that others are worth their cost."""
        return self.rounds - self.left > _ROUNDS_OF_THE_USUAL_WAY

    def up_to(self, most: int) -> Iterator[int]:
        """Like `range`, but it spends a round on each turn, and ends early when none is left."""
        for turn in range(most):
            if self.left <= 0:
                return
            self.left -= 1
            yield turn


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


def mend(draft: Draft, grade: str | None, budget: Budget) -> bool:
    """Whether it came to be unique, and to need no rule beyond the grade's."""
    for _ in budget.up_to(_ROUNDS_PER_DRAFT):
        puzzle, planted = draft.puzzle()
        flaws = find_flaws(puzzle, planted, grade, draft.rng)
        if not flaws:
            return True
        if puzzle.rows * puzzle.cols <= 4 * _BLOCK**2:
            _change_at(flaws, draft)
            continue
        # Mending block by block needs only a few looks at the whole of a large board.
        blocks: dict[Cell, list[Flaw]] = {}
        for flaw in flaws:
            blocks.setdefault((flaw[0].top // _BLOCK, flaw[0].left // _BLOCK), []).append(flaw)
        for own in blocks.values():
            _mend_block(draft, own, grade)
    return False


def _mend_block(draft: Draft, flaws: list[Flaw], grade: str | None) -> None:
    window = list({cell: None for rectangle, _ in flaws for cell in draft.tiler.near(rectangle[:2], _REACH)})
    for _ in range(_ROUNDS_PER_BLOCK):
        _change_at(flaws, draft)
        region = draft.region(window)
        planted = [rectangle for (rectangle,) in region.candidates]
        flaws = [region.on_board(flaw) for flaw in find_flaws(region.puzzle, planted, grade, draft.rng)]
        if not flaws:
            return


def _change_at(flaws: list[Flaw], draft: Draft) -> None:
    for rectangle, rival in flaws:
        # With its clue outside the rival, the rival is no longer a candidate.
        outside = [cell for cell in rectangle.cells() if not rival.contains(*cell)]
        if draft.rng.random() < _RETILE_CHANCE:
            draft.retile(draft.rng.choice(outside))
        else:
            draft.move_clue(rectangle, outside)
