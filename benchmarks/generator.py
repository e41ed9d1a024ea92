"""Time for each unique puzzle, against Simon Tatham's generator (Debian's sgt-puzzles)."""

import os
import shutil
import subprocess
from functools import partial
from statistics import fmean, median

from timing import CORPUS, heading, in_turns, row, seconds, shown

import shikaku_sat as s
from shikaku_sat.generation.unique.goal import profile_of


def ours(side: int, count: int, **options: str) -> None:
    list(s.generate(side, side, count=count, seed=1, **options))


def opening(puzzle: s.Puzzle) -> float:
    return profile_of(puzzle).opening / len(puzzle.clues)


def small_clues(rows: int, cols: int, grade: s.Grade | None, symmetry: str | None) -> tuple[float, float]:
    """Their share in 100 puzzles, and the time to make those."""
    puzzles: list[s.Puzzle] = []
    making = s.generate(rows, cols, count=100, seed=1, difficulty=grade, symmetry=symmetry)
    taken = seconds(partial(puzzles.extend, making))
    return fmean(clue.area in (1, 2, 3) for puzzle in puzzles for clue in puzzle.clues), taken


def main() -> None:
    program = shutil.which("sgt-rect", path=f"{os.environ['PATH']}:/usr/games")
    if not program:
        raise SystemExit("sgt-rect is not installed")
    ours(70, 1)
    heading("board", "sgt-rect", "ours", "times faster")
    # Its time for one 100x100 varies thirtyfold with the seed, so it takes many to make a mean.
    for side, count in ((15, 200), (50, 40), (100, 20)):
        command = [program, "--generate", str(count), f"{side}x{side}#1"]
        their_time, our_time = in_turns([partial(subprocess.check_output, command), partial(ours, side, count)], 1)
        row(f"{side}x{side}", shown(their_time / count), shown(our_time / count), f"{their_time / our_time:.2f}")

    heading("board", "ours", "per cell, against 50x50")
    sizes = {50: 36, 100: 9, 200: 2, 300: 1}
    times = in_turns([partial(ours, side, count) for side, count in sizes.items()], 1)
    for (side, count), taken in zip(sizes.items(), times, strict=True):
        row(f"{side}x{side}", shown(taken / count), f"{taken / count / side**2 / (times[0] / 36 / 50**2):.2f}")

    heading("15x15", "ours", "against ungraded")
    base, *times = in_turns([partial(ours, 15, 30), *(partial(ours, 15, 30, difficulty=g) for g in s.Grade)], 1)
    for grade, taken in zip(s.Grade, times, strict=True):
        row(grade, shown(taken / 30), f"{taken / base:.1f}")

    heading("hard 10x10", "puzzles", "placed by `cover` at the start: median", "mean")
    published = s.load(CORPUS / "janko") if CORPUS.exists() else []
    published = [each for each in published if (each.rows, each.cols) == (10, 10) and s.rate(each).grade == "hard"]
    for name, puzzles in (
        ("ours", list(s.generate(10, 10, difficulty="hard", count=100, seed=1))),
        ("janko", published),
    ):
        if shares := list(map(opening, puzzles)):
            row(name, len(shares), f"{median(shares):.0%}", f"{fmean(shares):.0%}")

    heading("12x18", "symmetry", "clues of 3 or less", "without symmetry", "time, over that without")
    for grade in (None, *s.Grade):
        plain_share, plain_time = small_clues(12, 18, grade, None)
        for symmetry in ("half-turn", "mirror"):
            share, taken = small_clues(12, 18, grade, symmetry)
            row(grade or "any grade", symmetry, f"{share:.0%}", f"{plain_share:.0%}", f"{taken / plain_time:.1f}")
    (share, taken), (plain_share, plain_time) = (small_clues(12, 12, None, each) for each in ("quarter-turn", None))
    row("12x12, any grade", "quarter-turn", f"{share:.0%}", f"{plain_share:.0%}", f"{taken / plain_time:.1f}")

    heading("filling a pattern of ? alone", "median", "slowest of 10")
    for side in (10, 17, 30):
        drafts = s.generate(side, side, symmetry="half-turn", count=10, seed=1)
        blanks = (s.Puzzle(side, side, [(y, x, None) for y, x, _ in each.clues]) for each in drafts)
        times = [seconds(partial(next, s.generate(pattern=each, seed=2))) for each in blanks]
        row(f"{side}x{side}", shown(median(times)), shown(max(times)))


if __name__ == "__main__":
    main()
