"""A puzzle in the making: a tiling, and a cell in each rectangle for its clue. The first draft is random."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from functools import partial
from itertools import islice
from random import Random
from typing import Self

from shikaku_sat.generation.request import SYMMETRIES, Request
from shikaku_sat.generation.tiler import Sizes, Tiler
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, Shape, plain_puzzle, shape_of
from shikaku_sat.search.region import Region

# Pairing is given up after this many changes for each unpaired rectangle. It mostly takes a few.
_PAIRING_STEPS_PER_CLUE = 200
# In rectangles. Past that, tiling the place again is quicker than a longer search.
_LONGEST_PAIRING_SEARCH = 25
# A moved clue keeps a puzzle unique far more often than a new tiling does, so most changes are moves.
_RETILE_CHANCE = 0.25

# About one re-tiling in ten moves the number of rectangles the right way, until the sizes allow no more.
_RETILINGS_IN_VAIN = 300


class DraftError(Exception):
    """This draft cannot be finished; another may be."""


class _Images(dict[Cell, Cell]):
    """Where the symmetry takes each cell. Pairing asks so often that the answers are kept."""

    def __init__(self, symmetry: str | None, rows: int, cols: int) -> None:
        self._symmetry, self._size = symmetry, (rows, cols)

    def __missing__(self, cell: Cell) -> Cell:
        return self.setdefault(cell, SYMMETRIES[self._symmetry](*cell, *self._size)) if self._symmetry else cell


class Draft:
    """Only the clues' positions are symmetric. The tiling is not, so one half does not give the other away."""

    def __init__(
        self, tiler: Tiler, symmetry: str | None = None, *, shaped: bool = False, clue_counts: range | None = None
    ) -> None:
        """If it is `shaped`, each clue demands its rectangle's shape. No change takes it out of `clue_counts`."""
        self._shaped = shaped
        self._clue_counts = clue_counts
        self._clue_count = self._usual_count = len(tiler.rectangles())
        self.tiler, self.rng, self.symmetry = tiler, tiler.rng, symmetry
        self._image = _Images(symmetry, tiler.rows, tiler.cols)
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
        partner_at = {cell: partner for partner, own in self._partners(rectangle).items() for cell in own}
        usable = [cell for cell in cells if cell in partner_at]
        # Keeping its partner leaves every other clue where it is.
        keeping_it = [cell for cell in usable if partner_at[cell] == partner_at[self.clue_cell[rectangle]]]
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
        if not self._allows_count(old, new):
            self.tiler.lay(old)
            return None
        self._journal = []
        unpaired = self._unpaired_after_trying(
            [freed for each in old for freed in self._take_clue(each)] + [*new, *without_clue]
        )
        if len(unpaired) <= 1:
            self._clue_count += len(new) - len(old)
            return unpaired
        self.tiler.lay(old)
        for entry in self._journal[::-1]:
            self._set_clue(*entry)
        return None

    def _set_clue(self, rectangle: Rectangle, cell: Cell | None) -> None:
        self._journal.append((rectangle, self.clue_cell.pop(rectangle, None)))
        if cell:
            self.clue_cell[rectangle] = cell

    def _take_clue(self, rectangle: Rectangle) -> list[Rectangle]:
        """Remove a clue and its image, and give the rectangle that held the image."""
        cell = self.clue_cell.get(rectangle)
        self._set_clue(rectangle, None)
        if cell is None or (image := self._image[cell]) == cell:
            return []
        # Re-tiling may have replaced the partner, which then loses its clue in its own turn.
        partner = self.tiler.owner[image]
        if self.clue_cell.get(partner) == image:
            self._set_clue(partner, None)
        return [partner]

    def _put_clue(self, rectangle: Rectangle, cell: Cell) -> list[Rectangle]:
        """Place a clue and its image, and give the rectangles that lost theirs to make way."""
        image = self._image[cell]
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
            rectangle = waiting.pop()
            if self.tiler.owner[rectangle[:2]] != rectangle or rectangle in self.clue_cell:
                continue
            if crowd := self._pair(rectangle):
                waiting += self._relieved(crowd)
        raise DraftError("the clues could not be placed symmetrically")

    def _relieved(self, crowd: list[Rectangle]) -> list[Rectangle]:
        """Change the tiling where these rectangles have too few partners. Gives those that then lack a clue.

        One fewer among them will do, or one more among their images. To take those in turn keeps the sizes as they
        were, where new tilings would cut the board ever finer.
        """
        tiler, rng = self.tiler, self.rng
        images = {partner: None for each in crowd for partner in self._partners(each)}
        ways = [partial(tiler.joinings, crowd), partial(tiler.cuts, images)]
        if self._clue_count < self._usual_count:
            ways.reverse()
        for way in ways:
            changes = [(old, new) for old, new in way() if self._allows_count(old, new)]
            if changes:
                old, new = rng.choice(changes)
                freed = [each for rectangle in old for each in self._take_clue(rectangle)]
                tiler.lay(new)
                self._clue_count += len(new) - len(old)
                return self._unpaired_after_trying([*freed, *new, crowd[0]])
        # The sizes allow neither, so it is left to chance.
        cell = rng.choice(list(crowd[0].cells()))
        unpaired = self._retile(rng.choice((cell, self._image[cell])), crowd[0])
        return crowd[:1] if unpaired is None else unpaired

    def _allows_count(self, old: Sequence[Rectangle], new: Sequence[Rectangle]) -> bool:
        return not self._clue_counts or self._clue_count + len(new) - len(old) in self._clue_counts

    def _unpaired_after_trying(self, rectangles: list[Rectangle]) -> list[Rectangle]:
        """Give a clue to each that is still on the board and lacks one, where that can be done."""
        rng, owner = self.rng, self.tiler.owner
        present = [each for each in dict.fromkeys(rectangles) if owner[each[:2]] == each]
        for rectangle in rng.sample(present, len(present)):
            if rectangle in self.clue_cell:
                continue
            if self.symmetry:
                self._pair(rectangle)
            else:
                top, left, height, width = rectangle
                self._set_clue(rectangle, (top + rng.randrange(height), left + rng.randrange(width)))
        return [rectangle for rectangle in present if rectangle not in self.clue_cell]

    def _partners(self, rectangle: Rectangle) -> dict[Rectangle, list[Cell]]:
        """Each that it could pair with, and the cells for its own clue that do that."""
        partners: dict[Rectangle, list[Cell]] = {}
        images, owner = self._image, self.tiler.owner
        for cell in rectangle.cells():
            partner = owner.get(images[cell])
            # It can be its own partner only on the axis or at the centre.
            if partner and (partner != rectangle or images[cell] == cell):
                partners.setdefault(partner, []).append(cell)
        return partners

    def _pair(self, first: Rectangle) -> list[Rectangle]:
        """Symmetric clues are a matching of rectangles. Give this one a clue, by a short augmenting path.

        Each rectangle of the chain takes the partner of the next, and the last finds a free one. If there is no such
        chain, this gives the *crowd*, which is the rectangles that compete for too few partners.
        """
        queue: list[tuple[Rectangle, list[tuple[Rectangle, list[Cell]]]]] = [(first, [])]
        seen = {first}
        for rectangle, chain in islice(queue, _LONGEST_PAIRING_SEARCH):
            # A large overlap leaves the two clues room to move together.
            partners = sorted(self._partners(rectangle).items(), key=lambda each: -len(each[1]) * self.rng.random())
            for partner, cells in partners:
                if partner in seen and partner != rectangle:
                    continue
                held = self.clue_cell.get(partner)
                displaced = held and self.tiler.owner[self._image[held]]
                if partner == rectangle or displaced is None or displaced == partner:
                    for link, own in [*chain, (rectangle, cells)]:
                        self._put_clue(link, self.rng.choice(own))
                    return []
                seen.update((partner, displaced))
                queue.append((displaced, [*chain, (rectangle, cells)]))
        return [rectangle for rectangle, _ in queue]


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
