cimport cython

from shikaku_sat.encoders.territory cimport Territories

cdef int TRUE, NO_CANDIDATE, SEVERAL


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
