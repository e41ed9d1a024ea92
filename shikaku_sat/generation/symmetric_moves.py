"""Making a puzzle unique by moving its clues together with their images, so that it stays symmetric."""

from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice, product
from math import dist

from shikaku_sat.generation.symmetry import orbit
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, with_clues
from shikaku_sat.search.presolve import presolve
from shikaku_sat.solving.auto import AUTO_ENGINE

# Cells of all the trials together; several seconds.
_TRIAL_CELLS = 5_000_000
# A small board's trial costs as much as this many cells.
_CELLS_PER_TRIAL_AT_LEAST = 400
# A clue that goes further has left its own rectangle and its neighbours' too.
_FURTHEST = 5
# Only the clues within this distance of a doubtful one are moved.
_NEIGHBOURS = 3


def with_orbits_moved(original: Puzzle, symmetries: Collection[str], pinned: Collection[Cell]) -> Sequence[Clue] | None:
    """The clues, in their first order; None if none were found.

    The search goes on from the placing that has the fewest clues in doubt, and among those the fewest moved.
    """
    everywhere = [clue[:2] for clue in original.clues]
    doubtful = _in_doubt(original) or everywhere
    waiting, seen = [(len(doubtful), 0, tuple(original.clues), doubtful)], {tuple(original.clues)}
    trials = _TRIAL_CELLS // max(_CELLS_PER_TRIAL_AT_LEAST, original.rows * original.cols)
    while waiting and len(seen) < trials:
        _, orbits, clues, doubtful = heappop(waiting)
        # Moving a neighbour can make the room that a doubtful clue needs.
        near = [clue[:2] for clue in clues if any(dist(clue[:2], cell) <= _NEIGHBOURS for cell in doubtful)]
        for moved in islice(_one_orbit_moved(original, clues, near, symmetries, pinned), trials - len(seen)):
            if moved in seen:
                continue
            seen.add(moved)
            left = _in_doubt(with_clues(original, moved))
            if left == []:
                return moved
            if left:
                heappush(waiting, (len(left), orbits + 1, moved, left))
    return None


def _in_doubt(puzzle: Puzzle) -> list[Cell] | None:
    """The clues of the regions that have two tilings. None if there is no solution."""
    presolved = presolve(puzzle)
    if presolved is None:
        return None
    cells = []
    for region in presolved.regions:
        tilings = list(islice(AUTO_ENGINE.region_tilings(region), 2))
        if not tilings:
            return None
        if len(tilings) == 2:
            cells += [puzzle.clues[clue][:2] for clue in region.indices]
    return cells


def _one_orbit_moved(
    board: Puzzle, clues: Sequence[Clue], movers: list[Cell], symmetries: Collection[str], pinned: Collection[Cell]
) -> Iterator[tuple[Clue, ...]]:
    """The shortest moves first."""
    index_at = {clue[:2]: index for index, clue in enumerate(clues)}
    steps = sorted(product(range(-_FURTHEST, _FURTHEST + 1), repeat=2), key=lambda step: abs(step[0]) + abs(step[1]))
    for (down, across), (row, col) in product(steps[1:], movers):
        if not (0 <= row + down < board.rows and 0 <= col + across < board.cols):
            continue
        sources = orbit((row, col), symmetries, board.rows, board.cols)
        targets = orbit((row + down, col + across), symmetries, board.rows, board.cols)
        is_free = all(cell not in board.holes and (cell not in index_at or cell in sources) for cell in targets)
        if is_free and len(targets) == len(sources) and not any(cell in pinned for cell in sources):
            moved = list(clues)
            for source, target in zip(sources, targets, strict=True):
                moved[index_at[source]] = Clue(*target, clues[index_at[source]].area)
            yield tuple(moved)
