import signal
import subprocess
from itertools import product
from random import Random
from statistics import fmean

import pytest
from support import AMBIGUOUS, COMMAND, SMALL, brute_force, busy_descendants, exhaustive, json_lines, random_puzzle, run

import shikaku_sat as s

GRADES = ["easy", "medium", "hard", "expert"]
# The direction of the rows and of the columns in the image. Written apart from the generator's own table.
FLIPS = {"half-turn": (-1, -1), "mirror": (1, -1), "mirror-top-bottom": (-1, 1)}


def has_symmetry(puzzle, name):
    down, across = FLIPS.get(name, (1, 1))
    places = {clue[:2] for clue in puzzle.clues}
    marks = [[(row, col) in places for col in range(puzzle.cols)] for row in range(puzzle.rows)]
    return marks == [line[::across] for line in marks[::down]]


def random_options(rng):
    difficulty = rng.choices([None, *GRADES], [46, 25, 24, 4, 1])[0]
    least = 9 if difficulty in GRADES[2:] else 6 if difficulty else 3
    rows, cols = rng.randint(least, 14), rng.randint(least, 14)
    options = {"difficulty": difficulty}
    if difficulty != "expert":
        corners = list(product((0, rows - 1), (0, cols - 1))) if least > 3 else []
        options |= rng.choice(
            [{}, {"min_area": 3}, {"max_area": 30}, {"max_side": 4}, {"holes": corners}, {"min_area": 1}]
        )
        options["symmetry"] = rng.choice([None, None, None, *FLIPS]) if min(rows, cols) > 5 else None
    return rows, cols, options


@pytest.mark.parametrize("part", range(10))
@pytest.mark.exhaustive
def test_a_thousand_puzzles_are_unique_and_as_asked(part):
    for seed in range(100 * part, 100 * part + 100):
        rows, cols, options = random_options(Random(seed))
        (puzzle,) = s.generate(rows, cols, seed=seed, **options)
        result = s.solve(puzzle, backend="glucose", presolve=False)
        assert (result.status, puzzle.rows, puzzle.cols) == ("unique", rows, cols)
        assert options["difficulty"] in (None, s.explain(puzzle).grade)
        assert puzzle.holes == set(options.get("holes", ()))
        for rectangle in result.solutions[0]:
            assert options.get("min_area", 2) <= rectangle.area <= options.get("max_area", 16)
            assert max(rectangle[2:]) <= options.get("max_side", 99)
        assert has_symmetry(puzzle, options.get("symmetry"))


@pytest.mark.parametrize(
    "options",
    [{}, *exhaustive({"difficulty": "easy"}, {"difficulty": "hard"}, *({"symmetry": name} for name in FLIPS))],
)
def test_boards_large_enough_to_be_mended_in_blocks(options):
    (puzzle,) = s.generate(35, 44, seed=1, **options)
    told = s.explain(puzzle)
    assert told.status == "unique" and options.get("difficulty") in (None, told.grade)
    assert [name for name in FLIPS if has_symmetry(puzzle, name)] == [
        name for name in FLIPS if name in options.values()
    ]


@pytest.mark.parametrize("wanted", [1, 2, 3, 5, 7, 12])
def test_exactly_n_solutions(wanted):
    (puzzle,) = s.generate(7, 8, solutions=wanted, seed=0)
    assert len(brute_force(puzzle)) == wanted


@pytest.mark.exhaustive
def test_all_n_solutions_keep_to_the_longest_side():
    for puzzle in s.generate(7, 8, solutions=3, max_side=3, count=25, seed=60):
        assert max(max(rectangle[2:]) for solution in brute_force(puzzle) for rectangle in solution) <= 3


def test_holes_may_be_any_pairs():
    assert next(s.generate(4, 5, holes=[[0, 0]], seed=0)).holes == {(0, 0)}
    for holes in ([0, 0], [(0, 0, 0)], [([0], 0)], 7):
        with pytest.raises(s.UsageError, match="pairs"):
            s.generate(4, 5, holes=holes)


def test_a_cell_that_the_holes_cut_off_is_named():
    with pytest.raises(s.UsageError, match="row 1, column 1"):
        next(s.generate(3, 3, holes=[(0, 1), (1, 0)]))


