"""Generating puzzles: unique ones by default, or instances of a family."""

from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from functools import partial
from itertools import count as counting, islice
from random import Random, SystemRandom

from shikaku_sat.errors import Cause, CutShortError, UsageError
from shikaku_sat.explaining.effort import GradeName
from shikaku_sat.generation.draft import DraftError
from shikaku_sat.generation.families import BUILT_IN, MIXED, BuiltInFamily, Family, checked_family
from shikaku_sat.generation.hiding import with_numbers_hidden
from shikaku_sat.generation.patterns import fill_pattern, make_quarter_turn
from shikaku_sat.generation.request import Parameter, Request
from shikaku_sat.generation.symmetry import QUARTER_TURN
from shikaku_sat.generation.unique import make_puzzle
from shikaku_sat.puzzle.identity import twin_key
from shikaku_sat.puzzle.model import Cell, Puzzle, as_cells, relabelled, require_puzzle
from shikaku_sat.runtime.jobs import call
from shikaku_sat.runtime.limits import Limits, checked_limits, plain_int, whole_number
from shikaku_sat.runtime.parallel import in_order

_UNIQUE_OPTIONS = (*MIXED.options, "difficulty", "solutions", "hide_numbers")
_PATTERN_OPTIONS = {*_UNIQUE_OPTIONS, "pattern"} - {"symmetry", "solutions"}
_FAMILY_TRIES = 20
# If one puzzle in a hundred were still new, this many twins in a row would be a chance of one in twenty.
_TWINS_IN_A_ROW = 300


def fresh_seed() -> int:
    return SystemRandom().randrange(1 << 32)


def generate(
    rows: int | None = None,
    cols: int | None = None,
    *,
    count: int = 1,
    seed: int | None = None,
    difficulty: GradeName | None = None,
    min_area: int | None = None,
    max_area: int | None = None,
    areas: Iterable[int] | None = None,
    max_side: int | None = None,
    symmetry: str | None = None,
    holes: Iterable[Cell] = (),
    pattern: Puzzle | None = None,
    shapes: bool = False,
    hide_numbers: bool = False,
    distinct: bool = False,
    solutions: int | None = None,
    family: str | Family | None = None,
    area: int | None = None,
    solvable: bool | None = None,
    variation: int | None = None,
    share: float | None = None,
    parameters: Mapping[str, Parameter] | None = None,
    jobs: int = 1,
    timeout: float | None = None,
    memory: int | None = None,
) -> Generator[Puzzle, None, None]:
    """Yield `count` puzzles, each with one solution unless `solutions` or `family` says otherwise.

    A `pattern` takes the place of the size and the holes: each of its ? gets a number, or ImpossibleError is raised.
    The limits are for each puzzle. If one cannot be made, CutShortError follows those already yielded.
    """
    request = Request(
        *_board(rows, cols, as_cells("holes", holes), pattern),
        min_area=min_area,
        max_area=max_area,
        areas=_as_areas(areas),
        max_side=max_side,
        symmetry=symmetry,
        difficulty=difficulty,
        solutions=solutions,
        area=area,
        solvable=solvable,
        variation=variation,
        shapes=shapes or None,
        hide_numbers=hide_numbers or None,
        pattern=pattern,
        share=share,
        parameters=tuple(sorted(parameters.items())) if parameters else None,
    )
    of_family = None if family is None else checked_family(family, request)
    _check_options(request, of_family)
    count, jobs = whole_number("count", count, 1), whole_number("jobs", jobs, 1)
    seed = fresh_seed() if seed is None else whole_number("seed", seed, 0)
    make = partial(_make_within, checked_limits(timeout, memory), request, of_family, seed)
    if distinct:
        return _without_twins(in_order(make, counting(1), jobs), count)
    return in_order(make, range(1, count + 1), jobs)


