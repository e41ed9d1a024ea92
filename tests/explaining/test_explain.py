from collections import Counter
from itertools import combinations
from xml.etree import ElementTree

import pytest
from support import AMBIGUOUS, SMALL, brute_force, json_lines, random_puzzle, run, trominoes

import shikaku_sat as s
from shikaku_sat.explaining.explain import core_conflict
from shikaku_sat.search.candidates import find_candidates


def can_cover(cells, rectangles):
    if not cells:
        return True
    return any(
        can_cover(cells - chosen, [other for other in rectangles if other.isdisjoint(chosen)])
        for chosen in rectangles
        if min(cells) in chosen
    )


@pytest.mark.exhaustive
def test_explanations_are_true():
    kinds = Counter()
    for puzzle in (random_puzzle(seed, 7) for seed in range(900)):
        solutions, told = brute_force(puzzle), s.explain(puzzle)
        assert list(told.open_after.values()) == sorted(told.open_after.values(), reverse=True)
        assert (told.grade is not None) == (len(solutions) == 1)
        if len(solutions) == 1:
            assert {frozenset(step.placed for step in told.steps if step.placed)} == solutions
        elif solutions:
            assert set(told.common) == frozenset.intersection(*solutions)
            # Independent regions multiply.
            product = 1
            for cells in told.free_regions:
                product *= len({frozenset(r for r in each if r[:2] in cells) for each in solutions})
            assert product == len(solutions)
        else:
            kinds[told.conflict.kind] += 1
            check_conflict(puzzle, told.conflict)
    assert set(kinds) - {"weights"} == {"sum", "no_room", "out_of_reach", "flow", "core"}


def check_conflict(puzzle, conflict):
    reach = {
        clue: [set(r.cells()) for r in own] for clue, own in zip(puzzle.clues, find_candidates(puzzle), strict=True)
    }
    rectangles = [cells for own in reach.values() for cells in own]
    involved = {*conflict.cells, *(clue[:2] for clue in conflict.clues)}
    if conflict.kind == "core":
        assert not can_cover(involved, rectangles)
        assert all(can_cover(set(fewer), rectangles) for fewer in combinations(involved, len(involved) - 1))
    elif conflict.kind == "weights":
        assert all(sum(conflict.weights[row][col] for row, col in cells) <= 0 for cells in rectangles)
        assert sum(conflict.weights[row][col] for row, col in conflict.cells) > 0
    elif conflict.kind == "flow" and " need" in conflict.sentence:
        assert set(conflict.cells) == set().union(*(cells for clue in conflict.clues for cells in reach[clue]))
        assert sum(min(map(len, reach[clue])) for clue in conflict.clues) > len(conflict.cells)
    elif conflict.kind != "sum":
        assert not can_cover(involved, rectangles)


@pytest.mark.parametrize("size", [(3, 6), (5, 9), (10, 22), (9, 7), (30, 62)])
def test_flow_refutes_bottlenecks(size):
    told = s.explain(next(s.generate(*size, family="bottleneck", seed=0)))
    assert told.status == "unsolvable" and told.conflict.kind != "sum"
    if size[0] >= 10:
        assert told.conflict.kind == told.steps[-1].rule == "flow" and "can reach only" in told.reason


@pytest.mark.parametrize("side", [8, 20])
@pytest.mark.exhaustive
def test_a_colouring_argument_is_given_as_weights(side):
    told = s.explain(trominoes(side))
    assert told.conflict.kind == "weights" and told.to_json()["conflict"]["weights"] == told.conflict.weights
    check_conflict(told.puzzle, told.conflict)
    assert side > 8 or "-1" in run("explain", "-", stdin=s.convert(told.puzzle)).stdout


def test_a_core_that_was_not_shrunk_to_the_end_is_not_called_minimal(monkeypatch):
    monkeypatch.setattr("shikaku_sat.explaining.explain._CONFLICTS_FOR_A_CORE", 3)
    conflict = core_conflict(puzzle := trominoes(5), find_candidates(puzzle))
    assert conflict.kind == "search"
    check_conflict(puzzle, conflict)


def test_following_hints_solves_the_puzzle():
    (puzzle,) = s.generate(9, 11, difficulty="hard", seed=1)
    drawn = []
    while (hint := s.hint(puzzle, drawn)).steps:
        drawn.append(hint.steps[0].placed or hint.leads_to)
    assert s.check(puzzle, drawn) and "complete" in hint.reason


def test_a_pointer_names_the_clue_of_the_next_rectangle_and_gives_nothing_away():
    puzzle, drawn = next(s.generate(7, 9, difficulty="hard", seed=2)), []
    while len(drawn) < len(puzzle.clues):
        pointed, whole = s.hint(puzzle, drawn, pointer=True), s.hint(puzzle, drawn)
        drawn.append(whole.steps[0].placed or whole.leads_to)
        assert pointed.pointer == whole.pointer and drawn[-1].contains(*pointed.pointer[:2])
        assert "height" not in str(pointed.to_json())
    assert s.hint(puzzle, drawn, pointer=True).pointer is None
    assert s.hint(s.load(SMALL)[0], [s.Rectangle(1, 3, 2, 1)], pointer=True).mistake == (1, 3, 2, 1)
    assert run("explain", "-", "--pointer", stdin="2 . 4\n. . .").stdout == "stdin: look at the 4 at row 1, column 3\n"


