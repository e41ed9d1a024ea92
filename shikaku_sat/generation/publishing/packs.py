"""A pack of puzzles: none of them twice, their order, and the JSON of each."""

from collections.abc import Generator, Set
from contextlib import closing
from itertools import islice
from operator import itemgetter
from typing import Any

from shikaku_sat.errors import Cause, CutShortError, UsageError
from shikaku_sat.explaining.rating import Rating, rate
from shikaku_sat.puzzle.identity import twin_key
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.limits import Limits

# If one puzzle in a hundred were still new, this many twins in a row would be a chance of one in twenty.
_TWINS_IN_A_ROW = 300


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
                raise CutShortError(message, Cause.TIMEOUT)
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
