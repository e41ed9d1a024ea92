"""Generating a pack of puzzles, which are unique by default, or instances of a family."""

from collections.abc import Generator, Iterable, Mapping, Set
from contextlib import closing
from functools import partial
from itertools import count as counting, islice
from operator import itemgetter
from random import Random, SystemRandom
from typing import Any

from shikaku_sat.errors import Cause, CutShortError, UsageError
from shikaku_sat.explaining.rating import GradeName, Rating, rate
from shikaku_sat.generation.draft import DraftError
from shikaku_sat.generation.families import BUILT_IN, MIXED, BuiltInFamily, Family, checked_family
from shikaku_sat.generation.request import Parameter, Request, ScoreBand
from shikaku_sat.generation.unique.attempts import make_puzzle
from shikaku_sat.puzzle.identity import short_hash, twin_key
from shikaku_sat.puzzle.model import Cell, Puzzle, as_cells, relabelled, require_puzzle
from shikaku_sat.runtime.limits import Limits, checked_limits, plain_int, whole_number
from shikaku_sat.runtime.workers.parallel import in_order
from shikaku_sat.runtime.workers.pool import call

_UNIQUE_OPTIONS = (*MIXED.options, "difficulty", "score", "solutions", "hide_numbers")
_PATTERN_OPTIONS = {*_UNIQUE_OPTIONS, "pattern"} - {"symmetry", "solutions", "min_clues", "max_clues"}
# A family's draft fails only for want of a tiling, and then mostly every time.
_FAMILY_TRIES = 20
# Too many for someone who has one puzzle of a pack to try every seed.
_SEED_BITS = 80

# If one puzzle in a hundred were still new, this many twins in a row would be a chance of one in twenty.
_TWINS_IN_A_ROW = 300


def fresh_seed() -> int:
    return SystemRandom().getrandbits(_SEED_BITS)


def generate(
    rows: int | None = None,
    cols: int | None = None,
    *,
    count: int = 1,
    seed: int | None = None,
    difficulty: GradeName | None = None,
    score: ScoreBand | None = None,
    by_score: bool = False,
    min_clues: int | None = None,
    max_clues: int | None = None,
    min_area: int | None = None,
    max_area: int | None = None,
    areas: Iterable[int] | None = None,
    max_side: int | None = None,
    symmetry: str | None = None,
    holes: Iterable[Cell] = (),
    pattern: Puzzle | None = None,
    shapes: bool = False,
    hide_numbers: bool | float = False,
    distinct: bool = False,
    exclude: Iterable[Puzzle] = (),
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
    `hide_numbers` is True for as many as can be hidden, or a share such as 0.3. No puzzle is one of `exclude`, even
    turned or mirrored. With `by_score`, all are made before the first comes.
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
        hide_numbers=_as_hiding(hide_numbers),
        score=score,
        min_clues=min_clues,
        max_clues=max_clues,
        pattern=pattern,
        share=share,
        parameters=tuple(sorted(parameters.items())) if parameters else None,
    )
    of_family = None if family is None else checked_family(family, request)
    _check_options(request, of_family)
    count, jobs = whole_number("count", count, 1), whole_number("jobs", jobs, 1)
    seed = fresh_seed() if seed is None else whole_number("seed", seed, 0)
    limits = checked_limits(timeout, memory)
    if by_score:
        check_has_score(family, request.solutions)
    make, excluded = partial(_make_within, limits, request, of_family, seed), _twin_keys(exclude)
    if distinct or excluded:
        puzzles = without_twins(in_order(make, counting(1), jobs), count, excluded, distinct=distinct)
    else:
        puzzles = in_order(make, range(1, count + 1), jobs)
    return in_rising_order(puzzles, limits) if by_score else puzzles


def _twin_keys(puzzles: Iterable[Puzzle]) -> set[str]:
    if isinstance(puzzles, str) or not isinstance(puzzles, Iterable):
        raise UsageError("exclude takes a list of puzzles, such as load('pack.jsonl')")
    keys = set()
    for puzzle in puzzles:
        require_puzzle(puzzle)
        keys.add(twin_key(puzzle))
    return keys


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
    without_family = _PATTERN_OPTIONS if request.pattern else _UNIQUE_OPTIONS
    allowed = family.options if family else without_family
    for option in request.options():
        if option in allowed:
            continue
        homes = " or ".join(each.name for each in BUILT_IN if option in each.options)
        if family:
            why = f"does not go with the {family.name} family"
        elif request.pattern:
            why = "does not go with a pattern"
        else:
            why = f"is for the {homes} family" if homes else "is for a family of your own"
        raise UsageError(f"the {option.replace('_', '-')} option {why}")


