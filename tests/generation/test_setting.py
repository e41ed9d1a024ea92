import json
from dataclasses import replace
from itertools import combinations, product
from statistics import fmean

import pytest
from support import brute_force, json_lines, random_puzzle, run

import shikaku_sat as s
from shikaku_sat.generation.request import symmetries_of
from shikaku_sat.generation.unique import patterns
from shikaku_sat.puzzle.identity import turned_every_way
from shikaku_sat.puzzle.model import with_clues


def blanked(puzzle, indices):
    return with_clues(puzzle, [c._replace(area=None) if n in indices else c for n, c in enumerate(puzzle.clues)])


def unique_numberings(pattern):
    """Every puzzle with one solution that numbering its ? can give, by brute force."""
    fillings = [
        with_clues(
            pattern, [c._replace(area=next(r.area for r in tiling if r.contains(*c[:2]))) for c in pattern.clues]
        )
        for tiling in brute_force(pattern)
    ]
    return {each for each in fillings if fillings.count(each) == 1}


def test_a_pattern_is_filled_just_when_it_can_be():
    outcomes = []
    for seed in range(260):
        puzzle = random_puzzle(seed, 4)
        pattern = blanked(puzzle, range(seed % 3, len(puzzle.clues)))
        areas = [None, [2, 3, 4]][seed % 2]
        possible = {
            each
            for each in unique_numberings(pattern)
            if not areas
            or all(old.area or new.area in areas for old, new in zip(pattern.clues, each.clues, strict=True))
        }
        if not pattern.clues:
            continue
        outcomes.append(bool(possible))
        if possible:
            assert next(s.generate(pattern=pattern, areas=areas, seed=seed)) in possible
        else:
            with pytest.raises(s.ImpossibleError, match="no filling exists"):
                next(s.generate(pattern=pattern, areas=areas, seed=seed))
    assert 40 < sum(outcomes) < len(outcomes) - 40


@pytest.mark.exhaustive
def test_a_large_pattern_gets_varied_and_plump_rectangles(monkeypatch):
    def share_of_strips(made):
        return fmean(min(each[2:]) == 1 for puzzle in made for each in s.solve(puzzle).solutions[0])

    pattern = blanked(next(s.generate(17, 17, symmetry="half-turn", seed=1)), range(999))
    made = list(s.generate(pattern=pattern, count=3, seed=1))
    assert len(set(made)) == 3 and all(s.solve(each, backend="cadical").status == "unique" for each in made)
    monkeypatch.setattr(patterns, "_CONFLICTS_FOR_A_WISH", 0)
    assert share_of_strips(made) < share_of_strips(s.generate(pattern=pattern, count=3, seed=1)) - 0.05


@pytest.mark.exhaustive
def test_patterns_and_masks_at_the_command_line(tmp_path):
    (path := tmp_path / "p").write_text("? . 4 #\n. . . ?\n? . . .\n")
    made = s.parse(run("generate", "--pattern", path, "--seed", 1).stdout)
    assert made in unique_numberings(s.load(path)[0])
    assert "use --pattern" in run("generate", "--mask", path, "--seed", 1).stderr
    done = run("generate", "--pattern", "-", stdin="? .\n. ?")
    assert (done.returncode, done.stdout) == (1, "") and "no filling exists" in done.stderr


@pytest.mark.parametrize("side", [4, 7, 12])
def test_quarter_turns_and_areas(side):
    for puzzle in s.generate(side, side, symmetry="quarter-turn", areas=[2, 3, 4, 6], count=3, seed=1):
        places = {clue[:2] for clue in puzzle.clues}
        assert places == {(side - 1 - col, row) for row, col in places} and s.solve(puzzle).status == "unique"
        assert {clue.area for clue in puzzle.clues} <= {2, 3, 4, 6}
    assert {clue.area for clue in next(s.generate(side + 5, 9, areas=[2, 3, 5], seed=1)).clues} == {2, 3, 5}


def test_no_further_number_could_be_hidden():
    for puzzle in s.generate(6, 7, hide_numbers=True, count=5, seed=1):
        shown = [index for index, clue in enumerate(puzzle.clues) if clue.area]
        assert s.solve(puzzle).status == "unique" and len(shown) < len(puzzle.clues)
        assert all(s.solve(blanked(puzzle, [index])).status == "multiple" for index in shown)
    assert s.rate(next(s.generate(7, 7, hide_numbers=True, difficulty="easy", seed=1))).grade == "easy"


