"""`Solver`: what-if questions against the brute force."""

import os
import re
from functools import cache
from random import Random

import pytest
from clock import LIMIT
from faulty import Faulty
from support import (
    as_sets,
    brute_force,
    endless,
    exhaustive,
    is_gone,
    program,
    quick_only,
    random_puzzle,
    wait_for,
    workers_of,
)

import shikaku_sat as s
from shikaku_sat.backends.pysat.solvers import PySat
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.interfaces import find_candidates
from shikaku_sat.solving.what_if import Core

FIVE_WAYS = s.parse("2 . 2 .\n. 2 . 2")
FLAT, UPRIGHT = s.Rectangle(0, 0, 1, 2), s.Rectangle(0, 0, 2, 1)


@cache
def boards():
    every = [(puzzle, brute_force(puzzle)) for puzzle in map(random_puzzle, range(150))]
    ambiguous = [(puzzle, solutions) for puzzle, solutions in every if 1 < len(solutions) < 9]
    return [(FIVE_WAYS, brute_force(FIVE_WAYS)), *ambiguous[:5], *every[:3]]


def meeting(solutions, conditions):
    return {each for each in solutions if all((rectangle in each) == is_kept for rectangle, is_kept in conditions)}


def smallest_core(solutions, conditions):
    for condition in reversed(conditions):
        others = [each for each in conditions if each != condition]
        if not meeting(solutions, others):
            conditions = others
    return list(dict.fromkeys(rectangle for rectangle, _ in conditions))


def hold_to_brute_force(**options):
    rng, cores = Random(0), 0
    for puzzle, solutions in boards():
        candidates = [each for own in find_candidates(puzzle) for each in own]
        with s.Solver(puzzle, **options) as solver:
            for _ in range(6):
                keep, forbid = (rng.sample(candidates, min(len(candidates), rng.randint(0, 3))) for _ in range(2))
                conditions = [(each, True) for each in keep] + [(each, False) for each in forbid]
                result, expected = solver.solve(keep, forbid, max_solutions=0), meeting(solutions, conditions)
                assert result.complete and as_sets(result.solutions) == expected
                assert result.core == (None if expected else smallest_core(solutions, conditions))
                cores += len(result.core or ()) > 1
    assert cores > 3


@pytest.mark.parametrize(
    "name", quick_only([each.name for each in BACKENDS.built_in], ("glucose4", "kissat404", "minicard", "dfs", "z3"))
)
def test_every_backend_gives_the_same_answers_and_cores(name):
    if missing := BACKENDS.find(name).missing():
        pytest.skip(missing)
    hold_to_brute_force(backend=name)


@pytest.mark.parametrize("encoding", [each.name for each in ENCODERS.built_in])
@pytest.mark.parametrize("backend", quick_only(["cadical", "auto", "kissat", "z3"], ["cadical"]))
def test_so_does_every_encoding(encoding, backend):
    hold_to_brute_force(backend=backend, encoding=encoding)


@pytest.mark.parametrize(
    "options",
    [{"encoding": "placement"}, {"logic": "QF_BV"}, {"presolve": True}, *exhaustive({"timeout": 60})],
    ids=str,
)
def test_and_each_other_option(options):
    hold_to_brute_force(**options)


class Counting(PySat):
    starts = 0

    def start(self, formula):
        self.starts += 1
        return super().start(formula)


def test_the_formula_is_loaded_once():
    with s.Solver(FIVE_WAYS, backend=(backend := Counting("glucose3"))) as solver:
        statuses = [solver.solve(*each).status for each in ([], [[FLAT]], [[FLAT], [FLAT]], [], [[], [FLAT, UPRIGHT]])]
    assert statuses == ["multiple", "multiple", "unsolvable", "multiple", "unsolvable"] and backend.starts == 1


@pytest.mark.parametrize("options", [{"timeout": 60}, {"backend": "z3", "encoding": "placement"}], ids=str)
def test_also_in_a_worker_and_with_integers(options):
    with s.Solver(FIVE_WAYS, **options) as solver:
        assert ["load_seconds" in solver.solve([each]).stats for each in (FLAT, UPRIGHT)] == [True, False]


