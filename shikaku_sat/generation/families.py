"""Instance families for comparing solvers. They are not made unique."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import NamedTuple

from shikaku_sat.errors import UsageError, unknown_name
from shikaku_sat.generation.colourings import bottleneck, dominoes, punched, trominoes
from shikaku_sat.generation.draft import Draft
from shikaku_sat.generation.drafting import random_draft
from shikaku_sat.generation.request import Parameter, Request
from shikaku_sat.generation.sizes import allowed_sizes
from shikaku_sat.generation.symmetry import QUARTER_TURN
from shikaku_sat.generation.tiler import Tiler
from shikaku_sat.puzzle.candidates import dimensions
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.plugins import Registry

# For `equal-area`, in order of preference. Each is small, and has rectangles of several shapes.
_USUAL_AREAS = (6, 8, 4, 9, 10)


def mixed(request: Request, rng: Random) -> Puzzle:
    """A planted tiling with clues at random."""
    if request.symmetry == QUARTER_TURN:
        raise UsageError("a quarter turn does not go with the mixed family")
    return random_draft(request, allowed_sizes(request), rng).puzzle()[0]


def equal_area(request: Request, rng: Random) -> Puzzle:
    """All clues equal, which leaves deduction almost nothing to start from."""
    rows, cols, cells = request.rows, request.cols, request.cells
    divisors = [height for height, _ in dimensions(cells)]
    area = request.area or next(each for each in (*_USUAL_AREAS, *divisors[1:], 1) if each in divisors)
    if area not in divisors:
        raise UsageError(f"rectangles of area {area} cannot fill the {cells} cells of a {rows}x{cols} board")
    tiler = Tiler(rows, cols, (), dict.fromkeys(dimensions(area), 1.0), rng)
    tiler.lay_regular()
    tiler.shuffle(passes=8)
    return Draft(tiler).puzzle()[0]


@dataclass(frozen=True)
class Family:
    """Your own kind of instance."""

    name: str
    # It is given the rows, the columns and a `random.Random`, and then each parameter by its name.
    make: Callable[..., Puzzle]
    # The default of each parameter. A value that is given must be of the same type.
    parameters: Mapping[str, Parameter] = field(default_factory=dict)


class BuiltInFamily(NamedTuple):
    name: str
    make: Callable[[Request, Random], Puzzle]
    # The options of `generate` that it takes.
    options: tuple[str, ...] = ()


_OF_TILINGS = ("holes", "min_area", "max_area", "max_side", "areas", "min_clues", "max_clues")
MIXED = BuiltInFamily("mixed", mixed, (*_OF_TILINGS, "symmetry", "shapes"))
BUILT_IN = (
    MIXED,
    BuiltInFamily("equal-area", equal_area, ("area",)),
    BuiltInFamily("dominoes", dominoes),
    BuiltInFamily("bottleneck", bottleneck, ("solvable", "variation")),
    BuiltInFamily("trominoes", trominoes, ("solvable", "variation")),
    BuiltInFamily("punched", punched, ("share",)),
)
FAMILIES: Registry[BuiltInFamily | Family] = Registry(
    "family", "shikaku_sat.families", Family, BUILT_IN, lambda family: [family.name]
)


def checked_family(wanted: str | Family, request: Request) -> BuiltInFamily:
    """A plugin is given the form of a built-in family, once its parameters have been checked."""
    family = FAMILIES.find(wanted)
    if isinstance(family, BuiltInFamily):
        return family
    for name, value in request.parameters or ():
        if name not in family.parameters:
            raise unknown_name(f"parameter of the {family.name} family", name, family.parameters or ["none"])
        default = family.parameters[name]
        if type(value) is not type(default) and (type(value), type(default)) != (int, float):
            raise UsageError(f"the parameter {name} takes a value such as {default!r}, not {value!r}")
    return BuiltInFamily(family.name, partial(_made_by_plugin, family), ("parameters",))


def _made_by_plugin(family: Family, request: Request, rng: Random) -> Puzzle:
    parameters = {**family.parameters, **dict(request.parameters or ())}
    puzzle = family.make(request.rows, request.cols, rng, **parameters)
    if not isinstance(puzzle, Puzzle):
        raise UsageError(f"the {family.name} family should make a Puzzle, not a {type(puzzle).__name__}")
    return puzzle
