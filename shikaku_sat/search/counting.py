"""Count a region's solutions in one sweep over its cells."""

from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.region import Region


def count_by_sweep(region: Region, max_states: int) -> int | None:
    """The exact count, or None if the sweep would hold more than `max_states` states at once.

    The sweep runs along the shorter side. A state is the mask of cells covered ahead of the first
    uncovered one, which the next rectangle must have as its top-left corner. Covering every cell once
    uses each clue once, since only a clue's own candidates cover it.
    """
    rows, cols = region.table.rows, region.table.cols
    rectangles = [tuple(rectangle) for own in region.candidates for rectangle in own]
    cells = region.cells
    if cols > rows:
        rectangles = [(left, top, width, height) for top, left, height, width in rectangles]
        cells = sorted([cell % cols * rows + cell // cols for cell in cells])
        cols = rows
    shapes_from: dict[int, list[tuple[int, int]]] = {}
    for top, left, height, width in rectangles:
        shapes_from.setdefault(top * cols + left, []).append((height, width))
    ways = {0: 1}
    for cell, following in zip(cells, [*cells[1:], max(cells) + 1], strict=True):
        masks = [_mask(height, width, cols) for height, width in shapes_from.get(cell, ())]
        later = _advanced(ways, masks, following - cell, max_states)
        if later is None:
            return None
        ways = later
    return ways.get(0, 0)


def _mask(height: int, width: int, cols: int) -> int:
    first_column = ((1 << height * cols) - 1) // ((1 << cols) - 1)
    return first_column * ((1 << width) - 1)


def _advanced(ways: dict[int, int], masks: list[int], step: int, max_states: int) -> dict[int, int] | None:
    """The states once the first cell is covered, by an earlier rectangle or by one of `masks`."""
    later = {covered >> step: count for covered, count in ways.items() if covered & 1}
    for mask in masks:
        let_ctrl_c_in()
        for covered, count in ways.items():
            if not covered & mask:
                state = (covered | mask) >> step
                later[state] = later.get(state, 0) + count
        if len(later) > max_states:
            return None
    return later
