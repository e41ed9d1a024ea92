import signal
import subprocess
from contextlib import suppress
from itertools import product
from statistics import fmean

import pytest
from support import COMMAND, brute_force, busy_descendants, exhaustive, json_lines, run

import shikaku_sat as s
from shikaku_sat.generation import sizes
from shikaku_sat.generation.request import symmetries_of
from shikaku_sat.generation.unique import attempts, goal, mending
from shikaku_sat.puzzle.identity import turned_every_way


def hidden(puzzle):
    return sum(clue.area is None for clue in puzzle.clues)


def blank_pattern(rows, cols):
    clues = next(s.generate(rows, cols, symmetry="half-turn", seed=1)).clues
    return s.Puzzle(rows, cols, [(row, col, None) for row, col, _ in clues])


@pytest.fixture
def rounds_spent(monkeypatch):
    """Gives the rounds that have been spent since it was last asked."""
    budgets = []

    def recorded(rounds):
        budgets.append(mending.Budget(rounds))
        return budgets[-1]

    def spent():
        total = sum(each.rounds - each.left for each in budgets)
        budgets.clear()
        return total

    monkeypatch.setattr(attempts, "Budget", recorded)
    return spent


def test_hard_puzzles_with_shapes_and_hidden_numbers():
    done = run("generate", "7x7", "--shapes", "--hide-numbers", "--difficulty", "hard", "--count", 10, "--seed", 3)
    puzzles = [s.parse(text) for text in done.stdout.split("\n\n")]
    assert len(puzzles) == 10
    for puzzle in puzzles:
        assert s.explain(puzzle).grade == "hard" and hidden(puzzle) and len(puzzle.shapes) == len(puzzle.clues)


@pytest.mark.parametrize("grade", ["easy", "medium", *exhaustive("hard", "expert")])
@pytest.mark.parametrize("layout", ["free", "half-turn", *exhaustive("quarter-turn"), "pattern"])
@pytest.mark.parametrize("extras", [(False, False), (True, 0.4), *exhaustive((False, True), (True, True))])
def test_every_grade_with_every_mix(grade, layout, extras):
    shapes, hide = extras
    rows, cols = (8, 8) if layout == "quarter-turn" else (8, 9)
    pattern = blank_pattern(rows, cols) if layout == "pattern" else None
    symmetry = layout if layout.endswith("turn") else None
    (puzzle,) = s.generate(
        rows, cols, difficulty=grade, shapes=shapes, hide_numbers=hide, pattern=pattern, symmetry=symmetry, seed=2
    )
    assert s.solve(puzzle, backend="glucose").status == "unique" and s.explain(puzzle).grade == grade
    assert bool(hidden(puzzle)) == bool(hide) and len(puzzle.shapes) == shapes * len(puzzle.clues)
    assert symmetry in (None, *symmetries_of(puzzle))
    assert not pattern or [clue[:2] for clue in puzzle.clues] == [clue[:2] for clue in pattern.clues]


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("options", "module", "name", "switched_off"),
    [
        ({"rows": 9, "cols": 10, "difficulty": "hard"}, attempts, "unusual_sizes", lambda sizes, *_, **__: sizes),
        ({"rows": 7, "cols": 7, "difficulty": "expert", "hide_numbers": 0.3}, goal, "_MEAN_STEP_BACK", 1e-9),
    ],
)
def test_other_sizes_and_steps_back_help_a_rare_grade(options, module, name, switched_off, monkeypatch, rounds_spent):
    def rounds_for_eight():
        for seed in range(8):
            with suppress(s.CutShortError):
                next(s.generate(shapes=True, seed=seed, **options))
        return rounds_spent()

    monkeypatch.setattr(mending, "_ROUNDS_OF_THE_USUAL_WAY", 0)
    monkeypatch.setattr(attempts, "_ROUNDS_FOR_HARD_SHAPES", 20_000)
    usual = rounds_for_eight()
    monkeypatch.setattr(module, name, switched_off)
    assert rounds_for_eight() > 1.3 * usual


@pytest.mark.parametrize(
    ("grade", "band"),
    [(None, (40, 42)), ("easy", (None, 18)), ("easy", (55, None)), ("medium", (70, 75)), ("hard", (60, 66))],
)
@pytest.mark.exhaustive
def test_a_band_of_scores(grade, band):
    for puzzle in s.generate(9, 10, difficulty=grade, score=band, count=3, seed=1):
        told = s.explain(puzzle)
        assert (band[0] or 0) <= told.score <= (band[1] or 999) and grade in (None, told.grade)


@pytest.mark.exhaustive
def test_a_pack_in_rising_order_is_the_same_pack():
    asked = {"difficulty": "medium", "score": (30, 60), "count": 8, "seed": 1}
    plain, rising = list(s.generate(8, 9, **asked)), list(s.generate(8, 9, by_score=True, **asked))
    assert rising == sorted(plain, key=lambda each: s.rate(each).score) != plain
    flags = ["--difficulty", "medium", "--score", "30:60", "--count", 8, "--seed", 1, "--by-score"]
    assert run("generate", "8x9", *flags).stdout == s.convert(rising)


