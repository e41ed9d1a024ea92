"""What to generate, checked before any work is done, and the symmetries that it can ask for."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from math import isfinite
from numbers import Real
from typing import Any
from zlib import crc32

from shikaku_sat.errors import UsageError, unknown_name
from shikaku_sat.explaining.rating import Grade
from shikaku_sat.puzzle.identity import short_hash
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, clue_at
from shikaku_sat.runtime.limits import whole_number

# The one that pairs no cells, but makes fours of them, and needs a square board.
QUARTER_TURN = "quarter-turn"

# Where a symmetry takes (row, col) on a board of (rows, cols).
SYMMETRIES: dict[str, Callable[[int, int, int, int], Cell]] = {
    "half-turn": lambda row, col, rows, cols: (rows - 1 - row, cols - 1 - col),
    "mirror": lambda row, col, rows, cols: (row, cols - 1 - col),
    "mirror-top-bottom": lambda row, col, rows, cols: (rows - 1 - row, col),
    QUARTER_TURN: lambda row, col, rows, cols: (col, rows - 1 - row),
}

Parameter = bool | int | float | str
# The lowest and the highest score. None leaves that end open.
ScoreBand = tuple[float | None, float | None]

_AT_LEAST_ONE = ("min_area", "max_area", "max_side", "min_clues", "max_clues", "solutions", "area")
_LEAST_VALUES = {**dict.fromkeys(_AT_LEAST_ONE, 1), "variation": 0}


def symmetries_for(rows: int, cols: int) -> list[str]:
    """Those that a board of this size can have."""
    return [name for name in SYMMETRIES if name != QUARTER_TURN or rows == cols]


def symmetries_of(puzzle: Puzzle) -> list[str]:
    places, size = clue_at(puzzle), (puzzle.rows, puzzle.cols)
    possible = symmetries_for(*size) if places else []
    return [name for name in possible if all(SYMMETRIES[name](*cell, *size) in places for cell in places)]


def orbit(cell: Cell, names: Collection[str], rows: int, cols: int) -> list[Cell]:
    """The cells that these symmetries tie together, this one first."""
    cells = [cell]
    for each in cells:
        images = dict.fromkeys(SYMMETRIES[name](*each, rows, cols) for name in names)
        cells += [image for image in images if image not in cells]
    return cells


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
    # True for as many as can be hidden, or else the share of them.
    hide_numbers: bool | float | None = None
    pattern: Puzzle | None = None
    share: float | None = None
    # For a family that is a plugin: pairs of a name and a value.
    parameters: tuple[tuple[str, Parameter], ...] | None = None
    score: ScoreBand | None = None
    min_clues: int | None = None
    max_clues: int | None = None

    def __post_init__(self) -> None:
        # Making the empty board refuses a wrong size, and a hole that lies off it.
        Puzzle(self.rows, self.cols, (), self.holes)
        if not self.cells:
            raise UsageError("the mask has nothing but holes")
        self._check_values()
        self._check_combinations()

    def _check_values(self) -> None:
        for option, least in _LEAST_VALUES.items():
            if getattr(self, option) is not None:
                object.__setattr__(self, option, whole_number(option, getattr(self, option), least))
        if self.score is not None:
            object.__setattr__(self, "score", _checked_band(self.score))
        if isinstance(self.hide_numbers, float) and not 0 <= self.hide_numbers <= 1:
            raise UsageError(f"the share of numbers to hide must be from 0 to 1, such as 0.3, not {self.hide_numbers}")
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
        for area in self.areas or ():
            whole_number("each of the areas", area, 1)
        if self.areas == ():
            raise UsageError("give at least one area")

    def _check_combinations(self) -> None:
        if (self.difficulty or self.score) and not self.has_one_solution:
            raise UsageError("only a puzzle with one solution has a difficulty or a score; leave out one of the two")
        if self.min_clues and self.min_clues > self.cells:
            raise UsageError(f"a board of {self.cells} cells has no room for {self.min_clues} clues")
        if not self.clue_counts:
            raise UsageError(f"the fewest clues, {self.min_clues}, is above the most, {self.max_clues}")
        if self.symmetry == QUARTER_TURN and self.rows != self.cols:
            raise UsageError(f"a quarter turn needs a square board, not {self.rows}x{self.cols}")
        if not self.has_one_solution and (self.hide_numbers or self.symmetry == QUARTER_TURN):
            raise UsageError("hidden numbers and a quarter turn are only for puzzles with one solution")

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
                tags.append(f"pattern{short_hash(value)}")
            elif name == "parameters":
                tags += [f"{parameter}{chosen}" for parameter, chosen in value]
            elif name == "score":
                tags.append("score" + "_".join("" if end is None else f"{end:g}" for end in value))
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
            "a larger board": self.is_hard and not self.pattern,
            "a wider band of scores": self.score,
            "fewer hidden numbers": isinstance(self.hide_numbers, float),
            "wider bounds on the clues": self.bounds_clues,
            "no shapes": self.shapes and self.is_hard,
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

    @property
    def clue_counts(self) -> range:
        return range(self.min_clues or 1, min(self.max_clues or self.cells, self.cells) + 1)

    @property
    def has_one_solution(self) -> bool:
        return self.solutions in (None, 1)

    @property
    def is_hard(self) -> bool:
        return self.difficulty in (Grade.HARD, Grade.EXPERT)

    @property
    def bounds_clues(self) -> bool:
        return bool(self.min_clues or self.max_clues)

    def allows(self, rectangle: Rectangle) -> bool:
        """By the limits that were given, with no defaults."""
        area = rectangle.area
        within = (self.min_area or 1) <= area <= (self.max_area or area) and (not self.areas or area in self.areas)
        return within and max(rectangle.height, rectangle.width) <= (self.max_side or area)


def _checked_band(score: object) -> ScoreBand | None:
    if not isinstance(score, tuple | list) or len(score) != 2 or not all(map(_is_end_of_band, score)):
        raise UsageError(f"a band of scores is a lowest and a highest, such as (40, 60) or (40, None), not {score!r}")
    lowest, highest = (None if end is None else float(end) for end in score)
    if lowest is not None and highest is not None and lowest > highest:
        raise UsageError(f"the lowest score, {lowest:g}, is above the highest, {highest:g}")
    return None if lowest is None and highest is None else (lowest, highest)


def _is_end_of_band(value: object) -> bool:
    if value is None:
        return True
    return isinstance(value, Real) and not isinstance(value, bool) and isfinite(value) and float(value) >= 0
