"""Count a region's solutions in one sweep over its cells."""

from shikaku_sat.deduction.masks import Frame
from shikaku_sat.deduction.regions import Region, reached_cells, shifted
from shikaku_sat.puzzle.model import Rectangle


def count_by_sweep(region: Region, max_states: int) -> int | None:
    """The exact count, or None if the sweep would hold more than `max_states` states at once.

    The sweep runs along the shorter side. A state is the mask of cells covered ahead of the first
    uncovered one, which the next rectangle must have as its top-left corner. Covering every cell once
    uses each clue once, since only a clue's own candidates cover it.
    """
    top, left, rows, cols = region.box()
    rectangles = shifted((rectangle for own in region.candidates for rectangle in own), -top, -left)
    if cols > rows:
        rows, cols = cols, rows
        rectangles = [Rectangle(x, y, width, height) for y, x, height, width in rectangles]
    frame = Frame(0, 0, rows, cols)
    starting: dict[int, list[Rectangle]] = {}
    for y, x, height, width in rectangles:
        starting.setdefault(y * frame.stride + x, []).append(Rectangle(0, 0, height, width))
    cells = sorted(reached_cells(rectangles, frame.stride))
    ways = {0: 1}
    for cell, following in zip(cells, [*cells[1:], cells[-1] + 1], strict=True):
        masks, step = frame.masks(starting.get(cell, ())), following - cell
        later = {covered >> step: count for covered, count in ways.items() if covered & 1}
        for mask in masks:
            for covered, count in ways.items():
                if not covered & mask:
                    state = (covered | mask) >> step
                    later[state] = later.get(state, 0) + count
            if len(later) > max_states:
                return None
        ways = later
    return ways.get(0, 0)
