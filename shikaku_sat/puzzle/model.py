"""A puzzle, with its clues and its JSON, and the rectangles that it is cut into. Rows and columns count from 0."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, partial
from itertools import count, filterfalse, pairwise, product
from operator import index, itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from shikaku_sat.errors import InputError, UsageError
from shikaku_sat.runtime.arrays import Ints, ints
from shikaku_sat.runtime.json_text import as_text, fields, load, shown
from shikaku_sat.runtime.limits import plain_int

MAX_CELLS = 6_250_000
MAX_SIDE = 10_000

# Makes a named tuple in half the time of its constructor.
_new_tuple = tuple.__new__
_NOTHING: tuple[Any, ...] = ()

# Solutions have many of their rectangles in common, so equal ones are shared.
# The number of slots for that is a power of two. Full, the slots and what they hold take under 2 MB.
_SLOTS = 16_384
# For each slot, the last rectangle that fell there, and its four numbers.
_recent: list[Any] = [None] * _SLOTS
_keys = ints(4 * _SLOTS, -1)

# The versions of the puzzle JSON format.
PLAIN_VERSION, SHAPES_VERSION = 1, 2
_LABELS = {"title": (str,), "author": (str,), "id": (str, int)}
_UNLABELLED = {"holes": frozenset[Any](), "name": "puzzle", **dict.fromkeys(_LABELS)}
_USE_PARSE = "`parse` reads the JSON of other programs"


class Shape(StrEnum):
    """What a clue may demand of its rectangle, as in LinkedIn's Patches."""

    SQUARE = "square"
    WIDE = "wide"
    TALL = "tall"


# As they follow a clue in a grid: 4s, 6w, ?t.
SHAPE_BY_LETTER = {shape[0]: shape for shape in Shape}


def shape_of(height: int, width: int) -> Shape:
    return Shape.SQUARE if height == width else Shape.WIDE if width > height else Shape.TALL


class Clue(NamedTuple):
    """A number on the board. `area` is None for `?`, which allows any area."""

    row: int
    col: int
    area: int | None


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
    # Each clue's row, column and area, with 0 for a ?. Compiled code reads these, and they cross a pipe, far faster.
    _flat: ClassVar[array[int]]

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
        gaps = _checked_holes(rows, cols, () if holes is None else holes)
        # The class is frozen, so the fields above are set past its guard.
        checked, flat = _checked_clues(rows, cols, clues, gaps)
        vars(self).update(rows=rows, cols=cols, clues=checked, _flat=flat, holes=gaps, name=name)
        vars(self).update(
            shapes=self._checked_shapes(shapes) if shapes else {}, title=title, author=author, id=plain_int(id)
        )

    def to_json(self) -> dict[str, Any]:
        """The puzzle JSON format. It is version 2 only if there are shapes, which a reader of version 1 would drop."""
        clues: list[dict[str, Any]] = [{"row": row, "col": col, "area": area} for row, col, area in self.clues]
        for cell, shape in self.shapes.items():
            clues[self._clue_at[cell]]["shape"] = shape.value
        return {
            "format_version": SHAPES_VERSION if self.shapes else PLAIN_VERSION,
            **{label: getattr(self, label) for label in _LABELS if getattr(self, label) is not None},
            "rows": self.rows,
            "cols": self.cols,
            "clues": clues,
            "holes": [{"row": row, "col": col} for row, col in sorted(self.holes)],
        }

    @staticmethod
    def from_json(data: str | Mapping[str, Any]) -> Puzzle:
        """From what `to_json` gives or from a line of a pack, loaded or still as text."""
        value = _in_our_form(load(as_text(data), 1))
        clues, shapes = [], {}
        for cell, item in zip(fields(value["clues"], "clues", "row", "col"), value["clues"], strict=True):
            if stray := item.keys() - {"row", "col", "area", "shape"}:
                raise InputError(f'the clue at {name_cell(*cell)} has the key "{min(stray)[:30]}"; {_USE_PARSE}')
            clues.append((*cell, item.get("area")))
            if item.get("shape") is not None:
                shapes[cell] = item["shape"]
        holes = fields(value.get("holes", []), "holes", "row", "col")
        labels: dict[str, Any] = {key: value.get(key) for key in _LABELS}
        return Puzzle(value["rows"], value["cols"], clues, holes, shapes=shapes, **labels)

    def _checked_shapes(self, shapes: Mapping[Cell, str]) -> dict[Cell, Shape]:
        if not isinstance(shapes, Mapping):
            raise InputError("shapes should map a clue's (row, col) to square, wide or tall")
        for cell, shape in shapes.items():
            if cell not in self._clue_at:
                raise InputError(f"there is a shape for {cell!r}, but no clue there")
            if shape not in list(Shape):
                raise InputError(f"the shape at {name_cell(*cell)} must be square, wide or tall, not {shape!r:.40}")
        return {cell: Shape(shapes[cell]) for cell in self._clue_at if cell in shapes}

    if not TYPE_CHECKING:

        @cached_property
        def clues(self):
            """A puzzle that is only read and solved never needs them as objects, so a reader may leave them out."""
            return _clues_from(self._flat)

    @cached_property
    def _clue_at(self) -> dict[Cell, int]:
        return {(clue.row, clue.col): number for number, clue in enumerate(self.clues)}

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self, [])

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_clue_at", "clues")}


