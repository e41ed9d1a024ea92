"""The sizes of rectangle that a request allows, and how often a tiling should use each."""

from functools import lru_cache
from math import ceil, exp
from random import Random

from shikaku_sat.errors import UsageError
from shikaku_sat.generation.request import Request
from shikaku_sat.generation.tiler import Sizes, Tiler
from shikaku_sat.puzzle.model import Cell, Rectangle, name_cell

DEFAULT_MAX_AREA = 16
# The largest area is about this many times the mean in published puzzles.
LARGEST_TO_MEAN = 3
# The weights are multiplied by the area to some power. Past this one, a single area has nearly all the weight.
_STRONGEST_TILT = 12.0
# Halvings in the search for that power, each of which tiles a sample board of at most this side.
_HALVINGS, _SAMPLE_SIDE = 7, 30


@lru_cache(maxsize=1)
def allowed_sizes(request: Request) -> Sizes:
    """Raises UsageError if they cannot fill the board."""
    least, most = _area_range(request)
    side = request.max_side or most
    # If the weights were scaled to the greatest of a few small `areas`, nearly every rectangle would get the least.
    scale = max(most, DEFAULT_MAX_AREA) if request.areas else most
    # No rectangle is larger than the board, so a scale far beyond its size would add no sizes.
    sizes = natural_sizes(least, min(scale, request.cells * 4), min(side, request.rows), min(side, request.cols))
    sizes = {size: weight for size, weight in sizes.items() if request.allows(Rectangle(0, 0, *size))}
    areas = areas_of(sizes)
    described = " or ".join(map(str, request.areas)) if request.areas else f"{least} to {most}"
    if not _can_add_up(areas, request.cells):
        raise UsageError(
            f"no rectangles of area {described}, with no side above {side}, "
            f"can fill the {request.cells} cells of this {request.rows}x{request.cols} board"
        )
    # One rectangle is no puzzle, unless nothing else will do.
    if _can_add_up(areas - {request.cells}, request.cells) and request.max_clues != 1:
        sizes = {size: weight for size, weight in sizes.items() if size[0] * size[1] != request.cells}
    for cell in sorted(_beside_holes(request)):
        if not _can_cover(cell, sizes, request):
            raise UsageError(f"no rectangle of area {described} fits between the holes at {name_cell(*cell)}")
    return _tilted_to_clue_count(sizes, request) if request.bounds_clues else sizes


def unusual_sizes(sizes: Sizes, rng: Random, *, may_shrink: bool) -> Sizes:
    """Some of the sizes, for a grade or a score that all of them together do not give.

    A small rectangle has few candidates and gives its neighbours away, so a puzzle without any is more often hard.
    One without large rectangles has more clues, and so a higher score.
    """
    areas = sorted(areas_of(sizes))
    # The half that is always kept has enough sizes to tile most boards.
    half = len(areas) // 2
    if may_shrink and rng.randrange(2):
        kept = areas[: len(areas) - rng.randint(0, half)]
    else:
        kept = areas[rng.randint(0, half) :]
    return {size: weight for size, weight in sizes.items() if kept[0] <= size[0] * size[1] <= kept[-1]}


def areas_of(sizes: Sizes) -> set[int]:
    return {height * width for height, width in sizes}


def natural_sizes(min_area: int, max_area: int, max_height: int, max_width: int) -> Sizes:
    """Weights under which a tiling's sizes come out like those of published puzzles, scaled to `max_area`.

    The three factors favour larger areas, hold back the largest, and favour shapes that are nearly square.
    """
    return {
        (height, width): (height * width) ** 1.9
        * exp(-4.8 * height * width / max_area)
        * (min(height, width) / max(height, width)) ** 1.1
        for height in range(1, min(max_height, max_area) + 1)
        for width in range(ceil(min_area / height), min(max_width, max_area // height) + 1)
    }


def _area_range(request: Request) -> tuple[int, int]:
    """The defaults give way to the bounds on the number of clues."""
    # A 1 gives itself away, so by default there is none, unless nothing else would fit.
    needs_ones = request.cells == 1 or request.max_area == 1 or 2 * (request.min_clues or 0) > request.cells
    usual_least = 1 if needs_ones else 2
    least = request.min_area or (min(request.areas) if request.areas else usual_least)
    least_mean = ceil(request.cells / request.max_clues) if request.max_clues else 0
    usual_most = max(DEFAULT_MAX_AREA, LARGEST_TO_MEAN * max(least, least_mean))
    most = request.max_area or (max(request.areas) if request.areas else usual_most)
    if least > most:
        raise UsageError(f"the least area, {least}, is above the greatest, {most}")
    return least, most


def _can_add_up(areas: set[int], total: int) -> bool:
    """Bit n of `sums` says whether some of these areas, each as often as we like, add up to n."""
    sums, limit = 1, (2 << total) - 1
    for area in sorted(areas):
        step = area
        while step <= total and not sums >> total:
            sums = (sums | sums << step) & limit
            step *= 2
    return bool(sums >> total)


def _beside_holes(request: Request) -> set[Cell]:
    around = {(y + dy, x + dx) for y, x in request.holes for dy, dx in ((0, 1), (1, 0), (0, -1), (-1, 0))}
    return {(y, x) for y, x in around - request.holes if 0 <= y < request.rows and 0 <= x < request.cols}


def _can_cover(cell: Cell, sizes: Sizes, request: Request) -> bool:
    row, col = cell
    placements = (
        Rectangle(top, left, height, width)
        for height, width in sizes
        for top in range(max(0, row - height + 1), min(row, request.rows - height) + 1)
        for left in range(max(0, col - width + 1), min(col, request.cols - width) + 1)
    )
    return any(request.holes.isdisjoint(each.cells()) for each in placements)


def _tilted_to_clue_count(sizes: Sizes, request: Request) -> Sizes:
    """Favour larger or smaller areas, until a tiling has about as many rectangles as the request wants clues.

    Rectangles crowd each other, so the weights alone do not tell how many a tiling will have. Sample tilings do.
    """
    counts = request.clue_counts
    too_low, too_high, power = -_STRONGEST_TILT, _STRONGEST_TILT, 0.0
    for _ in range(_HALVINGS):
        tilted = {(height, width): weight * (height * width) ** power for (height, width), weight in sizes.items()}
        expected = request.cells / _mean_area(tilted, request)
        if expected > counts[-1]:
            too_low = power
        elif expected < counts[0]:
            too_high = power
        else:
            break
        power = (too_low + too_high) / 2
    return tilted


def _mean_area(sizes: Sizes, request: Request) -> float:
    # The sample has room for three of the thickest rectangles side by side.
    side = max(_SAMPLE_SIDE, 3 * max(map(min, sizes)))
    tiler = Tiler(min(request.rows, side), min(request.cols, side), (), sizes, Random(0))
    tiler.scatter()
    return len(tiler.owner) / len(tiler.rectangles()) if tiler.owner else max(areas_of(sizes))
