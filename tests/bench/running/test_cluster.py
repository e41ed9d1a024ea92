"""A real Dask cluster on loopback."""

import json
import subprocess
import sys

import psutil
import pytest
from support import EXAMPLES, PLUGINS, SMALL, endless, is_gone, lines_of, run, start, wait_for, whole_lines

pytest.importorskip("distributed")
pytestmark = pytest.mark.exhaustive

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    """Its workers start in another folder, and get no path to the puzzles."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self, *arguments):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": self.folder}
        self.processes.append(subprocess.Popen([sys.executable, "-m", "dask", *arguments, *LOCAL], **quiet))
        return self.processes[-1]

    def add_worker(self, threads=1):
        return self.start("worker", self.address, "--nthreads", str(threads), "--no-nanny")


@pytest.fixture
def cluster(tmp_path):
    cluster, described = Cluster(tmp_path), tmp_path / "scheduler.json"
    try:
        cluster.start("scheduler", "--port", "0", "--scheduler-file", described)
        wait_for(lambda: described.exists() and described.read_text().endswith("}"))
        cluster.address = json.loads(described.read_text())["address"]
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


def test_a_lost_worker_costs_no_run(cluster, tmp_path):
    doomed, _ = cluster.add_worker(), cluster.add_worker()
    path, plugin = tmp_path / "r", f"{PLUGINS}/my_plugins.py:CONFLICTS"
    options = ["--backend", "cadical", "--encoding", plugin, "--scheduler", cluster.address]
    assert run("bench", "examples", *options, "-o", tmp_path / "easy", cwd=EXAMPLES.parent).returncode == 0
    assert [line["cause"] for line in lines_of(tmp_path / "easy")] == [None] * 3
    cluster.processes.append(bench := start("bench", endless(), *options, "--timeout", 0.2, "--repeat", 12, "-o", path))
    wait_for(lambda: whole_lines(path) > 2)
    solvers = wait_for(psutil.Process(doomed.pid).children)
    doomed.kill()
    assert whole_lines(path) < 12 and bench.wait(timeout=120) == 0
    wait_for(lambda: all(map(is_gone, solvers)))
    lines = lines_of(path)
    assert len(lines) == len({(line["instance"], line["seed"]) for line in lines}) == 12
    assert {line["cause"] for line in lines} == {"timeout"}


def test_a_run_that_kills_four_workers_costs_only_itself(cluster, tmp_path):
    for _ in range(5):
        cluster.add_worker(threads=2)
    # Its parent is our worker, whose parent is Dask's.
    killer = f'"{sys.executable}" -c "import psutil; psutil.Process().parent().parent().kill()"'
    arguments = [
        "bench",
        SMALL,
        "-o",
        tmp_path / "r",
        "--backend",
        "dfs",
        "--backend",
        "glucose",
        "--encoding",
        "cover",
    ]
    arguments += ["--solver-command", killer, "--scheduler", cluster.address]
    done = run(*arguments)
    lost, *solved = sorted(lines_of(tmp_path / "r"), key=lambda line: line["backend"])
    assert (done.returncode, lost["status"], lost["cause"]) == (0, "unknown", "crash")
    assert [line["status"] for line in solved] == ["unique"] * 2
    assert "4 workers" in lost["reason"] and "died" in lost["reason"] and "machines" not in done.stderr
    assert "3 of 3 runs are already" in run(*arguments).stderr


def test_a_lost_scheduler_gets_one_message(cluster, tmp_path):
    cluster.add_worker()
    options = ["--backend", "dfs", "--repeat", 9999, "--scheduler", cluster.address, "-o", tmp_path / "r"]
    cluster.processes.append(bench := start("bench", SMALL, *options))
    wait_for(lambda: whole_lines(tmp_path / "r"))
    cluster.processes[0].kill()
    said = [line for line in bench.communicate(timeout=120)[1].splitlines() if "no workers" not in line]
    assert bench.returncode == 3 and len(said) == 1 and "was lost; run the same command" in said[0]
