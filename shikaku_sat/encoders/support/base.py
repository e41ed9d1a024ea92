"""What an encoder is, and what it makes: a formula, and a *projection*.

A projection is the variables that spell out a solution. It decodes a model, and blocks a solution.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import ClassVar, NamedTuple, Self

from shikaku_sat.errors import WrongAnswerError
from shikaku_sat.formula.cardinality.methods import Method
from shikaku_sat.formula.model import Formula, Kind
from shikaku_sat.formula.terms import Model, Values
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, bounding_box
from shikaku_sat.search.candidates import Census
from shikaku_sat.search.table import Candidates

# For each clue, its rows of numbers: a projection in the form that exported files keep.
Table = list[list[Sequence[int]]]


class Projection(ABC):
    @abstractmethod
    def decode(self, model: Model) -> list[Rectangle]:
        """Each clue's rectangle."""

    @abstractmethod
    def values(self, solution: Sequence[Rectangle]) -> list[tuple[int, int]]:
        """The (variable, value) pairs that hold together in this solution and in no other."""

    @abstractmethod
    def values_of(self, clue: int, rectangle: Rectangle) -> Values | None:
        """The pairs that hold together just when this clue takes this rectangle. None if it plainly cannot."""

    @abstractmethod
    def variables(self) -> Iterator[int]: ...


class Tabular(Projection):
    """One that an encoder gives. An exported file keeps it as a table."""

    # The word for a row of the table, and the names of its numbers.
    tag: ClassVar[str]
    legend: ClassVar[str]

    @abstractmethod
    def table(self) -> Table: ...

    @classmethod
    @abstractmethod
    def from_table(cls, table: Table) -> Self: ...


@dataclass
class Choices(Tabular):
    """For each clue, a variable for each rectangle it may take."""

    tag = "rectangle"
    legend = "CLUE VARIABLE TOP LEFT HEIGHT WIDTH: if the variable is true, the clue takes this rectangle"

    variable_of: list[dict[Rectangle, int]]

    def decode(self, model: Model) -> list[Rectangle]:
        return [r for own in self.variable_of for r, variable in own.items() if model[variable - 1] > 0]

    def values(self, solution: Sequence[Rectangle]) -> list[tuple[int, int]]:
        return [(own[rectangle], 1) for own, rectangle in zip(self.variable_of, solution, strict=True)]

    def values_of(self, clue: int, rectangle: Rectangle) -> Values | None:
        variable = self.variable_of[clue].get(rectangle)
        return None if variable is None else [(variable, 1)]

    def variables(self) -> Iterator[int]:
        return (variable for own in self.variable_of for variable in own.values())

    def table(self) -> Table:
        return [[(variable, *rectangle) for rectangle, variable in own.items()] for own in self.variable_of]

    @classmethod
    def from_table(cls, table: Table) -> Self:
        return cls([{Rectangle(t, x, h, w): variable for variable, t, x, h, w in rows} for rows in table])


@dataclass
class Ownership(Tabular):
    """For each clue, a variable for each cell it may own."""

    tag = "owns"
    legend = "CLUE VARIABLE ROW COL: if the variable is true, the clue's rectangle covers this cell"

    variable_of: list[dict[Cell, int]]

    def decode(self, model: Model) -> list[Rectangle]:
        rectangles = []
        for own in self.variable_of:
            cells = [Rectangle(*cell, 1, 1) for cell, variable in own.items() if model[variable - 1] > 0]
            if not cells or (box := bounding_box(cells)).area != len(cells):
                raise WrongAnswerError("a solver's answer breaks the rules: a clue's cells are no rectangle")
            rectangles.append(box)
        return rectangles

    def values(self, solution: Sequence[Rectangle]) -> list[tuple[int, int]]:
        pairs = zip(self.variable_of, solution, strict=True)
        return [(own[cell], 1) for own, rectangle in pairs for cell in rectangle.cells()]

    def values_of(self, clue: int, rectangle: Rectangle) -> Values | None:
        """The owned cells are a rectangle, so two corners and the cells just past them say which."""
        own, (top, left, height, width) = self.variable_of[clue], rectangle
        bottom, right = top + height - 1, left + width - 1
        if not all(corner in own for corner in product((top, bottom), (left, right))):
            return None
        corners = dict.fromkeys([(top, left), (bottom, right)])
        past = (top - 1, left), (top, left - 1), (bottom + 1, right), (bottom, right + 1)
        return [(own[cell], 1) for cell in corners] + [(own[cell], 0) for cell in past if cell in own]

    def variables(self) -> Iterator[int]:
        return (variable for own in self.variable_of for variable in own.values())

    def table(self) -> Table:
        return [[(variable, *cell) for cell, variable in own.items()] for own in self.variable_of]

    @classmethod
    def from_table(cls, table: Table) -> Self:
        return cls([{(row, col): variable for variable, row, col in rows} for rows in table])


