cimport cython

from shikaku_sat.encoders.territory cimport Claims, Territory


@cython.locals(top=int, left=int, height=int, width=int)
cdef list _with_sides(dict variable_of)

cdef int _require_a_candidate(list clauses, dict variable_of) except -1

@cython.locals(top=int, left=int, bottom=int, right=int, y=int, x=int)
cdef int _require_its_corners(list clauses, Territory territory, list chosen) except -1

@cython.locals(top=int, left=int, bottom=int, right=int, y=int, x=int)
cdef int _require_nothing_past_its_sides(list clauses, Territory territory, list chosen) except -1

@cython.locals(top=int, left=int, bottom=int, right=int)
cdef int _require_arms_to_end_at_a_side(list clauses, Territory territory, list chosen) except -1

@cython.locals(top=int, left=int, bottom=int, right=int, y=int, x=int)
cdef int _require_quadrants_to_end_at_a_corner(list clauses, Territory territory, list chosen) except -1

cdef tuple _goes_on_or_ends(Territory territory, int y, int x, int down, int across, object ending)

cdef tuple _distinct(int first, int last)


@cython.final
cdef class _Endings:
    cdef dict by_end

    @cython.locals(candidates=list)
    cdef int add(self, object end, object candidate) except -1
    cdef object at(self, object end)