@pytest.mark.exhaustive
def test_an_interrupted_pack_is_kept_in_rising_order(tmp_path):
    flags = ["--count", "1000000", "--by-score", "--json", "-o", tmp_path / "p"]
    process = subprocess.Popen([*COMMAND, "generate", "30x30", "--seed", "4", *flags])
    busy_descendants(process.pid)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    scores = [line["score"] for line in json_lines((tmp_path / "p").read_text())]
    assert len(scores) > 1 and scores == sorted(scores)


@pytest.mark.parametrize("bounds", [(4, 5), (12, 12), (None, 8), (40, None), (70, 72)])
@pytest.mark.parametrize("options", [{}, *exhaustive({"symmetry": "half-turn"}), {"family": "mixed"}, {"solutions": 2}])
def test_bounds_on_the_number_of_clues(bounds, options):
    for puzzle in s.generate(9, 12, min_clues=bounds[0], max_clues=bounds[1], count=2, seed=1, **options):
        assert (bounds[0] or 1) <= len(puzzle.clues) <= (bounds[1] or 108)


@pytest.mark.exhaustive
def test_the_weights_are_tilted_towards_the_number_of_clues(monkeypatch, rounds_spent):
    def rounds_for_many_clues():
        sizes.allowed_sizes.cache_clear()
        try:
            with suppress(s.CutShortError):
                list(s.generate(12, 12, min_clues=72, count=3, seed=1))
        finally:
            sizes.allowed_sizes.cache_clear()
        return rounds_spent()

    monkeypatch.setattr(attempts, "_ROUNDS", 500)
    assert rounds_for_many_clues() < 100
    monkeypatch.setattr(sizes, "_tilted_to_clue_count", lambda weights, _: weights)
    assert rounds_for_many_clues() > 400


@pytest.mark.parametrize("share", [0.1, 0.3, 0.7])
def test_a_share_of_the_numbers_is_hidden(share):
    for puzzle in s.generate(6, 7, shapes=True, hide_numbers=share, count=4, seed=1):
        assert hidden(puzzle) == max(1, round(share * len(puzzle.clues))) and len(brute_force(puzzle)) == 1


@pytest.mark.exhaustive
def test_the_share_is_optional_at_the_command_line():
    most, some = (s.convert(s.generate(7, 8, hide_numbers=hide, seed=1)) for hide in (True, 0.3))
    assert s.convert(s.generate(7, 8, hide_numbers=1, seed=1)) == most != some
    assert run("generate", "--seed", 1, "--hide-numbers", "7x8").stdout == most
    assert run("generate", "--seed", 1, "--hide-numbers", "30%", "7x8").stdout == some
    assert run("generate", "7x8", "--seed", 1, "--hide-numbers=.3").stdout == some


@pytest.mark.exhaustive
def test_an_earlier_pack_is_excluded_however_it_is_turned(tmp_path):
    earlier = list(s.generate(3, 4, count=40, seed=1))
    twins = {twin for puzzle in earlier for twin in turned_every_way(puzzle)}
    assert twins & set(s.generate(4, 3, count=40, seed=2))
    (pack := tmp_path / "pack.jsonl").write_text(run("generate", "3x4", "--count", 40, "--seed", 1, "--json").stdout)
    later = list(s.generate(4, 3, count=40, seed=2, exclude=earlier))
    assert len(later) == 40 and not twins & set(later)
    flags = ["4x3", "--count", 40, "--seed", 2, "--exclude", pack]
    assert run("generate", *flags).stdout == s.convert(later)
    before = pack.read_text()
    assert run("generate", *flags, "-o", pack).returncode == 2 and pack.read_text() == before
    assert run("generate", *flags, "--exclude", tmp_path / "missing").returncode == 2


@pytest.mark.exhaustive
def test_a_long_pack_is_continued_with_its_own_seed():
    pack = list(s.generate(6, 6, count=402, seed=1))
    assert list(s.generate(6, 6, count=2, seed=1, exclude=pack[:400])) == pack[400:]


@pytest.mark.exhaustive
def test_any_number_of_jobs_gives_one_pack(tmp_path):
    (pack := tmp_path / "pack").write_text(s.convert(s.generate(4, 5, count=30, seed=1)))
    for flags in (
        ["4x5", "--exclude", pack, "--distinct", "--by-score"],
        ["7x8", "--difficulty", "hard", "--shapes", "--hide-numbers", "40%", "--max-clues", 9, "--score", "30:"],
        ["7x7", "--difficulty", "hard", "--symmetry", "quarter-turn"],
    ):
        packs = {
            run(
                "generate", *flags, "--count", 9, "--seed", 1, "--json", "-j", jobs, env={"PYTHONHASHSEED": jobs}
            ).stdout
            for jobs in "123"
        }
        assert [len(json_lines(each)) for each in packs] == [9]


