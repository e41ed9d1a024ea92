"""One mistake in a file never turns it into another puzzle, and never turns a wrong answer into a right one."""

import json
import re
from collections import Counter
from functools import cache, partial
from operator import itemgetter
from random import Random

import pytest
from support import exhaustive

import shikaku_sat as s
from shikaku_sat.formats.reading import ReadOptions, read_text
from shikaku_sat.puzzle.model import cell_texts

SEEDS = [range(40), *exhaustive(range(40, 640))]


@cache
def puzzle_of(seed):
    rng = Random(seed)
    rows = rng.randint(3, 9)
    cols = rows if rng.random() < 0.3 else rng.randint(3, 9)
    return next(s.generate(rows, cols, family="mixed", seed=seed))


def with_a_digit_changed(number, rng):
    digits = list(str(number))
    at = rng.randrange(len(digits))
    digits[at] = rng.choice([digit for digit in "0123456789" if digit != digits[at]])
    return int("".join(digits))


def mistakes_in(table, rng, places=None):
    """The table with each kind of mistake in the numbers at these places, which are by default all of them."""
    places = places or [(y, x) for y, row in enumerate(table) for x in range(len(row))]
    changed, swapped = ([list(row) for row in table] for _ in range(2))
    (y, x), (other_y, other_x) = rng.choice(places), rng.choice(places)
    changed[y][x] = with_a_digit_changed(table[y][x], rng)
    swapped[y][x], swapped[other_y][other_x] = table[other_y][other_x], table[y][x]
    return [changed, swapped]


def without_one(rows, rng):
    at = rng.randrange(len(rows))
    return [*rows[:at], *rows[at + 1 :]]


def without_a_separator(text, rng):
    """None if it has none. That of a size is left alone: without it, the line is another size as typed."""
    body = re.match(r"(?:\d+[ ,]\d+(?: \d+)?,*\n)?", text).end()
    places = [match.start() for match in re.finditer(r"(?<![,:;|] )[,;\t|]|(?<![,:;| ]) (?![:|])", text[body:])]
    at = body + rng.choice(places) if places else None
    return None if at is None else text[:at] + text[at + 1 :]


def lines(rows, gap=" ", end="\n"):
    return "".join(gap.join(map(str, row)) + end for row in rows)


def grid(puzzle, empty=".", gap=" ", above="", end="\n"):
    return above.format(rows=puzzle.rows, cols=puzzle.cols, pad=gap * (puzzle.cols - 2)) + lines(
        cell_texts(puzzle, empty), gap, end
    )


def matrix(puzzle):
    return [list(map(int, row)) for row in cell_texts(puzzle, "0")]


GRIDS = {
    "dots": grid,
    "zeros": partial(grid, empty="0"),
    "dashes under a size": partial(grid, empty="-", above="{rows} {cols}\n"),
    "zeros under a size": partial(grid, empty="0", above="{rows} {cols}\n"),
    "blank CSV": partial(grid, empty="", gap=","),
    "blank TSV": partial(grid, empty="", gap="\t"),
    "blank CSV under a title": partial(grid, empty="", gap=";", above="Monday;{pad}\n", end="\r\n"),
    "blank CSV under a size": partial(grid, empty="", gap=",", above="{rows},{cols}{pad}\n"),
    "dotted CSV with margins": partial(grid, gap=",", above=",,,{pad}\n", end=",,\n"),
    "Markdown": lambda puzzle: "".join(f"|{line}|\n" for line in grid(puzzle, "", "|").splitlines()),
    "JSON matrix": lambda puzzle: json.dumps(matrix(puzzle)),
    "JSON rows": lambda puzzle: json.dumps({"grid": grid(puzzle).splitlines()}),
    "Python": lambda puzzle: f"board = {matrix(puzzle)}",
    **{form: partial(s.convert, to=form) for form in ("box", "json", "puzzlink", "pzprv3", "tatham")},
}


def refused_or(expected, text, layout=None):
    """Whether it was read. Anything but the expected puzzle or a refusal fails the test."""
    found = list(read_text(text, ReadOptions(layout=layout)))
    assert found == [expected] or all(isinstance(each, s.InputError) for each in found), text
    return found == [expected]


@pytest.mark.parametrize("seeds", SEEDS, ids=str)
@pytest.mark.parametrize("name", GRIDS)
def test_a_grid(name, seeds):
    write, read = GRIDS[name], Counter()
    for seed in seeds:
        puzzle, rng = puzzle_of(seed), Random(seed)
        read["clean"] += refused_or(puzzle, write(puzzle))
        areas = [(index, 2) for index in range(len(puzzle.clues))]
        for clues in [without_one(puzzle.clues, rng), *mistakes_in(puzzle.clues, rng, areas)]:
            typed = s.Puzzle(puzzle.rows, puzzle.cols, [clue for clue in clues if clue[2]])
            read["mistaken"] += refused_or(typed, write(typed))
        if damaged := without_a_separator(write(puzzle), rng):
            refused_or(puzzle, damaged)
    assert read["clean"] > 0.94 * len(seeds) and read["mistaken"] > 0.15 * 3 * len(seeds)


def size_and(size, triples, gap=" "):
    return lines([size, *triples], gap)