@pytest.mark.exhaustive
def test_a_seed_gives_the_same_puzzles_with_any_jobs():
    outputs = [
        run("generate", "8x9", "--count", 5, "--seed", seed, "--jobs", jobs, env={"PYTHONHASHSEED": str(jobs)}).stdout
        for seed, jobs in [(0, 1), (0, 3), (1, 1)]
    ]
    assert outputs[0] == outputs[1] == s.convert(s.generate(8, 9, count=5, seed=0)) != outputs[2]
    assert len(set(outputs[0].split("\n\n"))) == 5


@pytest.mark.parametrize(
    ("arguments", "code", "why"),
    [
        (["3x3", "--max-area", 2], 2, "can fill"),
        (["5x5", "--min-area", 9, "--max-area", 4], 2, "above the greatest"),
        (["5x5", "--difficulty", "hard", "--solutions", 2], 2, "one solution"),
        (["5x5", "--family", "dominoes", "--difficulty", "hard"], 2, "does not go with"),
        (["5x5", "--family", "equal-area", "--area", 4], 2, "cannot fill"),
        (["5x6", "--symmetry", "quarter-turn"], 2, "square board"),
        (["5x5", "--areas", "2,4"], 2, "area 2 or 4"),
        (["5x5", "--areas", "two"], 2, "such as 2,3,5"),
        (["five"], 2, "ROWSxCOLS"),
        (["99999x99999"], 2, "over the limit"),
        (["3x3", "--difficulty", "expert"], 2, "is expert: all were tried; try another difficulty, or a larger board"),
        (["2x8", "--difficulty", "expert"], 3, "no draft came out expert; try another difficulty, or a larger board"),
        (["5x5", "--score", "40"], 2, "LOW:HIGH"),
        (["5x5", "--hide-numbers", "30"], 2, "from 0 to 1"),
        (["5x5", "--hide-numbers=half"], 2, "0.3 or 30%"),
    ],
)
@pytest.mark.exhaustive
def test_a_request_that_cannot_be_met(arguments, code, why):
    done = run("generate", *arguments, "--seed", 1)
    assert done.returncode == code and why in done.stderr


@pytest.mark.exhaustive
def test_puzzles_already_made_are_kept(tmp_path):
    process = subprocess.Popen([*COMMAND, "generate", "9x9", "--count", "1000000", "--seed", "4", "-o", tmp_path / "p"])
    busy_descendants(process.pid)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert s.load(tmp_path / "p")[:3] == list(s.generate(9, 9, count=3, seed=4))


@pytest.mark.exhaustive
def test_a_mask_and_other_outputs(tmp_path):
    (mask := tmp_path / "mask").write_text("#....#\n......\n......\n#....#\n")
    done = run(
        "generate",
        "--mask",
        mask,
        "--count",
        2,
        "--to",
        "csv",
        "-o",
        f"{tmp_path}/set/",
        "--picture",
        tmp_path / "p.svg",
    )
    assert done.returncode == 0 and "seed" in done.stderr and (tmp_path / "p.svg").exists()
    assert [len(puzzle.holes) for puzzle in s.load(tmp_path / "set")] == [4, 4]


@pytest.mark.parametrize("size", [(4, 6), (5, 7), (9, 12), (3, 10), (12, 7)])
def test_families(size):
    for family in ("mixed", "equal-area", "dominoes", "bottleneck"):
        puzzle, other = s.generate(*size, family=family, seed=5, count=2)
        assert puzzle == next(s.generate(*size, family=family, seed=5))
        assert sum(clue.area for clue in puzzle.clues) == size[0] * size[1]
        for each in (puzzle, other):
            assert s.solve(each, backend="cadical", max_solutions=1).status == (
                "unsolvable" if family == "bottleneck" else "solved"
            )
        assert family != "equal-area" or len({clue.area for clue in puzzle.clues}) == 1


@pytest.mark.exhaustive
def test_no_positional_bias_by_a_test_that_can_find_one():
    puzzles = list(s.generate(10, 10, count=2000, seed=0))
    found = s.survey(puzzles)
    assert found.solution_counts == {"1": 2000} and not any(lean.biased for lean in found.bias)
    # One clue in ten moves to its rectangle's top-left corner.
    rng, nudged = Random(0), []
    for puzzle in puzzles:
        pairs = zip(puzzle.clues, s.solve(puzzle).solutions[0], strict=True)
        nudged.append(s.Puzzle(10, 10, [(*box[:2], box.area) if rng.random() < 0.1 else clue for clue, box in pairs]))
    assert {lean.towards for lean in s.survey(nudged).bias if lean.biased} == {"left", "top", "top left"}


