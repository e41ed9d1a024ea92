"""The `cover` and `room` rules on bit masks: the fast path for small boards and for regions.

Cell (row, col) is bit `row * stride + col`. The stride is one more than the width, so that a spare
column stops a shifted mask from wrapping into the next row.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import and_, or_

from shikaku_sat.deduction.regions import Region
from shikaku_sat.puzzle.candidates import shapes
from shikaku_sat.puzzle.model import Puzzle, Rectangle, as_rectangle

# A clue's index, its candidates, the cells in all of them (its core) and the cells in any (its reach).
Undecided = tuple[int, list[int], int, int]
# A shape's mask at the origin, its length in bits, and the shifts that erode a set of cells to the
# bottom-right corners at which the shape lies inside it.
_Stamp = tuple[int, int, list[int]]

# Masks are as long as their board, so their total size is capped.
_MAX_BITS = 400_000_000


class SearchStalledError(Exception):
    """The search met too many dead ends. A SAT solver should take over."""


class Frame:
    """Converts between rectangles and masks, within one box of the board."""

    def __init__(self, top: int, left: int, rows: int, cols: int) -> None:
        self.top, self.left, self.rows, self.stride = top, left, rows, cols + 1
        self.first_column = ((1 << rows * self.stride) - 1) // ((1 << self.stride) - 1)

    def masks(self, rectangles: Iterable[Rectangle]) -> list[int]:
        column, rows, stride = self.first_column, self.rows, self.stride
        origin = self.top * stride + self.left
        return [
            (column >> (rows - height) * stride) * ((1 << width) - 1) << top * stride + left - origin
            for top, left, height, width in rectangles
        ]

    def rectangles(self, masks: Iterable[int]) -> list[Rectangle]:
        stride, down, right = self.stride, self.top, self.left
        found = []
        for mask in masks:
            first, end = (mask ^ mask - 1).bit_length() - 1, mask.bit_length()
            span = end - first
            found.append((first // stride + down, first % stride + right, span // stride + 1, span % stride))
        return list(map(as_rectangle, found))


def narrow(undecided: list[Undecided], owned: int, board: int, chosen: list[int]) -> list[Undecided] | None:
    """Apply the rules until they run out; None means a contradiction.

    `owned` holds the core of every clue. A clue left with one candidate gets it in `chosen`.
    """
    alone = 0  # Cells that only one clue reaches and that are not yet in its core.
    changed = True
    while changed:
        changed = False
        once = twice = 0
        settled = owned | alone
        remaining = []
        for entry in undecided:
            clue, candidates, core, reach = entry
            touched = reach & settled
            if touched != core:
                changed = True
                wanted = core | reach & alone
                kept = []
                core, reach = -1, 0
                for mask in candidates:
                    if mask & touched == wanted:
                        kept.append(mask)
                        core &= mask
                        reach |= mask
                if not kept:
                    return None
                owned |= core
                settled |= core
                if core == reach:
                    chosen[clue] = core
                    continue
                entry = clue, kept, core, reach
            remaining.append(entry)
            twice |= once & reach
            once |= reach
        if once | owned != board:
            return None
        alone = board ^ (owned | twice)
        if alone:
            changed = True
        # Sweeping to and fro carries news both ways.
        remaining.reverse()
        undecided = remaining
    return undecided


class MaskBoard:
    """Clues and their candidates with the rules applied. `undecided` is None after a contradiction."""

    def __init__(self, frame: Frame, board: int, owned: int, undecided: list[Undecided], chosen: list[int]):
        self.frame, self.board, self.chosen = frame, board, chosen
        # A clue with no candidate has the core -1, which makes `owned` negative.
        self.undecided = narrow(undecided, owned, board, chosen) if owned >= 0 else None

    @staticmethod
    def of_region(region: Region) -> "MaskBoard | None":
        """None if the region is too large for masks."""
        box = region.box()
        if box.area * region.size() > _MAX_BITS:
            return None
        frame = Frame(*box)
        chosen, undecided, owned, board = [0] * len(region.clues), [], 0, 0
        for clue, rectangles in enumerate(region.candidates):
            masks = frame.masks(rectangles)
            board = reduce(or_, masks, board)
            masks = [mask for mask in masks if not mask & owned]
            core, reach = reduce(and_, masks, -1), reduce(or_, masks, 0)
            owned |= core
            if core == reach:
                chosen[clue] = core
            else:
                undecided.append((clue, masks, core, reach))
        return MaskBoard(frame, board, owned, undecided, chosen)

    @staticmethod
    def of_puzzle(puzzle: Puzzle) -> "MaskBoard":
        """For a puzzle with no `?`. Large clues go first: their cores leave the others least room."""
        rows, cols = puzzle.rows, puzzle.cols
        frame = Frame(0, 0, rows, cols)
        stride = frame.stride
        board = frame.first_column * ((1 << cols) - 1)
        for row, col in puzzle.holes:
            board ^= 1 << row * stride + col
        clues = [(area or 0, row * stride + col, clue) for clue, (row, col, area) in enumerate(puzzle.clues)]
        clues.sort(reverse=True)
        free = board
        for _, position, _ in clues:
            free ^= 1 << position
        chosen, undecided = [0] * len(clues), []
        stamps: list[_Stamp] = []
        stamped_area = 0
        for area, position, clue in clues:
            if area != stamped_area:
                stamps, stamped_area = _stamps(area, rows, cols), area
            room = free | 1 << position
            kept = []
            core, reach = -1, 0
            for shape, length, shifts in stamps:
                corners = room
                for shift in shifts:
                    corners &= corners << shift
                near = corners >> position & shape
                while near:
                    offset = near.bit_length()
                    near ^= 1 << offset - 1
                    mask = shape << position + offset - length
                    kept.append(mask)
                    core &= mask
                    reach |= mask
            if not kept:
                return MaskBoard(frame, board, -1, [], chosen)
            free = room ^ core
            if core == reach:
                chosen[clue] = core
            else:
                undecided.append((clue, kept, core, reach))
        return MaskBoard(frame, board, board ^ free, undecided, chosen)

    def solutions(self, patience: int) -> Iterator[list[Rectangle]]:
        """Search depth first. Raises SearchStalledError after `patience` dead ends with no solution."""
        chosen, dead_ends = list(self.chosen), 0
        stack: list[tuple[list[Undecided], int, int, Iterator[int]]] = []
        undecided = self.undecided
        while True:
            if undecided is None:
                dead_ends += 1
                if dead_ends > patience:
                    raise SearchStalledError
            elif not undecided:
                dead_ends = 0
                yield self.frame.rectangles(chosen)
            else:
                stack.append(self._branch(undecided))
            while stack and not (mask := next(stack[-1][-1], 0)):
                stack.pop()
            if not stack:
                return
            others, owned, clue, _ = stack[-1]
            chosen[clue] = mask
            undecided = narrow(others, owned | mask, self.board, chosen)

    def _branch(self, undecided: Sequence[Undecided]) -> tuple[list[Undecided], int, int, Iterator[int]]:
        # Taking clues in reading order among equals keeps the search in one part of the board.
        best = min(undecided, key=lambda entry: (len(entry[1]), entry[0]))
        unowned = 0
        for _, _, core, reach in undecided:
            unowned |= reach ^ core
        others = [entry for entry in undecided if entry is not best]
        return others, self.board ^ unowned, best[0], iter(best[1])


@lru_cache(maxsize=4096)
def _stamps(area: int, rows: int, cols: int) -> list[_Stamp]:
    """The shapes of this area that fit the board."""
    frame, stride = Frame(0, 0, rows, cols), cols + 1
    fitting = [Rectangle(0, 0, height, width) for height, width in shapes(area) if height <= rows and width <= cols]
    return [
        (mask, mask.bit_length(), [*_doublings(width, 1), *_doublings(height, stride)])
        for (_, _, height, width), mask in zip(fitting, frame.masks(fitting), strict=True)
    ]


def _doublings(length: int, step: int) -> Iterator[int]:
    """The shifts that grow a run of one cell to `length` cells, `step` bits apart."""
    run = 1
    while run < length:
        yield min(run, length - run) * step
        run *= 2
