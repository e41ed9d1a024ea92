"""Each command at a usual size and at ten times that, with the growth of its time and its memory.

python benchmarks/growth.py           # all of them
python benchmarks/growth.py explain   # those whose name has this word
"""

import argparse
import compileall
import json
import tempfile
from collections.abc import Callable
from itertools import product
from math import isqrt
from pathlib import Path
from random import Random
from typing import NamedTuple

from timing import ROOT, heading, in_turns, row, run_command, shown

import shikaku_sat as s

GROWTH = 10
ROUNDS = 3


class Job(NamedTuple):
    name: str
    # From the factor of its size, 1 or GROWTH, to the puzzles or to a text that holds none.
    puzzles: Callable[[int], list[s.Puzzle] | str]
    # IN stands for the puzzles' file, COUNT for their number, ANSWER for a solution and OUT for an output.
    # Only the last command is measured.
    commands: list[str]
    exit_code: int = 0


def unique(factor: int) -> list[s.Puzzle]:
    side = isqrt(8_100 * factor)
    return list(s.generate(side, side, seed=1))


def pack(factor: int) -> list[s.Puzzle]:
    return list(s.generate(10, 10, count=100 * factor, seed=1))


def dominoes(factor: int) -> list[s.Puzzle]:
    """These have 18,061 and 167,089 solutions."""
    return list(s.generate(*((4, 10) if factor == 1 else (6, 8)), family="dominoes"))


def blocks(factor: int) -> list[s.Puzzle]:
    rows, cols = (60, 90) if factor == 1 else (240, 240)
    rng, corners = Random(1), product(range(0, rows, 30), range(0, cols, 30))
    return [s.Puzzle(rows, cols, [(top + rng.randrange(30), left + rng.randrange(30), 900) for top, left in corners])]


def one_clue(factor: int) -> list[s.Puzzle]:
    side = isqrt(4_000 * factor)
    return [s.Puzzle(side, side, [(side // 3, side // 2, side * side)])]


def strip(factor: int) -> list[s.Puzzle]:
    half = 450 * factor
    return [s.Puzzle(1, 2 * half, [(0, half // 2, half), (0, half + half // 2, half)])]


def one_large_clue(factor: int) -> list[s.Puzzle]:
    side = isqrt(625_000 * factor)
    return [s.Puzzle(side, side, [(side // 3, side // 2, side * side)])]


def repeated(start: str, part: str, megabytes: int) -> Callable[[int], str]:
    return lambda factor: start + part * (megabytes * factor * 10**6 // len(part))


JOBS = [
    Job("solve, 90x90", unique, ["solve IN"]),
    Job("solve on glucose, 90x90", unique, ["solve IN --backend glucose"]),
    Job("solve, 100 puzzles", pack, ["solve IN"]),
    Job("solve, 18,061 solutions as JSON", dominoes, ["solve IN --max-solutions 0 --json"]),
    Job("solve, 6 blocks of 30x30", blocks, ["solve IN"]),
    Job("count, 90x90", unique, ["count IN"]),
    Job("check, 90x90", unique, ["check IN ANSWER"]),
    Job("explain, 90x90", unique, ["explain IN"]),
    Job("explain, 63x63 with one clue", one_clue, ["explain IN"]),
    Job("explain, 1x900 with two clues", strip, ["explain IN"]),
    Job("export, 90x90", unique, ["export IN -o OUT"]),
    Job("prove, 90x90", unique, ["prove IN -o OUT"]),
    Job("verify, 90x90", unique, ["prove IN -o OUT", "verify OUT"]),
    Job("convert, 100 puzzles", pack, ["convert IN --to json -o OUT"]),
    Job("survey, 100 puzzles", pack, ["survey IN"]),
    Job("book, 100 puzzles", pack, ["book IN -o OUT.pdf"]),
    Job("repair, 90x90", unique, ["repair IN -o OUT"]),
    Job("generate, 100 puzzles", pack, ["generate 10x10 --count COUNT --seed 1 -o OUT"]),
    Job("report, 100 runs", pack, ["bench IN --backend auto -o OUT", "report OUT"]),
    Job("explain, 790x790 with one clue", one_large_clue, ["explain IN"]),
    Job("prove by weights, 790x790 with one clue", one_large_clue, ["prove IN --method weights -o OUT"]),
    Job("refusing a picture of each step, 90x90", unique, ["explain IN --picture OUT.pdf --timeout 30"], 2),
    Job("refusing 24 MB of `[],`", repeated("[", "[],", 24), ["solve IN"], 2),
    Job("refusing 25 MB of dots", repeated("", "." * 5_000 + "\n", 25), ["solve IN"], 2),
]


def measure(job: Job, factor: int) -> tuple[float, float]:
    """Seconds and MiB."""
    with tempfile.TemporaryDirectory() as scratch:
        puzzles = job.puzzles(factor)
        Path(scratch, "IN").write_text(puzzles if isinstance(puzzles, str) else s.convert(puzzles))
        words = {name: str(Path(scratch, name)) for name in ("IN", "OUT", "OUT.pdf", "ANSWER")}
        words["COUNT"] = str(len(puzzles))
        if "ANSWER" in job.commands[-1] and not isinstance(puzzles, str):
            Path(words["ANSWER"]).write_text(json.dumps(s.solve(puzzles[0]).solutions[0].to_json()))
        *preparations, measured = ([words.get(word, word) for word in command.split()] for command in job.commands)
        for command in preparations:
            run_command(command)
        peaks: list[float] = []
        (seconds,) = in_turns([lambda: peaks.append(run_command(measured, exit_code=job.exit_code))], ROUNDS)
    return seconds, max(peaks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="")
    word = parser.parse_args().word
    compileall.compile_dir(ROOT / "shikaku_sat", quiet=1)
    heading("job", "at that size", f"at {GROWTH} times that", "growth of time", "of memory")
    for job in JOBS:
        if word in job.name:
            (time, memory), (more_time, more_memory) = measure(job, 1), measure(job, GROWTH)
            sizes = f"{shown(time)}, {memory:.0f} MiB", f"{shown(more_time)}, {more_memory:.0f} MiB"
            row(job.name, *sizes, f"{more_time / time:.1f}", f"{more_memory / memory:.1f}")


if __name__ == "__main__":
    main()
