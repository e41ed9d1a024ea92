"""Timeouts, crashes, memory and Ctrl-C."""

import gc
import os
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from clock import LIMIT
from faulty import Faulty
from support import (
    SMALL,
    busy_descendants,
    endless,
    exhaustive,
    json_lines,
    posix_only,
    quick_only,
    run,
    start,
    wait_for,
)

import shikaku_sat as s
from shikaku_sat.cli.io.batch import read_entries
from shikaku_sat.formats.reading import PLAINLY, about_how_many
from shikaku_sat.runtime.limits import NO_LIMITS
from shikaku_sat.runtime.workers.pool import Pool, call
from shikaku_sat.runtime.workers.worker import Worker

EASY = s.load(SMALL)[0]
ENDLESS = endless()
AVAILABLE = [backend["name"] for backend in s.list_backends() if backend["available"]]
# These two see at once why ENDLESS has no solution.
AVAILABLE = [name for name in AVAILABLE if name not in ("auto", "portfolio")]


@pytest.mark.parametrize("backend", quick_only(AVAILABLE, ("glucose4", "cadical195", "z3", "dfs")))
def test_a_timeout_holds_on_every_backend(backend):
    result = s.solve(s.parse(ENDLESS), backend=backend, timeout=0.3)
    assert (result.status, result.complete) == ("unknown", False)
    if (os.name, backend, result.cause) == ("nt", "minicard", "crash"):
        pytest.xfail("python-sat's Windows build of MiniCard crashes on this formula, even without our code")
    assert result.cause == "timeout"


@pytest.mark.parametrize(("mischief", "cause"), [("hangs", "timeout"), ("aborts", "crash"), ("eats_memory", "memory")])
@pytest.mark.parametrize(("after", "status"), [(0, "unknown"), (1, "solved")])
def test_a_failing_solver_never_gives_a_verdict(mischief, cause, after, status, clock):
    result = s.solve(EASY, backend=Faulty(mischief, after, clock), timeout=LIMIT, memory=250)
    assert (result.status, result.cause, len(result.solutions)) == (status, cause, after)
    assert cause != "crash" or "assertion failed in the solver" in result.reason
    assert s.solve(EASY, timeout=30).status == "unique"


@pytest.mark.parametrize("mischief", ["gives_nonsense", "repeats"])
def test_a_wrong_model_is_never_shown(mischief):
    with pytest.raises(s.InternalError):
        s.solve(EASY, backend=Faulty(mischief))


def test_a_backend_that_alternates_two_solutions_is_caught():
    with pytest.raises(s.InternalError, match="already excluded"):
        s.solve(s.parse("2 .\n. 2"), backend=Faulty("alternates"), max_solutions=5)


def test_a_backends_children_count_towards_the_memory_limit():
    assert s.solve(EASY, backend=Faulty("starts_a_hungry_child"), timeout=30, memory=250).cause == "memory"


def test_solving_leaves_the_callers_collector_alone(monkeypatch):
    for switch in ("disable", "freeze", "set_threshold"):
        monkeypatch.setattr(gc, switch, lambda *_: pytest.fail("the collector is the caller's"))
    (puzzle,) = s.generate(24, 24, family="equal-area", area=12, seed=0)
    assert {s.solve(puzzle, backend=backend).status for backend in ("auto", "glucose")} == {"multiple"}


def test_the_iterator_is_lazy_and_says_when_it_was_cut_short():
    dominoes = next(s.generate(20, 20, family="dominoes"))
    for limit in (None, 60):
        solutions = s.iter_solutions(dominoes, backend="glucose", timeout=limit)
        assert next(solutions) != next(solutions)
        solutions.close()
    with pytest.raises(s.CutShortError, match="time limit"):
        list(s.iter_solutions(dominoes, timeout=0.2))


def test_threads_do_not_disturb_each_other():
    jobs = [(backend, limit) for backend in ("auto", "z3", "cadical") for limit in (None, 60)] * 3
    with ThreadPoolExecutor(4) as threads:
        results = threads.map(lambda job: s.solve(EASY, backend=job[0], timeout=job[1]), jobs)
    assert {result.status for result in results} == {"unique"}


