"""Making a draft unique, by moving clues where it is flawed."""

from shikaku_sat.generation.budget import Budget
from shikaku_sat.generation.draft import Draft
from shikaku_sat.generation.flaws import Flaw, find_flaws
from shikaku_sat.puzzle.model import Cell

# A draft, or a block of one, that is still flawed after this many rounds seldom gets better.
_ROUNDS_PER_DRAFT, _ROUNDS_PER_BLOCK = 500, 30
# The side of a block. A board of more than four blocks is mended one block at a time.
_BLOCK = 16
# How far around a flaw its mending is checked, in cells.
_REACH = 5
# Some flaws outlast every move of a clue, so now and then the place is tiled again.
_RETILE_CHANCE = 0.1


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
