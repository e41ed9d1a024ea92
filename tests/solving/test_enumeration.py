import time
from contextlib import closing
from dataclasses import replace
from threading import Timer

import pytest
from clock import LIMIT
from faulty import Faulty
from support import endless, random_puzzle, varied_puzzles

import shikaku_sat as s
from shikaku_sat.encoders.registry import find_encoder
from shikaku_sat.runtime.workers.pool import Pool
from shikaku_sat.solving import enumeration
from shikaku_sat.solving.auto.engine import AUTO_ENGINE, AutoEngine
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.solve import make_engine


@pytest.fixture
def worker():
    with closing(Pool()) as pool, pool.assign() as assigned:
        yield assigned


def without_stats(result):
    return result.to_json() | {"stats": 0}


@pytest.mark.parametrize("timeout", [None, LIMIT])
def test_many_puzzles_share_one_job_and_get_the_results_of_many(timeout, worker, monkeypatch):
    puzzles = list(map(random_puzzle, range(60)))
    expected = [without_stats(s.solve(puzzle, max_solutions=3)) for puzzle in puzzles]
    jobs, stream = [], enumeration.stream
    monkeypatch.setattr(enumeration, "stream", lambda *job, **options: jobs.append(job) or stream(*job, **options))
    runs = enumeration.pipelined_runs(puzzles, AUTO_ENGINE, SolveOptions(max_solutions=3, timeout=timeout))
    assert [without_stats(run.finish()) for run in runs] == expected
    assert len(jobs) == 1


def test_a_puzzle_that_ends_the_job_costs_no_other(worker):
    # The second is refused by its sum, before the backend can go wrong.
    puzzles, options = [s.parse("2 .\n. 2"), s.parse("3 .")], SolveOptions(Faulty("gives_nonsense"))
    first, second = enumeration.pipelined_runs(puzzles, make_engine(options), options)
    with pytest.raises(s.InternalError):
        first.finish()
    assert second.finish().status == "unsolvable"


def test_each_puzzle_of_a_job_has_its_own_time_and_waiting_for_the_reader_is_none_of_it(worker, clock):
    easy, options = s.parse("2 .\n2 ."), SolveOptions("glucose", timeout=LIMIT)
    runs = enumeration.pipelined_runs([easy, easy, s.parse(endless()), easy], make_engine(options), options)
    assert next(runs).finish().status == "unique"
    process = worker.start()
    clock.run_out()
    # The watchdog looks many times meanwhile.
    time.sleep(0.2)
    assert next(runs).finish().status == "unique" and not process.is_dead()
    third = next(runs)
    Timer(0.2, clock.run_out).start()
    assert third.finish().cause == "timeout"
    assert next(runs).finish().status == "unique"


def test_a_result_at_once_is_the_one_that_the_search_gives():
    at_once = 0
    for puzzle in varied_puzzles():
        searched = enumeration.start_run(puzzle, AutoEngine(AUTO_ENGINE.strategies), SolveOptions()).finish()
        if (result := AUTO_ENGINE.at_once(puzzle, 2)) is not None:
            assert without_stats(result) == without_stats(searched)
            at_once += 1
    assert at_once > 100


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
