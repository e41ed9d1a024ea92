"""What a formula says of its own variables and rules: in annotated files, and in one clue's excerpt."""

import re
from itertools import product

import pytest
from support import EXAMPLES, PLUGINS, SMALL, random_puzzle

import shikaku_sat as s
from shikaku_sat.exchange.excerpt import clue_in_formula
from shikaku_sat.interfaces import BooleanFormula, Choices, Encoder, Encoding, Kind
from shikaku_sat.puzzle.model import name_clue
from shikaku_sat.solving.options import SolveOptions

BOOLEAN = ["cover", "reach", "reach@1", "area", "regular"]
SQUARE = s.parse("2 .\n. 2")
PUZZLES = [*s.load(EXAMPLES)[:2], *map(s.parse, ["2 . #\n? . 1", "3 . 1\n. 2 .", "3 .", "1"])]


@pytest.mark.parametrize(
    ("to", "encoding"),
    [
        *product(["dimacs", "opb"], BOOLEAN),
        ("dimacs", "walls"),
        ("dimacs", "packing"),
        ("smtlib", "placement"),
        ("smtlib", "area"),
    ],
)
def test_annotations_leave_nothing_unnamed_and_change_nothing(to, encoding):
    for seed, puzzle in enumerate([*PUZZLES, s.Puzzle(1, 1, [], [(0, 0)]), *map(random_puzzle, range(8))]):
        options = {"encoding": encoding, "seed": seed % 2, "block": next(s.iter_solutions(puzzle), None)}
        options["cardinality"] = "totalizer" if to == "dimacs" and encoding != "packing" else None
        plain, text = (s.export(puzzle, to, annotate=annotate, **options) for annotate in (False, True))
        assert re.sub(r"(?m)^. (rule|variable|legend) .*\n", "", text) == plain and "does not name" not in text
        formula = re.sub(r"(?m)^[c;*] .*\n|^p .*\n", "", text)
        used = set(re.findall(r"\b[1-9]\d*" if to == "dimacs" else r"(?<=x)\d+", formula))
        # With no variables, OPB borrows x1 to say "false".
        assert used - {"1"} <= set(re.findall(r"(?m)^. variable (\d+) \w", text))
        assert s.decode(text, "unsat").puzzle == puzzle


def test_a_rule_gives_the_range_of_the_clauses_that_state_it():
    text = s.export(SQUARE, encoding="reach@1", annotate=True)
    assert "c variable 6 the 2 at row 1, column 1 owns row 1, column 2\n" in text
    rule = re.search(r"c rule clauses (\d+)-(\d+): for the 2 at row 1, column 1: a candidate owns its c", text)
    clauses = text.split("\np cnf ")[1].splitlines()
    assert clauses[int(rule[1]) : int(rule[2]) + 1] == ["-1 6 0", "-2 7 0"]


def rule_of_each_clause(text):
    clauses = text.split("\np cnf ")[1].splitlines()
    ranges = re.findall(r"(?m)^c rule clauses? (\d+)-?(\d*): (.*)", text)
    rules = {clause: rule for first, last, rule in ranges for clause in clauses[int(first) : int(last or first) + 1]}
    assert list(rules) == clauses[1:]
    return rules


def test_a_shuffled_clause_keeps_its_rule():
    plain, shuffled = (rule_of_each_clause(s.export(*s.load(SMALL), annotate=True, seed=seed)) for seed in (0, 5))
    assert plain == shuffled and list(plain) != list(shuffled)


def test_a_plugin_that_names_nothing_still_has_its_solution_variables_named():
    text = s.export(SQUARE, encoding=f"{PLUGINS}/my_plugins.py:CONFLICTS", annotate=True)
    assert text.count(" takes ") == 4 + 1 and ": constraints that the encoder does not name" in text


def labelled(words):
    def encode(puzzle, candidates):
        formula, variable_of = BooleanFormula(), []
        for clue, own in zip(puzzle.clues, candidates, strict=True):
            variables = formula.new_variables(len(own), lambda place: f"{words} {place}", clue)
            variable_of.append(dict(zip(own, variables, strict=True)))
            formula.rule(words, clue)
            formula.add_cardinality(variables, "=", 1)
        formula.rule("they lie alike")
        formula.add_clause([-1, 3])
        return Encoding(formula, Choices(variable_of))

    return Encoder("labelled", Kind.BOOLEAN, encode)


