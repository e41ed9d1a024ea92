"""Prolog: facts such as problem(Name, Width, Height, [(X,Y,Area), ...]) that count from 1, or else matrices."""

import re
from collections.abc import Iterator

from shikaku_sat.errors import InputError
from shikaku_sat.formats import literals
from shikaku_sat.formats.cells import PuzzleOrError, attempt, numbered_matches
from shikaku_sat.puzzle.model import Puzzle

_HEAD = re.compile(r"^[ \t]*+[a-z]\w{0,60}+\(", re.MULTILINE)
# The name may hold commas and brackets, as in q(1,2).
_FACT = re.compile(r"([^\[\]]{1,200}),\s*+(\d{1,30})\s*+,\s*+(\d{1,30})\s*+,\s*+\[(?=\s*+[(\]])")
_TRIPLE = re.compile(r"\s*+\(\s*+(\d{1,9})\s*+,\s*+(\d{1,9})\s*+,\s*+(\d{1,9})\s*+\)\s*+,?")
_END = re.compile(r"\s*+\]\s*+\)")


def has_facts(text: str) -> bool:
    return any(_FACT.match(text, head.end()) for head in _HEAD.finditer(text[:100_000]))


def read(text: str) -> Iterator[PuzzleOrError]:
    if not has_facts(text):
        yield from literals.read(text)
        return
    text, predicate = literals.without_comments(text), None
    for where, head in numbered_matches(_HEAD, text):
        if fact := _FACT.match(text, head.end()):
            predicate = head[0].strip()
            yield attempt(_puzzle, text, fact, where=where)
        elif head[0].strip() == predicate:
            yield InputError(f"{where}: this fact should give a name, a width, a height and a list of (X,Y,Area)")


def _puzzle(text: str, fact: re.Match[str]) -> Puzzle:
    clues, position = [], fact.end()
    while triple := _TRIPLE.match(text, position):
        x, y, area = map(int, triple.groups())
        clues.append((y - 1, x - 1, area))
        position = triple.end()
    if not _END.match(text, position):
        raise InputError(f"after clue {len(clues)} there is neither (X,Y,Area) nor the fact's end; is it cut short?")
    return Puzzle(int(fact[3]), int(fact[2]), clues, id=fact[1].strip().strip("'"))