@pytest.mark.parametrize(
    ("size", "options", "why"),
    [
        ((1, 30), {"difficulty": "medium"}, "one row or column is always easy"),
        ((8, 8), {"difficulty": "hard", "max_area": 2}, "no number above 2 is always easy"),
        ((4, 4), {"difficulty": "hard", "max_clues": 1}, "one clue is always easy"),
        ((10, 10), {"score": (0, 7)}, "at least 7 clues, and so scores at least 8"),
        ((4, 4), {"difficulty": "easy", "score": (90, None)}, "scores at most 26.5"),
        ((10, 10), {"max_clues": 5, "max_area": 10}, "take from 10 to 50 clues"),
        ((8, 8), {"min_clues": 9, "max_clues": 9, "symmetry": "mirror"}, "groups of 2, so there cannot be 9"),
        ((7, 7), {"min_clues": 10, "max_clues": 11, "symmetry": "quarter-turn"}, "groups of 4"),
        ((3, 3), {"difficulty": "expert"}, "no 3x3 puzzle with these options is expert: all were tried"),
        ((5, 5), {"min_clues": 26}, "no room for 26 clues"),
        ((5, 5), {"min_clues": 6, "max_clues": 5}, "is above the most"),
        ((5, 5), {"score": (9, 8)}, "is above the highest"),
        ((5, 5), {"score": 9}, "a lowest and a highest"),
        ((5, 5), {"score": (float("nan"), None)}, "a lowest and a highest"),
        ((5, 5), {"score": (9, 20), "solutions": 2}, "one solution"),
        ((5, 5), {"by_score": True, "family": "mixed"}, "have a score"),
        ((5, 5), {"hide_numbers": 1.5}, "from 0 to 1"),
        ((5, 5), {"exclude": "pack.jsonl"}, "a list of puzzles"),
    ],
)
def test_an_impossible_request_is_refused_with_the_reason(size, options, why, rounds_spent):
    with pytest.raises(s.UsageError, match=why):
        next(s.generate(*size, seed=1, **options))
    assert rounds_spent() < 3_000


def test_what_is_refused_as_always_easy_is():
    for size, options in [((1, 14), {"min_area": 1}), ((4, 5), {"min_area": 1, "max_area": 2})]:
        ratings = [s.rate(each) for each in s.generate(*size, family="mixed", count=300, seed=1, **options)]
        assert {each.grade for each in ratings if each.status == "unique"} == {"easy"}


@pytest.mark.exhaustive
def test_a_pattern_that_allows_no_such_grade_is_proven_so():
    with pytest.raises(s.ImpossibleError, match="no filling exists that is hard"):
        next(s.generate(pattern=s.parse("? . . .\n. . . ?\n. ? . ."), difficulty="hard", seed=1))


def test_a_tiny_board_gives_every_score_that_it_has(monkeypatch):
    scores = {s.rate(puzzle).score for puzzle in s.generate(3, 3, count=400, seed=1)}
    monkeypatch.setattr(mending, "_ROUNDS_OF_THE_USUAL_WAY", 0)
    for score in scores:
        assert s.rate(next(s.generate(3, 3, score=(score, score), seed=1))).score == score


@pytest.mark.exhaustive
def test_hard_packs_are_as_varied_as_ungraded_ones():
    plain, hard = (s.survey(s.generate(10, 12, difficulty=grade, count=200, seed=1)) for grade in (None, "hard"))
    assert not hard.twins and not any(lean.biased for lean in hard.bias)
    assert set(hard.clue_sizes) == set(plain.clue_sizes)
    cells = list(product(range(10), range(10)))
    densities = [fmean(survey.heat_map[row][col] for row, col in cells) for survey in (plain, hard)]
    assert densities[1] == pytest.approx(densities[0], rel=0.15)


def test_one_clue_need_not_be_easy_once_its_number_is_hidden():
    (puzzle,) = s.generate(3, 3, max_clues=1, hide_numbers=True, difficulty="medium", seed=1)
    assert [clue.area for clue in puzzle.clues] == [None] and s.rate(puzzle).grade == "medium"


def test_files_are_numbered_in_the_order_of_their_scores(tmp_path):
    run("generate", "6x8", "--count", 12, "--by-score", "--seed", 1, "-o", f"{tmp_path}/")
    files = sorted(tmp_path.iterdir())
    assert [path.name[:3] for path in files] == [f"{number:02}-" for number in range(1, 13)]
    assert [s.load(path)[0] for path in files] == list(s.generate(6, 8, count=12, by_score=True, seed=1))


def test_running_out_of_distinct_puzzles_is_no_timeout():
    with pytest.raises(s.CutShortError, match="twins") as caught:
        list(s.generate(2, 2, count=5, distinct=True, seed=1))
    assert caught.value.cause == "method"


def test_a_board_too_small_for_a_grade_is_named_as_the_cause():
    with pytest.raises(s.UsageError, match="2x2 board is too small"):
        next(s.generate(2, 2, difficulty="expert", max_area=4))
    with pytest.raises(s.UsageError, match="expert: a puzzle with no number above 2"):
        next(s.generate(8, 8, difficulty="expert", max_area=2))


def test_the_help_warns_of_the_solutions_and_keeps_the_families_apart():
    options, families = " ".join(run("generate", "--help").stdout.split()).split("Instances for solvers:")
    assert "includes its solution" in options and "--variation" in families and "--variation" not in options
