"""A link's parameters, the packing of their text, and the numbering of the board's points."""

import re
import zlib
from base64 import b64decode, b64encode
from typing import NamedTuple
from urllib.parse import unquote

from shikaku_sat.errors import InputError
from shikaku_sat.puzzle.model import Cell

LINK = re.compile(r"(?:^|[#?\s\"'(<])m=(?:edit|solve)&(?:\w=[^&\s]{0,40}&){0,3}p=")
# Room for a 1000x1000 board with its answer. A link of 20 kB can inflate to this.
MAX_INFLATED_BYTES = 16 << 20
# Our links' rules start with this and the size. It tells a row of holes at the edge from a margin.
SIZE_NOTE = "Shikaku {rows}x{cols}."

_KEYS = (
    "qa:9 pu_q:Q pu_a:A grid:G edit_mode:M surface:S line:L lineE:E wall:W cage:C number:N symbol:Y special:P board:B "
    "command_redo:R command_undo:U command_replay:8 numberS:1 freeline:F freelineE:2 thermo:T arrows:3 direction:D "
    "squareframe:0 polygon:5 deletelineE:4 killercages:6 nobulbthermo:7 __a:_"
)
# In the order in which they are applied.
_ABBREVIATIONS = [
    ("z", "zZ"),
    *((f'"{key}"', f"z{code}") for key, code in (pair.split(":") for pair in _KEYS.split())),
    ("null", "zO"),
]


def parameters(link: str) -> dict[str, str]:
    """By hand, because a query parser would turn base64's + into a space."""
    start = LINK.search(link)
    if not start:
        raise InputError("this is no Penpa+ link, which has m=edit&p= or m=solve&p= in it")
    pairs = (each.partition("=") for each in link[start.start() :].lstrip("#?\"'(< \t").split("&"))
    return {name: unquote(value) for name, _, value in pairs}


def unpacked(payload: str, *, abbreviated: bool) -> str:
    # A full stop may trail a link in a sentence, and Penpa+ drops the padding.
    payload = payload.rstrip(".!=")
    inflater = zlib.decompressobj(wbits=-15)
    try:
        data = inflater.decompress(
            b64decode(payload + "=" * (-len(payload) % 4), validate=True), MAX_INFLATED_BYTES + 1
        )
    except (ValueError, zlib.error):
        raise InputError("this Penpa+ link is cut short or damaged") from None
    if len(data) > MAX_INFLATED_BYTES:
        raise InputError(f"this Penpa+ link inflates to over the limit of {MAX_INFLATED_BYTES >> 20} MiB")
    if not inflater.eof:
        raise InputError("this Penpa+ link is cut short")
    text = data.decode(errors="replace")
    for long, short in reversed(_ABBREVIATIONS) if abbreviated else ():
        text = text.replace(short, long)
    return text


def packed(text: str, *, abbreviated: bool) -> str:
    for long, short in _ABBREVIATIONS if abbreviated else ():
        text = text.replace(long, short)
    data = text.encode(errors="replace")
    if len(data) > MAX_INFLATED_BYTES:
        raise InputError(f"the penpa format cannot hold so large a board: it is over {MAX_INFLATED_BYTES >> 20} MiB")
    return b64encode(zlib.compress(data, level=9, wbits=-15)).decode()


class Frame(NamedTuple):
    """Penpa+ numbers the cells of a frame with two spare ones on each side, and then their bottom right corners."""

    rows: int
    cols: int

    @property
    def width(self) -> int:
        return self.cols + 4

    @property
    def size(self) -> int:
        return self.width * (self.rows + 4)

    def number(self, row: int, col: int) -> int:
        return (row + 2) * self.width + col + 2

    def cell(self, number: int) -> Cell:
        row, col = divmod(number, self.width)
        return row - 2, col - 2

    def border(self, cell: Cell, other: Cell) -> str:
        """Between a cell and its neighbour to the right or below, as the two corners that it joins."""
        corner = self.size + self.number(*cell)
        return f"{corner - (self.width if other[0] == cell[0] else 1)},{corner}"
