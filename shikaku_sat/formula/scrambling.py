"""The same formula under other names, as the SAT Competition's scrambler makes it.

Shuffling the clauses is not enough to vary a search. Solvers start by trying variables in the order of their numbers,
all with one sign, and an encoder's numbering follows the board so closely that this alone can solve it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from shikaku_sat.formula.boolean import BooleanFormula, flat_parts
from shikaku_sat.formula.integer import IntegerFormula, new_like, rules_of
from shikaku_sat.formula.labels import Label
from shikaku_sat.formula.model import Formula
from shikaku_sat.formula.terms import Linear, weighted_terms

Meaning = Callable[[int], Label]


def scrambled(formula: Formula, meaning: Meaning, seed: int, flips: bool) -> tuple[Formula, list[int]]:
    """With the literal that each variable has become, after an unused first entry. Integers keep their signs."""
    rng = Random(f"scramble {seed}")
    literal_of = [0, *rng.sample(range(1, formula.variables + 1), formula.variables)]
    if isinstance(formula, IntegerFormula):
        return _renamed_integers(formula.shuffled(seed), meaning, literal_of), literal_of
    if flips:
        literal_of = [-literal if rng.getrandbits(1) else literal for literal in literal_of]
    return _renamed_booleans(formula.shuffled(seed), meaning, literal_of, rng), literal_of


def _renamed_booleans(formula: BooleanFormula, meaning: Meaning, literal_of: list[int], rng: Random) -> BooleanFormula:
    result = BooleanFormula()
    result.new_variables(formula.variables, partial(_meaning_now, meaning, _earlier_literals(literal_of)))
    # A negative index counts from the end, and finds the negation there.
    table = literal_of + [-literal for literal in literal_of[:0:-1]]

    def renamed(literals: Sequence[int]) -> list[int]:
        return rng.sample([table[literal] for literal in literals], len(literals))

    (clauses, cardinalities), (new_clauses, new_cardinalities) = flat_parts(formula), flat_parts(result)
    for clause in clauses.each_row():
        result.add_clause(renamed(clause))
    for literals, relation, bound in cardinalities.constraints():
        result.add_cardinality(renamed(literals), relation, bound)
    new_clauses.runs, new_cardinalities.runs = clauses.runs, cardinalities.runs
    return result


def _renamed_integers(formula: IntegerFormula, meaning: Meaning, number_of: list[int]) -> IntegerFormula:
    result, earlier = IntegerFormula(), _earlier_literals(number_of)
    for variable in earlier:
        new_like(result, formula, variable, partial(_meaning_now, meaning, [variable]))

    def renamed(linear: Linear) -> Linear:
        return linear._replace(terms=tuple((factor, number_of[each]) for factor, each in weighted_terms(linear)))

    rules = rules_of(formula)
    for run, positions in rules.spans(len(formula.choices)):
        result.rule(*rules.rule(run))
        for position in positions:
            result.add_choice(map(renamed, alternative) for alternative in formula.choices[position])
    for box in formula.boxes:
        result.add_box(*(number_of[variable] for variable in box))
    return result


def _earlier_literals(literal_of: list[int]) -> list[int]:
    """For each new variable in turn, the literal of the first formula that it stands for."""
    earlier = [0] * (len(literal_of) - 1)
    for variable, literal in enumerate(literal_of[1:], 1):
        earlier[abs(literal) - 1] = variable if literal > 0 else -variable
    return earlier


def _meaning_now(meaning: Meaning, earlier: Sequence[int], place: int) -> Label:
    text, about = meaning(abs(earlier[place]))
    return Label(text if earlier[place] > 0 else f"not: {text}", about)
