"""Further puzzles, for the mistakes that tiny boards hide: long, large and thin rectangles, and many clues."""

from functools import cache
from itertools import product
from random import Random

from shikaku_sat.conformance.cases import Case, brute_force, random_puzzle, with_random_shapes
from shikaku_sat.puzzle.model import Clue, Puzzle, Rectangle

# Every small length, so that the board that is named is the smallest. After those, just past each power of 2.
_LENGTHS = (*range(2, 21), 33, 65, 130)
_BLOCKS = (*((side, side) for side in (*range(2, 13), 17)), (2, 9), (3, 11), (2, 33), (8, 13))
_RANDOM_BOARDS, _BOARDS_OF_BLOCKS = 120, 24
# Listing more takes long, and shows nothing new.
_MOST_SOLUTIONS = 24


@cache
def large_cases() -> list[Case]:
    found = (Case(puzzle, brute_force(puzzle, _MOST_SOLUTIONS + 1)) for puzzle in dict.fromkeys(_puzzles()))
    return [case for case in found if len(case.solutions) <= _MOST_SOLUTIONS]


def _puzzles() -> list[Puzzle]:
    lying = [_one_clue(1, length, length) for length in _LENGTHS]
    lying += [_one_clue(height, width, height * width) for height, width in _BLOCKS]
    lying += [_one_clue(*size, None) for size in ((1, 9), (7, 8), (2, 17))]
    # Each clue may lie along the whole board, or take a half of it.
    lying += [Puzzle(2, width, [(0, 0, width), (1, width - 1, width)]) for width in (8, 14, 34)]
    # More clues than a machine word has bits.
    lying.append(Puzzle(2, 70, [(row, col, 2) for row, col in product(range(2), range(0, 70, 2))]))
    random = [random_puzzle(1000 + seed, largest=8) for seed in range(_RANDOM_BOARDS)]
    with_few_solutions = (each for each in random[::5] if len(brute_force(each, _MOST_SOLUTIONS)) < _MOST_SOLUTIONS)
    shaped = [with_random_shapes(puzzle, seed) for seed, puzzle in enumerate(with_few_solutions)]
    return [*lying, *map(_turned, lying), *random, *shaped, *map(_of_blocks, range(_BOARDS_OF_BLOCKS))]


def _one_clue(rows: int, cols: int, area: int | None) -> Puzzle:
    """The clue stands in the first cell, the last or the middle, by turns."""
    half_steps = (rows + cols - 2) % 3
    return Puzzle(rows, cols, [((rows - 1) * half_steps // 2, (cols - 1) * half_steps // 2, area)])


def _turned(puzzle: Puzzle) -> Puzzle:
    return Puzzle(puzzle.cols, puzzle.rows, [(col, row, area) for row, col, area in puzzle.clues])


def _of_blocks(seed: int) -> Puzzle:
    """A board that a few straight cuts divide into large rectangles."""
    rng = Random(seed)
    rows, cols = rng.randint(7, 13), rng.randint(7, 13)
    blocks = [Rectangle(0, 0, rows, cols)]
    for _ in range(rng.randint(2, 5)):
        blocks.sort(key=lambda block: block.area)
        top, left, height, width = blocks.pop()
        if width == 1 or (height > 1 and rng.random() < 0.5):
            cut = rng.randrange(1, height)
            blocks += [Rectangle(top, left, cut, width), Rectangle(top + cut, left, height - cut, width)]
        else:
            cut = rng.randrange(1, width)
            blocks += [Rectangle(top, left, height, cut), Rectangle(top, left + cut, height, width - cut)]
    return Puzzle(rows, cols, [Clue(*rng.choice(list(block.cells())), block.area) for block in blocks])
