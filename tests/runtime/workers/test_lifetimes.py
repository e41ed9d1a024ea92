"""No process or folder outlives its owner, and none is ended by anyone else."""

import os
import signal
import subprocess
import sys
from contextlib import closing

import psutil
import pytest
from clock import LIMIT
from support import HARD, SMALL, busy_descendants, endless, is_gone, posix_only, start, wait_for, windows_only

import shikaku_sat as s
from shikaku_sat.runtime.limits import NO_LIMITS
from shikaku_sat.runtime.workers.pool import Pool, call
from shikaku_sat.runtime.workers.scratch import Scratch

ENDLESS = endless()
SPINNING = ["--solver-command", f'"{sys.executable}" -c "while True: pass" {{}}']
RACING = ["--backend", "portfolio", "--jobs", 4]
# Library code that is busy in a worker when the rest of a script runs.
SOLVING = f"""
import os, signal, sys, threading, time, shikaku_sat as s
endless = s.parse({ENDLESS!r})
solving = threading.Thread(target=lambda: print(s.solve(endless, backend="cadical", timeout={LIMIT}).cause))
s.solve(s.parse("2 ."), timeout=60)
solving.start()
"""


def script(text, **options):
    return subprocess.Popen([sys.executable, "-uc", text], stdout=subprocess.PIPE, text=True, **options)


def temporary_files_in(folder):
    return os.environ | {"TMPDIR": str(folder), "TEMP": str(folder)}


def assert_nothing_is_left(family, folder):
    wait_for(lambda: all(map(is_gone, family)) and not list(folder.iterdir()))


@posix_only
@pytest.mark.parametrize(
    ("how", "stop", "code"),
    [
        *((["--backend", name], "SIGINT", 130) for name in ("cadical103", "glucose", "kissat", "z3", "dfs")),
        (SPINNING, "SIGINT", 130),
        (["--backend", "cadical"], "SIGTERM", 143),
        (SPINNING, "SIGHUP", 129),
        (["--backend", "cadical"], "SIGKILL", -9),
        (RACING, "SIGINT", 130),
        (RACING, "SIGKILL", -9),
    ],
)
@pytest.mark.exhaustive
def test_stopping_the_command_leaves_nothing_behind(how, stop, code, tmp_path):
    process = start("solve", HARD if how is RACING else ENDLESS, *how, env=temporary_files_in(tmp_path))
    family = busy_descendants(process.pid)
    process.send_signal(signal.Signals[stop])
    assert "Traceback" not in process.communicate(timeout=30)[1] and process.returncode == code
    assert stop == "SIGKILL" or not list(tmp_path.iterdir())
    assert_nothing_is_left(family, tmp_path)


@pytest.mark.parametrize("jobs", [1, 2])
def test_nor_does_killing_it_while_outside_solvers_run(jobs, tmp_path):
    marking = f'"{sys.executable}" -c "import sys, time; open(sys.argv[1], \'w\'); time.sleep(600)" {{out}}'
    process = start(
        "solve", SMALL, SMALL, "--jobs", jobs, "--solver-command", marking, env=temporary_files_in(tmp_path)
    )
    wait_for(lambda: len(list(tmp_path.rglob("result"))) == jobs)
    family = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    assert_nothing_is_left(family, tmp_path)


@posix_only
@pytest.mark.exhaustive
def test_nohup_is_respected(clock):
    ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)}
    process = start("solve", ENDLESS, "--backend", "cadical", "--timeout", LIMIT, setup=clock.setup, **ignoring)
    busy_descendants(process.pid, cpu_seconds=0.1)
    process.send_signal(signal.SIGHUP)
    clock.run_out_once_busy(process.pid)
    assert "time limit" in process.communicate()[0]


@pytest.mark.exhaustive
def test_a_timeout_ends_an_outside_solver_whose_path_needs_quotes(tmp_path, clock):
    (solver := tmp_path / "it's my solver.py").write_text(
        f"{clock.setup}import os, time\nopen({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))\n"
        "while True: clock.run_out(); time.sleep(1)"
    )
    result = s.solve(s.load(SMALL)[0], solver_command=f'"{sys.executable}" "{solver}" {{}}', timeout=LIMIT)
    pid = int((tmp_path / "pid").read_text())
    assert result.cause == "timeout"
    wait_for(lambda: not psutil.pid_exists(pid) or is_gone(psutil.Process(pid)))


