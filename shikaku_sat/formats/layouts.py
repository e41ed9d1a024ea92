"""What the numbers in a list of clues or of rectangles are, as a heading line or an option says it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from shikaku_sat.errors import InputError, UsageError, did_you_mean
from shikaku_sat.formats import synonyms
from shikaku_sat.formats.lines import split_fields
from shikaku_sat.puzzle.model import Rectangle

_ENDING = re.compile(r"\b(?:exclusive|from\s*[01])\b")
# These stand for a column that is passed over.
_SPARE_WORDS = ("name", "area")


class Layout(NamedTuple):
    # Our word for each column. One that is passed over has "name".
    columns: tuple[str, ...]
    # What the first row and the first column are called: 0 or 1.
    first: int = 0
    # Whether `bottom` and `right` lie just outside the rectangle.
    is_exclusive: bool = False

    def __str__(self) -> str:
        return ",".join(self.columns) + " exclusive" * self.is_exclusive + " from 1" * self.first

    def clues(self, rows: Sequence[Sequence[int]]) -> list[tuple[int, int, int]]:
        row, col, area = map(self.columns.index, ("row", "col", "area"))
        return [(each[row] - self.first, each[col] - self.first, each[area]) for each in rows]

    def rectangles(self, rows: Sequence[Sequence[int]]) -> Iterator[Rectangle]:
        past_the_end = 0 if self.is_exclusive else 1
        for numbers in rows:
            given = dict(zip(self.columns, numbers, strict=False))
            top, left = given["top"], given["left"]
            height = given["height"] if "height" in given else given["bottom"] + past_the_end - top
            width = given["width"] if "width" in given else given["right"] + past_the_end - left
            yield Rectangle(top - self.first, left - self.first, height, width)


class ListKind(NamedTuple):
    """Lists of clues, or lists of rectangles."""

    option: str
    # The other words for each of ours.
    words: Mapping[str, Sequence[str]]
    # A layout has one word of each of these.
    needed: Sequence[Sequence[str]]
    # The layouts that programs use. The first is the plain one.
    usual: Sequence[Layout]

    def from_option(self, text: str | None) -> Layout | None:
        """`from 1` alone keeps the plain order."""
        if text is None:
            return None
        words = re.findall(r"[^\s,;]+", _ENDING.sub("", str(text).lower()))
        known = [*self.words, *(word for others in self.words.values() for word in others), *_SPARE_WORDS]
        example = f'give words such as "{self.usual[0]}", and then "from 1" if the places count from 1'
        for word in words:
            if word not in known:
                raise UsageError(f"the {self.option} has {word[:30]!r}{did_you_mean(word, known)}; {example}")
        layout = self._named(words or self.usual[0].columns, str(text))
        if lacking := self._lacking(layout):
            raise UsageError(f"the {self.option} should name {lacking} once; {example}")
        return layout

    def from_heading(self, line: str | Sequence[str], given: Layout | None) -> Layout | None:
        """None if the line is no heading. It gives the order, but the option may add what the places count from."""
        fields = split_fields(line.lstrip("#% ")) if isinstance(line, str) else line
        words = [word.strip(" #\"'") for word in _ENDING.sub("", "\n".join(fields).lower()).split("\n")]
        layout = self._named(words, " ".join(fields))
        while layout.columns[-1:] == ("name",):
            layout = layout._replace(columns=layout.columns[:-1])
        if len(set(layout.columns) - {"name"}) < 2 or len(words) < len(self.needed) or any(map(str.isdecimal, words)):
            return None
        if lacking := self._lacking(layout):
            raise InputError(f"this heading should name {lacking} once, as {self.usual[0]} does")
        if shape := next((word for word in words if word in synonyms.CLUE_SHAPE and "area" in self.words), None):
            raise InputError(f"a list of triples cannot have a {shape} column; write the puzzle as a grid or as JSON")
        added = given or layout
        return Layout(layout.columns, max(layout.first, added.first), layout.is_exclusive or added.is_exclusive)

    def rivals_of(self, heading: Layout | None) -> Sequence[Layout]:
        """A heading gives the order, but not where counting starts, or whether `bottom` is inside."""
        if heading is None:
            return self.usual
        endings = (False, True) if "bottom" in heading.columns else (heading.is_exclusive,)
        variants = (Layout(heading.columns, first, is_exclusive) for is_exclusive in endings for first in (0, 1))
        return [each for each in variants if each != heading]

    def _named(self, words: Sequence[str], text: str) -> Layout:
        # Beside `top`, a `row` is something else, such as the row of the rectangle's clue.
        ours = {other: own for own, others in self.words.items() if own not in words for other in others}
        columns = tuple(word if word in self.words else ours.get(word, "name") for word in words)
        endings = ["".join(ending.split()) for ending in _ENDING.findall(text.lower())]
        return Layout(columns, int("from1" in endings), "exclusive" in endings)

    def _lacking(self, layout: Layout) -> str | None:
        for words in self.needed:
            if max(map(layout.columns.count, words)) != 1:
                return " or ".join(words)
        return None


def _layouts(*orders: str, is_exclusive: bool = False) -> list[Layout]:
    return [Layout(tuple(order.split(",")), first, is_exclusive) for order, first in product(orders, (0, 1))]


_CORNERS = "top,left,bottom,right", "left,top,right,bottom"
CLUES = ListKind(
    "layout",
    {"row": synonyms.CLUE_ROW, "col": synonyms.CLUE_COL, "area": (*synonyms.CLUE_AREA, "clue")},
    [["row"], ["col"], ["area"]],
    _layouts("row,col,area", "col,row,area", "area,row,col", "area,col,row"),
)
RECTANGLES = ListKind(
    "answer layout",
    {"top": synonyms.CLUE_ROW, "left": synonyms.CLUE_COL, "height": ["h"], "width": ["w"], "bottom": [], "right": []},
    [["top"], ["left"], ["height", "bottom"], ["width", "right"]],
    _layouts("top,left,height,width", "left,top,width,height", *_CORNERS) + _layouts(*_CORNERS, is_exclusive=True),
)
