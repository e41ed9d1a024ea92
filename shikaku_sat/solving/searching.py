"""From an engine's tilings to a checked result."""

from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import compress, count
from operator import ne
from time import perf_counter

from shikaku_sat.errors import CutShortError
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.puzzle.rules import checked_tiling, clue_sum_problem
from shikaku_sat.runtime.jobs import stream
from shikaku_sat.runtime.stages import announce
from shikaku_sat.solving.auto import AUTO_ENGINE
from shikaku_sat.solving.engine import Engine, TilingSource
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.result import Result, Status
from shikaku_sat.solving.run import NO_TILING, Run, Update
from shikaku_sat.solving.stats import OnEncoded, Stats

# Looking for a better reason than NO_TILING takes too long on boards beyond this.
_EXPLAIN_UP_TO_CELLS = 120_000
# A solution with fewer rectangles is sent whole in less time than it takes to find what has changed.
_CHANGES_FROM_CLUES = 200


def search(
    puzzle: Puzzle, engine: TilingSource, max_solutions: int, note: OnEncoded | None = None
) -> Generator[Update, None, None]:
    """The engine's tilings, each once the rule checker has passed it."""
    started, stats = perf_counter(), Stats(note)
    # A wrong sum is a pigeonhole problem, which would keep any SAT solver busy for ever.
    reason, found = clue_sum_problem(puzzle), 0
    if reason is None:
        announce("looking for a solution")
        for found, tiling in enumerate(engine.tilings(puzzle, stats), 1):
            rectangles = checked_tiling(puzzle, tiling)
            stats["seconds"] = perf_counter() - started
            yield Update(dict(stats), rectangles, winner=stats.winner)
            if found == max_solutions:
                return
            if found <= 2:
                announce("looking for a second solution" if found == 1 else "listing more solutions")
    stats["seconds"] = perf_counter() - started
    rests_on_its_word = not engine.is_trusted and "variables" in stats
    reason = None if found else reason or NO_TILING
    yield Update(dict(stats), complete=True, reason=reason, verified=not rests_on_its_word, winner=stats.winner)


def search_and_say_why(
    puzzle: Puzzle, engine: Engine, max_solutions: int, note: OnEncoded
) -> Generator[Update, None, None]:
    previous = None
    for update in search(puzzle, engine, max_solutions, note):
        if previous and update.found and len(previous) >= _CHANGES_FROM_CLUES:
            # On a large board a second solution differs in a few rectangles, and is slow to send whole.
            changes = {clue: update.found[clue] for clue in compress(count(), map(ne, previous, update.found))}
            yield update._replace(found=None, changes=changes)
        else:
            yield update
        previous = update.found
    if update.reason == NO_TILING and puzzle.rows * puzzle.cols <= _EXPLAIN_UP_TO_CELLS:
        from shikaku_sat.solving.reasons import simple_conflict

        with suppress(CutShortError):
            if conflict := simple_conflict(puzzle):
                yield update._replace(reason=conflict.sentence, verified=True)


def start_run(puzzle: Puzzle, engine: Engine, options: SolveOptions) -> Run:
    def updates(on_note: OnEncoded) -> Iterable[Update]:
        arguments = puzzle, engine, options.max_solutions
        return stream(search_and_say_why, *arguments, limits=options.limits, warm_up=engine.load, on_note=on_note)

    return Run(puzzle, engine.choices, updates)


def solve_or_raise(puzzle: Puzzle, max_solutions: int = 2) -> Result:
    """`solve` as one step of a larger job, which a limit must end as a whole."""
    run = start_run(puzzle, AUTO_ENGINE, SolveOptions(max_solutions=max_solutions))
    run.finish()
    if run.error:
        raise run.error
    return run.result


def confirmed(result: Result, options: SolveOptions) -> Result:
    """A claim of uniqueness that is not verified stands only if our own search agrees, within the same limits."""
    if result.verified or result.status is not Status.UNIQUE:
        return result
    own = start_run(result.puzzle, AUTO_ENGINE, SolveOptions(timeout=options.timeout, memory=options.memory)).finish()
    if own.status is Status.UNIQUE:
        return replace(result, verified=True)
    doubted = replace(result, complete=False, verified=True)
    if missed := [each for each in own.solutions if each not in result.solutions]:
        solutions = [*result.solutions, missed[0]]
        return replace(doubted, solutions=solutions, reason="it missed a solution that our own search found")
    return replace(doubted, cause=own.cause, reason=f"it is not confirmed: {own.reason}")


def is_unique(puzzle: Puzzle) -> bool:
    """For loops that try many puzzles, and so want no reason for those with no solution."""
    return sum(update.found is not None for update in search(puzzle, AUTO_ENGINE, 2)) == 1