def _as_hiding(hide_numbers: bool | float) -> bool | float | None:
    """A float is a share. Any other true value asks for as many as can be hidden."""
    if not hide_numbers:
        return None
    return hide_numbers if isinstance(hide_numbers, float) else True


def _as_areas(areas: Iterable[int] | None) -> tuple[int, ...] | None:
    try:
        return None if areas is None else tuple(sorted(set(map(plain_int, areas))))
    except TypeError:
        raise UsageError("areas must be whole numbers, such as [2, 3, 5]") from None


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
    # A puzzle's seed would give away the rest of its pack, so its hash tells it from those of other packs.
    ending = [f"seed{seed}", str(number)] if family else [str(number), short_hash(puzzle)]
    words = family.name if family else "puzzle", f"{request.rows}x{request.cols}", *request.tags(), *ending
    return relabelled(puzzle, name="-".join(words))


def _make(request: Request, family: BuiltInFamily | None, rng: Random) -> Puzzle:
    if family is None:
        return make_puzzle(request, rng)
    for _ in range(_FAMILY_TRIES):
        try:
            return family.make(request, rng)
        except DraftError as error:
            problem = str(error)
    raise CutShortError(f"gave up after {_FAMILY_TRIES} tries: {problem}", Cause.TIMEOUT)


def without_twins(
    puzzles: Generator[Puzzle, None, None], count: int, excluded: Set[str], *, distinct: bool
) -> Generator[Puzzle, None, None]:
    """The first `count` that are no twins of the `excluded`, nor of each other if they are to be `distinct`."""
    seen = set(excluded)
    # With the seed of the excluded pack, all of that pack comes first.
    patience = _TWINS_IN_A_ROW + len(excluded)
    with closing(puzzles):
        for _ in range(count):
            fresh = next((each for each in islice(puzzles, patience) if twin_key(each) not in seen), None)
            if fresh is None:
                message = f"the last {patience} puzzles were all twins of earlier ones; there may be no others"
                raise CutShortError(message, Cause.METHOD)
            if distinct:
                seen.add(twin_key(fresh))
            yield fresh


def check_has_score(family: object, solutions: int | None) -> None:
    if family is not None or solutions not in (None, 1):
        raise UsageError("only puzzles with one solution have a score, so these cannot be put in order of it")


def in_rising_order(puzzles: Generator[Puzzle, None, None], limits: Limits) -> Generator[Puzzle, None, None]:
    """If the making is cut short or interrupted, those already made still come, and the error follows them."""
    scored: list[tuple[float, Puzzle]] = []
    stop: BaseException | None = None
    try:
        with closing(puzzles):
            for puzzle in puzzles:
                scored.append((_score_of(puzzle, limits), puzzle))
    # The command turns SIGTERM into SystemExit.
    except (CutShortError, KeyboardInterrupt, SystemExit) as error:
        stop = error
    for _, puzzle in sorted(scored, key=itemgetter(0)):
        yield puzzle
    if stop:
        raise stop


def _score_of(puzzle: Puzzle, limits: Limits) -> float:
    rating = rate(puzzle, **limits._asdict())
    if rating.score is None:
        raise CutShortError(f"a puzzle could not be scored: {rating.reason}", rating.cause or Cause.TIMEOUT)
    return rating.score


def level_json(puzzle: Puzzle, limits: Limits, family_seed: int | None) -> dict[str, Any]:
    """It still reads as the puzzle. A pack's seed would give away all its other levels, so no level has it.

    An instance of a family has its seed, and is not rated, since it is made to be slow to solve.
    """
    if family_seed is None:
        return puzzle.to_json() | rate(puzzle, **limits._asdict()).to_json()
    return puzzle.to_json() | {"seed": family_seed} | Rating(puzzle=puzzle, grade=None).to_json()