@dataclass
class Boxes(Tabular):
    """For each clue, integer variables for its rectangle's top, left, height and width."""

    tag = "box"
    legend = "CLUE TOP LEFT HEIGHT WIDTH: the four integer variables that hold the clue's rectangle"

    boxes: list[tuple[int, int, int, int]]

    def decode(self, model: Model) -> list[Rectangle]:
        return [Rectangle(*(_whole(model[variable - 1]) for variable in box)) for box in self.boxes]

    def values(self, solution: Sequence[Rectangle]) -> list[tuple[int, int]]:
        pairs = zip(self.boxes, solution, strict=True)
        return [value for box, rectangle in pairs for value in zip(box, rectangle, strict=True)]

    def values_of(self, clue: int, rectangle: Rectangle) -> Values | None:
        return list(zip(self.boxes[clue], rectangle, strict=True))

    def variables(self) -> Iterator[int]:
        return (variable for box in self.boxes for variable in box)

    def table(self) -> Table:
        return [[box] for box in self.boxes]

    @classmethod
    def from_table(cls, table: Table) -> Self:
        return cls([(top, left, height, width) for ((top, left, height, width),) in table])


def _whole(value: float) -> int:
    """Solvers of linear programs give their integers as floats."""
    if value % 1 != 0:
        raise WrongAnswerError(f"a solver's answer breaks the rules: {value} is not a whole number")
    return int(value)


PROJECTIONS: dict[str, type[Tabular]] = {kind.tag: kind for kind in (Choices, Ownership, Boxes)}


class Encoding(NamedTuple):
    """A formula, and the variables of it that spell out a solution."""

    formula: Formula
    projection: Projection


class Given(NamedTuple):
    """The formula of an `Encoded`, which takes the place of the one that its encoder would make."""

    encoding: Encoding
    # What the caller has added can make this a richer kind than the encoder's.
    kind: Kind
    is_changed: bool
    is_native: bool


@dataclass(frozen=True)
class Encoder:
    """A model of Shikaku. The candidates given to `encode` may be narrowed, but keep every solution."""

    name: str
    kind: Kind
    encode: Callable[[Puzzle, Candidates], Encoding]
    # Whether it has exactly-k constraints with k > 1, which some cardinality methods cannot say.
    counts_beyond_one: bool = False
    # Formula files record it. Raise it whenever the clauses or the variables' numbers change.
    version: int = 1
    # Its earlier versions. NAME@VERSION selects one, and the certificates that they made are verified by them.
    earlier: tuple["Encoder", ...] = ()
    # Whether its formulas keep to the shapes that clues demand. The candidates already do.
    shapes: bool = False


@dataclass(frozen=True, kw_only=True)
class SizedEncoder(Encoder):
    """One of our own. It takes candidates that are listed only on demand, and gives up its formula to the caller."""

    # About how many terms its formula will have under this cardinality method. Integer encoders ignore the method.
    size: Callable[[Census, Method], int]
    # For an encoder with integers: the same, once its formula has been lowered to another kind.
    lowered_size: Callable[[Census, Kind], int] | None = None
    shapes: bool = True


def terms_for_exactly_one(cells_by_claims: Mapping[int, int], method: Method) -> int:
    return sum(cells * method.terms(claims, "=", 1) for claims, cells in cells_by_claims.items())
