import base64
import json
import zlib
from random import Random

import pytest
from support import random_puzzle, run

import shikaku_sat as s
from shikaku_sat.formats.links.penpa import MAX_INFLATED_BYTES, packed, parameters, unpacked

BOARD = s.parse(". . 6 . 2\n. . . 4 .\n. 4 . . .\n. . 2 2 .")
LINK = s.convert(BOARD, "penpa").strip()
TEXT = unpacked(parameters(LINK)["p"], abbreviated=True)


def link_of(text):
    return f"https://example.org/?m=edit&p={packed(text, abbreviated=True)}"


def test_the_numbering_and_the_answer_check_are_penpa_s():
    problem, answer = (zlib.decompress(base64.b64decode(parameters(LINK)[key]), -15).decode() for key in "pa")
    assert problem.startswith("square,5,4,38,0,1,1,228,190,175,175,") and 'zN:{"22":["6",1,"1"]' in problem
    edges = json.loads(answer)[2]
    assert " " not in answer and edges == sorted(edges) and "85,94,1" in edges and len(edges) == 13


@pytest.mark.filterwarnings("ignore::shikaku_sat.InputWarning")
def test_the_borders_that_a_link_checks_for_are_the_solution():
    unique = [each for each in (random_puzzle(seed, 8) for seed in range(200)) if s.solve(each).status == "unique"]
    assert any(each.holes for each in unique)
    for puzzle in unique:
        given = parameters(s.convert(puzzle, "penpa").strip())
        lines = unpacked(given["p"], abbreviated=True).split("\n")
        edges = json.loads(unpacked(given["a"], abbreviated=False))[2]
        lines[4] = json.dumps({"lineE": {edge.removesuffix(",1"): 3 for edge in edges}})
        assert s.check(puzzle, link_of("\n".join(lines)))


def test_a_link_with_nothing_drawn_on_it_is_no_right_answer():
    assert "&a=" in LINK and run("check", LINK, LINK).returncode == 1
    assert s.hint(s.parse(LINK), LINK).steps


def test_an_ambiguous_puzzle_gets_no_check_and_a_warning():
    with pytest.warns(s.InputWarning, match="no answer check"):
        assert "&a=" not in s.convert(s.parse("2 .\n. 2"), "penpa")


def test_borders_drawn_so_far_give_a_hint():
    lines = TEXT.split("\n")
    lines[4] = json.dumps({"lineE": {"85,94": 3, "94,95": 3, "95,96": 3, "200": 98}})
    assert not s.check(BOARD, link_of("\n".join(lines)))
    assert s.hint(BOARD, link_of("\n".join(lines))).mistake is None


def test_margins_are_cropped_and_a_space_is_a_clue():
    header = "square,3,2,38,0,1,1,0,0,0,0,0,0,0,0,Title: ,Author: "
    text = "\n".join([header, "[1,0,1,0]", "{}", '{"number":{"24":[" ",7,"1"]}}', "", "[25,-1]"])
    assert s.parse(link_of(text).rstrip("=")) == s.parse("? .")
    assert s.parse("m=edit&p=https://puzz.link/p?shikaku/2/1/2g") == s.parse("2 .")


@pytest.mark.parametrize(
    ("before", "after", "why"),
    [
        ("square,", "hex,", "'hex'"),
        ("square,", "5,", "old format"),
        ("square,5,4", "square,9999,9999", "over the limit"),
        ('"surface":{}', '"surface":{"22":1}', "'surface' marks"),
        ('"22":["6"', '"0":["6"', "off the board"),
        ('["6",1,"1"]', '["A",1,"1"]', "row 1, column 3, which is no area"),
        ('["6",1,"1"]', '["6",1,"4"]', "no area"),
        ('["shikaku"]', '["nurikabe"]', "nurikabe"),
    ],
)
def test_what_is_no_shikaku_is_refused(before, after, why):
    with pytest.raises(s.InputError, match=why):
        s.parse(link_of(TEXT.replace(before, after)))


def test_a_link_that_inflates_too_far_or_is_cut_short():
    bomb = base64.b64encode(zlib.compress(b" " * (MAX_INFLATED_BYTES + 1), wbits=-15)).decode()
    for link, why in ((f"m=edit&p={bomb}", "inflates to over"), (LINK[:200], "cut short")):
        with pytest.raises(s.InputError, match=why):
            s.parse(link)


@pytest.mark.exhaustive
def test_fuzzed_contents_give_only_puzzles_or_our_error():
    pieces = [*'019-,"[]{}:\n', "null", "true", "1.5", "9" * 30, "[]", "{}", ""]
    read = 0
    for rng in map(Random, range(1500)):
        at = rng.randrange(len(TEXT))
        link = (
            link_of(TEXT[:at] + rng.choice(pieces) + TEXT[at + rng.choice([0, 1, 2, 4]) :]) + LINK[LINK.index("&a=") :]
        )
        try:
            read += not s.check(s.parse(link), link)
        except s.InputError as error:
            assert str(error)
    assert 100 < read < 1400


def test_a_link_has_its_genre_and_a_size_that_penpa_opens():
    lines = TEXT.split("\n")
    assert lines[17] == '["shikaku"]' and all(lines[11:17]) and json.loads(lines[11])["pu_a"]["edit_mode"] == "combi"
    assert s.convert(s.Puzzle(1, 100, [(0, 0, 100)]), "penpa")
    with pytest.raises(s.InputError, match="over 100, and this is 101x1"):
        s.convert(s.Puzzle(101, 1, [(0, 0, 101)]), "penpa")
