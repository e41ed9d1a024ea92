"""What the tests share: a naive solver to judge by, random puzzles, and ways to run the command."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import time
import warnings
from contextlib import suppress
from itertools import product
from pathlib import Path

import psutil
import pytest

from shikaku_sat import Puzzle, convert, generate, load, parse
from shikaku_sat.conformance import cases
from shikaku_sat.explaining.ladder import Ladder
from shikaku_sat.explaining.state import ContradictionError
from shikaku_sat.search.candidates import find_candidates

ROOT = Path(__file__).parent.parent
TESTS = ROOT / "tests"
TOOLS = ROOT / ".tools"
PLUGINS = TESTS / "plugins"
EXAMPLES = ROOT / "instances" / "examples"
SMALL, AMBIGUOUS = EXAMPLES / "small-5x5.txt", EXAMPLES / "ambiguous-2x2.txt"
# No solver settles the first within half a minute. Each needs about a second for the other.
HARD, FAIRLY_HARD = (ROOT / "instances" / "punched" / f"unsolvable-{grade}.txt" for grade in (5, 2))
CORPUS = ROOT.parent / "shared" / "corpus"
COMMAND = [sys.executable, "-m", "shikaku_sat"]
# With these, Chromium calls nobody but the server of the test.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

TINY_PUZZLES = [
    *load(EXAMPLES)[:2],
    parse("2 . #\n? . 1\n"),
    parse("3 . 1\n. 2 .\n"),
    parse("3 .\n"),
    parse("1"),
    Puzzle(1, 1, [], [(0, 0)]),
]

brute_force = cases.brute_force
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the puzzle corpus is not at ../shared/corpus")
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such signal, call or file")
windows_only = pytest.mark.skipif(os.name != "nt", reason="only Windows does this; see .ci/windows")


def program(name):
    """Its path, or skip the test. CI must have them all."""
    folders = os.environ["PATH"], "/usr/games", TOOLS, TOOLS / "solvers" / "bin", TOOLS / "scip" / "bin"
    return _required(name, shutil.which(name, path=os.pathsep.join(map(str, folders))))


def system_file(path):
    return _required(path, path if os.path.exists(path) else None)


def tool_file(name):
    """One that .ci/tools fetched."""
    return _required(name, TOOLS / name if (TOOLS / name).exists() else None)


def _required(name, path):
    if path is None:
        (pytest.fail if os.environ.get("SHIKAKU_SAT_REQUIRE_TOOLS") else pytest.skip)(f"{name} is not installed")
    return path


def no_warning():
    return warnings.catch_warnings(action="error")


def exhaustive(*values):
    return [pytest.param(value, marks=pytest.mark.exhaustive) for value in values]


def quick_only(values, quick, name=lambda value: value):
    """All of them, with those not named in `quick` left to the exhaustive run."""
    return [value if name(value) in quick else exhaustive(value)[0] for value in values]


def corpus_table(name):
    with open(CORPUS / name, encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def random_puzzle(seed, largest=6):
    return cases.random_puzzle(seed, largest)


def as_sets(solutions):
    found = [frozenset(map(tuple, solution)) for solution in solutions]
    assert len(found) == len(set(found)), "a solution was listed twice"
    return set(found)


def command(*arguments, setup=None):
    """`setup` is Python code that the process runs first."""
    program = [sys.executable, "-c", f"{setup}\nimport shikaku_sat.__main__"] if setup else COMMAND
    return [*program, *map(str, arguments)]


def run(*arguments, stdin=None, env=None, cwd=None, setup=None):
    done = subprocess.run(
        command(*arguments, setup=setup),
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        errors="replace",  # Tables for people come in the locale's encoding, which on Windows is not UTF-8.
        env=os.environ | (env or {}),
        cwd=cwd,
        timeout=200,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def start(*arguments, setup=None, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command(*arguments, setup=setup), text=True, **pipes | options)


def on_a_terminal(*arguments, exit_code=0, stdout=None, setup=None, watch=lambda shown: None, **env):
    """What the command shows on a terminal, to which its output goes too unless `stdout` is given.

    `watch` gets all that has been shown, each time that there is more.
    """
    import pty

    leader, follower = pty.openpty()
    plain = {key: value for key, value in os.environ.items() if "COLOR" not in key}
    env = plain | {"TERM": "xterm"} | env
    process = start(*arguments, setup=setup, stdout=stdout or follower, stderr=follower, env=env)
    os.close(follower)
    seen = b""
    with open(leader, "rb", buffering=0) as screen, suppress(OSError):
        while chunk := screen.read(4096):
            seen += chunk
            watch(seen.decode(errors="replace"))
    assert process.wait() == exit_code, seen
    return seen.decode()


def endless():
    """No solver refutes this in any time that matters; only `auto` sees why it has no solution."""
    return convert(next(generate(40, 82, family="bottleneck", seed=0)), "tatham").strip()


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def workers_of(pid):
    def is_worker(child):
        # A child may end while it is being looked at.
        with suppress(psutil.NoSuchProcess):
            return "keeper.py" not in " ".join(child.cmdline())

    return list(filter(is_worker, psutil.Process(pid).children()))


def busy_descendants(pid, cpu_seconds=0.6):
    """All of a process's descendants, the busiest first, once that has worked this long."""

    def at_work():
        with suppress(psutil.NoSuchProcess):
            worked = {each: sum(each.cpu_times()[:2]) for each in psutil.Process(pid).children(recursive=True)}
            return max(worked.values(), default=0) > cpu_seconds and sorted(worked, key=worked.get, reverse=True)

    return wait_for(at_work)


def trominoes(side):
    """Its solutions would be tilings by straight trominoes. On a side of 2 mod 3, a colouring rules them out."""
    clues = [(row, col, 3) for row, col in product(range(side), repeat=2) if (row + col) % 3 == 0]
    return Puzzle(side, side, [*clues, (side // 6 * 3, side // 6 * 3 + 1, 1)])


def doc_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def varied_puzzles():
    yield from (random_puzzle(seed, 8) for seed in range(600))
    yield from generate(13, 17, family="mixed", count=40, seed=1)
    yield from generate(6, 8, family="equal-area", area=4, count=30, seed=1)


def left_by(puzzle, level):
    """Each clue's candidates once the ladder, our plain reference, has run out; None for a contradiction."""
    ladder = Ladder(puzzle, find_candidates(puzzle))
    try:
        ladder.run(level)
    except ContradictionError:
        return None
    return [{ladder.state.rectangles[each] for each in own} for own in ladder.state.options]


def lines_of(path):
    return json_lines(path.read_text())


def whole_lines(path):
    return path.read_text().count("\n") if path.exists() else 0


def write_results(path, runs, **fields):
    """A results file in format version 1. A run is (instance, backend, seconds or None, more fields)."""
    template = json.loads((TESTS / "frozen" / "results-1.jsonl").read_text())
    with path.open("w") as file:
        for name, backend, seconds, *more in runs:
            which = {"instance": name, "hash": name, "backend": backend, "timeout": 10, "solution": None}
            outcome = {"status": "multiple", "cause": None} if seconds else {"status": "unknown", "cause": "timeout"}
            line = template | which | outcome | {"seconds": seconds or 10} | fields | dict(*more)
            file.write(json.dumps(line) + "\n")
    return path