def test_a_hint_points_out_a_wrong_rectangle():
    puzzle = s.load(SMALL)[0]
    assert s.hint(puzzle, [(0, 0, 1, 3), (1, 3, 2, 1)]).mistake == (1, 3, 2, 1)
    assert "wrong area" in s.hint(puzzle, [(0, 1, 1, 2)]).reason
    dominoes = next(s.generate(4, 4, family="dominoes"))
    together = s.hint(dominoes, [(0, 1, 1, 2), (1, 0, 1, 2)])
    assert together.mistake == (1, 0, 1, 2) and "together" in together.reason


@pytest.mark.parametrize("form", ["grid", "box", "pzprv3"])
def test_an_untouched_board_is_an_empty_answer(form):
    puzzle = s.load(SMALL)[0]
    assert s.hint(puzzle, s.convert(puzzle, form)) == s.hint(puzzle)


def test_a_half_drawn_grid_is_a_partial_answer():
    puzzle = s.parse("2 . 2\n2 . .")
    drawing = "+---+---+---+\n| 2   . | 2 |\n+---+---+   +\n| 2   .   . |\n+---+---+---+\n"
    assert s.hint(puzzle, drawing).steps[0].placed in [(0, 2, 2, 1), (1, 0, 1, 2)]


def test_every_mistake_is_shown_and_no_right_rectangle_is_blamed():
    answer = [(1, 3, 2, 1), (0, 0, 1, 3), (3, 0, 9, 1), (1, 0, 1, 1)]
    hint = s.hint(s.load(SMALL)[0], list(map(s.Rectangle._make, answer)))
    assert {each.rectangle for each in hint.mistakes} == set(answer) - {(0, 0, 1, 3)} and hint.drawn == [(0, 0, 1, 3)]
    done = run("explain", SMALL, "--answer", "-", stdin=str(list(map(list, answer))))
    assert done.returncode == 1 and done.stdout.count("the rectangle at") == 3 and "*" in done.stdout


def test_regions_that_touch_are_drawn_apart():
    printed = run("explain", "-", stdin="2 . . 2\n. 2 2 .").stdout
    assert "│ 2   * │ *   2 │" in printed


@pytest.mark.parametrize("text", ["4 . 2\n. . .", "2 .\n. 2", "3 . 1\n. 2 ."])
@pytest.mark.exhaustive
def test_pictures_of_steps(text, tmp_path):
    told = s.explain(s.parse(text))
    s.save_picture([told, s.hint(told.puzzle, [s.Rectangle(0, 0, 9, 9)])], tmp_path / "p.pdf")
    assert run("explain", "-", "--picture", tmp_path / "p.svg", stdin=text).returncode in (0, 1)
    words = " ".join(ElementTree.parse(tmp_path / "p.svg").getroot().itertext())
    assert all(step.text in " ".join(words.split()) for step in told.steps) and (told.steps or "varies" in words)


@pytest.mark.exhaustive
def test_the_command(tmp_path):
    summary, full = run("explain", SMALL), run("explain", SMALL, "--steps")
    assert "easy" in summary.stdout and summary.stdout.count("[cover]") == 3 and full.stdout.count("[cover]") == 9
    assert summary.stdout.index("  1. [cover]") < summary.stdout.index("┌")
    assert "Region 1: 4 cells" in run("explain", AMBIGUOUS).stdout
    impossible = run("explain", "-", stdin="3 . 1\n. 2 .\n")
    assert impossible.returncode == 1 and "no room" in impossible.stdout and "┌" in impossible.stdout
    (line,) = json_lines(run("explain", SMALL, "--json").stdout)
    assert line["clues"] == 9 and line["open_after"] == dict.fromkeys(
        ["cover", "room", "flow", "subset", "lookahead"], 0
    )
    (tmp_path / "a.json").write_text('[{"top": 1, "left": 3, "height": 2, "width": 1}]')
    wrong = run("explain", SMALL, "--hint", "--answer", tmp_path / "a.json")
    assert wrong.returncode == 1 and "rows 2-3, column 4 is wrong" in wrong.stdout
    assert run("explain", SMALL, "--hint").stdout.count("\n") == 1


def test_a_mistake_counts_its_clues():
    (mistake,) = s.hint(s.parse("1 1 1"), [(0, 0, 1, 3)]).mistakes
    assert "has 3 clues" in mistake.reason


def test_pictures_do_not_draw_what_is_only_supposed():
    told = s.explain(next(s.generate(9, 8, difficulty="expert", seed=1)))
    assert any(link.placed for step in told.steps for link in step.chain)
    solution = set(told.solutions[0])
    assert all(set(panel.rectangles) <= solution for panel in told._panels())