@pytest.mark.parametrize("may_fork", [False, True])
def test_a_worker_that_died_while_idle_is_replaced(may_fork):
    text = f"""
import os, psutil, time
from shikaku_sat.runtime import limits
from shikaku_sat.runtime.workers import pool
from shikaku_sat.runtime.workers import pool
with pool.Pool(may_fork={may_fork}).assign() as worker:
    first = worker.start()
    psutil.Process(pool.call(os.getpid, limits=limits.NO_LIMITS)).kill()
    while not first.is_dead():
        time.sleep(0.01)
    print(pool.call(os.getpid, limits=limits.NO_LIMITS) != first.pid)
"""
    assert script(text).communicate(timeout=60)[0] == "True\n"


def test_closing_a_pool_leaves_no_process():
    before = set(psutil.Process().children())
    with closing(Pool()) as pool, pool.assign():
        call(os.getpid, limits=NO_LIMITS)
        family = set(psutil.Process().children()) - before
    assert family and not any(each.is_running() for each in family)


@posix_only
def test_a_fork_that_exits_leaves_its_parent_s_worker_alone():
    text = """
import os, sys, shikaku_sat as s
solutions = s.iter_solutions(next(s.generate(20, 20, family="dominoes")), backend="glucose", timeout=60)
next(solutions)
if not os.fork():
    print(s.solve(s.parse("2 ."), timeout=60).status)
    solutions.close()
    sys.exit()
os.wait()
print(len([next(solutions) for _ in range(500)]))
"""
    assert script(text).communicate(timeout=60)[0] == "unique\n500\n"


@posix_only
def test_a_living_fork_does_not_keep_a_dead_parent_s_worker_alive(tmp_path):
    forking = "print(pid) if (pid := os.fork()) else time.sleep(600)"
    process = script(SOLVING + forking, env=temporary_files_in(tmp_path))
    fork = psutil.Process(int(process.stdout.readline()))
    try:
        family = [each for each in busy_descendants(process.pid) if each != fork]
        process.kill()
        assert_nothing_is_left(family, tmp_path)
    finally:
        fork.kill()


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.exhaustive
def test_ctrl_c_ends_the_wait_for_a_worker(jobs):
    text = f"""
import signal, threading, time
from shikaku_sat.runtime import limits
from shikaku_sat.runtime.workers import parallel
from shikaku_sat.runtime.workers import pool
sleep = lambda seconds: pool.call(time.sleep, seconds, limits=limits.Limits(600))
sleep(0)
threading.Timer(0.3, lambda: RAISE).start()
try:
    list(parallel.in_order(sleep, [600, 600], {jobs}))
except KeyboardInterrupt:
    print("interrupted")
"""
    # Windows handles Ctrl-C on a thread of its own, as here.
    on_posix = "signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)"
    raising = "signal.raise_signal(signal.SIGINT)" if os.name == "nt" else on_posix
    assert script(text.replace("RAISE", raising)).communicate(timeout=60)[0] == "interrupted\n"


@windows_only
def test_the_console_s_ctrl_c_does_not_reach_a_worker(clock):
    pressing = """
import ctypes
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
heard = []
signal.signal(signal.SIGINT, lambda *_: heard.append(print("heard")))
from support import busy_descendants, wait_for
busy_descendants(os.getpid())
os.kill(0, signal.CTRL_C_EVENT)
wait_for(lambda: heard)
clock.run_out_once_busy(os.getpid())
"""
    process = script(clock.setup + SOLVING + pressing, creationflags=subprocess.CREATE_NO_WINDOW)
    assert process.communicate(timeout=60)[0] == "heard\ntimeout\n"


def test_a_worker_that_cannot_be_started_whole_is_a_crash_and_leaves_nothing(monkeypatch):
    def refuse(*_, **__):
        raise BlockingIOError(11, "Too many processes")

    monkeypatch.setattr(Scratch, "keep", refuse)
    before = set(psutil.Process().children())
    with closing(Pool()) as pool, pool.assign():
        result = s.solve(s.parse("2 .\n. 2"))
    assert (result.status, result.cause) == ("unknown", "crash") and "too many processes" in result.reason
    assert set(psutil.Process().children()) <= before
