"""Published puzzles with known answers."""

import json
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from statistics import fmean

import pytest
from support import CORPUS, corpus_table, exhaustive, needs_corpus

import shikaku_sat as s
from shikaku_sat.explaining.rating import grade_and_score
from shikaku_sat.formats.answers.reader import read_answers
from shikaku_sat.formats.links.penpa import parameters, unpacked
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.formats.sources import entries, readings
from shikaku_sat.puzzle.identity import turned_every_way
from shikaku_sat.search.candidates import find_candidates

pytestmark = needs_corpus


@cache
def puzzle_at(name):
    (puzzle,) = s.load(CORPUS / name)
    return puzzle


def answers(*folders):
    rows = [row for row in corpus_table("answers.tsv") if row["file"].startswith(folders)]
    assert rows
    return rows


@pytest.mark.parametrize("backend", ["auto", *exhaustive("glucose", "cadical", "kissat", "z3")])
def test_published_puzzles(backend):
    for row in answers("janko", "simonis", "examples"):
        result = s.solve(puzzle_at(row["file"]), backend=backend, max_solutions=0)
        assert (result.status, len(result.solutions)) == (row["status"], int(row["solutions"])), row["file"]


def test_large_and_hard_puzzles():
    for row in answers("large/mixed-100.", "large/mixed-316", "large/big", "hard/bottleneck", "hard/equal-6-48"):
        assert s.solve(puzzle_at(row["file"])).status == row["status"], row["file"]


def test_every_known_count():
    for row in answers(""):
        if row["solutions"]:
            assert s.count(puzzle_at(row["file"])).count == int(row["solutions"]), row["file"]
    assert s.count(puzzle_at("large/mixed-316.txt")).count > 10**50


@pytest.mark.filterwarnings("ignore::shikaku_sat.InputWarning")
def test_files_as_people_published_them():
    for name, expected in json.loads((CORPUS / "files" / "expected.json").read_text()).items():
        found = list(entries([CORPUS / "files" / name], partial(readings, options=ReadOptions())))
        read = [s.convert(each) for each in found if isinstance(each, s.Puzzle)]
        if expected["must"] == "read":
            assert read == expected["puzzles"] and len(read) == len(found), name
        elif "penpa" in name:
            assert [s.solve(each).status for each in found] == ["unique"] * len(found), name
        elif "triples-xy" in name:
            assert [s.convert(each) for each in s.load(CORPUS / "files" / name, layout="x,y,area")] == expected[
                "puzzles"
            ]
        else:
            assert set(read) <= set(expected["puzzles"]), name


@pytest.mark.filterwarnings("ignore::shikaku_sat.InputWarning")
def test_each_layout():
    for folder in (CORPUS / "saved", CORPUS / "layouts"):
        for name, expected in json.loads((folder / "expected.json").read_text()).items():
            options = ReadOptions(layout="x,y,area" if "x-y-square" in name else None)
            found = list(entries([folder / name], partial(readings, options=options)))
            read = [s.convert(replace(each, shapes={})).strip() for each in found if isinstance(each, s.Puzzle)]
            assert read == ([] if name == "dash-is-hole.txt" else expected) and len(found) == max(1, len(read)), name
    for path in CORPUS.glob("saved/table-*.csv"):
        assert s.check(puzzle_at("saved/table-board.txt"), path.read_text()), path
    for path in folder.glob("patches-*"):
        assert s.load(path)[0].shapes == {(0, 1): "wide", (1, 2): "wide", (2, 0): "wide", (3, 3): "tall"}
    layouts = {"answer-corner-boxes": "x,y,right,bottom", "answer-corner-table": "top,left,bottom,right from 1"}
    for path in folder.glob("answer-[cnx]*"):
        board = puzzle_at("layouts/answer-board.txt")
        assert s.check(board, path.read_text(), answer_layout=layouts.get(path.stem)), path
    assert s.check(*s.load(path := folder / "penpa-edit-holes.txt"), path.read_text())
    for name, line in (("header-then-short-row.txt", 2), ("ragged-row-after-hole.txt", 3)):
        with pytest.raises(s.InputError, match=f"line {line}: ragged"):
            s.load(folder / name)


@pytest.mark.filterwarnings("ignore::shikaku_sat.InputWarning")
@pytest.mark.exhaustive
def test_published_puzzles_as_lists_and_their_solutions_mirrored_or_shifted():
    for row in answers("janko"):
        puzzle = puzzle_at(row["file"])
        by_columns = sorted(puzzle.clues, key=lambda clue: (clue.col, clue.row))
        lines = [(puzzle.rows, puzzle.cols, len(by_columns)), *by_columns]
        assert s.parse("".join(f"{a} {b} {c}\n" for a, b, c in lines), strict=True) == puzzle
        solution = s.solve(puzzle).solutions[0]
        assert not s.check(puzzle, [(left, top, width, height) for top, left, height, width in solution])
        assert not s.check(puzzle, [(top + 1, left + 1, height, width) for top, left, height, width in solution])


