cimport cython

from shikaku_sat.encoders.territory cimport Claims, Territory


cdef int _require_a_candidate(list clauses, dict chosen) except -1

@cython.locals(top=int, left=int, height=int, width=int, candidate=int, y=int, x=int)
cdef int _require_its_corners(list clauses, Territory territory, dict chosen) except -1

@cython.locals(top=int, left=int, height=int, width=int, candidate=int, y=int, x=int)
cdef int _require_nothing_past_its_sides(list clauses, Territory territory, dict chosen) except -1

@cython.locals(top=int, left=int, height=int, width=int)
cdef int _require_arms_to_end_at_a_side(list clauses, Territory territory, dict chosen) except -1

@cython.locals(top=int, left=int, height=int, width=int, y=int, x=int)
cdef int _require_quadrants_to_end_at_a_corner(list clauses, Territory territory, dict chosen) except -1

cdef tuple _goes_on_or_ends(Territory territory, int y, int x, int down, int right, list ending)

cdef tuple _ends(int start, int length)


@cython.final
cdef class _Endings:
    cdef dict by_place

    @cython.locals(candidates=list)
    cdef int add(self, object place, object candidate) except -1
    cdef list at(self, object place)
