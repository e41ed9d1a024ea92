"""Finding one mistake in a puzzle that was typed: a wrong number, a clue one cell off, a forgotten clue or a spare one.

Each way to undo such a mistake gets a weight, by Bayes' rule: how likely a setter is to make the puzzle that results,
times how likely that mistake is in typing it. None of that needs a solver, so they are tried from the heaviest down.
"""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, product
from typing import NamedTuple

from shikaku_sat.explaining.ladder import Ladder, candidates_to_explain
from shikaku_sat.explaining.state import ContradictionError
from shikaku_sat.generation.repair.moves import in_doubt
from shikaku_sat.generation.request import SYMMETRIES, orbit, symmetries_for
from shikaku_sat.generation.sizes import DEFAULT_MAX_AREA
from shikaku_sat.puzzle.model import (
    Cell,
    Clue,
    Puzzle,
    Rectangle,
    Shape,
    bounding_box,
    cell_count,
    clue_at,
    has_unknowns,
    open_cells,
    relabelled,
    spare_cells,
)
from shikaku_sat.solving.auto.engine import is_unique

# Most published puzzles are symmetric, and hardly any comes to be so by chance.
_SYMMETRIC = 1_000
# Setters avoid 1s, unless the puzzle has others.
_FIRST_ONE = 0.02
# A slip along a row or a column is likelier than one across a corner.
_SLIPS = {step: 0.05 if all(step) else 0.2 for step in product((-1, 0, 1), repeat=2) if any(step)}
# The chance of each wrong number that is one key away from the right one, and of any other.
_ONE_KEY_OFF, _ANY_NUMBER = 0.2, 0.02
# A puzzle's own numbers say which are likely in it. The usual ones count as this many more of its clues.
_USUAL_CLUES = 5

# A trial costs about as much as the board has cells. Trials are made in batches of this many cells, which take a second
# or two, but of no fewer changes than lie around one place. Published puzzles need only one batch.
_CELLS_PER_BATCH, _SMALLEST_BATCH = 8_000_000, 500
# A larger board has more, and those nearest to the trouble come first. Deduction seldom runs further from a mistake
# than this many reach.
_MOST_BATCHES = 4
# One slip does not settle a clue that is further away than this.
_REACH_OF_A_SLIP = 15


class Move(NamedTuple):
    """`before` is None for a clue that is added, and `after` for one that is removed."""

    before: Clue | None
    after: Clue | None


def mended(
    puzzle: Puzzle, pinned: Collection[Cell], *, is_ambiguous: bool, only_numbers: bool
) -> Iterator[tuple[Move, Puzzle]]:
    """Single changes that leave one solution, the likeliest first.

    An ambiguous puzzle may be just as its setter meant it, so its numbers stay unless they are asked for.
    """
    any_kind = not (only_numbers or is_ambiguous)
    suspects = _Suspects(puzzle, pinned, not only_numbers, only_numbers or any_kind, any_kind)
    weighed = list(suspects) if puzzle.clues else []
    doubtful = in_doubt(puzzle) if is_ambiguous else None
    if doubtful and not only_numbers:
        distance = _distance_from(doubtful)
        weighed = [each for each in weighed if distance(each[0]) <= _REACH_OF_A_SLIP]
    size = max(_SMALLEST_BATCH, _CELLS_PER_BATCH // cell_count(puzzle))
    if len(weighed) > size and (trouble := doubtful or _where_deduction_fails(puzzle)):
        distance = _distance_from(trouble)
        weighed.sort(key=lambda each: distance(each[0]))
        batches = [weighed[start : start + size] for start in range(0, _MOST_BATCHES * size, size)]
    else:
        batches = [weighed]
    symmetry, is_found = _Symmetry(puzzle), False
    for batch in batches:
        batch.sort(key=lambda each: each[1] * (_SYMMETRIC if symmetry.holds_after(each[0]) else 1), reverse=True)
        for move, _ in batch:
            for changed in filter(is_unique, _changed(puzzle, move)):
                is_found = True
                yield move, changed
        if is_found:
            return


class _Suspects:
    """The changes after which the clues can add up, with their weights apart from symmetry."""

    def __init__(
        self, puzzle: Puzzle, pinned: Collection[Cell], moving: bool, renumbering: bool, adding_or_removing: bool
    ) -> None:
        self._puzzle, self._pinned = puzzle, pinned
        self._renumbering, self._adding_or_removing = renumbering, adding_or_removing
        self._spare, self._has_unknowns = spare_cells(puzzle), has_unknowns(puzzle)
        self._moving = moving and self._can_add_up(0)
        self._uses = Counter(clue.area for clue in puzzle.clues)
        self._largest = max([DEFAULT_MAX_AREA, *filter(None, self._uses)])

    def __iter__(self) -> Iterator[tuple[Move, float]]:
        indices = clue_at(self._puzzle)
        for cell in open_cells(self._puzzle):
            if cell not in indices:
                yield from self._forgotten_at(cell)
            elif cell not in self._pinned:
                yield from self._mistaken(self._puzzle.clues[indices[cell]])

    def _forgotten_at(self, cell: Cell) -> Iterator[tuple[Move, float]]:
        if self._adding_or_removing:
            for area in [*self._numbers_in_place_of(0), *([None] if self._has_unknowns else [])]:
                # It could have stood in any cell of its rectangle.
                yield Move(None, Clue(*cell, area)), self._share(area) / (area or self._largest)

    def _mistaken(self, clue: Clue) -> Iterator[tuple[Move, float]]:
        puzzle = self._puzzle
        if self._moving:
            for (down, across), chance in _SLIPS.items():
                row, col = cell = clue.row + down, clue.col + across
                is_on_board = 0 <= row < puzzle.rows and 0 <= col < puzzle.cols and cell not in puzzle.holes
                if is_on_board and cell not in clue_at(puzzle):
                    yield Move(clue, Clue(row, col, clue.area)), chance
        if self._renumbering and clue.area:
            for area in self._numbers_in_place_of(clue.area):
                chance = _ONE_KEY_OFF if _is_one_key_off(clue.area, area) else _ANY_NUMBER
                odds = self._share(area) / self._share(clue.area, own=1)
                yield Move(clue, clue._replace(area=area)), odds * chance
        if self._adding_or_removing and self._can_add_up(-(clue.area or 0)):
            # A spare clue could have fallen into any cell, where a true one has only those of its rectangle.
            yield Move(clue, None), (clue.area or 1) * len(puzzle.clues) / cell_count(puzzle)

    def _numbers_in_place_of(self, typed: int) -> list[int]:
        """With no ? on the board, the sum leaves just one."""
        numbers = [typed + self._spare]
        if self._has_unknowns:
            # A larger number than usual may have lost a digit.
            larger = (area for area in range(self._largest + 1, 100) if typed and _is_one_key_off(typed, area))
            numbers = [*range(1, self._largest + 1), *larger]
        return [area for area in numbers if 0 < area != typed and self._can_add_up(area - typed)]

    def _can_add_up(self, added: int) -> bool:
        return added <= self._spare if self._has_unknowns else added == self._spare

    def _share(self, area: int | None, own: int = 0) -> float:
        """Of the clues of a puzzle like this one, those with this number. `own` leaves the suspect itself out."""
        usual = _FIRST_ONE if area == 1 else 1 / (area or 1)
        return (self._uses[area] - own + _USUAL_CLUES * usual / 2) / (len(self._puzzle.clues) + _USUAL_CLUES)


def _is_one_key_off(typed: int, meant: int) -> bool:
    """The next number, or a digit too many or too few."""
    shorter, longer = sorted((str(typed), str(meant)), key=len)
    return abs(typed - meant) == 1 or any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer)))


