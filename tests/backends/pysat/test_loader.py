"""The fast way into python-sat, and the public one that stands in for it."""

from importlib.metadata import version
from types import SimpleNamespace

import pytest
from support import ROOT, as_sets, brute_force, random_puzzle

import shikaku_sat as s
from shikaku_sat.backends.pysat import solvers as pysat
from shikaku_sat.backends.pysat.loader import Loader
from shikaku_sat.interfaces import BooleanFormula

IS_PINNED = f"python-sat=={version('python-sat')}" in (ROOT / "constraints.txt").read_text().split()
# CryptoMiniSat is a package of its own, behind a Python class.
IN_PYSOLVERS = [each for each in pysat.BACKENDS if each.distribution == "python-sat" and not each.missing()]


@pytest.mark.skipif(not IS_PINNED, reason="another version of python-sat may well need the public entry points")
@pytest.mark.parametrize("backend", IN_PYSOLVERS, ids=lambda backend: backend.name)
def test_the_pinned_version_is_loaded_through_its_c_functions(backend):
    with backend.start(BooleanFormula(1, [(1,)])) as session:
        assert session.loader.is_direct and session.loader.add_clause.__module__ == "pysolvers"
        assert not backend.native_cardinality or session.loader.add_at_most.__module__ == "pysolvers"
        assert session.solve() == [1]


@pytest.mark.parametrize("change", ["functions renamed", "handle hidden"])
@pytest.mark.parametrize(("name", "encoding"), [("glucose", "reach"), ("minicard", "area")])
def test_without_them_the_public_methods_give_the_same_answers(name, encoding, change, monkeypatch):
    loaders = []

    def changed_loader(solver, prefix, variables):
        if change == "functions renamed":
            prefix = "renamed"
        else:
            solver = SimpleNamespace(add_clause=solver.add_clause, add_atmost=solver.add_atmost)
        loaders.append(Loader(solver, prefix, variables))
        return loaders[-1]

    monkeypatch.setattr(pysat, "Loader", changed_loader)
    for puzzle in map(random_puzzle, range(20)):
        assert as_sets(s.iter_solutions(puzzle, backend=name, encoding=encoding)) == brute_force(puzzle)
    assert loaders and not any(loader.is_direct for loader in loaders)


def test_long_clauses_and_large_variables_arrive_whole():
    formula = BooleanFormula(40_000)
    formula.add_clause(range(16_300, 16_500))
    formula.add_clause([-16_385, 40_000])
    for variable in set(range(16_300, 16_500)) - {16_385}:
        formula.add_clause([-variable])
    with pysat.GLUCOSE.start(formula) as session:
        assert {16_385, 40_000} <= set(session.solve())
