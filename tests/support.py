"""What the tests share: a naive solver to judge by, random puzzles, and ways to run the command."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from random import Random

import psutil
import pytest

from shikaku_sat import Puzzle

ROOT = Path(__file__).parent.parent
TESTS = ROOT / "tests"
EXAMPLES = ROOT / "instances" / "examples"
SMALL, AMBIGUOUS = EXAMPLES / "small-5x5.txt", EXAMPLES / "ambiguous-2x2.txt"
CORPUS = ROOT.parent / "shared" / "corpus"
COMMAND = [sys.executable, "-m", "shikaku_sat"]

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the puzzle corpus is not at ../shared/corpus")


def program(name):
    """Its path, or skip the test. CI must have them all."""
    path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if path is None:
        (pytest.fail if os.environ.get("SHIKAKU_SAT_REQUIRE_TOOLS") else pytest.skip)(f"{name} is not installed")
    return path


def corpus_table(name):
    with open(CORPUS / name) as file:
        return list(csv.DictReader(file, delimiter="\t"))


def brute_force(puzzle):
    """Every solution, as a frozenset of (top, left, height, width), straight from the rules."""
    clues = {(row, col): area for row, col, area in puzzle.clues}

    def extend(free, laid):
        if not free:
            yield frozenset(laid)
            return
        top, left = min(free)
        for height, width in product(range(1, puzzle.rows - top + 1), range(1, puzzle.cols - left + 1)):
            cells = set(product(range(top, top + height), range(left, left + width)))
            inside = [clues[cell] for cell in cells if cell in clues]
            if cells <= free and inside in ([None], [len(cells)]):
                yield from extend(free - cells, [*laid, (top, left, height, width)])

    return set(extend(set(product(range(puzzle.rows), range(puzzle.cols))) - puzzle.holes, []))


def random_puzzle(seed, largest=6, plain=False):
    """A planted tiling; often with ? clues and holes, and often spoiled by swapping or changing clues."""
    rng = Random(seed)
    rows, cols = rng.randint(1, largest), rng.randint(2, largest)
    rows, cols = rng.sample([rows, cols], 2)
    unknown, holed = (0, 0) if plain else (rng.choice([0, 0, 0.25]), rng.choice([0, 0, 0.15]))
    only_area = rng.choice([None, None, 2, 4])
    free, clues, holes = set(product(range(rows), range(cols))), [], []
    while free:
        top, left = min(free)
        boxes = [
            list(product(range(top, top + height), range(left, left + width)))
            for height, width in product(range(1, 5), repeat=2)
        ]
        fitting = [box for box in boxes if free.issuperset(box) and len(box) <= 8]
        cells = rng.choice([box for box in fitting if len(box) == only_area] or fitting[1:] or fitting)
        if rng.random() < holed:
            holes += cells[:1]
            free -= set(cells[:1])
            continue
        free -= set(cells)
        clues.append([*rng.choice(cells), None if rng.random() < unknown else len(cells)])
    damage = rng.random()
    if damage < 0.25 and len(clues) > 1:
        one, other = rng.sample(clues, 2)
        one[2], other[2] = other[2], one[2]
    elif damage < 0.3 and clues:
        rng.choice(clues)[2] = rng.randint(1, 6)
    elif damage < 0.45 and clues:
        empty = set(product(range(rows), range(cols))) - {(row, col) for row, col, _ in clues} - set(holes)
        if empty:
            rng.choice(clues)[:2] = rng.choice(sorted(empty))
    return Puzzle(rows, cols, clues, holes)


def as_sets(solutions):
    found = [frozenset(map(tuple, solution)) for solution in solutions]
    assert len(found) == len(set(found)), "a solution was listed twice"
    return set(found)


def run(*arguments, stdin=None, env=None, cwd=None):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        cwd=cwd,
        timeout=200,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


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


def busy_descendants(pid, cpu_seconds=0.6):
    """All of a process's descendants, once they have together worked this long."""

    def at_work():
        family = psutil.Process(pid).children(recursive=True)
        return sum(sum(each.cpu_times()[:2]) for each in family) > cpu_seconds and family

    return wait_for(at_work)


def trominoes(side):
    """Its solutions would be tilings by straight trominoes. On a side of 2 mod 3, a colouring rules them out."""
    clues = [(row, col, 3) for row, col in product(range(side), repeat=2) if (row + col) % 3 == 0]
    return Puzzle(side, side, [*clues, (side // 6 * 3, side // 6 * 3 + 1, 1)])


def doc_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
