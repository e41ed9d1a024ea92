"""The puzzle formats by name, and telling them apart by content."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from shikaku_sat.errors import unknown_name
from shikaku_sat.formats import (
    box,
    drawn,
    json_form,
    json_text,
    links,
    literals,
    minizinc,
    prolog,
    puzzlink,
    pzprv3,
    tasks,
    tatham,
    triples,
)
from shikaku_sat.formats.cells import PuzzleOrError
from shikaku_sat.formats.grid.reader import read_grids
from shikaku_sat.formats.grid.writer import write_grids
from shikaku_sat.formats.penpa import writer as penpa
from shikaku_sat.puzzle.model import Puzzle


def _read_tatham(text: str) -> Iterable[PuzzleOrError]:
    return tatham.read_save_file(text) if tatham.is_save_file(text) else links.read(text)


READERS: dict[str, Callable[[str], Iterable[PuzzleOrError]]] = {
    "grid": partial(read_grids, literal=True),
    "csv": partial(read_grids, literal=True),
    "box": drawn.read,
    "json": json_form.read,
    "puzzlink": links.read,
    "penpa": links.read,
    "pzprv3": pzprv3.read,
    "tatham": _read_tatham,
    "share": links.read,
    "triples": triples.read,
    "task": tasks.read,
    "prolog": prolog.read,
    "python": literals.read,
    "minizinc": minizinc.read,
}

WRITERS: dict[str, Callable[[Sequence[Puzzle]], str]] = {
    "grid": write_grids,
    "csv": partial(write_grids, separator=","),
    "box": box.write,
    "json": json_form.write,
    "puzzlink": puzzlink.write,
    "penpa": penpa.write,
    "pzprv3": pzprv3.write,
    "tatham": tatham.write,
}

# The first that claims the text reads it.
_DETECTORS: tuple[tuple[Callable[[str], bool], str], ...] = (
    # Ahead of those that search the whole text, which takes seconds on a large file.
    (lambda text: text.startswith("{"), "json"),
    (tatham.is_save_file, "tatham"),
    (pzprv3.detect, "pzprv3"),
    (drawn.detect, "box"),
    (minizinc.detect, "minizinc"),
    (prolog.has_facts, "prolog"),
    (literals.detect, "python"),
    (json_text.detect, "json"),
    (links.detect, "puzzlink"),
    (tasks.detect, "task"),
)


def detected(text: str) -> str | None:
    """None for what may be a grid."""
    return next((name for detect, name in _DETECTORS if detect(text)), None)


def write(puzzles: Sequence[Puzzle], to: str) -> str:
    if to not in WRITERS:
        raise unknown_name("format", to, WRITERS)
    return WRITERS[to](puzzles)
