"""What Jupyter shows for a puzzle. Drawing depends on puzzles, so the package's root hands the painter in."""

from collections.abc import Callable

from shikaku_sat.errors import InputError

# From a puzzle and some of its solutions to SVG.
painter: Callable[..., str] | None = None


def picture(puzzle: object, solutions: object) -> str | None:
    """None, for a board too large to draw, makes Jupyter fall back to text."""
    try:
        return painter(puzzle, solutions) if painter else None
    except InputError:
        return None
