"""Generating puzzles: unique ones by default, or instances of a family."""

from collections.abc import Generator, Iterable
from functools import partial
from random import Random, SystemRandom

from shikaku_sat.errors import Cause, CutShortError, UsageError, unknown_name
from shikaku_sat.generation.draft import DraftError
from shikaku_sat.generation.families import FAMILIES
from shikaku_sat.generation.request import Request
from shikaku_sat.generation.unique import make_puzzle
from shikaku_sat.puzzle.model import Cell, Puzzle, renamed
from shikaku_sat.runtime.jobs import call
from shikaku_sat.runtime.limits import Limits, checked_limits, require_whole
from shikaku_sat.runtime.parallel import in_order

_UNIQUE_OPTIONS = (*FAMILIES["mixed"].options, "difficulty", "solutions")
_FAMILY_TRIES = 20


def fresh_seed() -> int:
    return SystemRandom().randrange(1 << 32)


def generate(
    rows: int,
    cols: int,
    *,
    count: int = 1,
    seed: int | None = None,
    difficulty: str | None = None,
    min_area: int | None = None,
    max_area: int | None = None,
    max_side: int | None = None,
    symmetry: str | None = None,
    holes: Iterable[Cell] = (),
    solutions: int | None = None,
    family: str | None = None,
    area: int | None = None,
    solvable: bool | None = None,
    variation: int | None = None,
    shapes: bool = False,
    jobs: int = 1,
    timeout: float | None = None,
    memory: int | None = None,
) -> Generator[Puzzle, None, None]:
    """Yield `count` puzzles, each with one solution unless `solutions` or `family` says otherwise.

    The limits are for each puzzle. If one cannot be made, CutShortError follows those already yielded.
    """
    request = Request(
        rows,
        cols,
        _as_cells(holes),
        min_area=min_area,
        max_area=max_area,
        max_side=max_side,
        symmetry=symmetry,
        difficulty=difficulty,
        solutions=solutions,
        area=area,
        solvable=solvable,
        variation=variation,
        shapes=shapes or None,
    )
    if family is not None and family not in FAMILIES:
        raise unknown_name("family", family, FAMILIES)
    allowed = FAMILIES[family].options if family else _UNIQUE_OPTIONS
    for option in request.options():
        if option not in allowed:
            homes = " or ".join(name for name, each in FAMILIES.items() if option in each.options)
            home = f"does not go with the {family} family" if family else f"is for the {homes} family"
            raise UsageError(f"the {option.replace('_', '-')} option {home}")
    require_whole("count", count, 1)
    require_whole("jobs", jobs, 1)
    seed = fresh_seed() if seed is None else seed
    require_whole("seed", seed, 0)
    make = partial(_make_within, checked_limits(timeout, memory), request, family, seed)
    return in_order(make, range(1, count + 1), jobs)


def _as_cells(holes: Iterable[Cell]) -> frozenset[Cell]:
    try:
        return frozenset((row, col) for row, col in holes)
    except (TypeError, ValueError):
        raise UsageError("holes must be pairs of a row and a column, such as [(0, 0), (2, 3)]") from None


def _make_within(limits: Limits, request: Request, family: str | None, seed: int, number: int) -> Puzzle:
    # Each puzzle has a generator of its own, so the number of jobs cannot change it.
    puzzle = call(_make, request, family, Random(f"{seed}/{number}"), limits=limits)
    words = family or "puzzle", f"{request.rows}x{request.cols}", *request.tags(), f"seed{seed}", str(number)
    return renamed(puzzle, "-".join(words))


def _make(request: Request, family: str | None, rng: Random) -> Puzzle:
    if family is None:
        return make_puzzle(request, rng)
    for _ in range(_FAMILY_TRIES):
        try:
            return FAMILIES[family].make(request, rng)
        except DraftError as error:
            problem = str(error)
    raise CutShortError(f"gave up after {_FAMILY_TRIES} tries: {problem}", Cause.TIMEOUT)
