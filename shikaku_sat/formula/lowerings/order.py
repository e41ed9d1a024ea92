"""From integer to Boolean: the order encoding of Tamura, Taga, Kitagawa and Banbara, which their solver Sugar uses.

An integer becomes a ladder of variables that say "it is at least v". Then x + y <= 5 is a clause for each way to
exceed 5, such as "not x >= 2, or not y >= 4". The whole formula is planned and sized before any clause is made.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from heapq import heapify, heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from shikaku_sat.formula.boolean import BooleanFormula, flat_parts
from shikaku_sat.formula.flat import Clauses
from shikaku_sat.formula.integer import IntegerFormula, rules_of
from shikaku_sat.formula.labels import Label
from shikaku_sat.formula.terms import TRUE, Choice, Linear, Model, Values, check_formula_size, weighted_terms

# A sum's clauses grow with the product of its addends' sizes, so a longer sum is taken in steps of two addends.
_MOST_ADDENDS = 3
_LADDER_RULE = "an integer that is at least a value is at least the one below"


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


class _Addend(NamedTuple):
    """Its values in rising order, and for each the literal that says it is at least that. The first is TRUE."""

    values: Sequence[int]
    at_least: Sequence[int]

    def negated(self) -> "_Addend":
        # -x is at least -v just when x is not at least the value after v.
        literals = [-literal for literal in self.at_least[:0:-1]]
        return _Addend([-value for value in reversed(self.values)], [TRUE, *literals])


class _AtMost(NamedTuple):
    """The addends come to at most the bound. The addend with the most values is the last."""

    addends: Sequence[_Addend]
    bound: int

    def always_holds(self) -> bool:
        return sum(addend.values[-1] for addend in self.addends) <= self.bound

    def never_holds(self) -> bool:
        return sum(addend.values[0] for addend in self.addends) > self.bound

    def places_that_matter(self) -> range:
        """Below these the first addend cannot make the sum too large. From the last of them on, it is sure to."""
        first, *others = self.addends
        start = bisect_right(first.values, self.bound - sum(other.values[-1] for other in others))
        last = bisect_right(first.values, self.bound - sum(other.values[0] for other in others))
        return range(start, min(last + 1, len(first.values)))

    def rest_after(self, place: int) -> "_AtMost":
        """What is asked of the others, once the first addend has its value at this place."""
        return _AtMost(self.addends[1:], self.bound - self.addends[0].values[place])

    def clause_count(self) -> int:
        if len(self.addends) < 2 or self.never_holds():
            return 1
        if len(self.addends) == 2:
            return len(self.places_that_matter())
        return sum(self.rest_after(place).clause_count() for place in self.places_that_matter())


# With this, a step is a plain clause.
_NEVER = _AtMost((), -1)


class _Step(NamedTuple):
    """One of the literals is true, or else the inequality holds."""

    rule: Label
    literals: Sequence[int]
    inequality: _AtMost


class OrderEncoding:
    """The clauses for a formula that may grow. What has been lowered keeps its numbers.

    An integer's number is that of its first rung, and the auxiliaries come after the formula's variables. So a
    formula must `reserve` their numbers before it gets another variable.
    """

    def __init__(self) -> None:
        self.result = BooleanFormula()
        self.ladders: dict[int, Ladder] = {}
        self._lowered: set[Choice] = set()

    def extend(self, formula: IntegerFormula, meaning: Callable[[int], Label]) -> None:
        """Lower what is new in the formula. `meaning` gives the label of each integer."""
        plan = _Plan(self.result, self.ladders)
        new_ladders = plan.add_integers(formula, meaning)
        choices, rules = list(formula.choices), rules_of(formula)
        for run, positions in rules.spans(len(choices)):
            new_choices = [choices[position] for position in positions if choices[position] not in self._lowered]
            if new_choices:
                plan.rule = rules.rule(run)
            for choice in new_choices:
                plan.add_choice(choice)
        self._lowered.update(choices)
        clauses = flat_parts(self.result).clauses
        for ladder in new_ladders:
            text = _LADDER_RULE if ladder.high > ladder.low else "an integer stays within its bounds"
            clauses.rule(text, meaning(ladder.variable).about)
            _add_ladder(clauses, ladder)
        for rule, literals, inequality in plan.steps:
            clauses.rule(*rule)
            _add_clauses(clauses, list(literals), inequality)


def _add_ladder(clauses: Clauses, ladder: Ladder) -> None:
    if ladder.high < ladder.low:
        clauses.add([])
    elif ladder.high == ladder.low:
        clauses.add_one(-ladder.variable)
    for lower_rung, higher_rung in pairwise(ladder.rungs()):
        clauses.add_two(-higher_rung, lower_rung)


def _add_clauses(clauses: Clauses, literals: list[int], inequality: _AtMost) -> None:
    if inequality.never_holds():
        clauses.add(literals)
        return
    first, last = inequality.addends[0], inequality.addends[-1]
    for place in inequality.places_that_matter():
        so_far = [*literals, -first.at_least[place]] if place else literals
        if len(inequality.addends) != 2:
            _add_clauses(clauses, so_far, inequality.rest_after(place))
            continue
        # Nearly all the clauses are made here, and this is three times as fast as one more call.
        too_much = bisect_right(last.values, inequality.bound - first.values[place])
        clauses.add([*so_far, -last.at_least[too_much]] if too_much else so_far)


class _Plan:
    """It numbers all the variables, lists the steps, and refuses a formula as soon as those would be too many terms."""

    def __init__(self, result: BooleanFormula, ladders: dict[int, Ladder]) -> None:
        self.result, self.ladders = result, ladders
        self.steps: list[_Step] = []
        self.rule = Label(None)
        self._terms = flat_parts(result).clauses.terms
        self._addends: dict[tuple[int, int], _Addend] = {}

    def add_integers(self, formula: IntegerFormula, meaning: Callable[[int], Label]) -> list[Ladder]:
        """A ladder for each variable that the result does not have yet."""
        first = self.result.variables + 1
        new_bounds, added = formula.bounds[first - 1 :], []
        self._count_terms(sum(2 * max(0, high - low) for low, high in new_bounds))
        for variable, (low, _) in enumerate(new_bounds, first):
            name = _boolean_label if formula.is_boolean(variable) else partial(_rung_label, low + 1)
            self.result.new_variables(1, partial(name, meaning, variable))
        for variable, (low, high) in enumerate(new_bounds, first):
            rungs = self.result.new_variables(max(0, high - low - 1), partial(_rung_label, low + 2, meaning, variable))
            self.ladders[variable] = Ladder(variable, low, high, rungs.start)
            added.append(self.ladders[variable])
        return added

    def add_choice(self, choice: Choice) -> None:
        alternatives = []
        for comparisons in choice:
            inequalities = [each for linear in comparisons for each in self._inequalities(linear)]
            if not any(each.never_holds() for each in inequalities):
                alternatives.append([each for each in inequalities if not each.always_holds()])
        if not all(alternatives):
            return
        if len(alternatives) == 1:
            for inequality in alternatives[0]:
                self._add_step([], inequality)
        else:
            self._add_step([self._literal_for(each) for each in alternatives], _NEVER)

    def _literal_for(self, inequalities: list[_AtMost]) -> int:
        """One that implies them all."""
        if len(inequalities) == 1 and len(inequalities[0].addends) == 1:
            (addend,), bound = inequalities[0]
            return -addend.at_least[bisect_right(addend.values, bound)]
        (is_taken,) = self.result.new_variables(1, about=self.rule)
        for inequality in inequalities:
            self._add_step([-is_taken], inequality)
        return is_taken

    def _inequalities(self, linear: Linear) -> list[_AtMost]:
        coefficients: Counter[int] = Counter()
        for coefficient, variable in weighted_terms(linear):
            coefficients[variable] += coefficient
        addends = [self._addend(factor, variable) for variable, factor in coefficients.items() if factor]
        bound = linear.bound - sum(each.values[0] for each in addends if len(each.values) == 1)
        varying = self._shortened([each for each in addends if len(each.values) > 1])
        return _as_inequalities(varying, linear.relation, bound)

    def _addend(self, coefficient: int, variable: int) -> _Addend:
        if (coefficient, variable) not in self._addends:
            ladder, size = self.ladders[variable], abs(coefficient)
            values = range(size * ladder.low, size * max(ladder.low, ladder.high) + 1, size)
            addend = _Addend(values, [TRUE, *ladder.rungs()])
            self._addends[coefficient, variable] = addend if coefficient > 0 else addend.negated()
        return self._addends[coefficient, variable]

    def _shortened(self, addends: list[_Addend]) -> list[_Addend]:
        """The same sum in a few addends. The two with the fewest values are added up, again and again."""
        by_size = [(len(addend.values), place, addend) for place, addend in enumerate(addends)]
        heapify(by_size)
        while len(by_size) > _MOST_ADDENDS:
            (_, place, one), (_, _, other) = heappop(by_size), heappop(by_size)
            total = self._sum_of(one, other)
            heappush(by_size, (len(total.values), place, total))
        return [addend for _, _, addend in sorted(by_size)]

    def _sum_of(self, one: _Addend, other: _Addend) -> _Addend:
        # Each pair of values gives two clauses of three literals.
        check_formula_size(self._terms + 6 * len(one.values) * len(other.values))
        values = sorted({first + second for first in one.values for second in other.values})
        rungs = self.result.new_variables(len(values) - 1, about=self.rule)
        for lower_rung, higher_rung in pairwise(rungs):
            self._add_step([-higher_rung, lower_rung], _NEVER)
        total = _Addend(values, [TRUE, *rungs])
        for inequality in _as_inequalities([one, other, total.negated()], "=", 0):
            self._add_step([], inequality)
        return total

    def _add_step(self, literals: Sequence[int], inequality: _AtMost) -> None:
        self._count_terms(inequality.clause_count() * (len(literals) + len(inequality.addends)))
        self.steps.append(_Step(self.rule, literals, inequality))

    def _count_terms(self, terms: int) -> None:
        self._terms += terms
        check_formula_size(self._terms)


def _as_inequalities(addends: list[_Addend], relation: str, bound: int) -> list[_AtMost]:
    inequalities = []
    if relation != ">=":
        inequalities.append(_AtMost(addends, bound))
    if relation != "<=":
        inequalities.append(_AtMost([addend.negated() for addend in addends], -bound))
    return inequalities


def _rung_label(first_value: int, meaning: Callable[[int], Label], variable: int, place: int) -> Label:
    label = meaning(variable)
    return Label(f"{label.text} is at least {first_value + place}", label.about)


def _boolean_label(meaning: Callable[[int], Label], variable: int, place: int) -> Label:
    return meaning(variable)
