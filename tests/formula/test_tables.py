"""A new export format or cardinality method needs only its own code and a line in a table."""

from itertools import combinations

from support import AMBIGUOUS, as_sets, brute_force

import shikaku_sat as s
from shikaku_sat.formula import dimacs, syntaxes
from shikaku_sat.formula.methods import METHODS, Method

(PUZZLE,) = s.load(AMBIGUOUS)


def test_a_format(monkeypatch):
    def write(*arguments):
        return (line.replace("c ", "% ", 1) if line.startswith("c ") else line for line in dimacs.write(*arguments))

    def mismatch(lines, values):
        return dimacs.mismatch([line for line in lines if not line.startswith("%")], values)

    percent = syntaxes.DIMACS._replace(name="percent", comment="%", write=write, mismatch=mismatch)
    monkeypatch.setitem(syntaxes.SYNTAXES, "percent", percent)
    text = s.export(PUZZLE, "percent", encoding="cover")
    assert text.startswith("% ") and s.check(PUZZLE, s.decode(text, "s SATISFIABLE\nv 1 -2 3 -4 0").solutions[0])


def test_a_cardinality_method(monkeypatch):
    encoded = []

    def at_most_by_subsets(constraint, last_variable):
        encoded.append(constraint)
        return list(combinations([-each for each in constraint.literals], constraint.bound + 1)), last_variable

    subsets = Method("subsets", at_most_by_subsets, lambda n, k: n * n, counts_beyond_one=False)
    monkeypatch.setitem(METHODS, "subsets", subsets)
    result = s.solve(PUZZLE, backend="glucose", encoding="cover", cardinality="subsets", max_solutions=0)
    assert encoded and result.cardinality == "subsets" and as_sets(result.solutions) == brute_force(PUZZLE)
