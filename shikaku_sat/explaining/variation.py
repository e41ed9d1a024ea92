"""What all the solutions of an ambiguous puzzle share, and where they differ."""

from typing import NamedTuple

from shikaku_sat.encoders.support.base import Choices
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Tiling
from shikaku_sat.search.presolve import open_regions, split
from shikaku_sat.search.region import Region
from shikaku_sat.solving.formula import build
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import make_plan

_PLAN = make_plan(SolveOptions("cadical153", "reach"))


class Variation(NamedTuple):
    # In every solution.
    common: list[Rectangle]
    # Groups of clues that have a choice, each with the rectangles that some solution was seen to use.
    free: list[Region]


def find_variation(puzzle: Puzzle, solution: Tiling) -> Variation:
    seen: dict[int, list[Rectangle]] = {}
    for region in open_regions(puzzle):
        used = _rectangles_in_use(region, region.from_board(solution[clue] for clue in region.indices))
        for clue, own in zip(region.indices, used, strict=True):
            if len(own) > 1:
                seen[clue] = region.on_board(sorted(own))
    common = [rectangle for clue, rectangle in enumerate(solution) if clue not in seen]
    return Variation(common, split(puzzle, seen))


def _rectangles_in_use(region: Region, base: Tiling) -> list[set[Rectangle]]:
    """Enough of them to show which clues can move, and which of those affect each other."""
    formula, choices = build(region.puzzle, _PLAN.recipe, region.candidates)
    assert isinstance(choices, Choices)
    used = [{rectangle} for rectangle in base]

    def moving_a_still_clue() -> list[tuple[int, int]]:
        return [value for value, own in zip(choices.values(base), used, strict=True) if len(own) == 1]

    def joining_two_groups() -> list[tuple[int, int]]:
        groups = split(region.puzzle, {clue: list(own) for clue, own in enumerate(used) if len(own) > 1})
        if len(groups) < 2:
            return []
        group_of = {cell: n for n, group in enumerate(groups) for clue in group.indices for cell in base[clue].cells()}
        return [
            (variable, 0)
            for group in groups
            for clue in group.indices
            for rectangle, variable in choices.variable_of[clue].items()
            if len({group_of.get(cell) for cell in rectangle.cells()} - {None}) > 1
        ]

    # Excluding these values asks for a tiling that shows something new. Each demand implies the one before.
    for known_values in (moving_a_still_clue, joining_two_groups):
        with _PLAN.backend.start(formula) as session:
            while values := known_values():
                session.exclude(values)
                if (model := session.solve()) is None:
                    break
                for own, rectangle in zip(used, choices.decode(model), strict=True):
                    own.add(rectangle)
    return used
