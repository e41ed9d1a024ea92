"""What all the solutions of an ambiguous puzzle share, and where they differ."""

from typing import NamedTuple

from shikaku_sat.deduction.presolve import presolve
from shikaku_sat.deduction.regions import Region, cut_out, shifted, split
from shikaku_sat.encoders.projections import Choices
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.solving.enumeration import Tiling, build
from shikaku_sat.solving.plan import AUTO_PLAN


class Freedom(NamedTuple):
    # In every solution.
    common: list[Rectangle]
    # Groups of clues that have a choice, each with the rectangles that some solution was seen to use.
    free: list[Region]


def find_freedom(puzzle: Puzzle, solution: Tiling) -> Freedom:
    presolved = presolve(puzzle)
    assert presolved
    seen: dict[int, list[Rectangle]] = {}
    for region in presolved.regions:
        used = _rectangles_in_use(puzzle, region, [solution[clue] for clue in region.clues])
        seen.update((clue, own) for clue, own in zip(region.clues, used, strict=True) if len(own) > 1)
    common = [rectangle for clue, rectangle in enumerate(solution) if clue not in seen]
    return Freedom(common, split(seen, puzzle.cols))


def _rectangles_in_use(puzzle: Puzzle, region: Region, solution: Tiling) -> list[list[Rectangle]]:
    """Enough of them to show which clues can move, and which of those affect each other."""
    part, candidates, (top, left) = cut_out(puzzle.clues, region)
    formula, choices = build(part, candidates, AUTO_PLAN.recipe)
    assert isinstance(choices, Choices)
    base = shifted(solution, -top, -left)
    used = [{rectangle} for rectangle in base]

    def moving_a_still_clue() -> list[tuple[int, int]]:
        return [value for value, own in zip(choices.values(base), used, strict=True) if len(own) == 1]

    def joining_two_groups() -> list[tuple[int, int]]:
        groups = split({clue: list(own) for clue, own in enumerate(used) if len(own) > 1}, part.cols)
        group_of = {cell: n for n, group in enumerate(groups) for k in group.clues for cell in base[k].cells()}
        return [
            (variable, 0)
            for group in (groups if len(groups) > 1 else ())
            for clue in group.clues
            for rectangle, variable in choices.variable_of[clue].items()
            if len({group_of.get(cell) for cell in rectangle.cells()} - {None}) > 1
        ]

    # Excluding these values asks for a tiling with news. Each demand implies the one before.
    for old_news in (moving_a_still_clue, joining_two_groups):
        with AUTO_PLAN.backend.start(formula) as session:
            while values := old_news():
                session.exclude(values)
                if (model := session.solve()) is None:
                    break
                for own, rectangle in zip(used, choices.decode(model), strict=True):
                    own.add(rectangle)
    return [shifted(sorted(own), top, left) for own in used]
