"""A portfolio gives its members' verdicts, outlives their crashes, and leaves no process."""

import subprocess
import sys
from dataclasses import replace

import psutil
import pytest
from clock import LIMIT
from faulty import Faulty
from support import (
    AMBIGUOUS,
    FAIRLY_HARD,
    HARD,
    SMALL,
    as_sets,
    brute_force,
    busy_descendants,
    endless,
    is_gone,
    json_lines,
    lines_of,
    random_puzzle,
    run,
    start,
    wait_for,
    workers_of,
)

import shikaku_sat as s
from shikaku_sat.solving.enumeration import start_run
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.solve import make_engine

(UNIQUE,), (TWO,) = s.load(SMALL), s.load(AMBIGUOUS)


def raced(puzzle, *backends, jobs=2, max_solutions=2):
    """In a worker, whose members start at once as forks."""
    members = tuple(make_engine(SolveOptions(each)) for each in backends)
    engine = replace(make_engine(SolveOptions("portfolio", jobs=jobs)), members=members)
    return start_run(puzzle, engine, SolveOptions(max_solutions=max_solutions, timeout=60)).finish()


def racing(jobs, clock, *options):
    """The command on a board that nobody wins, and its members once each of them is at work."""
    options = "--backend", "portfolio", "--jobs", jobs, "--timeout", LIMIT, "--json", *options
    process = start("solve", HARD, *options, setup=clock.setup)
    busy_descendants(process.pid, cpu_seconds=0.1)
    (worker,) = workers_of(process.pid)
    wait_for(lambda: sum(each.cpu_times().user > 0.3 for each in workers_of(worker.pid)) >= jobs)
    return process, workers_of(worker.pid)


def test_an_easy_puzzle_starts_no_race(monkeypatch):
    monkeypatch.setattr("shikaku_sat.solving.portfolio.race", None)
    for puzzle in s.generate(14, 17, count=20, seed=1):
        result = s.solve(puzzle, backend="portfolio")
        assert (result.status, result.backend, result.winner, result.verified) == ("unique", "portfolio", "auto", True)
    assert s.solve(UNIQUE).winner is None


def test_members_that_list_in_different_orders_give_each_solution_once():
    for puzzle in [*map(random_puzzle, range(8)), *s.generate(4, 6, family="dominoes")]:
        result = raced(puzzle, "glucose", "cadical", "minisat", jobs=3, max_solutions=0)
        assert result.complete and as_sets(result.solutions) == brute_force(puzzle), s.convert(puzzle)


def test_the_winner_is_the_member_that_can_do_it():
    before = set(psutil.Process().children(recursive=True))
    result = s.solve(s.parse(endless()), backend="portfolio", jobs=2)
    assert (result.status, result.winner) == ("unsolvable", "auto")
    assert set(psutil.Process().children(recursive=True)) <= before
    result = raced(UNIQUE, Faulty("hangs"), "glucose")
    assert (result.status, result.winner, result.stats["variables"] > 0) == ("unique", "glucose4", True)


@pytest.mark.parametrize("mischief", ["aborts", "repeats"])
def test_a_member_that_fails_gives_its_place_to_the_next(mischief):
    result = raced(TWO, Faulty(mischief), Faulty("hangs"), "cadical")
    assert (result.status, result.winner, result.cause) == ("multiple", "cadical195", None)


def test_when_all_crash_the_verdict_is_unknown():
    result = raced(UNIQUE, Faulty("aborts"), Faulty("aborts"))
    assert (result.status, result.cause, result.winner) == ("unknown", "crash", None)
    assert "assertion failed" in result.reason


def test_a_member_cannot_deny_a_solution_that_another_found():
    with pytest.raises(s.InternalError, match="says_unsat missed a solution"):
        raced(UNIQUE, Faulty("aborts", after=1), Faulty("says_unsat"), jobs=1)


def test_members_take_the_chosen_formula():
    result = s.solve(UNIQUE, backend="portfolio", encoding="placement", timeout=60)
    assert (result.status, result.encoding) == ("unique", "placement")
    natives = make_engine(SolveOptions("portfolio", cardinality="native")).members
    assert [member.choices["backend"] for member in natives] == ["auto"]


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.exhaustive
def test_jobs_is_the_number_of_members_and_a_timeout_ends_them(jobs, clock):
    process, members = racing(jobs, clock)
    clock.run_out()
    (line,) = json_lines(process.communicate()[0])
    assert (len(members), line["status"], line["cause"], line["winner"]) == (jobs, "unknown", "timeout", None)
    wait_for(lambda: all(map(is_gone, members)))


def test_a_program_can_end_with_a_race_unfinished():
    text = """
import psutil, shikaku_sat as s
solutions = s.iter_solutions(next(s.generate(8, 8, family="dominoes")), backend="portfolio", encoding="cover", jobs=2)
next(solutions)
print(*(each.pid for each in psutil.Process().children()))
"""
    done = subprocess.run([sys.executable, "-c", text], capture_output=True, text=True, timeout=60)
    pids = list(map(int, done.stdout.split()))
    assert (done.returncode, done.stderr, len(pids)) == (0, "", 4)
    wait_for(lambda: not any(psutil.pid_exists(pid) and not is_gone(psutil.Process(pid)) for pid in pids))


@pytest.mark.exhaustive
def test_a_bench_counts_the_members_time(tmp_path):
    assert run("bench", FAIRLY_HARD, "--backend", "portfolio", "-o", tmp_path / "results").returncode == 0
    (line,) = lines_of(tmp_path / "results")
    assert (line["status"], line["verified"]) == ("unsolvable", True) and line["winner"] in line["versions"]["solver"]
    # The process that waits for them uses a few hundredths of a second.
    assert line["cpu_seconds"] > 0.25


def test_where_a_portfolio_makes_no_sense(tmp_path):
    with pytest.raises(s.UsageError, match="goes with the portfolio"):
        s.solve(UNIQUE, jobs=2)
    with pytest.raises(s.UsageError, match="jobs must be"):
        s.solve(UNIQUE, backend="portfolio", jobs=0)
    with pytest.raises(s.UsageError, match="one solver"):
        s.Solver(UNIQUE, backend="portfolio")
    with pytest.raises(s.UsageError, match="portfolio gives no proofs"):
        s.prove(UNIQUE, tmp_path, backend="portfolio")


@pytest.mark.exhaustive
@pytest.mark.skipif(sys.platform != "linux", reason="only on Linux are the members forks")
def test_memory_that_the_members_share_counts_once(clock):
    process, members = racing(4, clock, "--memory", 150)
    assert sum(each.memory_info().rss for each in [members[0].parent(), *members]) > 150 << 20
    clock.run_out()
    assert json_lines(process.communicate()[0])[0]["cause"] == "timeout"
