"""Making an ambiguous puzzle unique by moving few clues, each within its rectangle of one solution.

A rival solution survives until some clue moves out of the rival's rectangle for it. So the search
need only branch on those moves, and deepening it one move at a time finds the fewest.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from shikaku_sat.deduction.regions import Region, cut_out, shifted
from shikaku_sat.errors import Cause, CutShortError
from shikaku_sat.formats.json_form import puzzle_json
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, require_puzzle
from shikaku_sat.solving.freedom import find_freedom
from shikaku_sat.solving.jobs import call
from shikaku_sat.solving.limits import checked_limits
from shikaku_sat.solving.result import Status
from shikaku_sat.solving.solve import iter_solutions, settle

# For each free region: solver calls for the exact search, and solutions to try as the one that stays.
_EXACT_TRIALS = 3_000
_BASES = 48
_GREEDY_TRIALS_PER_CLUE = 200
_MAX_PASSES = 30
# A trial sees the rectangles this near to the region, since a move can unsettle them too.
_MARGIN = 4

Moves = dict[int, Cell]


class Move(NamedTuple):
    before: Clue
    after: Clue


@dataclass(frozen=True, kw_only=True)
class Repair:
    """`puzzle` is the repaired one, or None with a `reason`. `status` is the original's."""

    name: str
    status: Status
    puzzle: Puzzle | None = field(default=None, repr=False)
    moves: list[Move] = field(default_factory=list)
    # Whether it is proven that no fewer clues, moved within their rectangles, would do.
    minimal: bool = False
    cause: Cause | None = None
    reason: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "status": self.status.value,
            "puzzle": self.puzzle and puzzle_json(self.puzzle),
            "moves": [{"before": before._asdict(), "after": after._asdict()} for before, after in self.moves],
            "minimal": self.minimal,
            "cause": self.cause and self.cause.value,
            "reason": self.reason,
        }


def repair(puzzle: Puzzle, *, timeout: float | None = None, memory: int | None = None) -> Repair:
    """Move as few clues as can be found until the puzzle has one solution."""
    require_puzzle(puzzle)
    try:
        return call(_repair, puzzle, limits=checked_limits(timeout, memory))
    except CutShortError as error:
        return Repair(name=puzzle.name, status=Status.UNKNOWN, cause=error.cause, reason=str(error))


def _repair(original: Puzzle) -> Repair:
    result = settle(original)
    outcome = Repair(name=original.name, status=result.status)
    if not result.solutions:
        return replace(outcome, reason=f"it has no solution to keep: {result.reason}")
    # These two stay in the original's clue order, whatever moves.
    clues, solution = list(original.clues), list(result.solutions[0])
    minimal, rng = True, Random(0)
    for passes in range(_MAX_PASSES):
        puzzle = Puzzle(original.rows, original.cols, clues, original.holes, original.name)
        if settle(puzzle).status is Status.UNIQUE:
            moves = [Move(old, new) for old, new in zip(original.clues, clues, strict=True) if old != new]
            return replace(outcome, puzzle=puzzle, moves=moves, minimal=minimal and passes <= 1)
        order = sorted(range(len(clues)), key=lambda index: clues[index][:2])
        free = find_freedom(puzzle, [solution[index] for index in order]).free
        groups = [[order[clue] for clue in region.clues] for region in free]
        pending = {clue for group in groups for clue in group}
        owner = {cell: clue for clue, rectangle in enumerate(solution) for cell in rectangle.cells()}
        for group in groups:
            around = {owner.get(cell) for clue in group for cell in _widened(solution[clue]).cells()}
            context = [clue for clue in around if clue is not None and clue not in pending]
            proven = _Mender(clues, solution, group, sorted(context), rng).mend()
            if proven is None:
                return replace(
                    outcome, reason="however the clues move within their rectangles, a second solution remains"
                )
            minimal &= proven
            pending.difference_update(group)
            owner.update((cell, clue) for clue in group for cell in solution[clue].cells())
    message = "gave up: no way of moving the clues was found that leaves one solution"
    return replace(outcome, cause=Cause.TIMEOUT, reason=message)


def _widened(rectangle: Rectangle) -> Rectangle:
    top, left, height, width = rectangle
    return Rectangle(top - _MARGIN, left - _MARGIN, height + 2 * _MARGIN, width + 2 * _MARGIN)


class _OutOfTrialsError(Exception):
    pass


class _Mender:
    """Settles one group of free clues, with the `context` around it, and updates `clues` and `solution`."""

    def __init__(
        self, clues: list[Clue], solution: list[Rectangle], group: list[int], context: list[int], rng: Random
    ) -> None:
        self.clues, self.solution, self.group, self.context, self.rng = clues, solution, group, context, rng
        self.trials = _EXACT_TRIALS

    def mend(self) -> bool | None:
        """Whether the moves made are proven fewest; None if it is proven that none would do."""
        own = {clue: self.solution[clue] for clue in self.group}
        bases = list(islice(self._tilings(own, {}), _BASES + 1))
        context = {clue: self.solution[clue] for clue in self.context}
        try:
            # A move that settles the group alone but unsettles its neighbours may need theirs too.
            for depth in range(len(own) + len(context) + 1):
                for base in bases[:_BASES]:
                    if (moves := self._search(base | context, {}, depth)) is not None:
                        fewest = len(bases) <= _BASES and self._none_fewer(bases, len(moves))
                        self._commit(base, moves)
                        return fewest
            if len(bases) <= _BASES and len(own) + len(context) == len(self.clues):
                return None
        except _OutOfTrialsError:
            pass
        self._commit(own, self._greedy(own | context))
        return False

    def _none_fewer(self, bases: list[dict[int, Rectangle]], moved: int) -> bool:
        """Judged on the group alone, this bound holds whatever is done elsewhere."""
        self.trials = _EXACT_TRIALS
        try:
            return all(self._search(base, {}, moved - 1) is None for base in bases)
        except _OutOfTrialsError:
            return False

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

    def _greedy(self, base: Mapping[int, Rectangle]) -> Moves:
        """Spoil rivals one by one, then take back each move that turns out not to be needed."""
        moves: Moves = {}
        for _ in range(_GREEDY_TRIALS_PER_CLUE * len(self.group)):
            options = self._ways_to_spoil_a_rival(base, moves)
            if options is None:
                break
            if options:
                moves.update([self.rng.choice(options)])
            elif moves:
                del moves[self.rng.choice(list(moves))]
        else:
            return {}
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
        return [(clue, cell) for clue in base for cell in base[clue].cells() if not rival[clue].contains(*cell)]

    def _tilings(self, base: Mapping[int, Rectangle], moves: Moves) -> Iterator[dict[int, Rectangle]]:
        """Every way for these clues, so moved, to cover the cells of `base`."""
        placed = {clue: self._moved(clue, moves) for clue in base}
        order = sorted(base, key=lambda clue: placed[clue][:2])
        part, _, (top, left) = cut_out(placed, Region(order, [[base[clue]] for clue in order]))
        for tiling in iter_solutions(part):
            yield dict(zip(order, shifted(tiling, top, left), strict=True))

    def _moved(self, clue: int, moves: Moves) -> Clue:
        return Clue(*moves[clue], self.clues[clue].area) if clue in moves else self.clues[clue]

    def _commit(self, base: Mapping[int, Rectangle], moves: Moves) -> None:
        for clue, rectangle in base.items():
            self.solution[clue] = rectangle
        for clue in moves:
            self.clues[clue] = self._moved(clue, moves)
