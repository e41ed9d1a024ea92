"""The puzzle formats by name, and telling them apart by content."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from shikaku_sat.errors import InputError, unknown_name
from shikaku_sat.formats import box, drawn, json_form, links, prolog, puzzlink, pzprv3, tatham
from shikaku_sat.formats.cells import PuzzleOrError
from shikaku_sat.formats.grid.reader import read_grids
from shikaku_sat.formats.grid.writer import write_grids
from shikaku_sat.puzzle.model import Puzzle

MAX_PUZZLES = 1_000_000

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = _FULL_WIDTH | dict.fromkeys((0xA0, 0x2007, 0x202F, 0x3000), 0x20) | dict.fromkeys((0x200B, 0xFEFF))
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,30}m")


def _read_tatham(text: str) -> Iterable[PuzzleOrError]:
    return tatham.read_save_file(text) if tatham.is_save_file(text) else links.read(text)


READERS: dict[str, Callable[[str], Iterable[PuzzleOrError]]] = {
    "grid": partial(read_grids, literal=True),
    "csv": partial(read_grids, literal=True),
    "box": drawn.read,
    "json": json_form.read,
    "puzzlink": links.read,
    "pzprv3": pzprv3.read,
    "tatham": _read_tatham,
    "prolog": prolog.read,
}

WRITERS: dict[str, Callable[[Sequence[Puzzle]], str]] = {
    "grid": write_grids,
    "csv": partial(write_grids, separator=","),
    "box": box.write,
    "json": json_form.write,
    "puzzlink": puzzlink.write,
    "pzprv3": pzprv3.write,
    "tatham": tatham.write,
}

# The first that claims the text reads it.
_DETECTORS: tuple[tuple[Callable[[str], bool], str], ...] = (
    (tatham.is_save_file, "tatham"),
    (pzprv3.detect, "pzprv3"),
    (drawn.detect, "box"),
    (prolog.detect, "prolog"),
    (json_form.detect, "json"),
    (links.detect, "puzzlink"),
)


def normalised(text: str) -> str:
    """With one kind of line end, plain digits and spaces, and no terminal colours."""
    text = _COLOUR_CODE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).rstrip("\x1a")
    return text if text.isascii() else text.translate(_PLAIN)


def check_format(format: str | None) -> None:
    if format is not None and format not in READERS:
        raise unknown_name("format", format, READERS)


def read_text(text: str, format: str | None = None) -> Iterator[PuzzleOrError]:
    """Each puzzle in the text, or what is wrong with it. There is always at least one."""
    check_format(format)
    text = normalised(text)
    if not text.strip():
        yield InputError("it is empty")
        return
    name = format or next((name for detect, name in _DETECTORS if detect(text)), None)
    found = 0
    try:
        for found, reading in enumerate(islice((READERS[name] if name else read_grids)(text), MAX_PUZZLES + 1), 1):
            yield (reading if found <= MAX_PUZZLES else InputError(f"it is over the limit of {MAX_PUZZLES:,} puzzles"))
    except InputError as error:
        yield error
    else:
        if not found:
            yield InputError(f"it holds no puzzle{f' in the {format} format' if format else ''}")


def convert(puzzles: Puzzle | Iterable[Puzzle], to: str = "grid") -> str:
    """The puzzles as text in the format `to`: grid, csv, box, json, puzzlink, pzprv3 or tatham."""
    if to not in WRITERS:
        raise unknown_name("format", to, WRITERS)
    return WRITERS[to]([puzzles] if isinstance(puzzles, Puzzle) else list(puzzles))
