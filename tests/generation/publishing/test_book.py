import re
import subprocess
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from support import program, run

import shikaku_sat as s
from shikaku_sat.drawing.book_pages import PAPERS, Entry, Layout
from shikaku_sat.drawing.scene import Scene
from shikaku_sat.puzzle.identity import turned_every_way


def texts_of(book):
    return subprocess.check_output([program("pdftotext"), "-layout", book, "-"], text=True).split("\f")[:-1]


def boxes_on_pages(sizes, monkeypatch, per_page=None):
    """For each page of puzzles, the left, top, right and bottom of each."""
    puzzles = [s.Puzzle(rows, cols, [(0, 0, rows * cols)]) for rows, cols in sizes]
    entries = [Entry(s.solve(each).solutions[0], "easy", 1) for each in puzzles]
    boxes = {}

    def paste(page, block, x, y, scale=1, turned=False):
        if (page.width, page.height) == PAPERS["a4"]:
            box = (x, y - block.width, x + block.height, y) if turned else (x, y, x + block.width, y + block.height)
            boxes.setdefault(id(page), []).append(box)

    monkeypatch.setattr(Scene, "paste", paste)
    pages = Layout(PAPERS["a4"], "", per_page).pages(entries, has_chapters=False)
    return [boxes[id(page)] for page in pages[1:] if page.captions[0].text != "Solutions"]


@pytest.mark.parametrize("per_page", [None, 1, 5, 24])
def test_puzzles_of_any_size_share_a_page_and_stand_in_its_middle(per_page, monkeypatch):
    rng = Random(1)
    sizes = [rng.choice([(7, 7), (10, 10), (12, 18), (1, 3), (40, 2), (10, 36), (30, 30)]) for _ in range(100)]
    pages = boxes_on_pages(sizes, monkeypatch, per_page)
    assert sum(map(len, pages)) == 100
    for boxes in pages:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        assert min(lefts) == pytest.approx(210 - max(rights)) and min(lefts) >= 17.99
        assert min(tops) - 18 == pytest.approx(273 - max(bottoms), abs=1e-6) and min(tops) >= 17.99
        assert all(a[2] < b[0] or a[3] < b[1] for a, b in combinations(boxes, 2))


def test_a_page_is_filled_before_the_next_begins(monkeypatch):
    pages = boxes_on_pages([(7, 7), (12, 18), (10, 10), (7, 7)] * 5 + [(30, 30)] + [(7, 7)] * 7, monkeypatch)
    assert list(map(len, pages)) == [4, 4, 4, 4, 4, 1, 6, 1]


def test_twins_are_refused_by_name(tmp_path):
    one, other = s.generate(5, 7, count=2, seed=1)
    for twin in turned_every_way(one):
        with pytest.raises(s.InputError, match=f"{one.name} and copy are .*twins"):
            s.save_book([one, other, replace(twin, name="copy")], tmp_path / "b.pdf")
    assert not list(tmp_path.iterdir())


@pytest.mark.exhaustive
def test_chapters_rise_by_size_and_score_and_each_solution_gives_its_page(tmp_path):
    puzzles = [
        replace(each, title=f"T{side}{grade}{number}")
        for side in (12, 8)
        for grade in ("hard", "easy")
        for number, each in enumerate(s.generate(side, side, difficulty=grade, count=4, seed=1))
    ]
    (tmp_path / "p").write_text(s.convert(puzzles, "json"))
    assert run("book", "p", "-o", "b.pdf", "--by-grade", cwd=tmp_path).returncode == 0
    pages = texts_of(tmp_path / "b.pdf")
    found = {int(n): (title, at) for at, page in enumerate(pages, 1) for n, title in re.findall(r"(\d+) +(T\w+)", page)}
    in_order = sorted(puzzles, key=lambda each: ("hard" in each.title, each.rows, s.rate(each).score))
    assert [found[number][0] for number in range(1, 17)] == [each.title for each in in_order]
    for chapter, first in (("Easy", 1), ("Hard", 9)):
        assert pages[found[first][1] - 1].split()[0] == chapter and f"{chapter}, page {found[first][1]}" in pages[0]
    given = re.findall(r"(\d+) +page (\d+)", "".join(page for page in pages if "Solutions" in page))
    assert {int(number): int(page) for number, page in given} == {number: at for number, (_, at) in found.items()}


@pytest.mark.exhaustive
def test_a_book(tmp_path):
    small = [
        replace(each, title=f"$x^{n}$ <b>", author="Zoë") for n, each in enumerate(s.generate(10, 10, count=5, seed=1))
    ]
    (source := tmp_path / "p").write_text(s.convert([*small, *s.generate(31, 45, seed=1)], "json"))
    book = tmp_path / "b.pdf"
    assert run("book", source, "-o", book, "--paper", "letter", "--title", "Mine").stderr == ""
    pages = texts_of(book)
    assert [page.split()[-1] for page in pages] == ["1", "2", "3", "4", "5"]
    assert "Mine" in pages[0] and "exactly one number" in pages[0] and "solutions from page 5" in pages[0]
    assert re.search(rf"1 +\$x\^0\$ <b>, by Zoë +{s.rate(small[0]).grade}", pages[1]) and "Solutions" in pages[4]
    assert "612 x 792" in subprocess.check_output([program("pdfinfo"), book], text=True)
    assert (
        b"/Image" not in book.read_bytes().replace(b"/ImageB /ImageC /ImageI", b"")
        and b"/Type3" not in book.read_bytes()
    )
    assert s.save_book(s.load(source), book, per_page=6) == 3
    with pytest.warns(s.InputWarning, match="put fewer on a page"):
        s.save_book(s.generate(31, 45, count=3, seed=1), book, per_page=3)
    done = run("book", "-", "-o", tmp_path / "no.pdf", stdin="2 .\n. 2")
    assert done.returncode == 2 and "verdict is multiple" in done.stderr and not (tmp_path / "no.pdf").exists()
