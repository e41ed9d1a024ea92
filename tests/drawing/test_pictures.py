from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from support import AMBIGUOUS, SMALL, run

import shikaku_sat as s
from shikaku_sat.drawing.colours import colouring, owner_grid


def test_neighbours_get_different_colours():
    (puzzle,) = s.generate(30, 41, seed=1)
    (solution,) = s.solve(puzzle).solutions
    colours, owners = colouring(puzzle, solution), owner_grid(puzzle, solution)
    for line in [*owners, *zip(*owners, strict=True)]:
        assert all(a == b or colours[a] != colours[b] for a, b in pairwise(line))


@pytest.mark.parametrize(("kind", "start"), [("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF")])
@pytest.mark.exhaustive
def test_pictures(tmp_path, kind, start):
    for command in (["solve", AMBIGUOUS], ["convert", SMALL, AMBIGUOUS]):
        path = tmp_path / f"{command[0]}.{kind}"
        assert run(*command, "--picture", path).returncode == 0
        assert path.read_bytes().startswith(start)
    assert len(list(tmp_path.iterdir())) == 2


def test_notebook_pictures_keep_a_name_as_text():
    result = s.solve(replace(s.load(AMBIGUOUS)[0], name="<script>&\0"))
    for subject, clues in ((result.puzzle, 2), (result.solutions[0], 2), (result, 4)):
        picture = ElementTree.fromstring(subject._repr_svg_())
        assert picture.find("{*}title").text == "<script>& " and len(picture.findall(".//{*}text")) == clues
