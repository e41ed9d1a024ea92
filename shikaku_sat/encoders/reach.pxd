cimport cython

from shikaku_sat.encoders.support.claims cimport Buckets
from shikaku_sat.encoders.support.territory cimport SharedLiterals, Territories
from shikaku_sat.formula.flat cimport Clauses
from shikaku_sat.search.table cimport Table

cdef int TRUE, FALSE


@cython.locals(before=int, last=int)
cdef int _ownership_variables(object formula, Territories territories, SharedLiterals sharing) except -1


@cython.final
cdef class _Rules:
    cdef Territories territories
    cdef Table table
    cdef Clauses clauses
    cdef Buckets ending
    cdef int first, end, own_cell

    @cython.locals(index=int)
    cdef int state_for_each_clue(self) except -1
    cdef int _require_a_candidate(self) except -1
    @cython.locals(bottom=int, right=int)
    cdef int _require_its_corners(self) except -1
    cdef int _require_corners(self, int candidate, int origin, int left, int right) except -1
    @cython.locals(unchosen=int)
    cdef int _require_nothing_past_its_sides(self) except -1
    @cython.locals(y=int, x=int)
    cdef int _require_arms_to_end_at_a_side(self) except -1
    @cython.locals(further_y=int, is_sorted=bint)
    cdef int _require_quadrants_to_end_at_a_corner(self) except -1
    cdef void _goes_on_or_ends(self, int here, int further, int other_further, int bucket) except *
    @cython.locals(index=int)
    cdef int _sort_by_side(self, int[::1] sides, int least, int end) except -1
    @cython.locals(index=int, bottom=int, right=int)
    cdef int _sort_by_corner(self) except -1
