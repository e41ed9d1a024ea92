"""Literals for "this clue owns this cell", and the rules that make a clue's cells a rectangle.

The rules' numbers are those of `reach` in the manual.
"""

from bisect import bisect_right

from shikaku_sat.encoders.support.claims import Claims
from shikaku_sat.formula.flat import Clauses
from shikaku_sat.formula.labels import Label
from shikaku_sat.formula.terms import FALSE, TRUE
from shikaku_sat.puzzle.model import Cell, Puzzle, name_cells, name_clue
from shikaku_sat.runtime.arrays import enlarged, ints, room_after
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.candidates import Outline
from shikaku_sat.search.table import Table

# In `only`, for a cell that no candidate has been seen to cover, and for one that several cover.
NO_CANDIDATE, SEVERAL = 0, -1


class Territories:
    """A clue's territory is the cells that its candidates cover. Each of those has a place in `literals`.

    Most methods are about the clue in hand, which `take_up` chooses. Its rows are from `top` up to `bottom`.
    """

    def __init__(self, puzzle: Puzzle, table: Table) -> None:
        self.puzzle, self.table = puzzle, table
        # By clue: its first row, its first run, its first place and its first variable.
        self.top_of = ints(table.clues)
        self.first_run = ints(table.clues + 1)
        self.first_place = ints(table.clues + 1)
        self.first_variable = ints(table.clues)
        # By run, which is one row of one territory: its columns, and the place that its column 0 would have.
        self.run_begin = ints(256)
        self.run_end = ints(256)
        self.run_origin = ints(256)
        outline = Outline(table.rows)
        for clue in range(table.clues):
            self._measure(clue, outline)
        self.literals = ints(self.first_place[self.table.clues] + 1)
        self.named_clue = -1
        self.cells_of: dict[int, list[Cell]] = {}

    def _measure(self, clue: int, outline: Outline) -> None:
        table = self.table
        outline.start(table.clue_row[clue], table.clue_col[clue])
        for index in range(table.first[clue], table.first[clue + 1]):
            outline.add(table.top[index], table.left[index], table.bottom[index], table.right[index])
        outline.finish()
        run, place = self.first_run[clue], self.first_place[clue]
        for y in range(outline.top, outline.bottom):
            if run == len(self.run_begin):
                self.run_begin = enlarged(self.run_begin, room_after(run))
                self.run_end = enlarged(self.run_end, room_after(run))
                self.run_origin = enlarged(self.run_origin, room_after(run))
            self.run_begin[run] = outline.begin[y]
            self.run_end[run] = outline.end[y]
            self.run_origin[run] = place - outline.begin[y]
            place += outline.end[y] - outline.begin[y]
            run += 1
        self.top_of[clue] = outline.top
        self.first_run[clue + 1] = run
        self.first_place[clue + 1] = place

    def take_up(self, clue: int) -> None:
        self.clue = clue
        self.row, self.col = self.table.clue_row[clue], self.table.clue_col[clue]
        self.top = self.top_of[clue]
        self.bottom = self.top + self.first_run[clue + 1] - self.first_run[clue]
        self.run_of_row_0 = self.first_run[clue] - self.top
        self.size = self.first_place[clue + 1] - self.first_place[clue]
        # Small clues take about a microsecond, so only a few of those need to stop for Ctrl-C.
        if self.size > 1000 or clue % 1024 == 1023:
            let_ctrl_c_in()

    def begin(self, y: int) -> int:
        """The first column of the run in this row."""
        return self.run_begin[self.run_of_row_0 + y]

    def end(self, y: int) -> int:
        """One past its last column."""
        return self.run_end[self.run_of_row_0 + y]

    def origin(self, y: int) -> int:
        """A cell of this row has its literal at this index plus its column."""
        return self.run_origin[self.run_of_row_0 + y]

    def place(self, y: int, x: int) -> int:
        """Of a cell of the territory, counted from 0 in reading order."""
        return self.run_origin[self.run_of_row_0 + y] + x - self.first_place[self.clue]

    def owns(self, y: int, x: int) -> int:
        """The literal of any cell. Outside the territory it is the constant false."""
        run = self.run_of_row_0 + y
        if self.top <= y < self.bottom and self.run_begin[run] <= x < self.run_end[run]:
            return self.literals[self.run_origin[run] + x]
        return FALSE

    def number_each_cell(self, last_variable: int) -> int:
        """Give each cell a variable of its own, after `last_variable`. This gives the last of those."""
        self.first_variable[self.clue] = last_variable + 1
        for place in range(self.first_place[self.clue], self.first_place[self.clue + 1]):
            last_variable += 1
            self.literals[place] = last_variable
        return last_variable

    def of_clue(self, clue: int) -> dict[int, range]:
        """For each of its rows from the top down, its columns. This takes up the clue."""
        self.take_up(clue)
        return {y: range(self.begin(y), self.end(y)) for y in range(self.top, self.bottom)}

    def meaning(self, first: int, place: int) -> Label:
        """Of a variable in a group that starts at `first`. It takes up that variable's clue."""
        clue = bisect_right(self.first_variable, first + place) - 1
        if clue != self.named_clue:
            self.named_clue, self.cells_of = clue, {}
            for y, cols in self.of_clue(clue).items():
                for x in cols:
                    self.cells_of.setdefault(self.owns(y, x), []).append((y, x))
        owner = self.puzzle.clues[clue]
        return Label(f"{name_clue(owner)} owns {name_cells(self.cells_of[first + place])}", owner)

    def claims(self) -> Claims:
        """Those of all the clues."""
        claims = Claims(self.puzzle)
        for clue in range(self.table.clues - 1, -1, -1):
            self.take_up(clue)
            for y in range(self.top, self.bottom):
                run = self.run_of_row_0 + y
                for x in range(self.run_begin[run], self.run_end[run]):
                    claims.add(y, x, self.literals[self.run_origin[run] + x])
        return claims

    def require_rectangle(self, clauses: Clauses) -> None:
        """The owned cells are a rectangle that holds the clue."""
        owner = self.puzzle.clues[self.clue]
        clauses.rule("it owns its own cell", owner)
        clauses.add_one(self.owns(self.row, self.col))
        clauses.rule("with a cell, it owns the neighbours towards the clue", owner)
        self._require_cells_towards_the_clue(clauses)
        clauses.rule("with a cell of its row and one of its column, it owns the cell where they cross", owner)
        self._require_crossings(clauses)

    def _require_cells_towards_the_clue(self, clauses: Clauses) -> None:
        """Rule 2: owning a cell implies owning its neighbours one step towards the clue, which owns its own."""
        row, col = self.row, self.col
        for y in range(self.top, self.bottom):
            nearer_y = y + 1 if y < row else y - 1 if y > row else y
            this_row, nearer_row = self.origin(y), self.origin(nearer_y)
            for x in range(self.begin(y), self.end(y)):
                nearer_x = x + 1 if x < col else x - 1 if x > col else x
                here = self.literals[this_row + x]
                if here == TRUE:
                    continue
                if x != col and not (y == row and nearer_x == col):
                    clauses.add_two(-here, self.literals[this_row + nearer_x])
                if y != row and not (x == col and nearer_y == row):
                    clauses.add_two(-here, self.literals[nearer_row + x])

    def _require_crossings(self, clauses: Clauses) -> None:
        """Rule 3: owning a cell of the clue's column and one of its row implies owning the cell where they cross."""
        row, col = self.row, self.col
        clue_row, least, most = self.origin(row), self.begin(row), self.end(row)
        for y in range(self.top, self.bottom):
            if y == row:
                continue
            this_row, begin, end = self.origin(y), self.begin(y), self.end(y)
            on_column = self.literals[this_row + col]
            # One column past each end of the run is enough, since rule 2 carries that outwards.
            for x in range(max(begin - 1, least), min(end + 1, most)):
                if x != col:
                    crossing = self.literals[this_row + x] if begin <= x < end else FALSE
                    clauses.add_three(-on_column, -self.literals[clue_row + x], crossing)


class SharedLiterals:
    """One literal for all the cells that the same candidates of a clue cover.

    Take the candidates that cover a cell, and the rectangle in which they all overlap: the cell's *overlap*. They are
    just the candidates that hold that rectangle. So two cells have the same candidates when they have the same overlap.
    """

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
