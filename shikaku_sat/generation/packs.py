"""The JSON of a level pack."""

from typing import Any

from shikaku_sat.explaining.rating import Rating, rate
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.limits import Limits


def level_json(puzzle: Puzzle, seed: int, limits: Limits, *, is_instance: bool) -> dict[str, Any]:
    """It still reads as the puzzle. An instance of a family is made to be slow to solve, and so is not rated."""
    rating = Rating(puzzle=puzzle, grade=None) if is_instance else rate(puzzle, **limits._asdict())
    return puzzle.to_json() | {"seed": seed} | rating.to_json()
