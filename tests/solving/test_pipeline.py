import pytest
from faulty import Faulty
from support import random_puzzle

import shikaku_sat as s
from shikaku_sat.solving import pipeline
from shikaku_sat.solving.auto import AUTO_ENGINE
from shikaku_sat.solving.choosing import make_engine
from shikaku_sat.solving.options import SolveOptions


def test_many_puzzles_share_one_job_and_get_the_results_of_many(monkeypatch):
    jobs, stream = [], pipeline.stream
    monkeypatch.setattr(pipeline, "stream", lambda *job, **options: jobs.append(job) or stream(*job, **options))
    puzzles = list(map(random_puzzle, range(60)))
    for puzzle, run in zip(puzzles, pipeline.pipelined_runs(puzzles, AUTO_ENGINE, 3), strict=True):
        assert run.finish().to_json() | {"stats": 0} == s.solve(puzzle, max_solutions=3).to_json() | {"stats": 0}
    assert len(jobs) == 1


def test_a_puzzle_that_ends_the_job_costs_no_other():
    # The second is refused by its sum, before the backend can go wrong.
    puzzles = [s.parse("2 .\n. 2"), s.parse("3 .")]
    first, second = pipeline.pipelined_runs(puzzles, make_engine(SolveOptions(Faulty("gives_nonsense"))), 2)
    with pytest.raises(s.InternalError):
        first.finish()
    assert second.finish().status == "unsolvable"
