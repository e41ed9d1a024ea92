"""A puzzle in the making: a tiling, and a cell in each rectangle for its clue. The first draft is random."""

from collections.abc import Collection, Iterable
from copy import copy
from itertools import islice
from random import Random
from typing import Self

from shikaku_sat.generation.request import SYMMETRIES, Request
from shikaku_sat.generation.tiler import Sizes, Tiler
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, Shape, plain_puzzle, shape_of
from shikaku_sat.search.region import Region

# Pairing is given up after this many re-tilings for each unpaired rectangle. It mostly takes a few.
_PAIRING_STEPS_PER_CLUE = 200
# In rectangles. Past that, tiling the place again is quicker than a longer search.
_LONGEST_PAIRING_SEARCH = 25
# A moved clue keeps a puzzle unique far more often than a new tiling does, so most changes are moves.
_RETILE_CHANCE = 0.25

# About one re-tiling in ten moves the number of rectangles the right way, until the sizes allow no more.
_RETILINGS_IN_VAIN = 300


class DraftError(Exception):
    """This draft cannot be finished; another may be."""


class Draft:
    """Only the clues' positions are symmetric. The tiling is not, so one half does not give the other away."""

    def __init__(
        self, tiler: Tiler, symmetry: str | None = None, *, shaped: bool = False, clue_counts: range | None = None
    ) -> None:
        """If it is `shaped`, each clue demands its rectangle's shape. No change takes it out of `clue_counts`."""
        self._shaped = shaped
        self._clue_counts, self._clue_count = clue_counts, len(tiler.rectangles())
        self.tiler, self.rng, self.symmetry = tiler, tiler.rng, symmetry
        self.clue_cell: dict[Rectangle, Cell] = {}
        # Each change to `clue_cell` since the last re-tiling began, with the cell it had before.
        self._journal: list[tuple[Rectangle, Cell | None]] = []
        self._give_clues(tiler.rectangles())

    def changed_near(self, rectangle: Rectangle, retile_chance: float = _RETILE_CHANCE) -> Self:
        """A copy with one random change close to this rectangle: a new tiling there, or else a moved clue."""
        trial, rng = copy(self), self.rng
        trial.tiler, trial.clue_cell = self.tiler.copy(), dict(self.clue_cell)
        cell = rng.choice(list(trial.tiler.near(rng.choice(list(rectangle.cells())), 2)))
        if rng.random() < retile_chance:
            trial.retile(cell)
        else:
            trial.move_clue(trial.tiler.owner[cell], [cell])
        return trial

    def puzzle(self) -> tuple[Puzzle, list[Rectangle]]:
        """The puzzle, and its planted solution."""
        planted = sorted(self.clue_cell, key=self.clue_cell.__getitem__)
        tiler, shapes = self.tiler, self._shapes_of(planted)
        if not tiler.holes and not shapes:
            # A walk makes hundreds of puzzles, and to check each would take longer than to change it.
            numbers = [number for each in planted for number in (*self.clue_cell[each], each.height * each.width)]
            return plain_puzzle(tiler.rows, tiler.cols, numbers), planted
        return Puzzle(tiler.rows, tiler.cols, self._clues_of(planted), tiler.holes, shapes=shapes), planted

    def region(self, window: Iterable[Cell]) -> Region:
        """The rectangles that touch `window`, each as its clue's only candidate."""
        planted = list({self.tiler.owner[cell] for cell in window})
        return Region.of(
            self._clues_of(planted), self._shapes_of(planted), {index: [each] for index, each in enumerate(planted)}
        )

    def _clues_of(self, rectangles: Iterable[Rectangle]) -> list[Clue]:
        return [Clue(*self.clue_cell[each], each.height * each.width) for each in rectangles]

    def _shapes_of(self, rectangles: Iterable[Rectangle]) -> dict[Cell, Shape]:
        return {self.clue_cell[each]: shape_of(each.height, each.width) for each in rectangles} if self._shaped else {}

    def move_clue(self, rectangle: Rectangle, cells: Collection[Cell]) -> None:
        """Move a rectangle's clue to one of `cells`, if it is still there to move."""
        if rectangle not in self.clue_cell:
            return
        usable = [cell for cell in cells if self._partner(rectangle, cell)]
        # Keeping its partner leaves every other clue where it is.
        partner = self._partner(rectangle, self.clue_cell[rectangle])
        keeping_it = [cell for cell in usable if self._partner(rectangle, cell) == partner]
        if not usable or (not keeping_it and self.rng.random() < 0.5):
            self.retile(self.clue_cell[rectangle])
            return
        freed = self._take_clue(rectangle)
        self._give_clues(freed + self._put_clue(rectangle, self.rng.choice(keeping_it or usable)))

    def retile(self, cell: Cell) -> None:
        self._give_clues(self._retile(cell) or ())

    def _retile(self, cell: Cell, *without_clue: Rectangle) -> list[Rectangle] | None:
        """Gives the rectangles left without a clue. If there are two or more, undoes it all and gives None.

        Without that limit, mending one unpaired rectangle would tend to leave several.
        """
        changed = self.tiler.retile(cell, self.rng.choice((1, 1, 2)))
        if changed is None:
            return None
        old, new = changed
        clue_count = self._clue_count + len(new) - len(old)
        if self._clue_counts and clue_count not in self._clue_counts:
            self.tiler.lay(old)
            return None
        self._journal = []
        unpaired = self._unpaired_after_trying(
            [freed for each in old for freed in self._take_clue(each)] + [*new, *without_clue]
        )
        if len(unpaired) <= 1:
            self._clue_count = clue_count
            return unpaired
        self.tiler.lay(old)
        for entry in self._journal[::-1]:
            self._set_clue(*entry)
        return None

    def _set_clue(self, rectangle: Rectangle, cell: Cell | None) -> None:
        self._journal.append((rectangle, self.clue_cell.pop(rectangle, None)))
        if cell:
            self.clue_cell[rectangle] = cell

    def _image(self, cell: Cell) -> Cell:
        return SYMMETRIES[self.symmetry](*cell, self.tiler.rows, self.tiler.cols) if self.symmetry else cell

    def _partner(self, rectangle: Rectangle, cell: Cell) -> Rectangle | None:
        """The rectangle that gets the matching clue, if a clue may stand in this cell."""
        image = self._image(cell)
        partner = self.tiler.owner.get(image)
        return partner if partner != rectangle or image == cell else None

    def _take_clue(self, rectangle: Rectangle) -> list[Rectangle]:
        """Remove a clue and its image, and give the rectangle that held the image."""
        cell = self.clue_cell.get(rectangle)
        self._set_clue(rectangle, None)
        if cell is None or (image := self._image(cell)) == cell:
            return []
        # Re-tiling may have replaced the partner, which then loses its clue in its own turn.
        partner = self.tiler.owner[image]
        if self.clue_cell.get(partner) == image:
            self._set_clue(partner, None)
        return [partner]

    def _put_clue(self, rectangle: Rectangle, cell: Cell) -> list[Rectangle]:
        """Place a clue and its image, and give the rectangles that lost theirs to make way."""
        image = self._image(cell)
        partner = self.tiler.owner[image]
        freed = self._take_clue(partner)
        self._set_clue(rectangle, cell)
        self._set_clue(partner, image)
        return freed

    def _give_clues(self, rectangles: Iterable[Rectangle]) -> None:
        waiting = self._unpaired_after_trying(list(rectangles))
        for _ in range(_PAIRING_STEPS_PER_CLUE * (len(waiting) + 3)):
            if not waiting:
                return
            for rectangle in self._unpaired_after_trying([waiting.pop()]):
                # Re-tiling around it or its image changes which rectangles can pair up, and how many there are.
                cell = self.rng.choice(list(rectangle.cells()))
                unpaired = self._retile(self.rng.choice((cell, self._image(cell))), rectangle)
                waiting += [rectangle] if unpaired is None else unpaired
        raise DraftError("the clues could not be placed symmetrically")

    def _unpaired_after_trying(self, rectangles: list[Rectangle]) -> list[Rectangle]:
        """Give a clue to each that is still on the board and lacks one, where that can be done."""
        rng, owner = self.rng, self.tiler.owner
        present = [each for each in dict.fromkeys(rectangles) if owner[each[:2]] == each]
        for rectangle in rng.sample(present, len(present)):
            if rectangle in self.clue_cell:
                continue
            if self.symmetry:
                for link in self._pairing_chain(rectangle):
                    self._put_clue(*link)
            else:
                top, left, height, width = rectangle
                self._set_clue(rectangle, (top + rng.randrange(height), left + rng.randrange(width)))
        return [rectangle for rectangle in present if rectangle not in self.clue_cell]

    def _pairing_chain(self, first: Rectangle) -> list[tuple[Rectangle, Cell]]:
        """Symmetric clues are a matching of rectangles. Find a short augmenting path for it.

        Each rectangle of the chain takes the partner of the next, and the last finds a free one.
        """
        queue: list[tuple[Rectangle, list[tuple[Rectangle, Cell]]]] = [(first, [])]
        seen = {first}
        for rectangle, chain in islice(queue, _LONGEST_PAIRING_SEARCH):
            for cell in self.rng.sample(list(rectangle.cells()), rectangle.area):
                partner = self._partner(rectangle, cell)
                if partner is None or (partner in seen and partner != rectangle):
                    continue
                held = self.clue_cell.get(partner)
                displaced = held and self.tiler.owner[self._image(held)]
                if partner == rectangle or displaced is None or displaced == partner:
                    return [*chain, (rectangle, cell)]
                seen.update((partner, displaced))
                queue.append((displaced, [*chain, (rectangle, cell)]))
        return []