class _Symmetry:
    """It tells whether a change leaves the clues symmetric, without looking at them all each time."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._places, self._size = clue_at(puzzle), (puzzle.rows, puzzle.cols)
        # By symmetry, the clues whose image is no clue.
        self._unmatched = {
            name: [cell for cell in self._places if SYMMETRIES[name](*cell, *self._size) not in self._places]
            for name in symmetries_for(*self._size)
        }

    def holds_after(self, move: Move) -> bool:
        left, entered = (clue and clue[:2] for clue in move)

        def has_clue(cell: Cell) -> bool:
            return cell == entered or (cell != left and cell in self._places)

        for name, unmatched in self._unmatched.items():
            # Apart from those, only a clue that the symmetry ties to the change can be without an image now.
            cells = [cell for start in (left, entered) if start for cell in orbit(start, [name], *self._size)]
            if all(
                has_clue(SYMMETRIES[name](*cell, *self._size)) for cell in chain(unmatched, cells) if has_clue(cell)
            ):
                return True
        return False


def _changed(puzzle: Puzzle, move: Move) -> Iterator[Puzzle]:
    """A clue keeps its shape. If every clue has one, a new clue is tried with each."""
    before, after = move
    clues, shapes = [clue for clue in puzzle.clues if clue != before], dict(puzzle.shapes)
    options: Iterable[Shape | None] = [None]
    if before:
        options = [shapes.pop(before[:2], None)]
    elif len(shapes) == len(clues):
        options = Shape
    if after:
        insort(clues, after, key=lambda clue: clue[:2])
    for shape in options:
        own = {after[:2]: shape} if after and shape else {}
        yield relabelled(replace(puzzle, clues=tuple(clues), shapes=shapes | own), _stored_name=puzzle._stored_name)


def _where_deduction_fails(puzzle: Puzzle) -> list[Cell]:
    try:
        Ladder(puzzle, candidates_to_explain(puzzle), graded=False).run("subset")
    except ContradictionError as error:
        if isinstance(error.why, int):
            return [divmod(error.why, puzzle.cols)]
        return [puzzle.clues[clue][:2] for clue in error.why.clues]
    return []


def _distance_from(cells: list[Cell]) -> Callable[[Move], int]:
    """From a change to the furthest of these cells, in a king's moves."""
    top, left, height, width = bounding_box(Rectangle(*cell, 1, 1) for cell in cells)

    def distance(move: Move) -> int:
        row, col, _ = next(filter(None, move))
        return max(row - top, top + height - 1 - row, col - left, left + width - 1 - col)

    return distance
