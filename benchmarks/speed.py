"""Solving plus the uniqueness verdict against the CP-SAT yardstick.

python benchmarks/speed.py                   # on the corpus
python benchmarks/speed.py --fresh 7         # on instances generated from seed 7
python benchmarks/speed.py --rival ./tatham  # against a program that reads game IDs, such as tatham.c
"""

import argparse
import compileall
import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from timing import CORPUS, ROOT, heading, in_turns, row, run_command, shown
from yardstick import yardstick

import shikaku_sat as s
from shikaku_sat.runtime.arrays import BUILD_KIND

COPIES = 20
HARD_TIMEOUT = 60
NAMED_BACKENDS = ("glucose", "cadical", "minicard", "cpsat", "z3")

Sets = dict[str, list[s.Puzzle]]
# The status, or None after a timeout, and the seconds.
Outcome = tuple[str | None, float]


def corpus_sets() -> Sets:
    patterns = {
        "janko": "janko",
        **{name: f"large/{name}.txt" for name in ("mixed-100", "mixed-1000", "big-clues-200")},
        "equal": "hard/equal-*",
        "punched": "punched",
    }
    return {name: [p for path in sorted(CORPUS.glob(glob)) for p in s.load(path)] for name, glob in patterns.items()}


def fresh_sets(seed: int) -> Sets:
    def made(rows: int, cols: int, **options: object) -> list[s.Puzzle]:
        return list(s.generate(rows, cols, seed=seed, **options))

    equal = [(48, 6), (48, 12), (48, 24), (60, 6), (60, 12), (72, 6)]
    return {
        "janko": [p for size in ((10, 10), (12, 12), (14, 18), (20, 25)) for p in made(*size, count=125)],
        **{f"mixed-{side}": made(side, side, family="mixed") for side in (100, 1000)},
        "big-clues-200": made(200, 200, family="mixed", max_area=200),
        "equal": [p for side, area in equal for p in made(side, side, family="equal-area", area=area, count=2)],
        "punched": [p for side in (30, 33, 36) for p in made(side, side, family="punched", count=6)],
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


def hard_boards(sets: Sets) -> None:
    """Each board once, with the same time limit for both sides. Luck matters here, so the median is shown too."""
    heading("hard boards", "yardstick", "ours", "times faster", "on the median board", "timeouts of each")
    for name in ("equal", "punched"):
        theirs, ours = zip(*map(both_outcomes, sets[name]), strict=True)
        their_total, our_total = (sum(taken for _, taken in side) for side in (theirs, ours))
        ratios = [their_time / our_time for (_, their_time), (_, our_time) in zip(theirs, ours, strict=True)]
        timeouts = [sum(status is None for status, _ in side) for side in (theirs, ours)]
        overall = their_total / our_total
        row(name, shown(their_total), shown(our_total), f"{overall:.1f}", f"{median(ratios):.1f}", timeouts)


def both_outcomes(puzzle: s.Puzzle) -> tuple[Outcome, Outcome]:
    started = time.perf_counter()
    status = yardstick(puzzle, HARD_TIMEOUT)
    theirs = (None if status == "unknown" else status, time.perf_counter() - started)
    started = time.perf_counter()
    result = s.solve(puzzle, timeout=HARD_TIMEOUT)
    ours = (None if result.cause else result.status, time.perf_counter() - started)
    assert theirs[0] == ours[0] or None in (theirs[0], ours[0])
    return theirs, ours


def many_puzzles(puzzles: list[s.Puzzle], scratch: Path) -> None:
    (ids := scratch / "ids.txt").write_text(s.convert(puzzles * COPIES, "tatham"))
    (grids := scratch / "grids.txt").write_text(s.convert(puzzles * COPIES, "grid"))
    commands = [[ids], [grids], [ids, "--timeout", 10]]
    sides = [partial(run_command, ["solve", "--jobs", "1", *map(str, command)]) for command in commands]
    once, as_ids, as_grids, limited = in_turns([lambda: list(map(yardstick, puzzles)), *sides], 7)
    theirs = once * COPIES
    row(f"janko x {COPIES}, the whole command", "auto", shown(theirs), shown(as_ids), f"{theirs / as_ids:.1f}")
    row("the same as grids", "auto", "", shown(as_grids), f"{as_grids / as_ids:.2f} x the time of game IDs")
    row("the same with --timeout", "auto", "", shown(limited), f"{limited / as_ids:.2f} x the time without")


def against_programs(puzzles: list[s.Puzzle], programs: list[str], scratch: Path) -> None:
    (ids := scratch / "ids.txt").write_text(s.convert(puzzles * COPIES, "tatham"))
    printed: dict[str, str] = {}

    def run_rival(program: str) -> None:
        with ids.open() as lines:
            printed[program] = subprocess.check_output([program], stdin=lines, text=True).strip()

    our_command = partial(run_command, ["solve", "--jobs", "1", str(ids)])
    ours, *times = in_turns([our_command, *(partial(run_rival, program) for program in programs)], 7)
    heading("program", "its time", "our whole command", "times faster", "what it printed")
    for program, theirs in zip(programs, times, strict=True):
        row(program, shown(theirs), shown(ours), f"{theirs / ours:.2f}", printed[program])


def checking(puzzles: list[s.Puzzle]) -> None:
    solutions = [s.solve(puzzle).solutions[0] for puzzle in puzzles]
    solving, checks = in_turns([lambda: list(map(s.solve, puzzles)), lambda: list(map(s.check, puzzles, solutions))], 7)
    row("janko, `check` of each solution", "", "", shown(checks), f"{checks / solving:.2f} x the time of `solve`")


def listing() -> None:
    (puzzle,), found = s.generate(6, 8, family="dominoes"), []
    (taken,) = in_turns([lambda: found.append(sum(1 for _ in s.iter_solutions(puzzle)))], 5)
    row(f"all {found[0]:,} solutions of the 6x8 dominoes", shown(taken), f"{found[0] / taken:,.0f} a second")


def million_cells(puzzle: s.Puzzle, scratch: Path) -> None:
    (path := scratch / "large.txt").write_text(s.convert(puzzle))

    def measure(*flags: str) -> None:
        peaks: list[float] = []
        (taken,) = in_turns([lambda: peaks.append(run_command(["solve", str(path), *flags]))], 3)
        row(" ".join(["mixed-1000, the whole command", *flags]), shown(taken), f"{max(peaks):.0f} MiB")

    measure()
    measure("--json")


def start_up() -> None:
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
    parser.add_argument("--janko-only", action="store_true")
    parser.add_argument("--hard-only", action="store_true")
    parser.add_argument("--rival", action="append", metavar="PROGRAM")
    options = parser.parse_args()
    seed = options.fresh
    if seed is None and not CORPUS.is_dir():
        parser.error(f"there is no corpus at {CORPUS}; use --fresh SEED")
    sets = corpus_sets() if seed is None else fresh_sets(seed)
    # Neither side should pay for the collector scanning the puzzles held here.
    gc.freeze()
    for puzzle in (sets["janko"][0], sets["mixed-100"][0], sets["equal"][0]):
        s.solve(puzzle)
    s.solve(sets["equal"][0], timeout=HARD_TIMEOUT)
    for solver in (yardstick, *map(status_by, NAMED_BACKENDS)):
        solver(sets["janko"][0])
    # An installed package has its bytecode.
    compileall.compile_dir(ROOT / "shikaku_sat", quiet=1)

    print(f"core: {BUILD_KIND}")
    if options.rival:
        with tempfile.TemporaryDirectory() as scratch:
            against_programs(sets["janko"], options.rival, Path(scratch))
        return
    if options.hard_only:
        hard_boards(sets)
        return
    heading("work", "backend", "yardstick", "ours", "times faster")
    compare("janko", sets["janko"], "auto", 7)
    for backend in NAMED_BACKENDS:
        compare("janko", sets["janko"], backend, 3 if backend in ("cpsat", "z3") else 7)
    if options.janko_only:
        return
    with tempfile.TemporaryDirectory() as scratch:
        many_puzzles(sets["janko"], Path(scratch))
        checking(sets["janko"])
        compare("mixed-100", sets["mixed-100"], "auto", 15)
        compare("big-clues-200", sets["big-clues-200"], "auto", 3)
        hard_boards(sets)

        heading("work", "ours", "memory or ratio")
        million_cells(*sets["mixed-1000"], Path(scratch))
    listing()
    start_up()


if __name__ == "__main__":
    main()
