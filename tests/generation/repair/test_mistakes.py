from itertools import product
from random import Random

import pytest
from support import brute_force, json_lines, random_puzzle, run

import shikaku_sat as s
from shikaku_sat.generation.repair import mistakes
from shikaku_sat.generation.request import symmetries_of


def with_move(puzzle, before, after):
    return s.Puzzle(puzzle.rows, puzzle.cols, {*puzzle.clues, after} - {before, None}, puzzle.holes)


def empty_cells(puzzle):
    taken = puzzle.holes | {clue[:2] for clue in puzzle.clues}
    return [cell for cell in product(range(puzzle.rows), range(puzzle.cols)) if cell not in taken]


def single_changes(puzzle):
    areas = range(1, puzzle.rows * puzzle.cols + 1)
    for clue in puzzle.clues:
        yield clue, None
        yield from ((clue, (*clue[:2], area)) for area in areas if area != clue.area)
        near = (cell for cell in empty_cells(puzzle) if abs(cell[0] - clue.row) < 2 > abs(cell[1] - clue.col))
        yield from ((clue, (*cell, clue.area)) for cell in near)
    yield from ((None, (*cell, area)) for cell in empty_cells(puzzle) for area in areas)


def mistyped(puzzle, kind, rng):
    clue = rng.choice(puzzle.clues)
    beside = [cell for cell in empty_cells(puzzle) if abs(cell[0] - clue.row) + abs(cell[1] - clue.col) == 1]
    moves = {
        "changed": (clue, (*clue[:2], clue.area + 1)),
        "slipped": (clue, (*rng.choice(beside or [clue[:2]]), clue.area)),
        "forgotten": (clue, None),
        "spare": (None, (*rng.choice(empty_cells(puzzle)), clue.area)),
    }
    return with_move(puzzle, *moves[kind])


def test_the_choices_are_all_the_single_changes_that_leave_one_solution():
    rng, listed = Random(1), 0
    for seed in range(60):
        (meant,) = s.generate(3, 4, seed=seed)
        typed = mistyped(meant, rng.choice(["changed", "slipped", "forgotten", "spare"]), rng)
        if s.solve(typed).status == "unsolvable":
            changed = (with_move(typed, *move) for move in single_changes(typed))
            good = {each for each in changed if sum(c.area for c in each.clues) == 12 and len(brute_force(each)) == 1}
            choices = s.repair(typed, choices=1000, keep_symmetry=False).choices
            assert len(choices) == len(good) and {each.puzzle for each in choices} == good and meant in good
            assert all(with_move(typed, *each.moves[0]) == each.puzzle for each in choices)
            listed += len(choices)
    assert listed > 100


@pytest.mark.parametrize("kind", ["changed", "slipped", "forgotten", "spare"])
def test_the_puzzle_that_was_meant_mostly_comes_first(kind):
    rng, places = Random(1), []
    for meant in s.generate(9, 12, symmetry="half-turn", count=30, seed=1):
        typed = mistyped(meant, kind, rng)
        if s.solve(typed).status != "unique":
            choices = [each.puzzle for each in s.repair(typed, choices=5).choices]
            assert s.repair(typed).puzzle == choices[0]
            places.append(choices.index(meant))
    assert places.count(0) >= 0.75 * len(places) > 5


def test_a_wrong_number_is_blamed_before_a_two_becomes_a_one():
    typed = s.parse("2 . . . .\n. . 9 . .")
    for options in ({}, {"renumber": True}):
        assert s.repair(typed, **options).moves == [((1, 2, 9), (1, 2, 8))]
    assert s.repair(typed, pinned=[(1, 2)], renumber=True).moves != [((1, 2, 9), (1, 2, 8))]


def test_a_change_is_known_to_leave_a_symmetry_just_when_it_does():
    outcomes = []
    for seed in range(40):
        symmetry = ["half-turn", "mirror", "quarter-turn"][seed % 3]
        (meant,) = s.generate(5, 5 if symmetry == "quarter-turn" else 6, symmetry=symmetry, seed=seed)
        typed = mistyped(meant, ["changed", "slipped", "forgotten", "spare"][seed % 4], Random(seed))
        for before, after in single_changes(typed):
            if not after or after[2] == 2:
                outcomes.append(mistakes._Symmetry(typed).holds_after(mistakes.Move(before, after)))
                assert outcomes[-1] == bool(symmetries_of(with_move(typed, before, after)))
    assert 40 < sum(outcomes) < len(outcomes) / 2


