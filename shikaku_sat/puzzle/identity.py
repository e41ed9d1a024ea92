"""When two puzzles are the same, whatever they are called or however they are turned."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from shikaku_sat.puzzle.model import Cell, Puzzle, Shape

LINKS = "links"
_TRANSPOSED = {Shape.SQUARE: Shape.SQUARE, Shape.WIDE: Shape.TALL, Shape.TALL: Shape.WIDE}


def content_hash(puzzle: Puzzle) -> str:
    """Of the puzzle, not its file. Stored results depend on this staying as it is."""
    # Loading OpenSSL takes as long as solving fifty puzzles, and few commands need it.
    from hashlib import sha256

    content = [puzzle.rows, puzzle.cols, puzzle.clues, sorted(puzzle.holes)]
    if puzzle.shapes:
        content.append(sorted(puzzle.shapes.items()))
    return sha256(json.dumps(content).encode()).hexdigest()[:32]


def short_hash(puzzle: Puzzle) -> str:
    """For the name of a file."""
    return content_hash(puzzle)[:8]


def stored_name(puzzle: Puzzle) -> str:
    """Its name for a file that may be published, with no folder above its set's own."""
    # A link can hold the answer, a host and a password.
    if "://" in puzzle.name:
        return f"{LINKS}/{short_hash(puzzle)}"
    return puzzle._stored_name or (os.path.basename(puzzle.name) if os.path.isabs(puzzle.name) else puzzle.name)


def twin_key(puzzle: Puzzle) -> str:
    """Equal for puzzles that are rotations or mirror images of each other."""
    return min(map(content_hash, turned_every_way(puzzle)))


def twin_groups(puzzles: Sequence[Puzzle]) -> list[list[str]]:
    """The names in each group of two or more twins."""
    # Turning is slow, and only puzzles with the same numbers can be twins.
    numbers = [tuple(sorted(clue.area or 0 for clue in puzzle.clues)) for puzzle in puzzles]
    uses = Counter(numbers)
    groups: dict[str, list[str]] = {}
    for puzzle, own in zip(puzzles, numbers, strict=True):
        if uses[own] > 1:
            groups.setdefault(twin_key(puzzle), []).append(puzzle.name)
    return [names for names in groups.values() if len(names) > 1]


def turned_every_way(puzzle: Puzzle) -> Iterator[Puzzle]:
    """All eight, itself first."""
    return (_turned(puzzle, *how) for how in product((False, True), repeat=3))


def _turned(puzzle: Puzzle, transposed: bool, upside_down: bool, mirrored: bool) -> Puzzle:
    def image(row: int, col: int) -> Cell:
        row, col = puzzle.rows - 1 - row if upside_down else row, puzzle.cols - 1 - col if mirrored else col
        return (col, row) if transposed else (row, col)

    rows, cols = (puzzle.cols, puzzle.rows) if transposed else (puzzle.rows, puzzle.cols)
    clues = [(*image(row, col), area) for row, col, area in puzzle.clues]
    shapes = {image(*cell): _TRANSPOSED[shape] if transposed else shape for cell, shape in puzzle.shapes.items()}
    return Puzzle(rows, cols, clues, [image(*hole) for hole in puzzle.holes], shapes=shapes)
