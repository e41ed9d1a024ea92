from dataclasses import replace

import pytest
from faulty import Faulty
from support import random_puzzle

import shikaku_sat as s
from shikaku_sat.encoders.registry import find_encoder
from shikaku_sat.solving import enumeration
from shikaku_sat.solving.auto.engine import AUTO_ENGINE
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.solve import make_engine


def test_many_puzzles_share_one_job_and_get_the_results_of_many(monkeypatch):
    puzzles = list(map(random_puzzle, range(60)))
    expected = [s.solve(puzzle, max_solutions=3).to_json() | {"stats": 0} for puzzle in puzzles]
    jobs, stream = [], enumeration.stream
    monkeypatch.setattr(enumeration, "stream", lambda *job, **options: jobs.append(job) or stream(*job, **options))
    runs = enumeration.pipelined_runs(puzzles, AUTO_ENGINE, 3)
    assert [run.finish().to_json() | {"stats": 0} for run in runs] == expected
    assert len(jobs) == 1


def test_a_puzzle_that_ends_the_job_costs_no_other():
    # The second is refused by its sum, before the backend can go wrong.
    puzzles = [s.parse("2 .\n. 2"), s.parse("3 .")]
    first, second = enumeration.pipelined_runs(puzzles, make_engine(SolveOptions(Faulty("gives_nonsense"))), 2)
    with pytest.raises(s.InternalError):
        first.finish()
    assert second.finish().status == "unsolvable"


@pytest.mark.parametrize("backend", ["glucose", "auto", "portfolio"])
def test_a_verdict_is_unverified_just_when_a_plugin_had_a_part_in_it(backend):
    plugin = replace(find_encoder("cover"), name="mine")
    needs_search, wrong_sum = s.parse("2 .\n. 2"), s.parse("3 .")
    for encoder, puzzle, verified in (
        (plugin, needs_search, False),
        (plugin, wrong_sum, True),
        (None, needs_search, True),
    ):
        result = s.solve(puzzle, backend=backend, encoding=encoder, max_solutions=0)
        assert result.complete and result.verified == verified
