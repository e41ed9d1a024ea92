"""The address of our own page, which has the puzzle and the rectangles drawn so far: #p=2x3:4A2C&r=0.0.2.2

In p, a capital letter skips that many empty cells, q is ?, h is a hole, and _ parts two numbers.
An ending of &play only chooses the page's tab. `service/static/address.js` writes it.
"""

import re

from shikaku_sat.errors import InputError
from shikaku_sat.puzzle.checker import Answer
from shikaku_sat.puzzle.model import SHAPE_BY_LETTER, Puzzle, Rectangle, check_size

LINK = re.compile(r"(?:#|%23)p(?:=|%3D)([0-9]{1,9})x([0-9]{1,9})(?::|%3A)(\w*+)(?:&r=([0-9._]*+))?")
_WORD = re.compile(r"(?P<area>[1-9][0-9]{0,8}|q)(?P<shape>[swt]?)|(?P<hole>h)|(?P<skip>[A-Z])|_|(?P<other>.)")
_RECTANGLE = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9}){3}")


def decode(link: str) -> Puzzle:
    match = LINK.search(link)
    assert match
    rows, cols = int(match[1]), int(match[2])
    check_size(rows, cols)
    clues, holes, shapes, cell = [], [], {}, 0
    for word in _WORD.finditer(match[3]):
        place = divmod(cell, cols)
        if word["other"]:
            raise InputError(f"this share link is damaged at character {word.start() + 1} of its cells")
        if word["area"]:
            clues.append((*place, None if word["area"] == "q" else int(word["area"])))
        if word["shape"]:
            shapes[place] = SHAPE_BY_LETTER[word["shape"]]
        if word["hole"]:
            holes.append(place)
        if word["skip"]:
            cell += ord(word["skip"]) - ord("A") + 1
        elif word[0] != "_":
            cell += 1
    if cell != rows * cols:
        raise InputError(f"this share link is cut short or damaged: it gives {cell} of {rows * cols} cells")
    return Puzzle(rows, cols, clues, holes, shapes=shapes)


def decode_answer(link: str) -> tuple[Puzzle, Answer]:
    match = LINK.search(link)
    assert match
    # A full stop may trail a link in a sentence.
    drawn = match[4].rstrip(".").split("_") if match[4] else []
    if not all(map(_RECTANGLE.fullmatch, drawn)):
        raise InputError("the rectangles of this share link are cut short or damaged")
    return decode(link), Answer([Rectangle(*map(int, each.split("."))) for each in drawn])
