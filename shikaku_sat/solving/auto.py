"""The tuned path: presolve, then each open region by the cheapest means that works."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from shikaku_sat.deduction.masks import MaskBoard, SearchStalledError
from shikaku_sat.deduction.matching import Sharing, demand
from shikaku_sat.deduction.presolve import presolve
from shikaku_sat.deduction.regions import Region, cut_out, shifted
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.solving.enumeration import Stats, Tiling, Tilings, by_blocking, collector_paused
from shikaku_sat.solving.plan import AUTO_PLAN, Plan, make_plan

# Dead ends that the plain search may meet before clause learning is worth its set-up.
_PATIENCE = 30
# Its every step looks at every clue, so from this many a solver is faster even with no dead ends.
_PLAIN_SEARCH_BELOW = 128
# From this many candidates, weighing them first repays its time and the import of NumPy.
_GUIDED_FROM = 2_000
# Below that, building the formula is most of the work, and this one is the quickest to build.
_SMALL_REGION_PLAN = make_plan("minicard", "cover")
# With fewer candidates a clue than this, a large region seldom needs much search.
_LOOSE_FROM = 8


def auto_tilings(puzzle: Puzzle, plan: Plan, stats: Stats) -> Iterator[Tiling]:
    """Every solution: each way of choosing one tiling in each region."""
    with collector_paused():
        presolved = presolve(puzzle)
    if presolved is None:
        return
    rectangles, regions = presolved
    stats["regions"] = len(regions)
    if not regions:
        yield rectangles
        return
    # The smallest regions are the quickest to refute, and to give a second solution.
    wheels = [
        _Wheel(region, region_tilings(puzzle, region, plan, stats)) for region in sorted(regions, key=Region.size)
    ]
    try:
        if not all(wheel.turn() for wheel in wheels):
            return
        turned = len(wheels)
        while True:
            for wheel in wheels[:turned]:
                for clue, rectangle in zip(wheel.region.clues, wheel.current, strict=True):
                    rectangles[clue] = rectangle
            yield tuple(rectangles)
            # As on an odometer, a wheel that comes round turns the next.
            turned = next((count for count, wheel in enumerate(wheels, 1) if wheel.turn()), 0)
            if not turned:
                return
            wheels[-1].forget()
    finally:
        for wheel in wheels:
            wheel.source.close()


class _Wheel:
    """Cycles through a region's tilings, finding each only once."""

    def __init__(self, region: Region, source: Tilings) -> None:
        self.region, self.source = region, source
        self.seen: list[Tiling] = []
        self.position = -1

    @property
    def current(self) -> Tiling:
        return self.seen[self.position]

    def turn(self) -> bool:
        """False when it has come round to the start."""
        self.position += 1
        if self.position == len(self.seen):
            tiling = next(self.source, None)
            if tiling is None:
                self.position = 0
                return False
            self.seen.append(tiling)
        return True

    def forget(self) -> None:
        """For the last wheel, which never comes round."""
        self.seen, self.position = [self.current], 0


def region_tilings(puzzle: Puzzle, region: Region, plan: Plan = AUTO_PLAN, stats: Stats | None = None) -> Tilings:
    """Every tiling of one region."""
    known: list[Tiling] = []
    if plan.tuned:
        if len(region.clues) < _PLAIN_SEARCH_BELOW and (board := MaskBoard.of_region(region)):
            with suppress(SearchStalledError):
                return (yield from _noted(board.solutions(_PATIENCE), known))
        if not known and _is_unbalanced(puzzle, region):
            return
    part, candidates, (top, left) = cut_out(puzzle.clues, region)
    known = [shifted(tiling, -top, -left) for tiling in known]
    for found in _by_solver(part, candidates, plan, Stats() if stats is None else stats, known):
        yield shifted(found, top, left)


def _by_solver(puzzle: Puzzle, candidates: Candidates, plan: Plan, stats: Stats, known: list[Tiling]) -> Tilings:
    size = sum(map(len, candidates))
    if plan.tuned and size < _GUIDED_FROM:
        plan = _SMALL_REGION_PLAN
    elif plan.tuned:
        from shikaku_sat.solving.guided import guided_tiling, neighbouring_tiling
        from shikaku_sat.solving.impatient import CONFLICTS_PER_SOLUTION, ImpatientMinicard

        if size < _LOOSE_FROM * len(candidates):
            hurried = _SMALL_REGION_PLAN._replace(backend=ImpatientMinicard())
            with suppress(SearchStalledError):
                return (yield from _noted(by_blocking(puzzle, candidates, hurried, stats, list(known)), known))
            stats.add(conflicts=CONFLICTS_PER_SOLUTION)
        if not known:
            if (first := guided_tiling(puzzle, candidates, stats)) is None:
                return
            known.append(first)
            yield first
        if len(known) == 1 and (second := neighbouring_tiling(puzzle, candidates, known[0])):
            known.append(second)
            yield second
    yield from by_blocking(puzzle, candidates, plan, stats, known)


def _noted(tilings: Iterable[Tiling], known: list[Tiling]) -> Tilings:
    """Keep what a search finds, so that the next one can leave it out if this one stalls."""
    for tiling in tilings:
        known.append(tiling)
        yield tiling


def _is_unbalanced(puzzle: Puzzle, region: Region) -> bool:
    """Counting arguments take clause learning exponential time, and a maximum flow next to none."""
    demands = {clue: demand(own, puzzle.cols) for clue, own in enumerate(region.candidates)}
    return Sharing(demands).imbalance is not None