def _in_our_form(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict) or not {"rows", "cols", "clues"} <= value.keys():
        raise InputError(f'puzzle JSON is an object with "rows", "cols" and "clues"; {_USE_PARSE}')
    check_format_version(value)
    for label, kinds in _LABELS.items():
        if value.get(label) is not None and type(value[label]) not in kinds:
            raise InputError(f'"{label}" should be text, not {shown(value[label])}; {_USE_PARSE}')
    # A line of a pack has further keys. But where "holes" is missing, such a key may be that one, misspelt.
    if "holes" not in value and (stray := value.keys() - {"format_version", "rows", "cols", "clues", *_LABELS}):
        raise InputError(f'it has the key "{min(stray)[:30]}", and no "holes"; {_USE_PARSE}')
    return value


def check_format_version(value: Mapping[str, Any]) -> None:
    version = value.get("format_version", PLAIN_VERSION)
    if not isinstance(version, int | float):
        raise InputError(f"format_version should be a number, not {shown(version)}")
    if version not in (PLAIN_VERSION, SHAPES_VERSION):
        raise InputError(f"this release reads puzzle format_version 1 and 2, not {shown(version)}")


def rectangles_from_json(items: Any) -> list[Rectangle]:
    return list(map(as_rectangle, fields(items, "rectangles", *Rectangle._fields)))


def notebook_picture(puzzle: Puzzle, solutions: Sequence[Tiling]) -> str | None:
    """None, for a board too large to draw, makes Jupyter fall back to text."""
    from shikaku_sat.drawing.picture import solutions_svg

    try:
        return solutions_svg(puzzle, solutions)
    except InputError:
        return None


def bounding_box(rectangles: Iterable[Rectangle]) -> Rectangle:
    tops, lefts, bottoms, rights = zip(*((t, x, t + h, x + w) for t, x, h, w in rectangles), strict=True)
    top, left = min(tops), min(lefts)
    return Rectangle(top, left, max(bottoms) - top, max(rights) - left)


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
    return total_and_unknowns(puzzle)[1] > 0


def spare_cells(puzzle: Puzzle) -> int:
    """How many cells the clues that have a number leave over. It is negative if they need more than there are."""
    return cell_count(puzzle) - total_and_unknowns(puzzle)[0]


def open_cells(puzzle: Puzzle) -> Iterator[Cell]:
    """Every cell that is not a hole, in reading order."""
    cells = product(range(puzzle.rows), range(puzzle.cols))
    return filterfalse(puzzle.holes.__contains__, cells) if puzzle.holes else cells


def cell_texts(puzzle: Puzzle, empty: str = ".", unknown: str = "?") -> list[list[str]]:
    grid = [[empty] * puzzle.cols for _ in range(puzzle.rows)]
    for row, col, area in puzzle.clues:
        grid[row][col] = str(area or unknown)
    for (row, col), shape in puzzle.shapes.items():
        grid[row][col] += shape[0]
    for row, col in puzzle.holes:
        grid[row][col] = "#"
    return grid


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


def name_cell(row: int, col: int) -> str:
    return f"row {row + 1}, column {col + 1}"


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
            blocks.append(block := Rectangle(top, left, height, width))
            left_over.difference_update(block.cells())
    return blocks


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


# What follows checks a new puzzle.


def check_size(rows: int, cols: int) -> None:
    """Refuse a board size before anything of that size is built."""
    if type(rows) is not int or type(cols) is not int:
        raise InputError(f"a board's rows and columns must be whole numbers, not {rows!r:.30} and {cols!r:.30}")
    if rows < 1 or cols < 1:
        raise InputError(f"a board needs at least one row and one column, not {rows}x{cols}")
    if rows * cols > MAX_CELLS or max(rows, cols) > MAX_SIDE:
        raise InputError(f"a {rows}x{cols} board is over the limit of {MAX_CELLS:,} cells and {MAX_SIDE:,} on a side")


def _checked_holes(rows: int, cols: int, holes: Iterable[tuple[int, int]]) -> frozenset[tuple[int, int]]:
    cells = [_numbers(hole, 2, "a hole is (row, col)") for hole in _each(holes, "holes")]
    for row, col in cells:
        _position(row, col, rows, cols)
    return frozenset(cells)


