"""A failure never passes for a success."""

import pytest
from support import AMBIGUOUS, HARD, PLUGINS, SMALL, json_lines, run

import shikaku_sat as s
from shikaku_sat.runtime.schema import HasSchema, Outcome
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.solve import confirmed

LOSES_FLAT_RECTANGLES = f"{PLUGINS / 'wrong_plugins.py'}:FLAT"


def test_a_result_that_can_fail_is_false_when_it_does(tmp_path):
    (unique,), (ambiguous,) = s.load(SMALL), s.load(AMBIGUOUS)
    assert not s.prove(ambiguous, tmp_path) and s.prove(unique, tmp_path)
    assert not s.verify(tmp_path, puzzle=ambiguous) and s.verify(tmp_path, puzzle=unique)
    assert not s.repair(s.parse("5 . 5")) and s.repair(ambiguous)


@pytest.mark.parametrize("job", [s.solve, s.count, s.explain, s.hint, s.rate, lambda puzzle: s.survey([puzzle])])
def test_any_other_result_is_no_truth_value(job):
    result = job(s.load(AMBIGUOUS)[0])
    with pytest.raises(TypeError, match="neither true nor false; test its"):
        bool(result)


def test_only_the_parts_of_results_are_always_true():
    kinds = (getattr(s, name) for name in s.__all__)
    plain = {kind for kind in kinds if isinstance(kind, type) and issubclass(kind, HasSchema)}
    assert {kind for kind in plain if not issubclass(kind, Outcome)} == {s.Step} and s.Report in plain


@pytest.mark.parametrize("options", [[], ["--jobs", 2], ["--timeout", 100], ["--max-solutions", 0]], ids=str)
def test_the_gate_confirms_a_verdict_that_a_plugin_gave(options):
    puzzles = "2 .\n. 2\n\n2 2\n. .\n"
    done = run("solve", "-", "--encoding", LOSES_FLAT_RECTANGLES, "--require-unique", "--json", *options, stdin=puzzles)
    outcomes = [(line["status"], len(line["solutions"]), line["verified"]) for line in json_lines(done.stdout)]
    assert outcomes == [("multiple", 2, True), ("unique", 1, True)] and done.returncode == 1


def test_a_verdict_that_cannot_be_confirmed_in_time_is_not_unique():
    solution = s.solve(s.load(SMALL)[0]).solutions[0]
    claim = s.Result(puzzle=s.load(HARD)[0], solutions=[solution], complete=True, verified=False)
    result = confirmed(claim, SolveOptions(timeout=0.01))
    assert (result.status, result.cause) == ("solved", "timeout")