def random_draft(request: Request, sizes: Sizes, rng: Random) -> Draft:
    tiler = Tiler(request.rows, request.cols, request.holes, sizes, rng)
    if not tiler.scatter():
        if not tiler.lay_regular():
            raise DraftError("no tiling of the board by the allowed rectangles was found")
        tiler.shuffle(passes=3)
    _bring_within(request.clue_counts, tiler)
    return Draft(tiler, request.symmetry, shaped=bool(request.shapes), clue_counts=request.clue_counts)


def _bring_within(counts: range, tiler: Tiler) -> None:
    def clues_off(count: int) -> int:
        return max(0, counts[0] - count, count - counts[-1])

    rng, count, in_vain = tiler.rng, len(tiler.rectangles()), 0
    while count not in counts:
        in_vain += 1
        if in_vain > _RETILINGS_IN_VAIN:
            raise DraftError("no tiling had the number of clues that was asked for")
        changed = tiler.retile((rng.randrange(tiler.rows), rng.randrange(tiler.cols)), rng.randint(1, 2))
        if changed is None:
            continue
        old, new = changed
        new_count = count + len(new) - len(old)
        if clues_off(new_count) > clues_off(count):
            tiler.lay(old)
            continue
        if clues_off(new_count) < clues_off(count):
            in_vain = 0
        count = new_count