def _checked_clues(
    rows: int, cols: int, clues: Iterable[tuple[int, int, int | None]], holes: Collection[tuple[int, int]]
) -> tuple[tuple[Clue, ...], array[int]]:
    """In reading order, and also as flat numbers. Raises InputError for a clue that cannot be."""
    listed = []
    previous, is_ordered = -1, True
    for given in _each(clues, "clues"):
        clue = _numbers(given, 3, "a clue is (row, col, area)")
        row, col, area = clue
        position = _position(row, col, rows, cols)
        if area is not None and (type(area) is not int or not 0 < area <= MAX_CELLS):
            raise InputError(f"the clue at {name_cell(row, col)} must be a whole number from 1 to {MAX_CELLS:,}")
        if holes and (row, col) in holes:
            raise InputError(f"{name_cell(row, col)} is both a clue and a hole")
        listed.append(_new_tuple(Clue, clue))
        previous, is_ordered = position, is_ordered and position > previous
    if not is_ordered:
        listed.sort(key=itemgetter(0, 1))
        for earlier, later in pairwise(listed):
            if earlier[:2] == later[:2]:
                raise InputError(f"{name_cell(*later[:2])} has two clues")
    return tuple(listed), array("i", [number or 0 for clue in listed for number in clue])


def _each(items: Any, what: str) -> Any:
    if not hasattr(items, "__iter__") and not hasattr(items, "__getitem__"):
        raise InputError(f"the {what} should be a list, not {items!r:.40}")
    return items


def _numbers(item: Any, count: int, rule: str) -> Any:
    """A tuple of this length, with NumPy's integers as Python's."""
    try:
        numbers = plain(item)
    except TypeError:
        numbers = ()
    if len(numbers) != count or isinstance(item, dict):
        raise InputError(f"{rule}, not {item!r:.40}")
    for number in numbers:
        if type(number) is not int and number is not None:
            return tuple(map(plain_int, numbers))
    return numbers


def _position(row: int, col: int, rows: int, cols: int) -> int:
    if type(row) is not int or type(col) is not int:
        raise InputError(f"a row and a column must be whole numbers, not {row!r} and {col!r}")
    if not (0 <= row < rows and 0 <= col < cols):
        raise InputError(f"{name_cell(row, col)} is outside the {rows}x{cols} board")
    return row * cols + col


# What follows handles clues and rectangles in bulk, and is written for the compiler.


def plain(numbers: Any) -> tuple[Any, ...]:
    """Compiled code reads a plain tuple far faster than a named one. Adding is the quickest way to make one."""
    return _NOTHING + numbers if isinstance(numbers, tuple) else tuple(numbers)


def flat_clues(puzzle: Puzzle) -> Ints:
    """Each clue's row, column and area, with 0 for a ?. Shared: do not change it."""
    return puzzle._flat


def plain_puzzle(rows: int, cols: int, numbers: list[int]) -> Puzzle:
    """With no holes, shapes or ?, from a reader whose flat clues are on the board and in reading order."""
    areas = numbers[2::3]
    if areas and not 0 < min(areas) <= max(areas) <= MAX_CELLS:
        # This says what is wrong.
        return Puzzle(rows, cols, zip(numbers[::3], numbers[1::3], areas, strict=True))
    puzzle = object.__new__(Puzzle)
    vars(puzzle).update(_UNLABELLED, rows=rows, cols=cols, _flat=array("i", numbers), shapes={})
    return puzzle


def _clues_from(flat: Ints) -> tuple[Clue, ...]:
    return tuple([_new_tuple(Clue, (flat[at], flat[at + 1], flat[at + 2] or None)) for at in range(0, len(flat), 3)])


def total_and_unknowns(puzzle: Puzzle) -> tuple[int, int]:
    """The sum of the numbers, and how many clues have none."""
    flat, total, unknowns = flat_clues(puzzle), 0, 0
    for at in range(2, len(flat), 3):
        total += flat[at]
        unknowns += flat[at] == 0
    return total, unknowns


def rectangle_at(top: int, left: int, height: int, width: int) -> Rectangle:
    # Any odd factors would do that keep nearby rectangles apart.
    slot = (top * 1_021 + left * 67 + height * 5_003 + width * 7_919) & (_SLOTS - 1)
    at = 4 * slot
    if _keys[at] != top or _keys[at + 1] != left or _keys[at + 2] != height or _keys[at + 3] != width:
        _recent[slot] = _new_tuple(Rectangle, (top, left, height, width))
        # There is no call from here on, so no other thread can come between.
        _keys[at], _keys[at + 1], _keys[at + 2], _keys[at + 3] = top, left, height, width
    return _recent[slot]  # type: ignore[no-any-return]


def rectangles_from(numbers: list[int]) -> tuple[Rectangle, ...]:
    """From their tops, lefts, heights and widths in one list, which crosses a pipe several times faster."""
    found = [
        rectangle_at(numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]) for at in range(0, len(numbers), 4)
    ]
    return tuple(found)


def shifted(rectangles: Iterable[Rectangle], down: int, right: int) -> list[Rectangle]:
    if down == 0 and right == 0:
        return list(rectangles)
    moved = []
    for rectangle in rectangles:
        top, left, height, width = plain(rectangle)
        moved.append(rectangle_at(top + down, left + right, height, width))
    return moved


def put_at(indices: list[int], rectangles: list[Rectangle], board: list[Rectangle]) -> None:
    if len(indices) != len(rectangles):
        raise ValueError("a tiling has one rectangle for each clue")
    for position in range(len(indices)):
        board[indices[position]] = rectangles[position]
