"""The fast readers may pass a text on, but may never read it in another way than the full readers do."""

from random import Random

import pytest

import shikaku_sat as s
from shikaku_sat.formats import reading
from shikaku_sat.formats.scanning import plain_game_ids, plain_grids

PUZZLES = [each for size in ((2, 4), (4, 4), (5, 12), (9, 3), (1, 6)) for each in s.generate(*size, count=4, seed=1)]


def texts(rng):
    some = rng.sample(PUZZLES, rng.randint(1, 3))
    grids = [s.convert(each) for each in some]
    yield "\n".join(grids)
    yield "\n\n".join(grids).replace(".", rng.choice("-0")).replace(" ", rng.choice(["  ", ",", ", "]))
    yield "\n".join(f"{each.rows} {each.cols}\n{grid}" for each, grid in zip(some, grids, strict=True))
    yield s.convert(some, "tatham")


def with_a_slip(text, rng):
    at = rng.randrange(len(text))
    return text[:at] + rng.choice(["", *" ,.-01249\n:xa_", "\n\n", "9999999999"]) + text[at + rng.randint(0, 1) :]


def outcome(text):
    return [
        (each, each.clues, each._notes) if isinstance(each, s.Puzzle) else str(each) for each in reading.read_text(text)
    ]


def test_they_agree_with_the_full_readers_also_after_a_slip(monkeypatch):
    rng = Random(1)
    clean = [text for _ in range(60) for text in texts(rng)]
    every = clean + [with_a_slip(text, rng) for text in clean for _ in range(12)]
    taken = [text for text in every if plain_grids(text) or plain_game_ids(text)]
    assert 200 < len(taken) < len(every) / 2
    fast = list(map(outcome, taken))
    monkeypatch.setattr(reading, "_plain_puzzles", lambda *_: None)
    assert list(map(outcome, taken)) == fast


@pytest.mark.parametrize(
    "text", ["4 . . .\n. . . 4", "2 4\n4 - - -\n- - - 4\n", "4,0,0,0\n0,0,0,4\n\n", " 4 . .  .\n . . .  4 "]
)
def test_the_usual_layouts_are_plain(text):
    assert plain_grids(text) == [s.Puzzle(2, 4, [(0, 0, 4), (1, 3, 4)])]
