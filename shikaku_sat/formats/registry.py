"""The puzzle formats by name, and telling them apart by content."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from shikaku_sat.drawing import box
from shikaku_sat.errors import unknown_name
from shikaku_sat.formats import lists, literals
from shikaku_sat.formats.cells import PuzzleOrError
from shikaku_sat.formats.grid import drawn
from shikaku_sat.formats.grid.text import read_grids, write_grids
from shikaku_sat.formats.json.reader import is_json, read_json, write_json
from shikaku_sat.formats.layouts import Layout
from shikaku_sat.formats.links import penpa, puzzlink, pzprv3, tatham
from shikaku_sat.formats.links.reader import has_links, read_links
from shikaku_sat.puzzle.model import Puzzle


def _read_tatham(text: str) -> Iterable[PuzzleOrError]:
    return tatham.read_save_file(text) if tatham.is_save_file(text) else read_links(text)


# It gets the text, and the layout that the user gave for lists of clues.
Reader = Callable[[str, Layout | None], Iterable[PuzzleOrError]]


def _having_no_list(read: Callable[[str], Iterable[PuzzleOrError]]) -> Reader:
    return lambda text, layout: read(text)


READERS: dict[str, Reader] = {
    **dict.fromkeys(("grid", "csv"), _having_no_list(partial(read_grids, is_vouched_for=True))),
    "box": _having_no_list(drawn.read),
    "json": read_json,
    **dict.fromkeys(("puzzlink", "penpa", "share"), _having_no_list(read_links)),
    "pzprv3": _having_no_list(pzprv3.read),
    "tatham": _having_no_list(_read_tatham),
    "triples": lists.read,
    "task": _having_no_list(tatham.read_tasks),
    "prolog": literals.read_prolog,
    "python": literals.read,
    "minizinc": _having_no_list(literals.read_minizinc),
}

WRITERS: dict[str, Callable[[Sequence[Puzzle]], str]] = {
    "grid": write_grids,
    "csv": partial(write_grids, separator=","),
    "box": box.write,
    "json": write_json,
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
    (literals.is_minizinc, "minizinc"),
    (literals.has_facts, "prolog"),
    (literals.detect, "python"),
    (is_json, "json"),
    (has_links, "puzzlink"),
    (tatham.has_tasks, "task"),
)


def detected(text: str, has_layout: bool) -> str | None:
    """None for what may be a grid."""
    name = next((name for detect, name in _DETECTORS if detect(text)), None)
    return name or ("triples" if lists.detect(text, has_layout) else None)


def write(puzzles: Sequence[Puzzle], to: str) -> str:
    if to not in WRITERS:
        raise unknown_name("format", to, WRITERS)
    return WRITERS[to](puzzles)