def test_a_puzzle_that_has_solutions_keeps_its_numbers_and_any_choice_is_unique():
    for puzzle in map(random_puzzle, range(60)):
        result = s.repair(puzzle, choices=3, keep_symmetry=False)
        assert all(len(brute_force(each.puzzle)) == 1 for each in result.choices)
        if result.status == "multiple":
            assert all(before.area == after.area for each in result.choices for before, after in each.moves)


def test_holes_shapes_and_hidden_numbers_stay():
    (meant,) = s.generate(6, 7, shapes=True, hide_numbers=0.2, holes=[(0, 0)], seed=1)
    clue = next(each for each in meant.clues if each.area)
    clues = {*meant.clues, (*clue[:2], 11 * clue.area)} - {clue}
    assert meant in [
        each.puzzle for each in s.repair(s.Puzzle(6, 7, clues, meant.holes, shapes=meant.shapes), choices=5).choices
    ]


@pytest.mark.parametrize("kind", ["changed", "forgotten"])
def test_a_large_board_is_searched_only_near_the_trouble(kind, monkeypatch):
    (meant,), trials = s.generate(50, 70, seed=1), []
    monkeypatch.setattr(mistakes, "_CELLS_PER_BATCH", 0)
    monkeypatch.setattr(mistakes, "is_unique", lambda each: trials.append(each) or each == meant)
    assert s.repair(mistyped(meant, kind, Random(1)), choices=2).puzzle == meant
    assert len(trials) <= mistakes._SMALLEST_BATCH


def test_a_mistake_is_still_found_far_from_where_deduction_fails(monkeypatch):
    (meant,) = s.generate(20, 30, seed=1)
    clue = max(meant.clues, key=lambda each: each.row + each.col)
    monkeypatch.setattr(mistakes, "_CELLS_PER_BATCH", 0), monkeypatch.setattr(mistakes, "_SMALLEST_BATCH", 40)
    monkeypatch.setattr(mistakes, "_where_deduction_fails", lambda _: [(0, 0)])
    assert s.repair(with_move(meant, clue, (*clue[:2], 11 * clue.area))).puzzle == meant


def test_no_slip_is_tried_where_a_puzzle_is_ambiguous_all_over(monkeypatch):
    monkeypatch.setattr(mistakes, "is_unique", None)
    assert s.repair(next(s.generate(45, 50, family="mixed", seed=1)))


def test_a_number_that_lost_a_digit_beside_a_hidden_one_and_a_board_with_no_clues():
    typed = s.Puzzle(1, 23, [(0, 0, 2), (0, 21, None)], [(0, 20)])
    assert [((0, 0, 2), (0, 0, 20))] in [each.moves for each in s.repair(typed, choices=99).choices]
    assert not s.repair(s.Puzzle(3, 4, []))


def test_a_forgotten_clue_gets_its_shape_back():
    (meant,) = s.generate(6, 7, shapes=True, symmetry="half-turn", seed=1)
    gone, *others = meant.clues
    shapes = {cell: shape for cell, shape in meant.shapes.items() if cell != gone[:2]}
    assert s.repair(s.Puzzle(6, 7, others, shapes=shapes)).puzzle == meant


def test_a_wrong_sum_names_a_clue_that_has_no_room():
    typed = s.parse("2 . . . .\n. . 88 . .")
    for result in (s.solve(typed), s.solve(typed, backend="glucose"), s.explain(typed)):
        assert "add up to 90" in result.reason and "the 88 at row 2, column 3 has no room" in result.reason
    assert s.explain(typed).conflict.clues == ((1, 2, 88),)
    assert "room" not in s.solve(s.parse("2 . .\n. . 2")).reason


def test_the_command_lists_the_choices_and_writes_the_first(tmp_path):
    typed = "2 . 2\n. . ."
    done = run("repair", "-", "--choices", 2, "-o", tmp_path / "p", stdin=typed)
    (line,) = json_lines(run("repair", "-", "--choices", 2, "--json", stdin=typed).stdout)
    assert "Choice 2: " in done.stdout and len(line["choices"]) == 2
    assert line["choices"][0] == {"puzzle": s.load(tmp_path / "p")[0].to_json(), "moves": line["moves"]}
    assert "Removed the 7 at row 1, column 3" in run("repair", "-", stdin="4 . 7 .").stdout
    assert "at least 1" in run("repair", "-", "--choices", 0, stdin=typed).stderr