@pytest.mark.exhaustive
def test_hard_puzzles_are_hard_from_the_start():
    def opening(puzzle):
        return next(n for n, step in enumerate(s.explain(puzzle).steps) if step.rule != "cover") / len(puzzle.clues)

    assert fmean(map(opening, s.generate(10, 10, difficulty="hard", count=15, seed=1))) < 0.05


def test_one_seed_gives_no_near_copies_and_no_single_rectangles():
    easy, medium = (s.generate(10, 10, difficulty=grade, count=10, seed=1) for grade in ("easy", "medium"))
    for one, other in zip(easy, medium, strict=True):
        assert len(set(s.solve(one).solutions[0]) & set(s.solve(other).solutions[0])) < len(one.clues) / 2
    assert min(len(each.clues) for each in s.generate(4, 4, count=200, seed=1)) > 1


def test_twins():
    assert s.survey(s.generate(3, 4, count=40, seed=1)).twins
    distinct = list(s.generate(3, 4, count=40, seed=1, distinct=True))
    assert len(distinct) == 40 and not any(one in turned_every_way(other) for one, other in combinations(distinct, 2))
    shaped = [replace(s.parse(text), name=text) for text in ("2w . 1", "1\n.\n2t", "1\n.\n2w")]
    assert s.survey(shaped).twins == [["2w . 1", "1\n.\n2t"]]
    with pytest.raises(s.CutShortError, match="all twins"):
        list(s.generate(2, 2, count=5, seed=1, distinct=True))


def test_a_pack_s_lines():
    printed = run("generate", "6x7", "--count", 2, "--seed", 5, "--json").stdout
    for line, puzzle in zip(json_lines(printed), s.generate(6, 7, count=2, seed=5), strict=True):
        told = s.explain(puzzle)
        assert (line["grade"], line["score"]) == (told.grade, told.score) and "seed" not in line
        assert s.check(puzzle, json.dumps(line)) and (s.parse(json.dumps(line)), s.parse(json.dumps(line)).id) == (
            puzzle,
            line["id"],
        )
    assert len({line["id"] for line in json_lines(printed)}) == 2


def test_renumbering_changes_the_fewest_numbers():
    outcomes = []
    for seed in range(250):
        puzzle = random_puzzle(seed, 4)
        if len(brute_force(puzzle)) == 1 or any(clue.area is None for clue in puzzle.clues):
            continue
        pinned = puzzle.clues[: seed % 2]
        possible = unique_numberings(blanked(puzzle, range(len(pinned), len(puzzle.clues))))
        result = s.repair(puzzle, renumber=True, pinned=[clue[:2] for clue in pinned])
        outcomes.append(bool(possible))
        assert result.puzzle in (possible or {None}) and result.cause is None
        if possible:
            assert result.minimal and len(result.moves) == min(
                len(set(each.clues) - set(puzzle.clues)) for each in possible
            )
    assert 20 < sum(outcomes) < len(outcomes)


def test_pinned_clues_stay():
    puzzle = s.parse("2 . . 2\n. 2 2 .")
    for pinned in product([(0, 0), (1, 1)], [(0, 3), (1, 2)]):
        result = s.repair(puzzle, pinned=pinned)
        assert len(brute_force(result.puzzle)) == 1 and not {move.before[:2] for move in result.moves} & set(pinned)
    assert s.repair(puzzle, pinned=[clue[:2] for clue in puzzle.clues]).puzzle is None
    assert "no clue to pin at row 1, column 2" in run("repair", "-", "--pin", "1,2", stdin=s.convert(puzzle)).stderr


@pytest.mark.exhaustive
def test_a_repair_keeps_the_symmetry_or_says_that_it_broke_it():
    kept = 0
    for puzzle in s.generate(8, 10, family="mixed", symmetry="half-turn", count=30, seed=1):
        result = s.repair(puzzle)
        is_kept = "half-turn" in symmetries_of(result.puzzle)
        assert (result.symmetry_kept, result.symmetry_broken) == [([], ["half-turn"]), (["half-turn"], [])][is_kept]
        kept += is_kept and bool(s.repair(puzzle, keep_symmetry=False).symmetry_broken)
    assert kept > 5
    assert "broke the clues' half-turn symmetry" in run("repair", "-", stdin="2 .\n. 2").stdout
