cimport cython

from shikaku_sat.formula.flat cimport Cardinalities, Clauses
from shikaku_sat.formula.labels cimport Runs

cdef int AT_MOST, EXACTLY, AT_LEAST


@cython.final
cdef class _Lowering:
    cdef Clauses clauses
    cdef Cardinalities source, whole
    cdef object result, method
    cdef int pairwise_up_to
    cdef bint is_native, exactly_only, repeated_constraints

    @cython.locals(total="long long", size="long long")
    cdef long long _terms(self) except *
    @cython.locals(run=int, row=int)
    cpdef int run(self) except -1
    cdef bint _is_dropped(self, int row) except -1
    cdef bint _stays_whole(self, int row) except -1
    @cython.locals(size=int, least=int, most=int)
    cdef void _lower(self, int row, int run) except *
    cdef int _fix_each(self, int row, int sign) except -1
    @cython.locals(first=int, second=int)
    cdef void _forbid_two(self, int row, int run) except *
    cdef int _encode(self, object constraint, int run) except -1
