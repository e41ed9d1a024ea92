"""The puzzle and its solution. Rows and columns count from 0."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, count, filterfalse, product
from operator import index
from typing import Any, ClassVar, NamedTuple, overload

from shikaku_sat.errors import InputError, UsageError
from shikaku_sat.puzzle.clues import (
    MAX_CELLS as MAX_CELLS,
    Clue as Clue,
    checked_clues,
    checked_holes,
    clues_from,
    name_cell as name_cell,
)
from shikaku_sat.puzzle.shapes import Shape
from shikaku_sat.runtime.limits import plain_int

MAX_SIDE = 10_000

# The versions of the puzzle JSON format.
PLAIN_VERSION, SHAPES_VERSION = 1, 2

Cell = tuple[int, int]


class Position(NamedTuple):
    """A cell as results give it in JSON."""

    row: int
    col: int


class Rectangle(NamedTuple):
    top: int
    left: int
    height: int
    width: int

    @property
    def area(self) -> int:
        return self.height * self.width

    def cells(self) -> Iterator[Cell]:
        top, left, height, width = self
        return product(range(top, top + height), range(left, left + width))

    def contains(self, row: int, col: int) -> bool:
        top, left, height, width = self
        return top <= row < top + height and left <= col < left + width


# A rectangle for each clue, in their order. Only the rule checker makes it a Solution.
Tiling = Sequence[Rectangle]

# Builds a Rectangle from four numbers in half the time of the constructor; for hot loops.
as_rectangle: Callable[[Iterable[int]], Rectangle] = partial(tuple.__new__, Rectangle)


def bounding_box(rectangles: Iterable[Rectangle]) -> Rectangle:
    tops, lefts, bottoms, rights = zip(*((t, x, t + h, x + w) for t, x, h, w in rectangles), strict=True)
    top, left = min(tops), min(lefts)
    return Rectangle(top, left, max(bottoms) - top, max(rights) - left)


def check_size(rows: int, cols: int) -> None:
    """Refuse a board size before anything of that size is built."""
    if type(rows) is not int or type(cols) is not int or rows < 1 or cols < 1:
        raise InputError(f"a board needs at least one row and one column, not {rows!r}x{cols!r}")
    if rows * cols > MAX_CELLS or max(rows, cols) > MAX_SIDE:
        raise InputError(f"a {rows}x{cols} board is over the limit of {MAX_CELLS:,} cells and {MAX_SIDE:,} on a side")


@dataclass(frozen=True, init=False)
class Puzzle:
    """A board with its clues (kept in reading order), its holes, and the shapes that some clues demand.

    `name` says where it came from. Neither that nor `title`, `author` and `id` play a part in equality.
    """

    rows: int
    cols: int
    clues: tuple[Clue, ...]
    holes: frozenset[Cell]
    name: str = field(compare=False)
    # By the cell of the clue.
    shapes: Mapping[Cell, Shape] = field(hash=False)
    title: str | None = field(compare=False, repr=False)
    author: str | None = field(compare=False, repr=False)
    id: str | int | None = field(compare=False, repr=False)
    # What its reader has to say of it. A puzzle that has notes hides this default with its own.
    _notes: ClassVar[tuple[str, ...]] = ()
    # Likewise, its name for files that may be published.
    _stored_name: ClassVar[str | None] = None

    def __init__(
        self,
        rows: int,
        cols: int,
        clues: Iterable[tuple[int, int, int | None]],
        holes: Iterable[Cell] | None = (),
        name: str = "puzzle",
        *,
        shapes: Mapping[Cell, str] | None = None,
        title: str | None = None,
        author: str | None = None,
        id: str | int | None = None,
    ) -> None:
        rows, cols = plain_int(rows), plain_int(cols)
        check_size(rows, cols)
        gaps = checked_holes(rows, cols, () if holes is None else holes)
        # The class is frozen, so the fields above are set past its guard.
        vars(self).update(rows=rows, cols=cols, clues=checked_clues(rows, cols, clues, gaps), holes=gaps, name=name)
        vars(self).update(
            shapes=self._checked_shapes(shapes) if shapes else {}, title=title, author=author, id=plain_int(id)
        )

    def to_json(self) -> dict[str, Any]:
        """The puzzle JSON format. It is version 2 only if there are shapes, which a reader of version 1 would drop."""
        clues: list[dict[str, Any]] = [{"row": row, "col": col, "area": area} for row, col, area in self.clues]
        for cell, shape in self.shapes.items():
            clues[self._clue_at[cell]]["shape"] = shape.value
        labels = {"title": self.title, "author": self.author, "id": self.id}
        return {
            "format_version": SHAPES_VERSION if self.shapes else PLAIN_VERSION,
            **{label: text for label, text in labels.items() if text is not None},
            "rows": self.rows,
            "cols": self.cols,
            "clues": clues,
            "holes": [{"row": row, "col": col} for row, col in sorted(self.holes)],
        }

    @staticmethod
    def from_json(
        data: str | Mapping[str, Any] | Sequence[Any], *, layout: str | None = None, strict: bool = False
    ) -> Puzzle:
        """From what `to_json` gives or from a line of a pack, loaded or still as text."""
        from shikaku_sat.formats.sources import parse

        return parse(data, format="json", layout=layout, strict=strict)

    def _checked_shapes(self, shapes: Mapping[Cell, str]) -> dict[Cell, Shape]:
        if not isinstance(shapes, Mapping):
            raise InputError("shapes should map a clue's (row, col) to square, wide or tall")
        for cell, shape in shapes.items():
            if cell not in self._clue_at:
                raise InputError(f"there is a shape for {cell!r}, but no clue there")
            if shape not in list(Shape):
                raise InputError(f"the shape at {name_cell(*cell)} must be square, wide or tall, not {shape!r:.40}")
        return {cell: Shape(shapes[cell]) for cell in self._clue_at if cell in shapes}

    @cached_property
    def _clue_at(self) -> dict[Cell, int]:
        return {(clue.row, clue.col): number for number, clue in enumerate(self.clues)}

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self, [])

    def __getstate__(self) -> dict[str, Any]:
        state = {key: value for key, value in vars(self).items() if key != "_clue_at"}
        return state | {"clues": [*chain.from_iterable(self.clues)]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, clues=clues_from(state["clues"]))


@dataclass(frozen=True)
class Solution(Sequence[Rectangle]):
    """A sequence of rectangles, one for each of the puzzle's clues and in their order."""

    puzzle: Puzzle = field(repr=False)
    rectangles: tuple[Rectangle, ...]

    def __len__(self) -> int:
        return len(self.rectangles)

    def __iter__(self) -> Iterator[Rectangle]:
        return iter(self.rectangles)

    @overload
    def __getitem__(self, index: int) -> Rectangle: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Rectangle]: ...
    def __getitem__(self, index: int | slice) -> Rectangle | Sequence[Rectangle]:
        return self.rectangles[index]

    def to_json(self) -> list[dict[str, int]]:
        return [{"top": t, "left": x, "height": h, "width": w} for t, x, h, w in self.rectangles]

    @staticmethod
    def from_json(data: str | Mapping[str, Any] | Sequence[Any], puzzle: Puzzle | None = None) -> Solution:
        """From what `to_json` gives. With a `puzzle`, or from a line of a pack, it must be a right answer.

        Otherwise it is only checked for overlaps, and its `puzzle` is a board with no clues.
        """
        from shikaku_sat.formats.answers import solution_from_json

        return solution_from_json(data, puzzle)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        # One that was read without its puzzle still equals the one that was written.
        both_have_puzzles = self.puzzle.clues and other.puzzle.clues
        return self.rectangles == other.rectangles and (self.puzzle == other.puzzle or not both_have_puzzles)

    def __hash__(self) -> int:
        return hash(self.rectangles)

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self.puzzle, [self])


