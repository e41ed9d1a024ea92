"""Solving plus the uniqueness verdict against the CP-SAT yardstick.

python benchmarks/speed.py            # on the corpus
python benchmarks/speed.py --fresh 7  # on instances generated from seed 7
"""

import argparse
import compileall
import gc
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import CORPUS, heading, in_turns, row, shown
from yardstick import yardstick

import shikaku_sat as s

Sets = dict[str, list[s.Puzzle]]


def corpus_sets() -> Sets:
    patterns = {
        "janko": "janko",
        **{name: f"large/{name}.txt" for name in ("mixed-100", "mixed-316", "mixed-1000", "big-clues-200")},
        "equal": "hard/equal-*",
        "bottleneck": "hard/bottleneck-*",
    }
    return {name: [p for path in sorted(CORPUS.glob(glob)) for p in s.load(path)] for name, glob in patterns.items()}


def fresh_sets(seed: int) -> Sets:
    def made(rows: int, cols: int, **options: object) -> list[s.Puzzle]:
        return list(s.generate(rows, cols, seed=seed, **options))

    equal = [(48, 6), (48, 12), (48, 24), (60, 6), (60, 12), (72, 6)]
    return {
        "janko": [p for size in ((10, 10), (12, 12), (14, 18), (20, 25)) for p in made(*size, count=125)],
        **{f"mixed-{side}": made(side, side, family="mixed") for side in (100, 316, 1000)},
        "big-clues-200": made(200, 200, family="mixed", max_area=200),
        "equal": [p for side, area in equal for p in made(side, side, family="equal-area", area=area, count=2)],
        "bottleneck": [p for side in (10, 14, 20, 30) for p in made(side, 2 * side + 2, family="bottleneck")],
    }


def status_by(backend: str) -> Callable[[s.Puzzle], str]:
    return lambda puzzle: s.solve(puzzle, backend=backend).status


def compare(name: str, puzzles: list[s.Puzzle], backend: str, rounds: int) -> None:
    verdicts: list[list[str]] = []
    sides = [lambda f=f: verdicts.append([f(p) for p in puzzles]) for f in (yardstick, status_by(backend))]
    theirs, ours = in_turns(sides, rounds)
    # A yardstick that gives up counts only its time limit, which flatters it.
    assert all(their in (our, "unknown") for their, our in zip(*verdicts[:2], strict=True))
    row(name, backend, shown(theirs), shown(ours), f"{theirs / ours:.1f}")


def peak_megabytes(puzzle: s.Puzzle) -> float:
    """Of a process that reads the puzzle and solves it."""
    script = (
        "import sys, shikaku_sat as s; s.solve(s.parse(sys.stdin.read()));"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return int(subprocess.check_output([sys.executable, "-c", script], input=s.convert(puzzle), text=True)) / 1024


def start_up() -> None:
    # An installed package has its bytecode.
    compileall.compile_dir(Path(s.__file__).parent, quiet=1)
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(s.convert(s.generate(10, 10, seed=0)))
        file.flush()
        solve = [Path(sys.executable).with_name("shikaku-sat"), "solve", file.name, "--backend"]
        commands = [[sys.executable, "-c", "import typer, pysat.solvers"], [*solve, "auto"], [*solve, "glucose"]]
        base, *times = in_turns([partial(subprocess.check_output, command) for command in commands], 21)
    for backend, taken in zip(("auto", "glucose"), times, strict=True):
        row(f"whole process, 10x10, {backend}", shown(taken), f"{taken / base:.2f} x importing typer and pysat")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fresh", type=int, metavar="SEED")
    seed = parser.parse_args().fresh
    if seed is None and not CORPUS.is_dir():
        parser.error(f"there is no corpus at {CORPUS}; use --fresh SEED")
    sets = corpus_sets() if seed is None else fresh_sets(seed)
    # Neither side should pay for the collector scanning the puzzles held here.
    gc.freeze()
    for puzzle in (sets["janko"][0], sets["mixed-100"][0], sets["equal"][0]):
        s.solve(puzzle)
    for solver in (yardstick, status_by("glucose")):
        solver(sets["janko"][0])

    heading("work", "backend", "yardstick", "ours", "times faster")
    compare("janko", sets["janko"], "auto", 11)
    compare("janko", sets["janko"], "glucose", 5)
    compare("mixed-100", sets["mixed-100"], "auto", 15)
    compare("big-clues-200", sets["big-clues-200"], "auto", 3)
    compare("equal", sets["equal"], "auto", 1)

    heading("work", "ours", "ratio")
    small, large = in_turns([partial(s.solve, *sets[name]) for name in ("mixed-316", "mixed-1000")], 5)
    megabytes = peak_megabytes(*sets["mixed-1000"])
    row("mixed-1000", f"{shown(large)}, {megabytes:.0f} MiB", f"{large / small:.1f} x mixed-316")
    base, *times = in_turns([partial(s.solve, p) for p in (*sets["mixed-100"], *sets["bottleneck"])], 15)
    for puzzle, taken in zip(sets["bottleneck"], times, strict=True):
        assert s.solve(puzzle).status == "unsolvable"
        row(f"bottleneck-{puzzle.rows}", shown(taken), f"{taken / base:.2f} x mixed-100")
    start_up()


if __name__ == "__main__":
    main()
