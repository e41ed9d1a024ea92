"""Writing grids so that they read back."""

from collections.abc import Sequence

from shikaku_sat.formats.cells import adds_up, cell_texts, unless_noted
from shikaku_sat.formats.grid.reader import read_grids
from shikaku_sat.puzzle.model import Puzzle


def write_grids(puzzles: Sequence[Puzzle], separator: str = " ") -> str:
    texts = ["".join(separator.join(row) + "\n" for row in cell_texts(puzzle)) for puzzle in puzzles]
    doubtful = any(puzzle.cols <= 3 or puzzle.holes or not adds_up(puzzle) for puzzle in puzzles)
    if doubtful and list(map(unless_noted, read_grids("\n".join(texts)))) != list(puzzles):
        # A few odd boards look like a header, a comment or a list. This comment settles them.
        texts = [f"# {p.rows}x{p.cols}\n{text}" for p, text in zip(puzzles, texts, strict=True)]
    return "\n".join(texts)