def test_a_script_needs_no_main_guard(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import shikaku_sat as s\nprint('start')\nprint(s.solve(s.parse('2 .'), timeout=30).status)\n"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "start\nunique\n"


def test_the_command_goes_on_after_a_timeout(clock):
    process = start("solve", ENDLESS, SMALL, "--backend", "cadical", "--timeout", LIMIT, "--json", setup=clock.setup)
    clock.run_out_once_busy(process.pid)
    assert [line["status"] for line in json_lines(process.communicate()[0])] == ["unknown", "unique"]
    assert process.returncode == 3


@posix_only
def test_the_command_outlives_its_solver():
    process = start("solve", ENDLESS, str(SMALL), "--backend", "cadical", "--json")
    busy_descendants(process.pid)[0].send_signal(signal.SIGSEGV)
    output, errors = process.communicate()
    assert [(line["status"], line["cause"]) for line in json_lines(output)] == [("unknown", "crash"), ("unique", None)]
    assert process.returncode == 3 and "Segmentation fault" in errors


@posix_only
@pytest.mark.parametrize("backend", ["glucose", *exhaustive("cadical103", "z3")])
def test_ctrl_c_in_the_callers_process_is_a_keyboard_interrupt(backend):
    script = (
        "import shikaku_sat as s, sys, os, signal, time\n"
        f"s.solve(s.parse('2 .'), backend={backend!r}); print('warm', flush=True)\n"
        f"try: s.solve(s.parse(sys.argv[1]), backend={backend!r})\n"
        "except KeyboardInterrupt: print('first')\n"
        "try: os.kill(os.getpid(), signal.SIGINT); time.sleep(20)\n"
        "except KeyboardInterrupt: print('second')\n"
    )
    process = subprocess.Popen([sys.executable, "-c", script, ENDLESS], stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "warm\n"
    before = psutil.Process(process.pid).cpu_times().user
    wait_for(lambda: psutil.Process(process.pid).cpu_times().user > before + 0.7)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30)[0] == "first\nsecond\n"


def test_a_memory_limit_is_not_used_up_by_earlier_jobs():
    assert s.solve(EASY, backend=Faulty("hoards_and_repeats"), max_solutions=1, timeout=60).status == "solved"
    assert s.solve(EASY, memory=100).status == "unique"


def test_the_worker_is_python_itself_and_no_launcher():
    with closing(Pool()) as pool, pool.assign() as worker:
        assert call(os.getpid, limits=NO_LIMITS) == worker.start().pid


@posix_only
@pytest.mark.parametrize("command", [["count"], ["prove", "-o", "c"], *exhaustive(["explain"], ["repair"])])
def test_the_time_limit_covers_reading(command, tmp_path):
    os.mkfifo(tmp_path / "slow")
    done = run(*command, "slow", "--timeout", 0.1, "--json", cwd=tmp_path)
    (line,) = json_lines(done.stdout)
    assert (done.returncode, line["status"], line["cause"]) == (3, "unknown", "timeout")
    assert "slow: while it was read, the time limit" in done.stderr


@posix_only
@pytest.mark.exhaustive
def test_a_file_that_never_ends_costs_only_itself_but_standard_input_may_take_its_time(tmp_path, clock):
    os.mkfifo(tmp_path / "pipe")
    sources = tmp_path / "pipe", "-", "/dev/stdin", SMALL
    process = start("solve", *sources, "--timeout", LIMIT, stdin=subprocess.PIPE, setup=clock.setup)
    # This waits until the command has opened the other end.
    with open(tmp_path / "pipe", "w") as pipe:
        closed = select.poll()
        closed.register(pipe, select.POLLERR)
        # The first jump can come before the parent has started its watch.
        wait_for(lambda: clock.run_out() or closed.poll(1000))
    # It has given the pipe up, and waits for standard input.
    clock.run_out()
    assert process.communicate("2 .")[0].endswith("4 puzzles: 2 unique, 1 unknown, 1 error\n")
    assert process.returncode == 3


@pytest.mark.parametrize("layout", ["grid", "headed", "box", "json", "array", "puzzlink", "pzprv3"])
def test_a_file_s_time_for_reading_follows_its_number_of_puzzles(layout):
    def written(puzzles):
        if layout == "headed":
            return "".join(f"{each.rows} {each.cols}\n{s.convert(each)}" for each in puzzles)
        return (
            f"[{','.join(s.convert(each, 'json').strip() for each in puzzles)}]"
            if layout == "array"
            else s.convert(puzzles, layout)
        )

    assert 200 <= about_how_many(written([EASY] * 200), PLAINLY) <= 600
    assert about_how_many(written(list(s.generate(60, 60, family="mixed", seed=1))), PLAINLY) <= 3


def test_a_file_of_many_puzzles_gets_the_limit_for_each_of_them(tmp_path, monkeypatch):
    given, restart_clock = [], Worker.restart_clock
    monkeypatch.setattr(Worker, "restart_clock", lambda *call: given.append(call[1].timeout) or restart_clock(*call))
    (tmp_path / "many").write_text("\n".join([s.convert(EASY)] * 50))
    with closing(Pool()) as pool:
        monkeypatch.setattr("shikaku_sat.cli.io.batch.COMMAND_POOL", pool)
        assert list(read_entries([str(tmp_path / "many")], PLAINLY, LIMIT)) == [EASY] * 50
    assert given[0] >= 50 * LIMIT and given[1:] == [LIMIT] * 50


@pytest.mark.parametrize("limit", ["timeout", "memory"])
def test_a_limit_may_be_too_large_for_a_float(limit):
    # The second job finds a warm worker, whose memory is held to the limit before it starts.
    for _ in range(2):
        assert s.solve(EASY, backend="glucose", **{limit: 10**400}).complete
