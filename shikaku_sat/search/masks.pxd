cimport cython

from shikaku_sat.search.table cimport Table

ctypedef unsigned long long word

cdef int _LONGEST_SIDE, _bits, _MOST_CANDIDATES, _MOST_WORK
cdef word[::1] _BELOW
cdef list _spare

cpdef bint has_room_for(int rows, int cols) except -1
cpdef bint fits(Table table) except -1
@cython.locals(masks=Masks)
cpdef Masks swept(object puzzle, Table table)
cdef word _span(int first, int end) except? 0


@cython.final
cdef class Masks:
    cdef Table table
    cdef readonly int open_clues, work
    cdef readonly bint is_consistent
    cdef bint is_new
    cdef word changed_rows, changed_cols
    cdef int[::1] order, live, open, sure_top, sure_bottom, first_row, end_row, dead_ends
    cdef word[::1] mask, sure_mask, cols_of, taken, once, twice, by_row

    @cython.locals(row=int, col=int, top=int, bottom=int, cols=word)
    cdef int start(self, object puzzle, Table table) except -1
    cpdef release(self)
    cpdef bint gave_up(self) except -1
    cpdef list tiling(self)
    @cython.locals(candidate=int, slot=int)
    cdef void search(self, list found, int most) except *
    cdef bint _settle(self) except -1
    @cython.locals(rows=word, cols=word, still_open=int, other=int)
    cdef bint _drop_those_that_meet_certain_cells(self) except -1
    @cython.locals(lone_rows=word, lone_cols=word)
    cdef bint _drop_those_that_miss_lone_cells(self) except -1
    @cython.locals(lone=word, needed=word, top=int, bottom=int)
    cdef bint _hold_lone_cells(self, int clue) except -1
    cdef inline bint _is_near(self, int clue, word rows, word cols) except -1
    cdef inline int _measure_reach(self, int clue) except -1
    @cython.locals(upwards=word, downwards=word)
    cdef inline int _measure_obstacles(self, int clue) except -1
    @cython.locals(faults=word, mask=word, first=int, kept=int)
    cdef bint _keep(self, int clue, int top, int bottom, word needed) except -1
    @cython.locals(top=int, bottom=int, mask=word)
    cdef inline int _find_certain_cells(self, int clue) except -1
    cdef inline int _flip_certain_cells(self, int clue) except -1
    cdef int _tightest_clue(self) except -1
    @cython.locals(clue=int)
    cdef list _open_clues(self)
    cdef list _taken_rows(self)
    @cython.locals(clue=int)
    cdef int _restore(self, list clues, list taken) except -1
