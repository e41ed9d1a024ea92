"""Steps that give an encoding other variables, with the projections that lead back to the encoder's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shikaku_sat.encoders.support.base import Encoding, Projection
from shikaku_sat.encoders.support.glossary import Glossary
from shikaku_sat.formula.lowerings import no_overlap
from shikaku_sat.formula.lowerings.order import Ladder, OrderEncoding
from shikaku_sat.formula.model import Kind, as_integer
from shikaku_sat.formula.scrambling import scrambled
from shikaku_sat.formula.terms import Model, Values
from shikaku_sat.puzzle.model import Puzzle, Rectangle


def lowered_to(wanted: Kind, puzzle: Puzzle, encoding: Encoding, kind: Kind) -> Encoding:
    """Boxes become comparisons, and then integers become clauses. The encoding, of this `kind`, is left as it was."""
    formula, projection = encoding
    if kind is Kind.PACKING and wanted is not Kind.PACKING:
        formula = no_overlap.lower(as_integer(formula), Glossary(puzzle, encoding).rule_for_boxes)
    if wanted is Kind.BOOLEAN:
        order = OrderEncoding()
        order.extend(as_integer(formula), Glossary(puzzle, Encoding(formula, projection)).meaning)
        ladders = {variable: order.ladders[variable] for variable in projection.variables()}
        return Encoding(order.result, OnLadders(projection, ladders))
    return Encoding(formula, projection)


def renamed(puzzle: Puzzle, encoding: Encoding, seed: int, flips: bool) -> Encoding:
    formula, literal_of = scrambled(encoding.formula, Glossary(puzzle, encoding).meaning, seed, flips)
    own_literals = {variable: literal_of[variable] for variable in encoding.projection.variables()}
    return Encoding(formula, Renamed(encoding.projection, own_literals))


@dataclass
class OnLadders(Projection):
    """The projection of an integer formula, once the order encoding has made a ladder of each of its variables."""

    integers: Projection
    ladder_of: dict[int, Ladder]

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