def test_what_a_result_says():
    with s.Solver(FIVE_WAYS, backend="glucose") as solver:
        result = solver.solve(keep=[[0, 0, 1, 2], (0, 3, 2, 1)], forbid=[s.Rectangle(1, 0, 1, 2)._asdict()])
        assert isinstance(result, s.Result) and (result.status, result.backend) == ("unsolvable", "glucose4")
        assert re.search("has row 1, columns 1-2 .*lacks row 2, columns 1-2", result.reason)
        assert result.to_json()["core"] == [FLAT._asdict(), s.Rectangle(1, 0, 1, 2)._asdict()]
        assert solver.solve([FLAT, (0, 3, 2, 1)]).status == "unique"
        assert solver.solve(max_solutions=1).status == "solved"
        for wrong, why in ((0, 0, 1, 1), "wrong area"), ((1, 0, 1, 1), "no clue"):
            result = solver.solve([FLAT, wrong])
            assert result.core == [wrong] and why in result.reason
            assert len(solver.solve(forbid=[wrong], max_solutions=0).solutions) == 5
        for wrong in FLAT, "0 0 1 2", [(0, 0, 1)], [0, 0, 1, 2]:
            with pytest.raises(s.InputError, match="rectangle"):
                solver.solve(wrong)
    with pytest.raises(s.UsageError, match="closed"):
        solver.solve()


@pytest.mark.parametrize("options", [{}, {"backend": "kissat"}, {"backend": "dfs"}, {"encoding": "packing"}], ids=str)
@pytest.mark.parametrize("kept", [(0, 4, 1, 1), (0, 0, 1, 1), (0, 0, 1, 2)])
def test_the_core_is_empty_if_the_puzzle_has_no_solution(options, kept):
    result = s.Solver(s.parse("1 2 2 . ."), **options).solve(keep=[kept])
    assert (result.status, result.core) == ("unsolvable", []) and "all the clues" in result.reason


@pytest.mark.parametrize("option", ["keep", "forbid"])
@pytest.mark.parametrize("rectangle", [(1, 3, 1, 2), (2, 0, 1, 1), (-1, 0, 2, 1), (0, 0, 0, 2), (1, 1, -1, 2)])
def test_a_rectangle_off_the_board_is_a_usage_error(option, rectangle):
    with pytest.raises(s.UsageError, match=f"{option} has .* 2x4 board"):
        s.Solver(FIVE_WAYS).solve(**{option: [FLAT, rectangle]})


def test_a_limit_is_unknown_and_the_next_question_is_answered(clock, monkeypatch):
    before = set(workers_of(os.getpid()))
    puzzle = s.parse(endless())
    one, other = next(own for own in find_candidates(puzzle) if len(own) > 1)[:2]
    with s.Solver(puzzle, backend="glucose", timeout=LIMIT) as solver:
        with clock.running_out_at("loading the formula"):
            result = solver.solve()
        assert (result.status, result.cause, result.core) == ("unknown", "timeout", None)
        # The verdict is quick. Only showing that both rectangles are needed would take for ever.
        clock.run_out_after(lambda finding: isinstance(finding, Core), monkeypatch)
        result = solver.solve(keep=[one, other])
        assert (result.status, result.cause, result.core) == ("unsolvable", None, [one, other])
    with s.Solver(FIVE_WAYS, timeout=60) as solver:
        solver.solve()
        (worker,) = set(workers_of(os.getpid())) - before
    wait_for(lambda: is_gone(worker))


def test_an_outside_solver_is_not_taken_at_its_word():
    with s.Solver(FIVE_WAYS, solver_command=f"{program('cadical')} -q {{}}") as solver:
        results = [solver.solve([FLAT, UPRIGHT]) for _ in range(2)]
    assert [(each.core, each.verified) for each in results] == [([FLAT, UPRIGHT], False)] * 2


class Deaf(PySat):
    def start(self, formula):
        session = super().start(formula)
        session.add_clauses = lambda clauses: None
        return session


def test_a_solution_that_breaks_a_condition_or_a_rule_is_never_given():
    with s.Solver(FIVE_WAYS, backend=Deaf("glucose3")) as solver, pytest.raises(s.InternalError, match="ruled out"):
        solver.solve(forbid=[FLAT, UPRIGHT])
    with (
        s.Solver(FIVE_WAYS, backend=Faulty("gives_nonsense")) as solver,
        pytest.raises(s.InternalError, match="breaks the"),
    ):
        solver.solve()
