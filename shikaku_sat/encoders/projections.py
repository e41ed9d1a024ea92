"""The ways that variables spell out a solution: they decode a model and block a solution."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import ClassVar, Self

from shikaku_sat.errors import WrongAnswerError
from shikaku_sat.formula.lowerings.ladders import Ladder
from shikaku_sat.formula.terms import Model, Values
from shikaku_sat.puzzle.model import Cell, Rectangle, bounding_box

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


@dataclass
class OnLadders(Projection):
    """The projection of an integer formula, once the order encoding has made a ladder of each of its variables."""

    integers: Projection
    ladder_of: dict[int, Ladder]

    @classmethod
    def over(cls, integers: Projection, ladders: Mapping[int, Ladder]) -> Self:
        """`ladders` are those of the whole formula."""
        return cls(integers, {variable: ladders[variable] for variable in integers.variables()})

    def decode(self, model: Model) -> list[Rectangle]:
        values = [0] * max(self.ladder_of, default=0)
        for variable, ladder in self.ladder_of.items():
            values[variable - 1] = ladder.value_in(model)
        return self.integers.decode(values)

    def values(self, solution: Sequence[Rectangle]) -> list[tuple[int, int]]:
        return self._spelling(self.integers.values(solution))

    def values_of(self, clue: int, rectangle: Rectangle) -> Values | None:
        values = self.integers.values_of(clue, rectangle)
        if values is None:
            return None
        in_bounds = (self.ladder_of[variable].low <= each <= self.ladder_of[variable].high for variable, each in values)
        return self._spelling(values) if all(in_bounds) else None

    def variables(self) -> Iterator[int]:
        return (rung for ladder in self.ladder_of.values() for rung in ladder.rungs())

    def _spelling(self, values: Values) -> list[tuple[int, int]]:
        return [pair for variable, value in values for pair in self.ladder_of[variable].spelling(value)]


@dataclass
class Renamed(Projection):
    """The projection of a formula that has been scrambled."""

    before: Projection
    # For each variable of that projection, the literal that it has become.
    literal_of: dict[int, int]

    def decode(self, model: Model) -> list[Rectangle]:
        values = [0] * max(self.literal_of, default=0)
        for variable, literal in self.literal_of.items():
            value = model[abs(literal) - 1]
            values[variable - 1] = value if literal > 0 else int(value <= 0)
        return self.before.decode(values)

    def values(self, solution: Sequence[Rectangle]) -> list[tuple[int, int]]:
        return self._renamed(self.before.values(solution))

    def values_of(self, clue: int, rectangle: Rectangle) -> Values | None:
        values = self.before.values_of(clue, rectangle)
        return None if values is None else self._renamed(values)

    def variables(self) -> Iterator[int]:
        return iter(sorted(map(abs, self.literal_of.values())))

    def _renamed(self, values: Values) -> list[tuple[int, int]]:
        pairs = ((self.literal_of[variable], value) for variable, value in values)
        return [(literal, value) if literal > 0 else (-literal, int(value <= 0)) for literal, value in pairs]


def _whole(value: float) -> int:
    """Solvers of linear programs give their integers as floats."""
    if value % 1 != 0:
        raise WrongAnswerError(f"a solver's answer breaks the rules: {value} is not a whole number")
    return int(value)


PROJECTIONS: dict[str, type[Tabular]] = {kind.tag: kind for kind in (Choices, Ownership, Boxes)}
