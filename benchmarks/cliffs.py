"""A seeded hunt for boards on which `auto` is slower than plain CaDiCaL.

python benchmarks/cliffs.py --seed 1 --boards 200   # generated boards
python benchmarks/cliffs.py --punched --boards 100  # hard boards of that family alone
python benchmarks/cliffs.py --corpus                # the known ones
"""

import argparse
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from random import Random
from statistics import median

from timing import CORPUS, heading, row, shown

import shikaku_sat as s

ALLOWED = 1.5
# Below this, the machine's noise is as large as the difference.
NOISE_SECONDS = 0.02


def size(rng: Random, step: int = 1) -> tuple[int, int]:
    """From small to large, and one time in four thin, lying or standing."""
    if rng.random() < 0.25:
        rows, cols = rng.choice([2, 4, 6, 12]), rng.choice([60, 240, 600])
    else:
        rows = rng.choice([12, 24, 36, 48, 72])
        cols = rows + rng.choice([0, 12])
    rows, cols = (side + -side % step for side in (rows, cols))
    return (rows, cols) if rng.random() < 0.5 else (cols, rows)


def generated(rng: Random, rows: int, cols: int, **options: object) -> s.Puzzle:
    return next(s.generate(rows, cols, seed=rng.randrange(10**6), **options))


def mixed(rng: Random) -> s.Puzzle:
    return generated(rng, *size(rng), family="mixed", max_area=rng.choice([6, 16, 40, 120]))


def narrow_range(rng: Random) -> s.Puzzle:
    least = rng.choice([4, 6, 8])
    return generated(rng, *size(rng, 2), family="mixed", min_area=least, max_area=2 * least)


def equal_area(rng: Random) -> s.Puzzle:
    area = rng.choice([2, 3, 4, 6, 8, 12])
    return generated(rng, *size(rng, 4 if area == 8 else 2), family="equal-area", area=area)


def bottleneck(rng: Random) -> s.Puzzle:
    side = rng.choice([4, 6, 8, 12])
    return generated(rng, side, 2 * side + 2, family="bottleneck")


def blocks(rng: Random) -> s.Puzzle:
    """A few large squares, each with its clue anywhere."""
    side, across = rng.choice([6, 12, 20, 30]), rng.choice([2, 3, 4, 6])
    corners = product(range(0, side * across, side), repeat=2)
    clues = [(top + rng.randrange(side), left + rng.randrange(side), side * side) for top, left in corners]
    return s.Puzzle(side * across, side * across, clues)


def trominoes(rng: Random) -> s.Puzzle:
    """Straight trominoes round one 1, which a colouring allows in only a few places."""
    side = rng.choice([8, 11, 14, 17])
    cells = list(product(range(side), repeat=2))
    one = rng.choice([cell for cell in cells if sum(cell) % 3 == 1])
    return s.Puzzle(side, side, [*((*cell, 3) for cell in cells if sum(cell) % 3 == 0), (*one, 1)])


FAMILIES: list[Callable[[Random], s.Puzzle]] = [
    mixed,
    narrow_range,
    equal_area,
    equal_area,
    bottleneck,
    blocks,
    trominoes,
]


def varied(puzzle: s.Puzzle, rng: Random) -> tuple[str, s.Puzzle]:
    clues = list(puzzle.clues)
    change = rng.choice(["as made", "as made", "a few ?", "many ?", "clues moved"])
    if "?" in change:
        share = 0.03 if "few" in change else 0.4
        clues = [clue._replace(area=None) if rng.random() < share else clue for clue in clues]
    elif change == "clues moved":
        empty = sorted(set(product(range(puzzle.rows), range(puzzle.cols))) - {clue[:2] for clue in clues})
        for index, cell in zip(rng.sample(range(len(clues)), 2), rng.sample(empty, 2), strict=True):
            clues[index] = s.Clue(*cell, clues[index].area)
    return change, s.Puzzle(puzzle.rows, puzzle.cols, clues)


def boards(seed: int, count: int) -> Iterator[tuple[str, s.Puzzle]]:
    for number in range(count):
        rng = Random(f"{seed}/{number}")
        family = rng.choice(FAMILIES)
        change, puzzle = varied(family(rng), rng)
        yield f"{number}: {family.__name__} {puzzle.rows}x{puzzle.cols}, {change}", puzzle


def punched_boards(seed: int, count: int) -> Iterator[tuple[str, s.Puzzle]]:
    for number in range(count):
        rng = Random(f"{seed}/{number}")
        side, share = rng.choice([27, 30, 33]), rng.choice([0.02, 0.025, 0.03])
        yield f"{number}: punched {side}x{side}, {share}", generated(rng, side, side, family="punched", share=share)


def timed(puzzle: s.Puzzle, backend: str, timeout: float) -> tuple[str, float]:
    result = s.solve(puzzle, backend=backend, timeout=timeout)
    return ("unknown", timeout) if result.cause else (result.status, result.stats["seconds"])


def compare(puzzle: s.Puzzle, timeout: float) -> tuple[str, float, float]:
    (verdict, theirs), (our_verdict, ours) = timed(puzzle, "cadical", timeout), timed(puzzle, "auto", 2 * timeout)
    assert verdict == our_verdict or "unknown" in (verdict, our_verdict), s.convert(puzzle)
    if ours > ALLOWED * theirs and verdict != "unknown":
        # A second look tells a cliff from a slow spell, or from a first import.
        theirs, ours = (
            min(theirs, timed(puzzle, "cadical", timeout)[1]),
            min(ours, timed(puzzle, "auto", 2 * timeout)[1]),
        )
    return verdict, theirs, ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--boards", type=int, default=200)
    parser.add_argument("--timeout", type=float, default=4)
    parser.add_argument("--corpus", action="store_true")
    parser.add_argument("--punched", action="store_true")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the cliffs here")
    options = parser.parse_args()
    subjects = (punched_boards if options.punched else boards)(options.seed, options.boards)
    if options.corpus:
        subjects = ((Path(puzzle.name).stem, puzzle) for puzzle in s.load(CORPUS / "cliffs"))
    ratios, cliffs, unfinished = [], 0, 0
    heading("board", "cadical says", "cadical", "auto", "ratio")
    for name, puzzle in subjects:
        verdict, theirs, ours = compare(puzzle, options.timeout)
        is_cliff = verdict != "unknown" and ours > ALLOWED * theirs + NOISE_SECONDS
        if verdict == "unknown":
            unfinished += 1
        else:
            ratios.append(ours / theirs)
        cliffs += is_cliff
        if is_cliff or options.corpus:
            row(name, verdict, shown(theirs), shown(ours), f"{ours / theirs:.2f}")
        if is_cliff and options.keep:
            (options.keep / f"{options.seed}-{name.partition(':')[0]}.txt").write_text(s.convert(puzzle))
    print(f"\n{cliffs} cliffs in {len(ratios)} boards, with a median ratio of {median(ratios):.2f}")
    print(f"CaDiCaL did not finish {unfinished} more")


if __name__ == "__main__":
    main()
