"""What to generate, checked before any work is done."""

import re
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Real
from random import Random
from typing import Any
from zlib import crc32

from shikaku_sat.errors import UsageError, unknown_name
from shikaku_sat.explaining.effort import Grade
from shikaku_sat.generation.draft import Draft, DraftError
from shikaku_sat.generation.symmetry import QUARTER_TURN, SYMMETRIES
from shikaku_sat.generation.tiler import Sizes, Tiler, natural_sizes
from shikaku_sat.puzzle.identity import content_hash
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, name_cell
from shikaku_sat.runtime.limits import whole_number

Parameter = bool | int | float | str

DEFAULT_MAX_AREA = 16
_LEAST_VALUES = {"min_area": 1, "max_area": 1, "max_side": 1, "solutions": 1, "area": 1, "variation": 0}


def parse_size(size: str) -> tuple[int, int]:
    """Rows and columns, from 10x15 or, for a square, 10."""
    match = re.fullmatch(r"([0-9]{1,12})(?:[xX×]([0-9]{1,12}))?", size)
    if not match:
        raise UsageError(f"give the size as ROWSxCOLS, such as 10x15{f', not {size!r}' if size else ''}")
    return int(match[1]), int(match[2] or match[1])


@dataclass(frozen=True)
class Request:
    rows: int
    cols: int
    holes: frozenset[Cell] = frozenset()
    min_area: int | None = None
    max_area: int | None = None
    max_side: int | None = None
    symmetry: str | None = None
    difficulty: str | None = None
    solutions: int | None = None
    area: int | None = None
    solvable: bool | None = None
    variation: int | None = None
    shapes: bool | None = None
    areas: tuple[int, ...] | None = None
    hide_numbers: bool | None = None
    pattern: Puzzle | None = None
    share: float | None = None
    # For a family that is a plugin: pairs of a name and a value.
    parameters: tuple[tuple[str, Parameter], ...] | None = None

    def __post_init__(self) -> None:
        Puzzle(self.rows, self.cols, (), self.holes)
        for option, least in _LEAST_VALUES.items():
            if getattr(self, option) is not None:
                object.__setattr__(self, option, whole_number(option, getattr(self, option), least))
        if self.solvable is not None and type(self.solvable) is not bool:
            raise UsageError(f"solvable must be true or false, not {self.solvable!r}")
        if self.share is not None:
            if isinstance(self.share, bool) or not (isinstance(self.share, Real) and 0 <= float(self.share) <= 1):
                raise UsageError(f"share must be a number from 0 to 1, such as 0.03, not {self.share!r}")
            object.__setattr__(self, "share", float(self.share))
        if self.symmetry is not None and self.symmetry not in list(SYMMETRIES):
            raise unknown_name("symmetry", str(self.symmetry), SYMMETRIES)
        if self.difficulty is not None and self.difficulty not in list(Grade):
            raise unknown_name("difficulty", self.difficulty, Grade)
        if self.difficulty and self.solutions not in (None, 1):
            raise UsageError("only a puzzle with one solution has a difficulty; leave out one of the two")
        for area in self.areas or ():
            whole_number("each of the areas", area, 1)
        if self.areas == ():
            raise UsageError("give at least one area")
        if self.symmetry == QUARTER_TURN and self.rows != self.cols:
            raise UsageError(f"a quarter turn needs a square board, not {self.rows}x{self.cols}")
        if self.solutions not in (None, 1) and (self.hide_numbers or self.symmetry == QUARTER_TURN):
            raise UsageError("hidden numbers and a quarter turn are only for puzzles with one solution")
        if not self.cells:
            raise UsageError("the mask has nothing but holes")

    def options(self) -> dict[str, Any]:
        """Those that were given."""
        given = {each.name: getattr(self, each.name) for each in fields(self) if each.name not in ("rows", "cols")}
        return {name: value for name, value in given.items() if value is not None and value != frozenset()}

    def tags(self) -> list[str]:
        """Words for a puzzle's name, so that puzzles made under different options get different files."""
        tags = []
        for name, value in self.options().items():
            if name == "holes":
                tags.append(f"mask{crc32(repr(sorted(value)).encode()):08x}")
            elif name == "pattern":
                tags.append(f"pattern{content_hash(value)[:8]}")
            elif name == "parameters":
                tags += [f"{parameter}{chosen}" for parameter, chosen in value]
            elif name == "areas":
                tags.append("areas" + "_".join(map(str, value)))
            elif isinstance(value, bool):
                tags.append(name.replace("_", "") if value else f"un{name}")
            else:
                tags.append(value if isinstance(value, str) else f"{name.replace('_', '')}{value}")
        return tags

    def advice(self) -> str | None:
        """What to ease when no puzzle comes."""
        easier = {
            "another difficulty": self.difficulty,
            "a larger board": self.difficulty in (Grade.HARD, Grade.EXPERT) and not self.pattern,
            "no symmetry": self.symmetry,
            "more areas": self.areas or self.min_area or self.max_area or self.max_side,
            "a mask with fewer narrow parts": self.holes and not self.pattern,
            "fewer solutions": self.solutions,
        }
        ways = [way for way, applies in easier.items() if applies]
        return f"try {', or '.join(ways)}" if ways else None

    @property
    def cells(self) -> int:
        return self.rows * self.cols - len(self.holes)

    def allows(self, rectangle: Rectangle) -> bool:
        """By the limits that were given, with no defaults."""
        area = rectangle.area
        within = (self.min_area or 1) <= area <= (self.max_area or area) and (not self.areas or area in self.areas)
        return within and max(rectangle.height, rectangle.width) <= (self.max_side or area)

    @cached_property
    def sizes(self) -> Sizes:
        """Raises UsageError if they cannot fill the board."""
        least = self.min_area or min(self.areas or (2, self.cells, self.max_area or 2))
        most = self.max_area or max(self.areas or (DEFAULT_MAX_AREA, 3 * least))
        if least > most:
            raise UsageError(f"the least area, {least}, is above the greatest, {most}")
        side = self.max_side or most
        # Scaled to the greatest of a few small areas, the weights would make nearly all the least.
        scale = max(most, DEFAULT_MAX_AREA) if self.areas else most
        sizes = natural_sizes(least, min(scale, self.cells * 4), min(side, self.rows), min(side, self.cols))
        sizes = {size: weight for size, weight in sizes.items() if self.allows(Rectangle(0, 0, *size))}
        areas = {height * width for height, width in sizes}
        described = " or ".join(map(str, self.areas)) if self.areas else f"{least} to {most}"
        if not _can_add_up(areas, self.cells):
            raise UsageError(
                f"no rectangles of area {described}, with no side above {side}, "
                f"can fill the {self.cells} cells of this {self.rows}x{self.cols} board"
            )
        # One rectangle is no puzzle, unless nothing else fits.
        if _can_add_up(areas - {self.cells}, self.cells):
            sizes = {size: weight for size, weight in sizes.items() if size[0] * size[1] != self.cells}
        for row, col in sorted(self._beside_holes()):
            placements = (
                Rectangle(top, left, height, width)
                for height, width in sizes
                for top in range(max(0, row - height + 1), min(row, self.rows - height) + 1)
                for left in range(max(0, col - width + 1), min(col, self.cols - width) + 1)
            )
            if not any(self.holes.isdisjoint(each.cells()) for each in placements):
                raise UsageError(f"no rectangle of area {described} fits between the holes at {name_cell(row, col)}")
        return sizes

    def _beside_holes(self) -> set[Cell]:
        around = {(y + dy, x + dx) for y, x in self.holes for dy, dx in ((0, 1), (1, 0), (0, -1), (-1, 0))}
        return {(y, x) for y, x in around - self.holes if 0 <= y < self.rows and 0 <= x < self.cols}

    def draft(self, rng: Random) -> Draft:
        return Draft(self.tiling(rng), self.symmetry, shaped=bool(self.shapes))

    def tiling(self, rng: Random) -> Tiler:
        tiler = Tiler(self.rows, self.cols, self.holes, self.sizes, rng)
        if not tiler.scatter():
            if not tiler.lay_regular():
                raise DraftError("no tiling of the board by the allowed rectangles was found")
            tiler.shuffle(passes=3)
        return tiler


def _can_add_up(areas: set[int], total: int) -> bool:
    sums, limit = 1, (2 << total) - 1
    for area in sorted(areas):
        step = area
        while step <= total and not sums >> total:
            sums = (sums | sums << step) & limit
            step *= 2
    return bool(sums >> total)