def notebook_picture(puzzle: Puzzle, solutions: Sequence[Solution]) -> str | None:
    """None, for a board too large to draw, makes Jupyter fall back to text."""
    from shikaku_sat.drawing.picture import solutions_svg

    try:
        return solutions_svg(puzzle, solutions)
    except InputError:
        return None


def positions(cells: Iterable[Cell]) -> list[Position]:
    return [Position(*cell) for cell in cells]


def require_puzzle(value: object) -> None:
    if not isinstance(value, Puzzle):
        raise UsageError(f"expected a Puzzle, from parse() or in the list from load(), not {type(value).__name__}")


def as_cells(option: str, pairs: Iterable[Cell] | None) -> frozenset[Cell]:
    try:
        return frozenset((index(row), index(col)) for row, col in (() if pairs is None else pairs))
    except (TypeError, ValueError):
        raise UsageError(f"{option} must be pairs of a row and a column, such as [(0, 0), (2, 3)]") from None


def clue_at(puzzle: Puzzle) -> dict[Cell, int]:
    """The index of the clue in each cell that has one. Shared: do not change it."""
    return puzzle._clue_at


def cell_count(puzzle: Puzzle) -> int:
    """Holes are not counted."""
    return puzzle.rows * puzzle.cols - len(puzzle.holes)


