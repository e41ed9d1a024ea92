"""Grids with two characters a cell, in which a clue of two digits uses up its separator, as in `* 12* 3`."""

from collections.abc import Iterator

from shikaku_sat.formats.cells import cell_value
from shikaku_sat.formats.grid.headers import is_title
from shikaku_sat.formats.grid.lines import Line
from shikaku_sat.puzzle.model import MAX_SIDE


def in_pairs(lines: list[Line]) -> Iterator[list[Line]]:
    """The lines, cut into pairs that are aligned left and then right. Nothing if spaces give the same cells."""
    rows = [line for line in lines if not is_title(line) and not line.text.startswith("#")]
    cols = (max((len(line.text) for line in rows), default=0) + 1) // 2
    # A shorter line is a size.
    full = {line.number for line in rows if len(line.text) >= 2 * cols - 1}
    if not 1 < cols <= MAX_SIDE or all(len(line.fields) == cols for line in rows if line.number in full):
        return
    for padded in (str.ljust, str.rjust):
        cut = [_cut(line, padded(line.text, 2 * cols)) if line.number in full else line for line in lines]
        if all(token and cell_value(token) is not None for line in cut if line.number in full for token in line.fields):
            yield cut


def _cut(line: Line, text: str) -> Line:
    return line._replace(fields=[text[start : start + 2].strip() for start in range(0, len(text), 2)])
