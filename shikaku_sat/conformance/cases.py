"""Small puzzles with every solution, found straight from the rules."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import count, islice, product
from random import Random
from typing import NamedTuple

from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, Shape, has_unknowns, shape_of

# Three verdicts, each with numbers only, with a ?, and with a hole.
_KINDS, _CASES_PER_KIND = 9, 3
# Smaller boards are trivial, and listing more solutions on every combination is slow.
_LEAST_CELLS, _FEW_SOLUTIONS = 9, 8

_CORNER_CASES = (
    Puzzle(1, 1, [(0, 0, 1)]),
    Puzzle(1, 1, [(0, 0, None)]),
    Puzzle(1, 2, []),
    Puzzle(1, 2, [], [(0, 0), (0, 1)]),
    Puzzle(2, 2, [(0, 0, 5)]),
    Puzzle(2, 3, [(0, 0, 2), (1, 2, 2)]),
    Puzzle(2, 3, [(0, 0, None), (1, 1, None)], [(0, 2)]),
    Puzzle(3, 4, [(row, col, 2) for row, col in product(range(3), range(4)) if (row + col) % 2 == 0]),
)
# An area that the shape cannot have, and each shape on a ? that could otherwise take any.
_SHAPED_CORNER_CASES = (
    Puzzle(1, 2, [(0, 0, 2)], shapes={(0, 0): Shape.SQUARE}),
    *(Puzzle(3, 3, [(0, 0, None), (1, 2, None), (2, 1, None)], shapes={(0, 0): shape}) for shape in Shape),
)
_SHAPINGS, _SHAPED_CASES = 3, 6

# Every small length, so that the board that is named is the smallest. After those, just past each power of 2.
_LENGTHS = (*range(2, 21), 33, 65, 130)
_BLOCKS = (*((side, side) for side in (*range(2, 13), 17)), (2, 9), (3, 11), (2, 33), (8, 13))
_RANDOM_BOARDS, _BOARDS_OF_BLOCKS = 120, 24
# Listing more takes long, and shows nothing new.
_MOST_SOLUTIONS = 24


class Case(NamedTuple):
    puzzle: Puzzle
    solutions: set[frozenset[Rectangle]]


@cache
def cases() -> list[Case]:
    chosen = [Case(puzzle, brute_force(puzzle)) for puzzle in _CORNER_CASES]
    taken: Counter[object] = Counter()
    puzzles = map(random_puzzle, count())
    while taken.total() < _KINDS * _CASES_PER_KIND:
        puzzle = next(puzzles)
        solutions = brute_force(puzzle)
        kind = min(len(solutions), 2), _feature_of(puzzle)
        is_worth_it = puzzle.rows * puzzle.cols >= _LEAST_CELLS and len(solutions) <= _FEW_SOLUTIONS
        if is_worth_it and taken[kind] < _CASES_PER_KIND:
            taken[kind] += 1
            chosen.append(Case(puzzle, solutions))
    return chosen + _shaped_cases(chosen)


def _feature_of(puzzle: Puzzle) -> str:
    if puzzle.holes:
        return "hole"
    return "?" if has_unknowns(puzzle) else "numbers"


def _shaped_cases(plain: list[Case]) -> list[Case]:
    """Those with solutions again, with shapes that cost them some or all."""
    found: list[Case] = []
    for seed, case in product(range(_SHAPINGS), plain):
        puzzle = with_random_shapes(case.puzzle, seed)
        if len(found) < _SHAPED_CASES and (solutions := brute_force(puzzle)) != case.solutions:
            found.append(Case(puzzle, solutions))
    return [Case(puzzle, brute_force(puzzle)) for puzzle in _SHAPED_CORNER_CASES] + found


def with_random_shapes(puzzle: Puzzle, seed: int) -> Puzzle:
    """On some of its clues. Most are those of one solution, so that it often keeps one."""
    rng, shapes = Random(seed), {}
    solution = min(map(sorted, brute_force(puzzle)), default=[])
    for clue in puzzle.clues:
        own = [shape_of(*each[2:]) for each in solution if each.contains(*clue[:2])]
        if rng.random() < 0.5:
            shapes[clue[:2]] = own[0] if own and rng.random() < 0.9 else rng.choice(list(Shape))
    return replace(puzzle, shapes=shapes)


def brute_force(puzzle: Puzzle, most: int | None = None) -> set[frozenset[Rectangle]]:
    """It tries each rectangle on the first free cell, and stops at `most` solutions."""
    areas = {(row, col): area for row, col, area in puzzle.clues}

    def extend(free: set[Cell], laid: list[Rectangle]) -> Iterator[frozenset[Rectangle]]:
        if not free:
            yield frozenset(laid)
            return
        top, left = min(free)
        for height in range(1, puzzle.rows - top + 1):
            for width in range(1, puzzle.cols - left + 1):
                cells = set(product(range(top, top + height), range(left, left + width)))
                inside = [areas[cell] for cell in cells if cell in areas]
                if not cells <= free or len(inside) > 1:
                    # So it is with every wider one.
                    break
                demanded = {puzzle.shapes[cell] for cell in cells if cell in puzzle.shapes}
                if inside in ([None], [len(cells)]) and demanded <= {shape_of(height, width)}:
                    yield from extend(free - cells, [*laid, Rectangle(top, left, height, width)])

    return set(islice(extend(set(product(range(puzzle.rows), range(puzzle.cols))) - puzzle.holes, []), most))


def random_puzzle(seed: int, largest: int = 5) -> Puzzle:
    """A planted tiling; often with ? clues and holes, and often spoiled by swapping or changing clues."""
    rng = Random(seed)
    rows, cols = rng.randint(1, largest), rng.randint(2, largest)
    rows, cols = rng.sample([rows, cols], 2)
    unknown_chance, hole_chance = rng.choice([0, 0, 0.25]), rng.choice([0, 0, 0.15])
    # Equal areas make a puzzle ambiguous more often.
    favourite_area = rng.choice([None, None, 2, 4])
    free = set(product(range(rows), range(cols)))
    clues: list[Clue] = []
    holes: list[Cell] = []
    while free:
        corner = min(free)
        boxes = [list(Rectangle(*corner, height, width).cells()) for height, width in product(range(1, 5), repeat=2)]
        fitting = [box for box in boxes if free.issuperset(box) and len(box) <= 8]
        cells = rng.choice([box for box in fitting if len(box) == favourite_area] or fitting[1:] or fitting)
        if rng.random() < hole_chance:
            holes.append(corner)
            free.remove(corner)
        else:
            free.difference_update(cells)
            clues.append(Clue(*rng.choice(cells), None if rng.random() < unknown_chance else len(cells)))
    empty = set(product(range(rows), range(cols))).difference(holes, (clue[:2] for clue in clues))
    _spoil(clues, sorted(empty), rng)
    return Puzzle(rows, cols, clues, holes)


def _spoil(clues: list[Clue], empty: list[Cell], rng: Random) -> None:
    damage, indices = rng.random(), range(len(clues))
    if damage < 0.25 and len(clues) > 1:
        one, other = rng.sample(indices, 2)
        areas = clues[one].area, clues[other].area
        clues[one], clues[other] = clues[one]._replace(area=areas[1]), clues[other]._replace(area=areas[0])
    elif damage < 0.3 and clues:
        area, index = rng.randint(1, 6), rng.choice(indices)
        clues[index] = clues[index]._replace(area=area)
    elif damage < 0.45 and clues and empty:
        cell, index = rng.choice(empty), rng.choice(indices)
        clues[index] = Clue(*cell, clues[index].area)


@cache
def large_cases() -> list[Case]:
    """For the mistakes that tiny boards hide: long, large and thin rectangles, and many clues."""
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
