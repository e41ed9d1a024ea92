"""Moving few clues, each within its rectangle of one solution: alone, or together with their symmetric images.

A rival solution survives until some clue moves out of the rival's rectangle for it. So the search
need only branch on those moves, and deepening it one move at a time finds the fewest.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from heapq import heappop, heappush
from itertools import islice, product
from math import dist
from random import Random

from shikaku_sat.explaining.variation import find_variation
from shikaku_sat.generation.request import orbit
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, Shape, with_clues
from shikaku_sat.search.presolve import presolve
from shikaku_sat.search.region import Region
from shikaku_sat.solving.auto.engine import AUTO_ENGINE, is_unique
from shikaku_sat.solving.solve import iter_solutions

Moves = dict[int, Cell]

# For each free region: solver calls for the exact search, and solutions to try as the one that stays.
_EXACT_TRIALS = 3_000
_BASES = 48
# If that search runs out, a greedy one gets this many solver calls for each clue of the region.
_GREEDY_TRIALS_PER_CLUE = 200
# Mending one region can make another ambiguous, so the whole puzzle is looked at again, up to this often.
_MAX_PASSES = 30
# A trial sees the rectangles this near to the region, since a move can free them too.
_MARGIN = 4

# The rest are for moves that keep a symmetry. First, the cells of all the trials together; several seconds.
_TRIAL_CELLS = 5_000_000
# A small board's trial of such moves costs as much as this many cells.
_CELLS_PER_TRIAL_AT_LEAST = 400
# A clue that goes further has left its own rectangle and its neighbours' too.
_FURTHEST = 5
# Only the clues within this distance of a doubtful one are moved.
_NEIGHBOURS = 3


def with_clues_moved(
    original: Puzzle, first_solution: Sequence[Rectangle], movable: Collection[int]
) -> list[Clue] | None:
    """The clues, in their first order, at places that leave one solution; None if none were found."""
    clues, solution, rng = list(original.clues), list(first_solution), Random(0)
    for _ in range(_MAX_PASSES):
        puzzle = with_clues(original, clues)
        if is_unique(puzzle):
            return clues
        order = sorted(range(len(clues)), key=lambda index: clues[index][:2])
        free = find_variation(puzzle, [solution[index] for index in order]).free
        groups = [[order[clue] for clue in region.indices] for region in free]
        pending = {clue for group in groups for clue in group}
        owner = {cell: clue for clue, rectangle in enumerate(solution) for cell in rectangle.cells()}
        for group in groups:
            around = {owner.get(cell) for clue in group for cell in _widened(solution[clue]).cells()}
            context = [clue for clue in around if clue is not None and clue not in pending]
            if not _Mender(original, movable, clues, solution, group, sorted(context), rng).mend():
                return None
            pending.difference_update(group)
            owner.update((cell, clue) for clue in group for cell in solution[clue].cells())
    return None


def _widened(rectangle: Rectangle) -> Rectangle:
    top, left, height, width = rectangle
    return Rectangle(top - _MARGIN, left - _MARGIN, height + 2 * _MARGIN, width + 2 * _MARGIN)


class _OutOfTrialsError(Exception):
    pass


class _Mender:
    """Decides one group of free clues, with the `context` around it, and updates `clues` and `solution`."""

    def __init__(
        self,
        original: Puzzle,
        movable: Collection[int],
        clues: list[Clue],
        solution: list[Rectangle],
        group: list[int],
        context: list[int],
        rng: Random,
    ) -> None:
        self.clues, self.solution, self.group, self.context, self.rng = clues, solution, group, context, rng
        self.original, self.movable = original, movable
        self.trials = _EXACT_TRIALS

    def mend(self) -> bool:
        own = {clue: self.solution[clue] for clue in self.group}
        bases = list(islice(self._tilings(own, {}), _BASES))
        context = {clue: self.solution[clue] for clue in self.context}
        with suppress(_OutOfTrialsError):
            # A move that decides the group alone but frees its neighbours may need theirs too.
            for depth, base in product(range(len(own) + len(context) + 1), bases):
                if (moves := self._search(base | context, {}, depth)) is not None:
                    self._commit(base, moves)
                    return True
        if (moves := self._greedy(own | context)) is not None:
            self._commit(own, moves)
        return moves is not None

    def _search(self, base: Mapping[int, Rectangle], moves: Moves, depth: int) -> Moves | None:
        self.trials -= 1
        if self.trials < 0:
            raise _OutOfTrialsError
        options = self._ways_to_spoil_a_rival(base, moves)
        if options is None:
            return moves
        for clue, cell in options if depth > 0 else ():
            if clue not in moves and (found := self._search(base, moves | {clue: cell}, depth - 1)) is not None:
                return found
        return None

    def _greedy(self, base: Mapping[int, Rectangle]) -> Moves | None:
        """Spoil rivals one by one, then take back each move that turns out not to be needed."""
        moves: Moves = {}
        for _ in range(_GREEDY_TRIALS_PER_CLUE * len(self.group)):
            options = self._ways_to_spoil_a_rival(base, moves)
            if options is None:
                break
            if not options:
                return None
            moves.update([self.rng.choice(options)])
        else:
            return None
        for clue in list(moves):
            fewer = {other: cell for other, cell in moves.items() if other != clue}
            if self._ways_to_spoil_a_rival(base, fewer) is None:
                moves = fewer
        return moves

    def _ways_to_spoil_a_rival(self, base: Mapping[int, Rectangle], moves: Moves) -> list[tuple[int, Cell]] | None:
        """None if `base` has no rival left."""
        rival = next((each for each in self._tilings(base, moves) if each != base), None)
        if rival is None:
            return None
        movable = (clue for clue in base if clue in self.movable)
        return [(clue, cell) for clue in movable for cell in base[clue].cells() if not rival[clue].contains(*cell)]

    def _tilings(self, base: Mapping[int, Rectangle], moves: Moves) -> Iterator[dict[int, Rectangle]]:
        """Every way for these clues, so moved, to cover the cells of `base`."""
        placed = {clue: self._moved(clue, moves) for clue in base}
        shapes = {placed[clue][:2]: shape for clue in base if (shape := self._shape(clue))}
        region = Region.of(placed, shapes, {clue: [rectangle] for clue, rectangle in base.items()})
        for tiling in iter_solutions(region.puzzle):
            yield dict(zip(region.indices, region.on_board(tiling), strict=True))

    def _shape(self, clue: int) -> Shape | None:
        return self.original.shapes.get(self.original.clues[clue][:2])

    def _moved(self, clue: int, moves: Moves) -> Clue:
        return Clue(*moves[clue], self.clues[clue].area) if clue in moves else self.clues[clue]

    def _commit(self, base: Mapping[int, Rectangle], moves: Moves) -> None:
        for clue, rectangle in base.items():
            self.solution[clue] = rectangle
        for clue in moves:
            self.clues[clue] = self._moved(clue, moves)


def with_orbits_moved(original: Puzzle, symmetries: Collection[str], pinned: Collection[Cell]) -> Sequence[Clue] | None:
    """The clues, in their first order; None if none were found.

    The search goes on from the placing that has the fewest clues in doubt, and among those the fewest moved.
    """
    everywhere = [clue[:2] for clue in original.clues]
    doubtful = in_doubt(original) or everywhere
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
            left = in_doubt(with_clues(original, moved))
            if left == []:
                return moved
            if left:
                heappush(waiting, (len(left), orbits + 1, moved, left))
    return None


def in_doubt(puzzle: Puzzle) -> list[Cell] | None:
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
