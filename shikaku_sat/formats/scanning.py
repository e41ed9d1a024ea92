"""The loops that look at every cell of a text, which are most of the time that reading takes."""

from collections.abc import Sequence

from shikaku_sat.errors import InputError

# No area has more.
_MAX_DIGITS = 9


def filled_columns(tokens: Sequence[str], empty: frozenset[str]) -> list[int]:
    return [col for col, token in enumerate(tokens) if token not in empty]


def game_id_clues(body: str, rows: int, cols: int) -> list[tuple[int, int, int]]:
    """In a Tatham game ID a number is a clue, a letter is a run of empty cells, and _ parts two numbers."""
    clues = []
    cell = index = 0
    while index < len(body):
        start, area = index, 0
        while index < len(body) and "0" <= body[index] <= "9" and index - start < _MAX_DIGITS:
            area = 10 * area + ord(body[index]) - ord("0")
            index += 1
        if index > start and not (index < len(body) and "0" <= body[index] <= "9"):
            clues.append((cell // cols, cell % cols, area))
            cell += 1
        elif "a" <= body[index] <= "z":
            cell += ord(body[index]) - ord("a") + 1
            index += 1
        elif body[index] == "_":
            index += 1
        else:
            raise InputError(f"the game ID is damaged at character {start + 1} of its body")
        if cell > rows * cols:
            raise InputError(f"the game ID gives more than the {rows * cols} cells of its board")
    if cell < rows * cols:
        raise InputError(f"the game ID is cut short: it gives {cell} of {rows * cols} cells")
    return clues