@pytest.mark.exhaustive
def test_the_survey_command(tmp_path):
    (path := tmp_path / "set").write_text(
        s.convert([*s.generate(7, 12, family="mixed", count=30, seed=1), s.parse("3 .")])
    )
    (line,) = json_lines(run("survey", path, "--json", "--plots", tmp_path / "plots").stdout)
    counts = [s.count(puzzle).count for puzzle in s.load(path)]
    assert line["solution_counts"]["0"] == 1 and line["solution_counts"]["2"] == counts.count(2)
    assert sum(line["grades"].values()) == counts.count(1)
    assert sum(band["puzzles"] for band in line["ambiguity"]["density"]["bands"]) == 30
    assert (len(line["heat_map"]), len(line["heat_map"][0])) == (7, 10)
    assert len(list((tmp_path / "plots").glob("*.png"))) == 6
    assert "left-right" in run("survey", path, "--jobs", 2).stdout


def one_move_would_do(puzzle):
    empty = set(product(range(puzzle.rows), range(puzzle.cols))) - puzzle.holes - {clue[:2] for clue in puzzle.clues}
    return any(
        s.count(s.Puzzle(puzzle.rows, puzzle.cols, {*puzzle.clues, (*cell, clue.area)} - {clue}, puzzle.holes)).count
        == 1
        for clue, cell in product(puzzle.clues, empty)
    )


@pytest.mark.exhaustive
def test_repair_moves_few_clues():
    repaired = 0
    for puzzle in (random_puzzle(seed, 5) for seed in range(400)):
        if 1 < s.count(puzzle).count < 30 and (result := s.repair(puzzle, keep_symmetry=False)).puzzle:
            repaired += 1
            assert len(brute_force(result.puzzle)) == 1
            assert set(result.puzzle.clues) == set(puzzle.clues) - {m.before for m in result.moves} | {
                m.after for m in result.moves
            }
            assert all(before.area == after.area for before, after in result.moves)
            assert (len(result.moves) == 1) == one_move_would_do(puzzle)
    assert repaired > 40


def test_repair_may_move_a_clue_out_of_its_rectangle():
    result = s.repair(s.parse(". 3 . .\n2 . 2 3\n. 2 . .\n2 . 2 .\n"), keep_symmetry=False)
    assert (len(result.moves), result.minimal) == (1, True)
    assert "no placement" in s.repair(s.Puzzle(1, 3, [(0, 0, 2)], [(0, 1)])).reason


@pytest.mark.exhaustive
def test_the_repair_command(tmp_path):
    done = run("repair", AMBIGUOUS, "-o", tmp_path / "p")
    assert "moving 1 clue" in done.stdout and s.parse(done.stdout) == s.load(tmp_path / "p")[0]
    assert s.solve(s.parse(done.stdout)).status == "unique"
    assert json_lines(run("repair", SMALL, "--json").stdout)[0]["moves"] == []
    hopeless = run("repair", "-", stdin="5 . 5\n")
    assert hopeless.returncode == 1 and "no moving of clues can help" in hopeless.stdout


@pytest.mark.parametrize("symmetry", ["half-turn", "mirror"])
@pytest.mark.parametrize("grade", [None, "easy"])
def test_symmetry_does_not_fill_a_board_with_small_clues(symmetry, grade):
    def share_of_small(symmetry):
        puzzles = s.generate(12, 18, symmetry=symmetry, difficulty=grade, count=30, seed=1)
        return fmean(clue.area <= 3 for puzzle in puzzles for clue in puzzle.clues)

    assert share_of_small(symmetry) == pytest.approx(share_of_small(None), abs=0.05)


def test_a_survey_keeps_the_count_when_only_the_grading_is_cut_short(monkeypatch):
    def too_slow(_):
        raise s.CutShortError("the time ran out", s.Cause.TIMEOUT)

    monkeypatch.setattr("shikaku_sat.generation.publishing.survey.grade_of", too_slow)
    result = s.survey(s.load(SMALL) + s.load(AMBIGUOUS))
    assert (result.solution_counts, result.grades["unknown"]) == ({"1": 1, "2": 1}, 1)
