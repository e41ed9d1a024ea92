"""A formula's size is known before it is built."""

import re
import tracemalloc
from itertools import combinations, product

import pytest
from support import exhaustive, json_lines, run

import shikaku_sat as s
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.formula import terms as formula_terms
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.cardinality.methods import METHODS
from shikaku_sat.interfaces import BooleanFormula, Choices, Encoder, Encoding, Kind
from shikaku_sat.runtime.arrays import COMPILED
from shikaku_sat.search.candidates import find_candidates, take_census
from shikaku_sat.solving.formula import Recipe, build

needs_compiler = pytest.mark.skipif(not COMPILED, reason="the interpreter is too slow for a board this large")


def blocks(side, down, across):
    corners = product(range(0, side * down, side), range(0, side * across, side))
    clues = [(top + (top + left) // side % side, left + side // 3, side * side) for top, left in corners]
    return s.Puzzle(side * down, side * across, clues)


BOARDS = [
    *s.generate(14, 20, family="mixed", seed=5),
    *s.generate(12, 18, family="equal-area", area=12, seed=5),
    *s.generate(10, 12, family="dominoes", seed=5),
    *s.generate(9, 11, hide_numbers=True, seed=5),
    blocks(6, 2, 3),
]


def terms_of(formula):
    if isinstance(formula, BooleanFormula):
        return sum(rows.terms for rows in flat_parts(formula))
    comparisons = (each for choice in formula.choices for alternative in choice for each in alternative)
    return sum(len(each.terms) for each in comparisons) + 4 * len(formula.boxes)


@pytest.mark.parametrize("name", ["cover", "reach", "reach@1", "area", "regular", "walls", "placement", "packing"])
def test_an_estimate_is_close_to_the_size(name):
    encoder = ENCODERS.find(name)
    method = None if name in ("placement", "packing") else METHODS["adaptive"]
    for puzzle in BOARDS:
        terms = terms_of(build(puzzle, Recipe(encoder, encoder.kind, method, presolve=False)).formula)
        assert 0.7 * terms < encoder.size(take_census(puzzle), METHODS["adaptive"]) < 2 * terms, s.convert(puzzle)


@pytest.mark.parametrize(
    ("name", "kind"), [("placement", Kind.BOOLEAN), ("packing", Kind.BOOLEAN), ("packing", Kind.INTEGER)]
)
def test_so_is_the_estimate_for_a_lowered_formula(name, kind):
    encoder = ENCODERS.find(name)
    for puzzle in BOARDS:
        terms = terms_of(build(puzzle, Recipe(encoder, kind, None, presolve=False)).formula)
        assert 0.4 * terms < encoder.lowered_size(take_census(puzzle), kind) < 2 * terms, s.convert(puzzle)


def test_a_census_counts_what_listing_would():
    for puzzle in BOARDS:
        candidates, census = find_candidates(puzzle), take_census(puzzle)
        territories = [{cell for rectangle in own for cell in rectangle.cells()} for own in candidates]
        listed = sorted(zip(map(len, candidates), map(len, territories), strict=True))
        counted = [(each.candidates, each.territory) for each, clues in census.clues.items() for _ in range(clues)]
        assert sorted(counted) == listed and census == take_census(puzzle, candidates)
        assert sum(owners * cells for owners, cells in census.cells_by_owners.items()) == sum(map(len, territories))


@needs_compiler
@pytest.mark.parametrize(
    "encoding", ["cover", "placement", *exhaustive("reach", "reach@1", "area", "regular", "walls", "packing")]
)
def test_a_formula_over_the_limit_is_refused_before_any_of_it_is_built(encoding):
    puzzle = blocks(60, 20, 20)
    tracemalloc.start()
    try:
        result = s.solve(puzzle, backend="glucose", encoding=encoding)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (result.status, result.cause) == ("unknown", "memory") and peak < 20 * puzzle.rows * puzzle.cols
    assert re.match(rf"the {encoding} formula.* about [\d,]+ terms, .* placement encoding would fit", result.reason)


@pytest.mark.parametrize(
    ("encoding", "method"), [("cover", None), ("regular", None), ("walls", None), ("area", "totalizer")]
)
def test_the_encoding_that_is_advised_does_fit(encoding, method, monkeypatch):
    monkeypatch.setattr(formula_terms, "MAX_FORMULA_SIZE", 300_000)
    puzzle = blocks(12, 2, 3)
    refused = s.solve(puzzle, backend="glucose", encoding=encoding, cardinality=method)
    advised = re.search(r"the (\w+) encoding would fit", refused.reason)[1]
    assert s.solve(puzzle, backend="glucose", encoding=advised, cardinality=method).solutions


@needs_compiler
@pytest.mark.exhaustive
def test_a_huge_board_with_one_clue_needs_little_memory():
    result = s.solve(s.Puzzle(2500, 2500, [(7, 9, 2500 * 2500)]), backend="glucose", memory=500)
    assert (result.status, result.stats["variables"]) == ("unique", 1)


def endless(puzzle, candidates):
    formula = BooleanFormula()
    for clause in combinations(formula.new_variables(5000), 3):
        formula.add_clause(clause)
    return Encoding(formula, Choices([]))


def test_a_plugin_is_stopped_as_its_formula_passes_the_limit(monkeypatch):
    monkeypatch.setattr(formula_terms, "MAX_FORMULA_SIZE", 10_000)
    result = s.solve(s.parse("2 ."), backend="glucose", encoding=Encoder("endless", Kind.BOOLEAN, endless))
    assert result.cause == "memory" and re.search("at least .* the cover encoding would fit", result.reason)


def test_the_commands_refuse_with_the_status_of_a_limit(tmp_path):
    (path := tmp_path / "blocks.txt").write_text(s.convert(blocks(36, 3, 3)))
    done = run("export", path, "--encoding", "cover", "-o", tmp_path / "f.cnf")
    assert done.returncode == 3 and "reach encoding would fit" in done.stderr and list(tmp_path.iterdir()) == [path]
    done = run("solve", path, "--backend", "glucose", "--encoding", "cover", "--json")
    assert done.returncode == 3 and json_lines(done.stdout)[0]["status"] == "unknown"
