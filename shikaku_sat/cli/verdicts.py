"""Showing solutions and their verdict."""

from collections.abc import Sequence

from shikaku_sat.cli.terminal import duration, say, say_status, show_board
from shikaku_sat.drawing.terminal import differing_cells
from shikaku_sat.puzzle.model import Solution, plural
from shikaku_sat.solving.options import AUTO
from shikaku_sat.solving.result import UNDER_CONSTRAINTS, Result, Status


def show_solutions(solutions: Sequence[Solution]) -> None:
    """One solution, or two with each one's differences marked."""
    if len(solutions) == 1:
        show_board(solutions[0].puzzle, solutions[0])
        return
    for number, solution in enumerate(solutions, 1):
        show_numbered(number, solution, solutions[number - 2])


def show_numbered(number: int, solution: Solution, other: Solution | None) -> None:
    say(f"Solution {number}" + (" (* marks the rectangles that differ)" if other else ""))
    show_board(solution.puzzle, solution, differing_cells(solution, other) if other else ())


def say_verdict(result: Result) -> None:
    found, status = len(result.solutions), result.status
    notes = []
    if status is Status.MULTIPLE:
        notes.append(f"{'exactly' if result.complete else 'at least'} {plural(found, 'solution')}")
    elif status is Status.SOLVED:
        notes.append("uniqueness not settled")
    if result.reason:
        notes.append(result.reason)
    if not result.verified:
        notes.append("not verified")
    facts = [f"{result.puzzle.rows}x{result.puzzle.cols}", result.backend]
    if result.winner:
        facts.append(f"won by {result.winner}")
    if result.backend != AUTO and result.encoding != AUTO:
        facts.append(result.encoding)
    if "seconds" in result.stats and not result.cause:
        facts.append(duration(result.stats["seconds"]))
    detail = f", {'; '.join(notes)}" if notes else ""
    scope = f" {UNDER_CONSTRAINTS}" if result.constrained else ""
    say_status(result.puzzle.name, status, f"{scope}{detail} ({', '.join(filter(None, facts))})")
