"""Paths and hints, replayed by a checker that knows only the rules' words and the steps' public fields."""

from collections import Counter
from functools import cache
from itertools import combinations

import pytest

import shikaku_sat as s
from shikaku_sat.explaining import chains
from shikaku_sat.explaining.rating import grade_and_score
from shikaku_sat.puzzle.identity import turned_every_way
from shikaku_sat.puzzle.model import name_cells
from shikaku_sat.search.candidates import find_candidates


@cache
def puzzles():
    grades = {"medium": 10, "hard": 12, "expert": 2}
    return [each for grade, n in grades.items() for each in s.generate(8, 9, difficulty=grade, count=n, seed=3)]


def replay(puzzle, steps, alive=None):
    """The candidates left, or None if a step does not follow from those before it."""
    if alive is None:
        alive = {each for own in find_candidates(puzzle) for each in own}

    def on(*cells):
        return {each for each in alive if any(each.contains(*cell) for cell in cells)}

    for step in steps:
        own = on(step.clues[0][:2])
        if step.placed:
            follows = step.rule == "search" or (on(*step.cells) if step.cells else own) <= {step.placed}
            alive = alive - on(*step.placed.cells()) | {step.placed}
        elif step.rule == "room" and step.text.startswith("However"):
            follows, alive = all(own <= on(cell) for cell in step.cells), alive - (on(*step.cells) - own)
        elif step.rule == "room":
            follows, alive = on(*step.cells) <= own, alive - (own - on(*step.cells))
        elif step.rule == "subset":
            first, second = map(on, step.cells)
            follows, alive = first <= second, alive - (second - first)
        elif step.rule == "lookahead" and step.cells:
            (supposed,) = step.removed
            left = replay(puzzle, step.chain, alive - on(*supposed.cells()) | {supposed})
            follows, alive = (
                left is not None and not any(each.contains(*step.cells[0]) for each in left),
                alive - {supposed},
            )
        else:
            follows, alive = True, alive - set(step.removed)
        if not follows:
            return None
    return alive


def test_each_step_follows_and_none_can_be_left_out():
    rules = Counter()
    for puzzle in puzzles():
        told = s.explain(puzzle)
        steps = told.steps
        assert replay(puzzle, steps) == set(told.solutions[0])
        rules.update(step.rule for step in steps)
        rules["chain"] += any(step.chain for step in steps)
        if not any(step.rule in ("flow", "lookahead") for step in steps):
            for index, step in enumerate(steps):
                assert step.placed or replay(puzzle, steps[:index] + steps[index + 1 :]) is None
    assert all(rules[each] for each in ("room", "subset", "lookahead", "chain"))


def test_a_hint_is_a_chain_to_its_rectangle_with_nothing_to_spare():
    lengths = []
    for puzzle in puzzles():
        hint = s.hint(puzzle)
        *chain, last = hint.steps
        assert last.placed in s.solve(puzzle).solutions[0] and replay(puzzle, hint.steps) is not None
        if all(step.rule in ("room", "subset") for step in chain) and chain:
            assert all(replay(puzzle, [*fewer, last]) is None for fewer in combinations(chain, len(chain) - 1))
        lengths.append(len(hint.steps))
    assert max(lengths) > 3


def test_searching_finds_shorter_chains_than_the_first(monkeypatch):
    hard = list(s.generate(10, 10, difficulty="hard", count=12, seed=1))
    shortest = [len(s.hint(puzzle).steps) for puzzle in hard]
    monkeypatch.setattr(chains, "_CHAINS_TO_TRY", 0)
    first = [len(s.hint(puzzle).steps) for puzzle in hard]
    assert all(map(int.__le__, shortest, first)) and sum(shortest) < sum(first)


def test_neither_grade_nor_score_depends_on_how_the_board_is_turned():
    for puzzle in [*puzzles()[::2], *s.generate(6, 7, shapes=True, hide_numbers=True, count=3, seed=1)]:
        assert len(set(map(grade_and_score, turned_every_way(puzzle)))) == 1


def test_the_score_rises_with_size_and_with_how_few_moves_are_open():
    def score(text):
        return s.rate(s.parse(text)).score

    assert score("2 .") < score("2 . . 2 2 .") < score("2 . 2 . 2 .")
    easy, hard = (s.rate(next(s.generate(10, 10, difficulty=grade, seed=1))) for grade in ("easy", "expert"))
    assert easy.score < hard.score == s.explain(hard.puzzle).score and s.rate(s.parse("2 .\n. 2")).score is None


@pytest.mark.parametrize(
    ("cells", "name"),
    [
        ([(0, 1), (0, 2), (1, 1), (1, 2)], "rows 1-2, columns 2-3"),
        ([(0, 0), (2, 0), (3, 0)], "row 1, column 1 and rows 3-4, column 1"),
    ],
)
def test_runs_of_cells_are_ranges(cells, name):
    assert name_cells(cells) == name
