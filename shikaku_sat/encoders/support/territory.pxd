cimport cython

from shikaku_sat.encoders.support.claims cimport Claims
from shikaku_sat.formula.flat cimport Clauses
from shikaku_sat.search.candidates cimport Outline
from shikaku_sat.search.table cimport Table

cdef int FALSE, TRUE, NO_CANDIDATE, SEVERAL


@cython.final
cdef class Territories:
    cdef object puzzle
    cdef readonly Table table
    cdef readonly int size
    cdef int clue, row, col, top, bottom, run_of_row_0, named_clue
    cdef int[::1] top_of, first_run, first_place, first_variable, run_begin, run_end, run_origin, literals
    cdef dict cells_of

    @cython.locals(run=int, place=int)
    cdef int _measure(self, int clue, Outline outline) except -1
    cpdef int take_up(self, int clue) except -1
    cdef int begin(self, int y) except -1
    cdef int end(self, int y) except -1
    cdef int origin(self, int y) except? -1
    cdef int place(self, int y, int x) except -1
    @cython.locals(run=int)
    cdef int owns(self, int y, int x) except 0
    cdef int number_each_cell(self, int last_variable) except -1
    @cython.locals(claims=Claims, clue=int, run=int)
    cdef Claims claims(self)
    cdef int require_rectangle(self, Clauses clauses) except -1
    @cython.locals(nearer_y=int, nearer_x=int)
    cdef int _require_cells_towards_the_clue(self, Clauses clauses) except -1
    @cython.locals(x=int, crossing=int)
    cdef int _require_crossings(self, Clauses clauses) except -1


@cython.final
cdef class SharedLiterals:
    cdef Territories territories
    cdef int[::1] top, left, bottom, right, only

    cdef int _make_room(self, int cells) except -1
    @cython.locals(literal=int, literal_of=dict, place=int)
    cdef int number_cells(self, int last_variable) except -1
    cdef int _mark_the_corners(self) except -1
    @cython.locals(y=int)
    cdef int _spread_towards_the_clue(self) except -1
    @cython.locals(place=int)
    cdef int _spread_along_row(self, int y) except -1
    @cython.locals(step=int)
    cdef int _spread_to_row(self, int y, int nearer_y) except -1
    cdef int _spread(self, int source, int target) except -1
    cdef int _cover(self, int place, int only, int top, int left, int bottom, int right) except -1
    @cython.locals(packed="long long")
    cdef long long _overlap(self, int place) except *
