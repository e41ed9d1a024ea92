"""The three ways that variables spell out a solution: they decode a model and block a solution."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from shikaku_sat.errors import WrongAnswerError
from shikaku_sat.formula.terms import Model
from shikaku_sat.puzzle.model import Cell, Rectangle, bounding_box

# For each clue, its rows of numbers: a projection in the form that exported files keep.
Table = list[list[Sequence[int]]]


class Projection(ABC):
    # The word for a row of the table in an exported file, and the names of its numbers.
    tag: ClassVar[str]
    legend: ClassVar[str]

    @abstractmethod
    def decode(self, model: Model) -> list[Rectangle]:
        """Each clue's rectangle."""

    @abstractmethod
    def values(self, solution: Sequence[Rectangle]) -> list[tuple[int, int]]:
        """The (variable, value) pairs that hold together in this solution and in no other."""

    @abstractmethod
    def variables(self) -> Iterator[int]: ...

    @abstractmethod
    def table(self) -> Table: ...

    @classmethod
    @abstractmethod
    def from_table(cls, table: Table) -> Self: ...


@dataclass
class Choices(Projection):
    """For each clue, a variable for each rectangle it may take."""

    tag = "rectangle"
    legend = "CLUE VARIABLE TOP LEFT HEIGHT WIDTH: if the variable is true, the clue takes this rectangle"

    variable_of: list[dict[Rectangle, int]]

    def decode(self, model: Model) -> list[Rectangle]:
        return [r for own in self.variable_of for r, variable in own.items() if model[variable - 1] > 0]

    def values(self, solution: Sequence[Rectangle]) -> list[tuple[int, int]]:
        return [(own[rectangle], 1) for own, rectangle in zip(self.variable_of, solution, strict=True)]

    def variables(self) -> Iterator[int]:
        return (variable for own in self.variable_of for variable in own.values())

    def table(self) -> Table:
        return [[(variable, *rectangle) for rectangle, variable in own.items()] for own in self.variable_of]

    @classmethod
    def from_table(cls, table: Table) -> Self:
        return cls([{Rectangle(t, x, h, w): variable for variable, t, x, h, w in rows} for rows in table])


@dataclass
class Ownership(Projection):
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

    def variables(self) -> Iterator[int]:
        return (variable for own in self.variable_of for variable in own.values())

    def table(self) -> Table:
        return [[(variable, *cell) for cell, variable in own.items()] for own in self.variable_of]

    @classmethod
    def from_table(cls, table: Table) -> Self:
        return cls([{(row, col): variable for variable, row, col in rows} for rows in table])


@dataclass
class Boxes(Projection):
    """For each clue, integer variables for its rectangle's top, left, height and width."""

    tag = "box"
    legend = "CLUE TOP LEFT HEIGHT WIDTH: the four integer variables that hold the clue's rectangle"

    boxes: list[tuple[int, int, int, int]]

    def decode(self, model: Model) -> list[Rectangle]:
        return [Rectangle(*(_whole(model[variable - 1]) for variable in box)) for box in self.boxes]

    def values(self, solution: Sequence[Rectangle]) -> list[tuple[int, int]]:
        pairs = zip(self.boxes, solution, strict=True)
        return [value for box, rectangle in pairs for value in zip(box, rectangle, strict=True)]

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


PROJECTIONS: dict[str, type[Projection]] = {kind.tag: kind for kind in (Choices, Ownership, Boxes)}
