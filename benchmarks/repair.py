"""How often `repair` finds the puzzle that was meant, when it was typed with one mistake."""

from collections import defaultdict
from functools import partial
from random import Random
from statistics import fmean

from timing import CORPUS, heading, row, seconds, shown

import shikaku_sat as s
from shikaku_sat.puzzle.model import Cell, clue_at, open_cells

Clues = list[s.Clue]


def empty_cells(puzzle: s.Puzzle) -> list[Cell]:
    return [cell for cell in open_cells(puzzle) if cell not in clue_at(puzzle)]


def changed(puzzle: s.Puzzle, clue: s.Clue, rng: Random) -> Clues:
    """Half are one key off, and half are any other small number."""
    assert clue.area
    near = [clue.area + 1, clue.area - 1, int(f"{clue.area}{clue.area % 10}"), clue.area // 10]
    numbers = rng.choice([near, range(1, 17)])
    return [clue._replace(area=rng.choice([each for each in numbers if 0 < each != clue.area]))]


def slipped(puzzle: s.Puzzle, clue: s.Clue, rng: Random) -> Clues:
    beside = [(y, x) for y, x in empty_cells(puzzle) if abs(y - clue.row) + abs(x - clue.col) == 1]
    return [s.Clue(*rng.choice(beside), clue.area)] if beside else [clue]


def forgotten(puzzle: s.Puzzle, clue: s.Clue, rng: Random) -> Clues:
    return []


def spare(puzzle: s.Puzzle, clue: s.Clue, rng: Random) -> Clues:
    return [clue, s.Clue(*rng.choice(empty_cells(puzzle)), clue.area)]


# Each gives the clues that were typed in place of one.
MISTAKES = changed, slipped, forgotten, spare


def measure(name: str, puzzles: list[s.Puzzle]) -> None:
    rng = Random(1)
    trials: dict[str, list[tuple[bool, bool, float]]] = defaultdict(list)
    for puzzle in (each for each in puzzles if s.solve(each).status == "unique"):
        for mistake in MISTAKES:
            clue = rng.choice(puzzle.clues)
            others = [each for each in puzzle.clues if each != clue]
            typed = s.Puzzle(puzzle.rows, puzzle.cols, others + mistake(puzzle, clue, rng))
            # A mistake that leaves a good puzzle cannot be seen.
            if s.solve(typed).status != "unique":
                found = [choice.puzzle for choice in s.repair(typed, choices=5).choices]
                trial = puzzle in found[:1], puzzle in found, seconds(partial(s.repair, typed, choices=5))
                trials[mistake.__name__].append(trial)
    trials["all"] = [trial for own in trials.values() for trial in own]
    for kind in [*(each.__name__ for each in MISTAKES), "all"]:
        first, listed, times = zip(*trials[kind], strict=True)
        row(
            name,
            kind,
            len(times),
            f"{fmean(first):.0%}",
            f"{fmean(listed):.0%}",
            shown(fmean(times)),
            shown(max(times)),
        )


def main() -> None:
    heading("puzzles", "mistake", "trials", "first", "among five", "mean time", "longest")
    if CORPUS.exists():
        measure("janko", s.load(CORPUS / "janko"))
    measure("ours, 12x18, half-turn", list(s.generate(12, 18, symmetry="half-turn", count=100, seed=1)))
    measure("ours, 12x18", list(s.generate(12, 18, count=100, seed=1)))
    measure("ours, 100x100", list(s.generate(100, 100, count=5, seed=1)))


if __name__ == "__main__":
    main()
