from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from clock import LIMIT
from support import AMBIGUOUS, SMALL, run

import shikaku_sat as s
from shikaku_sat.drawing import picture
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


@pytest.mark.parametrize(
    ("save", "name"), [(s.save_picture, "p.svg"), (s.save_picture, "p.pdf"), (s.save_book, "b.pdf")]
)
def test_a_time_limit_covers_the_drawing(tmp_path, clock, save, name):
    (tmp_path / name).write_text("earlier")
    puzzles = list(s.generate(300, 200, seed=1) if save is s.save_picture else s.generate(20, 30, seed=1))
    with clock.running_out_at("drawing"), pytest.raises(s.CutShortError, match="was not drawn") as caught:
        save(puzzles, tmp_path / name, timeout=LIMIT)
    assert caught.value.cause == "timeout"
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("command", ["solve", "explain", "repair", "prove -o certificate", "generate --pattern"])
@pytest.mark.exhaustive
def test_each_command_gives_its_limits_to_the_picture(tmp_path, command):
    # The job itself takes under half of this memory on any machine, and the picture's pixels alone take twice as much.
    (tmp_path / "wide").write_text(s.convert(s.Puzzle(99, 100, [(0, 0, 9900)])))
    done = run(*command.split(), "wide", "--memory", 120, "--picture", "p.png", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "p.png").exists()) == (3, False)
    assert "p.png was not drawn: the memory limit" in done.stderr


def test_too_much_is_refused_before_anything_is_drawn(tmp_path, monkeypatch):
    monkeypatch.setattr(picture, "compose", None)
    steps = s.explain(next(s.generate(70, 60, seed=1)))
    for subjects, name, limit in (
        (steps, "p.pdf", "1,000,000 cells"),
        (steps, "p.svg", "250,000 cells"),
        ([s.parse("1")] * 2_001, "p.pdf", "2,000 pages"),
    ):
        with pytest.raises(s.InputError, match=f"at most {limit}"):
            s.save_picture(subjects, tmp_path / name)
    assert not list(tmp_path.iterdir())