def _board(
    rows: int | None, cols: int | None, holes: frozenset[Cell], pattern: Puzzle | None
) -> tuple[int, int, frozenset[Cell]]:
    if pattern is None:
        if rows is None or cols is None:
            raise UsageError("give the rows and the columns, or a pattern")
        return plain_int(rows), plain_int(cols), holes
    require_puzzle(pattern)
    if rows not in (None, pattern.rows) or cols not in (None, pattern.cols):
        raise UsageError(f"the pattern is {pattern.rows}x{pattern.cols}, not {rows}x{cols}")
    if holes:
        raise UsageError("a pattern has its own holes; give no mask beside it")
    if not pattern.clues:
        raise UsageError("the pattern has no clues; write ? where each should stand")
    return pattern.rows, pattern.cols, pattern.holes


def _check_options(request: Request, family: BuiltInFamily | None) -> None:
    allowed = family.options if family else _PATTERN_OPTIONS if request.pattern else _UNIQUE_OPTIONS
    for option in request.options():
        if option in allowed:
            continue
        homes = " or ".join(each.name for each in BUILT_IN if option in each.options)
        if family or request.pattern:
            why = f"does not go with {f'the {family.name} family' if family else 'a pattern'}"
        else:
            why = f"is for the {homes} family" if homes else "is for a family of your own"
        raise UsageError(f"the {option.replace('_', '-')} option {why}")


def _as_areas(areas: Iterable[int] | None) -> tuple[int, ...] | None:
    try:
        return None if areas is None else tuple(sorted(set(map(plain_int, areas))))
    except TypeError:
        raise UsageError("areas must be whole numbers, such as [2, 3, 5]") from None


def _without_twins(puzzles: Generator[Puzzle, None, None], count: int) -> Generator[Puzzle, None, None]:
    seen: set[str] = set()
    with closing(puzzles):
        while len(seen) < count:
            fresh = next((each for each in islice(puzzles, _TWINS_IN_A_ROW) if twin_key(each) not in seen), None)
            if fresh is None:
                message = f"the last {_TWINS_IN_A_ROW} puzzles were all twins of earlier ones; there may be no others"
                raise CutShortError(message, Cause.TIMEOUT)
            seen.add(twin_key(fresh))
            yield fresh


def _make_within(limits: Limits, request: Request, family: BuiltInFamily | None, seed: int, number: int) -> Puzzle:
    # Each puzzle has a generator of its own, so the number of jobs cannot change it. The options go into that
    # too, or an easy and a medium puzzle would start from one draft. The other families have no drafts.
    options = request.tags() if family in (None, MIXED) else []
    rng = Random("/".join([str(seed), str(number), *options]))
    try:
        puzzle = call(_make, request, family, rng, limits=limits)
    except CutShortError as error:
        if error.cause is not Cause.TIMEOUT or not (advice := request.advice()):
            raise
        raise CutShortError(f"{error}; {advice}", error.cause) from None
    words = (
        family.name if family else "puzzle",
        f"{request.rows}x{request.cols}",
        *request.tags(),
        f"seed{seed}",
        str(number),
    )
    return relabelled(puzzle, name="-".join(words))


def _make(request: Request, family: BuiltInFamily | None, rng: Random) -> Puzzle:
    if family is not None:
        return _make_of_family(request, family, rng)
    if request.pattern:
        puzzle = fill_pattern(request, rng)
    elif request.symmetry == QUARTER_TURN:
        puzzle = make_quarter_turn(request, rng)
    else:
        puzzle = make_puzzle(request, rng)
    if not request.hide_numbers:
        return puzzle
    given = {clue[:2] for clue in request.pattern.clues if clue.area} if request.pattern else ()
    return with_numbers_hidden(puzzle, given, request.difficulty, rng)


def _make_of_family(request: Request, family: BuiltInFamily, rng: Random) -> Puzzle:
    for _ in range(_FAMILY_TRIES):
        try:
            return family.make(request, rng)
        except DraftError as error:
            problem = str(error)
    raise CutShortError(f"gave up after {_FAMILY_TRIES} tries: {problem}", Cause.TIMEOUT)
