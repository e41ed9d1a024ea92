"""Every valid encoding, cardinality method and backend against the brute force."""

from itertools import product
from operator import attrgetter

import pytest
from faulty import Faulty
from support import PLUGINS, as_sets, brute_force, quick_only, random_puzzle

import shikaku_sat as s
from shikaku_sat.backends.pysat import GLUCOSE
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.conformance.cases import cases
from shikaku_sat.encoders import cover
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.formula.methods import METHODS
from shikaku_sat.interfaces import Encoder, Kind, check_conformance
from shikaku_sat.solving.plan import MismatchError

QUICK = ("glucose4", "cadical195", "kissat404", "minicard", "dfs", "cover", "reach", "area", "regular", "placement")
NAME = attrgetter("name")


@pytest.mark.parametrize("backend", quick_only(BACKENDS.built_in, QUICK, NAME), ids=NAME)
def test_every_backend_conforms(backend):
    if missing := backend.missing():
        pytest.skip(missing)
    # Of the 42 combinations for a Boolean solver, 37 have clauses only. dfs takes just one.
    assert check_conformance(backend) >= len(cases()) * (1 if backend.name == "dfs" else 37)


@pytest.mark.parametrize("encoder", quick_only(ENCODERS.built_in, QUICK, NAME), ids=NAME)
def test_every_encoder_conforms_and_holds_on_many_more_puzzles(encoder):
    able = [b["name"] for b in s.list_backends()[1:] if encoder.name in b["encodings"] and b["available"]]
    if not able:
        pytest.skip(f"no backend for {encoder.name} is installed")
    assert check_conformance(encoder) >= 2 * len(cases())
    for seed in range(2000, 2100):
        if len(expected := brute_force(puzzle := random_puzzle(seed))) <= 20:
            result = s.solve(puzzle, backend=able[0], encoding=encoder, presolve=bool(seed % 2), max_solutions=0)
            assert result.complete and as_sets(result.solutions) == expected, s.convert(puzzle)


def test_auto_with_every_choice_of_formula():
    auto, taken = s.list_backends()[0], set()
    for encoding, method in product(auto["encodings"], [None, *METHODS]):
        try:
            for puzzle, expected in cases():
                assert as_sets(s.iter_solutions(puzzle, encoding=encoding, cardinality=method)) == expected
        except MismatchError:
            continue
        taken.add(encoding)
    assert taken == set(auto["encodings"])


def loses_solutions(puzzle, candidates):
    return cover.encode(puzzle, [[each for each in own if each.height < 3] for own in candidates])


def leaves_gaps(puzzle, candidates):
    encoding = cover.encode(puzzle, candidates)
    del encoding.formula.exactly[-1:]
    return encoding


class Boastful(type(GLUCOSE)):
    def refute(self, formula):
        return ["0"]


@pytest.mark.parametrize(
    ("plugin", "why"),
    [
        (Encoder("lossy", Kind.BOOLEAN, loses_solutions), "found . of the . solutions"),
        (Encoder("gappy", Kind.BOOLEAN, leaves_gaps), "breaks the rules"),
        (Faulty("says_unsat"), "found 0 of the 1"),
        (Faulty("says_too_little"), "gave 0 values for"),
        (f"{PLUGINS}/my_plugins.py:BUGGY", "on buggy .*ZeroDivisionError.*, on\n"),
        (Faulty("repeats"), "already excluded"),
        (Boastful("glucose4", proofs=True), "proof that does not verify"),
    ],
)
def test_the_check_can_fail(plugin, why):
    with pytest.raises(AssertionError, match=why):
        check_conformance(plugin)
