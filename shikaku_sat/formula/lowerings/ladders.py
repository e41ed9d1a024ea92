"""How Boolean variables spell out an integer in the order encoding."""

from typing import NamedTuple

from shikaku_sat.formula.terms import Model, Values


class Ladder(NamedTuple):
    """An integer from `low` to `high`. For each value above `low`, a *rung* says "it is at least this value".

    The first rung has the integer's own number, so a variable that is 0 or 1 keeps both its number and its meaning.
    The other rungs are numbered from `second` on.
    """

    variable: int
    low: int
    high: int
    second: int

    def rung(self, value: int) -> int:
        return self.variable if value == self.low + 1 else self.second + value - self.low - 2

    def rungs(self) -> list[int]:
        return [self.rung(value) for value in range(self.low + 1, self.high + 1)]

    def value_in(self, model: Model) -> int:
        return self.low + sum(model[rung - 1] > 0 for rung in self.rungs())

    def spelling(self, value: int) -> Values:
        """What says that it has this value: it is at least that, and not at least one more."""
        at_least = [(self.rung(value), 1)] if value > self.low else []
        not_more = [(self.rung(value + 1), 0)] if value < self.high else []
        return at_least + not_more