# Each with its layout, and a function from the size and the numbers as they are written.
LISTS = {
    "under a size": (None, size_and),
    "in a spreadsheet": (None, lambda size, triples: size_and([*size, ""], triples, ",")),
    "counted": (None, lambda size, triples: size_and([*size, len(triples)], triples)),
    "under a heading": (None, lambda size, triples: size_and(size, [["row", "col", "area"], *triples], ",")),
    "JSON arrays": (None, lambda size, triples: json.dumps({"rows": size[0], "cols": size[1], "clues": triples})),
    "by x and y": ("x,y,area", size_and),
    "area first, from 1": ("area,row,col from 1", size_and),
}


@pytest.mark.parametrize("seeds", SEEDS, ids=str)
@pytest.mark.parametrize("name", LISTS)
def test_a_list_of_clues(name, seeds):
    (layout, write), read = LISTS[name], Counter()

    def as_written(row, col, area):
        return {None: [row, col, area], "x,y,area": [col, row, area]}.get(layout, [area, row + 1, col + 1])

    def as_typed(a, b, c):
        return {None: (a, b, c), "x,y,area": (b, a, c)}.get(layout, (b - 1, c - 1, a))

    for seed in seeds:
        puzzle, rng = puzzle_of(seed), Random(seed)
        size, triples = (puzzle.rows, puzzle.cols), [as_written(*clue) for clue in puzzle.clues]
        triples = rng.choice([triples, sorted(triples, key=itemgetter(1, 0)), rng.sample(triples, len(triples))])
        read["clean"] += refused_or(puzzle, write(size, triples), layout)
        for numbers in [without_one(triples, rng), *mistakes_in(triples, rng)]:
            try:
                typed = s.Puzzle(*size, [as_typed(*each) for each in numbers])
            except s.InputError:
                typed = None
            read["mistaken"] += refused_or(typed, write(size, numbers), layout)
        refused_or(puzzle, without_a_separator(write(size, triples), rng), layout)
    assert read["clean"] > 0.85 * len(seeds) and read["mistaken"] > 0.4 * 3 * len(seeds)


def is_right(puzzle, answer, layout=None):
    try:
        return s.check(puzzle, answer, answer_layout=layout).valid
    except s.InputError:
        return False


# Each with the numbers of a rectangle, and the rectangle of those numbers.
ORDERS = {
    "top,left,height,width": (lambda *each: each, lambda *each: each),
    "x,y,width,height": (lambda t, x, h, w: (x, t, w, h), lambda x, t, w, h: (t, x, h, w)),
    "top,left,bottom,right from 1": (
        lambda t, x, h, w: (t + 1, x + 1, t + h, x + w),
        lambda t, x, b, r: (t - 1, x - 1, b - t + 1, r - x + 1),
    ),
    "x,y,right,bottom exclusive": (lambda t, x, h, w: (x, t, x + w, t + h), lambda x, t, r, b: (t, x, b - t, r - x)),
}
# Each gives the answer, and the option that it needs.
TABLES = {
    "tuples": lambda rows, words: (list(map(tuple, rows)), words),
    "JSON": lambda rows, words: (json.dumps(rows), words),
    "spaces": lambda rows, words: (lines(rows), words),
    "a heading": lambda rows, words: (f"{words}\r\n" + lines(rows, ",", "\r\n"), None),
    "names": lambda rows, words: (f"name,{words},\n" + lines([["A", *row, ""] for row in rows], ","), None),
}


@pytest.mark.filterwarnings("ignore::shikaku_sat.InputWarning")
@pytest.mark.parametrize("seeds", SEEDS, ids=str)
@pytest.mark.parametrize("name", TABLES)
def test_a_table_of_rectangles(name, seeds):
    for seed in seeds:
        puzzle, rng = puzzle_of(seed), Random(seed)
        solution = s.solve(puzzle).solutions[0]
        for words, (numbers_of, rectangle_of) in ORDERS.items():
            rows = [numbers_of(*each) for each in solution]
            mirrored = [(b, a, d, c) for a, b, c, d in rows]
            shifted = [numbers_of(top + 1, left + 1, height, width) for top, left, height, width in solution]
            for typed in [rows, mirrored, shifted, without_one(rows, rng), *mistakes_in(rows, rng)]:
                expected = is_right(puzzle, [s.Rectangle(*rectangle_of(*each)) for each in typed])
                assert is_right(puzzle, *TABLES[name](typed, words)) == expected, (seed, typed)
            text, option = TABLES[name](rows, words)
            if name == "spaces":
                assert not is_right(puzzle, without_a_separator(text, rng), option), text


@pytest.mark.parametrize("seeds", SEEDS, ids=str)
@pytest.mark.parametrize("write", [lines, partial(lines, gap=","), json.dumps], ids=["spaces", "commas", "JSON"])
def test_a_grid_of_labels(write, seeds):
    for seed in seeds:
        puzzle, rng = puzzle_of(seed), Random(seed)
        labels = [[0] * puzzle.cols for _ in range(puzzle.rows)]
        for label, rectangle in enumerate(s.solve(puzzle).solutions[0], seed % 2):
            for row, col in rectangle.cells():
                labels[row][col] = label
        assert is_right(puzzle, write(labels)) and not is_right(puzzle, write(without_one(labels, rng)))
        for typed in mistakes_in(labels, rng):
            as_words = lines([[f"r{label}" for label in row] for row in typed])
            assert is_right(puzzle, write(typed)) == is_right(puzzle, as_words), (seed, typed)
