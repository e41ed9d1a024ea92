"""What all the solutions of an ambiguous puzzle share, and where they differ."""

from typing import NamedTuple

from shikaku_sat.deduction.presolve import presolve
from shikaku_sat.deduction.regions import Region, cut_out, shifted, split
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


def _rectangles_in_use(puzzle: Puzzle, region: Region, base: Tiling) -> list[list[Rectangle]]:
    """Ask for a tiling that moves some clue not yet seen to move, until there is none."""
    part, candidates, (top, left) = cut_out(puzzle, region)
    formula, projection = build(part, candidates, AUTO_PLAN.recipe)
    used = [{rectangle} for rectangle in shifted(base, -top, -left)]
    as_in_base = projection.values(shifted(base, -top, -left))
    with AUTO_PLAN.backend.start(formula) as session:
        while unmoved := [value for value, own in zip(as_in_base, used, strict=True) if len(own) == 1]:
            session.exclude(unmoved)
            if (model := session.solve()) is None:
                break
            for own, rectangle in zip(used, projection.decode(model), strict=True):
                own.add(rectangle)
    return [shifted(sorted(own), top, left) for own in used]