def test_published_grids_need_no_note():
    for folder in ("janko", "simonis"):
        assert s.load(CORPUS / folder, strict=True)


def test_our_penpa_answer_check_is_the_one_that_penpa_wrote():
    theirs = (CORPUS / "layouts" / "penpa-solve-with-answer.txt").read_text().strip()
    ours = s.convert(s.parse(theirs), "penpa").strip()
    assert len({unpacked(parameters(link)["a"], abbreviated=False) for link in (theirs, ours)}) == 1


def test_pzprjs_answers():
    puzzles = s.load(path := CORPUS / "files" / "pzprjs" / "pzprv3.txt")
    rules = [s.check(puzzles[0], answer).rule for answer in read_answers(path.read_text(), puzzles)]
    assert all(rules[:5]) and rules[4:] == ["stray_border", None]


def test_simonis_table():
    grades = {"easy": [], "medium": [], "hard": []}
    for row in corpus_table("simonis-table.tsv"):
        puzzle = puzzle_at(row["file"])
        told, candidates = s.explain(puzzle), find_candidates(puzzle)
        covering = Counter(cell for own in candidates for rectangle in own for cell in rectangle.cells())
        ours = {
            "K": len(puzzle.clues),
            "Fix": sum(len(own) == 1 for own in candidates),
            "Alt": told.candidates,
            "Cov": list(covering.values()).count(1),
            "Ini": told.open_after["cover"],
        }
        assert ours == {column: int(row[column]) for column in ours}, row["file"]
        assert told.open_after["subset"] <= int(row["Sub"]) and told.open_after["lookahead"] == 0
        grades.get(row["grade"], []).append(list(s.Grade).index(told.grade))
    assert fmean(grades["easy"]) < fmean(grades["medium"]) < fmean(grades["hard"])


@pytest.mark.exhaustive
def test_no_published_puzzle_s_rating_depends_on_how_it_is_turned():
    for row in answers("janko"):
        if row["status"] == "unique":
            assert len(set(map(grade_and_score, turned_every_way(puzzle_at(row["file"]))))) == 1, row["file"]


def test_flow_refutes_every_bottleneck():
    for row in answers("hard/bottleneck"):
        told = s.explain(puzzle_at(row["file"]))
        assert told.conflict.kind == told.steps[-1].rule == "flow"
        assert sum(clue.area for clue in told.conflict.clues) > len(told.conflict.cells)


@pytest.mark.exhaustive
def test_certificates(tmp_path):
    for row in answers("simonis", "hard/bottleneck-10"):
        certificate = s.prove(puzzle_at(row["file"]), tmp_path)
        assert certificate.verified and certificate.status == row["status"]


@pytest.mark.exhaustive
def test_weights_refute_every_bottleneck_and_tromino_board(tmp_path):
    paths = [*CORPUS.glob("hard/bottleneck-*"), *CORPUS.glob("cliffs/trominoes-*")]
    made = [s.prove(*s.load(path), tmp_path, method="weights") for path in paths]
    assert [(each.status, each.verified) for each in made] == [("unsolvable", True)] * 7
    assert {weight for each in made for row in each.weights for weight in row} == {-1, 0, 1}


@pytest.mark.exhaustive
def test_weights_prove_nearly_every_published_puzzle_unique(tmp_path):
    unique = [puzzle_at(row["file"]) for row in answers("janko", "simonis") if row["status"] == "unique"]
    assert len(unique) == 519
    assert sum(s.prove(puzzle, tmp_path, method="weights").verified for puzzle in unique) >= 510


@pytest.mark.exhaustive
def test_reach_stays_small_on_big_clues():
    text = s.export(puzzle_at("large/big-clues-200.txt"), encoding="reach")
    assert int(text.split("\np cnf ")[1].split(maxsplit=2)[1]) < 2_000_000


def test_generated_clues_are_like_published_ones():
    def shares(puzzles):
        sizes = Counter(clue.area for puzzle in puzzles for clue in puzzle.clues)
        return Counter({area: count / sizes.total() for area, count in sizes.items()})

    published = shares(puzzle_at(row["file"]) for row in answers("janko"))
    ours = shares(s.generate(15, 15, count=60, seed=0))
    assert (published - ours).total() < 0.15