def has_unknowns(puzzle: Puzzle) -> bool:
    """Whether some clue is a ?."""
    return any(clue.area is None for clue in puzzle.clues)


def spare_cells(puzzle: Puzzle) -> int:
    """How many cells the clues that have a number leave over. It is negative if they need more than there are."""
    return cell_count(puzzle) - sum(clue.area or 0 for clue in puzzle.clues)


def open_cells(puzzle: Puzzle) -> Iterator[Cell]:
    """Every cell that is not a hole, in reading order."""
    cells = product(range(puzzle.rows), range(puzzle.cols))
    return filterfalse(puzzle.holes.__contains__, cells) if puzzle.holes else cells


def relabelled(puzzle: Puzzle, **labels: object) -> Puzzle:
    """The same puzzle with another name, title, author or id, and no time spent on checking it again."""
    copy = object.__new__(Puzzle)
    vars(copy).update(vars(puzzle), **labels)
    return copy


def with_clues(puzzle: Puzzle, clues: Sequence[Clue]) -> Puzzle:
    """With these in place of its clues, one for one. Each keeps the shape of the one that it replaces."""
    pairs = zip(puzzle.clues, clues, strict=True)
    shapes = {new[:2]: puzzle.shapes[old[:2]] for old, new in pairs if old[:2] in puzzle.shapes}
    return relabelled(replace(puzzle, clues=tuple(clues), shapes=shapes), _stored_name=puzzle._stored_name)


def name_clue(clue: Clue, shape: Shape | None = None) -> str:
    return f"the {f'{shape} ' if shape else ''}{clue.area or '?'} at {name_cell(clue.row, clue.col)}"


def name_rectangle(rectangle: Rectangle) -> str:
    top, left, height, width = rectangle
    rows = f"row {top + 1}" if height == 1 else f"rows {top + 1}-{top + height}"
    cols = f"column {left + 1}" if width == 1 else f"columns {left + 1}-{left + width}"
    return f"{rows}, {cols}"


def name_cells(cells: Iterable[Cell]) -> str:
    """As few ranges: "rows 2-3, columns 1-4 and row 5, column 2"."""
    return " and ".join(map(name_rectangle, as_blocks(cells)))


def as_blocks(cells: Iterable[Cell]) -> list[Rectangle]:
    """Rectangles that make up these cells: each as wide as its first row allows, and then as tall as it can be."""
    left_over, blocks = set(cells), []
    for top, left in sorted(left_over):
        if (top, left) in left_over:
            width = next(width for width in count(1) if (top, left + width) not in left_over)
            height = next(h for h in count(1) if not left_over.issuperset(Rectangle(top + h, left, 1, width).cells()))
            blocks.append(Rectangle(top, left, height, width))
            left_over.difference_update(blocks[-1].cells())
    return blocks


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