def test_a_plugin_sets_its_own_labels():
    encoder = labelled("it picks")
    text = s.export(SQUARE, encoding=encoder, annotate=True)
    assert "c variable 4 it picks 1\n" in text and rule_of_each_clause(text)["-1 3 0"] == "they lie alike"
    assert "c rule clauses 4-5: for the 2 at row 2, column 2: it picks\n" in text
    assert clue_in_formula(SQUARE, (1, 1), SolveOptions(encoding=encoder)).to_json()["rules"] == [
        {"text": "they lie alike", "clauses": [[-1, 3]]},
        {"text": "for the 2 at row 2, column 2: it picks", "clauses": [[3, 4], [-3, -4]]},
    ]


@pytest.mark.parametrize("to", ["dimacs", "smtlib", "opb"])
def test_a_label_stays_a_comment(to):
    encoder = labelled("a\n0\np cnf 1 1\r(assert false)\u2028é" + "long " * 300)
    plain, text = (s.export(SQUARE, to, encoding=encoder, annotate=annotate) for annotate in (False, True))
    assert re.sub(r"(?m)^. (rule|variable|legend) .*\n", "", text) == plain
    assert text.isascii() and "\r" not in text and max(map(len, text.splitlines())) <= 1000


def whole_excerpt(puzzle, clue, options):
    """Its clauses, asked for page by page."""
    shown, excerpt = [], {"clauses": 1}
    while len(shown) < excerpt["clauses"]:
        excerpt = clue_in_formula(puzzle, clue[:2], options, offset=len(shown)).to_json()
        page = [clause for rule in excerpt["rules"] for clause in rule["clauses"]]
        assert len(page) == min(300, excerpt["clauses"] - len(shown))
        shown += page
    return shown


@pytest.mark.parametrize(
    ("encoding", "method"),
    [("area", None), ("area", "totalizer"), ("reach", None), ("regular", None), ("placement", None), ("packing", None)],
)
def test_an_excerpt_has_every_clause_of_the_clue_with_those_on_its_auxiliaries(encoding, method):
    puzzle = s.parse(". . . . . .\n. . 12 . . .\n. . . . 9 .\n# 2 . . . .")
    text = s.export(puzzle, encoding=encoding, cardinality=method, annotate=True)
    auxiliaries = longest = 0
    for clue in puzzle.clues:
        own = dict(re.findall(rf"(?m)^c variable (\d+) (.*{name_clue(clue)}\b.*)", text))
        auxiliaries += sum("auxiliary" in meaning for meaning in own.values())
        expected = [
            list(map(int, line.split()[:-1]))
            for line, rule in rule_of_each_clause(text).items()
            if name_clue(clue) in rule or not own.keys().isdisjoint(line.replace("-", "").split())
        ]
        shown = whole_excerpt(puzzle, clue, SolveOptions(encoding=encoding, cardinality=method))
        assert sorted(shown) == sorted(expected)
        longest = max(longest, len(shown))
    assert bool(auxiliaries) == (encoding not in ("reach", "regular"))
    assert longest > 300 or method != "totalizer"


def test_boxes_are_named_by_what_is_on_the_board():
    puzzle = s.parse("? . 2\n. # .\n3 . .")
    placement, packing = (s.export(puzzle, encoding=each, annotate=True) for each in ("placement", "packing"))
    assert set(rule_of_each_clause(packing).values()) == set(rule_of_each_clause(placement).values())
    excerpt = clue_in_formula(SQUARE, (1, 1), SolveOptions(encoding="packing")).to_json()
    assert "the boxes of the 2 at row 1, column 1 and the 2 at row 2, column 2 do not overlap" in str(excerpt["rules"])
    # Its box starts in row 2, rather than in row 1, just when one row lies above it.
    above = "the number of rows above the box of the 2 at row 2, column 2 is at least 1"
    assert {"number": 5, "meaning": above} in excerpt["variables"]
