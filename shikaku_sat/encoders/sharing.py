"""One literal for all the cells that the same candidates of a clue cover.

Take the candidates that cover a cell, and the rectangle in which they all overlap: the cell's *overlap*. They are just
the candidates that hold that rectangle. So two cells have the same candidates when they have the same overlap.
"""

from shikaku_sat.encoders.territory import Territories
from shikaku_sat.formula.terms import TRUE
from shikaku_sat.runtime.arrays import ints

# In `only`, for a cell that no candidate has been seen to cover, and for one that several cover.
NO_CANDIDATE, SEVERAL = 0, -1


class SharedLiterals:
    def __init__(self, territories: Territories) -> None:
        self.territories = territories
        self._make_room(256)

    def _make_room(self, cells: int) -> None:
        # By a cell's place in the territory: its overlap, and the variable of the only candidate that covers it.
        self.top = ints(cells)
        self.left = ints(cells)
        self.bottom = ints(cells)
        self.right = ints(cells)
        self.only = ints(cells)

    def number_cells(self, last_variable: int) -> int:
        """Give the cells of the clue in hand their literals, with new variables after `last_variable`.

        A cell that all the candidates cover gets the constant true, and one that a single candidate covers gets that
        candidate's variable. This gives the last variable that is then in use.
        """
        territories = self.territories
        clue, literals = territories.clue, territories.literals
        first = territories.first_place[clue]
        territories.first_variable[clue] = last_variable + 1
        if territories.table.first[clue + 1] - territories.table.first[clue] <= 1:
            for place in range(territories.size):
                literals[first + place] = TRUE
            return last_variable
        self._mark_the_corners()
        self._spread_towards_the_clue()
        literal_of = {self._overlap(territories.place(territories.row, territories.col)): TRUE}
        for place in range(territories.size):
            if self.only[place] != SEVERAL:
                literals[first + place] = self.only[place]
                continue
            literal = literal_of.setdefault(self._overlap(place), last_variable + 1)
            if literal == last_variable + 1:
                last_variable = literal
            literals[first + place] = literal
        return last_variable

    def _mark_the_corners(self) -> None:
        territories, table = self.territories, self.territories.table
        if territories.size > len(self.only):
            self._make_room(territories.size)
        for place in range(territories.size):
            self.only[place] = NO_CANDIDATE
        for index in range(table.first[territories.clue], table.first[territories.clue + 1]):
            top, left, bottom, right = table.top[index], table.left[index], table.bottom[index], table.right[index]
            top_left, across = territories.place(top, left), right - left - 1
            self._cover(top_left, index + 1, top, left, bottom, right)
            if across:
                self._cover(top_left + across, index + 1, top, left, bottom, right)
            if bottom - top > 1:
                bottom_left = territories.place(bottom - 1, left)
                self._cover(bottom_left, index + 1, top, left, bottom, right)
                if across:
                    self._cover(bottom_left + across, index + 1, top, left, bottom, right)

    def _spread_towards_the_clue(self) -> None:
        """A candidate covers a cell just when it has a corner there, or covers a neighbour that is further out."""
        territories = self.territories
        for y in range(territories.top, territories.row):
            self._spread_along_row(y)
            self._spread_to_row(y, y + 1)
        for y in range(territories.bottom - 1, territories.row, -1):
            self._spread_along_row(y)
            self._spread_to_row(y, y - 1)
        self._spread_along_row(territories.row)

    def _spread_along_row(self, y: int) -> None:
        territories = self.territories
        middle = territories.place(y, territories.col)
        for place in range(territories.place(y, territories.begin(y)), middle):
            self._spread(place, place + 1)
        for place in range(territories.place(y, territories.end(y) - 1), middle, -1):
            self._spread(place, place - 1)

    def _spread_to_row(self, y: int, nearer_y: int) -> None:
        territories = self.territories
        begin = territories.begin(y)
        source, target = territories.place(y, begin), territories.place(nearer_y, begin)
        for step in range(territories.end(y) - begin):
            self._spread(source + step, target + step)

    def _spread(self, source: int, target: int) -> None:
        only = self.only[source]
        if only != NO_CANDIDATE:
            self._cover(target, only, self.top[source], self.left[source], self.bottom[source], self.right[source])

    def _cover(self, place: int, only: int, top: int, left: int, bottom: int, right: int) -> None:
        """Note that candidates with this overlap cover the cell."""
        known = self.only[place]
        if known == NO_CANDIDATE:
            self.only[place] = only
            self.top[place] = top
            self.left[place] = left
            self.bottom[place] = bottom
            self.right[place] = right
        elif known == SEVERAL or known != only:
            self.only[place] = SEVERAL
            if top > self.top[place]:
                self.top[place] = top
            if left > self.left[place]:
                self.left[place] = left
            if bottom < self.bottom[place]:
                self.bottom[place] = bottom
            if right < self.right[place]:
                self.right[place] = right

    def _overlap(self, place: int) -> int:
        """As one number. A side of a board is shorter than 2**14."""
        packed = self.top[place]
        packed = packed << 14 | self.left[place]
        packed = packed << 14 | self.bottom[place]
        return packed << 14 | self.right[place]
