cimport cython

from shikaku_sat.formula.flat cimport Cardinalities, Rows

cdef int AT_LEAST, AT_MOST, _LONGEST_REUSED, _LARGEST_SHARED


@cython.final
cdef class Loader:
    cdef readonly bint is_direct
    cdef readonly object add_clause, add_at_most
    cdef object handle
    cdef int largest_shared
    cdef list shared, reused

    cpdef void load_clauses(self, Rows clauses) except *
    @cython.locals(arguments=tuple)
    cpdef int load_cardinalities(self, Cardinalities constraints) except -1
    @cython.locals(length=int, place=int, arguments=tuple, literals=list)
    cdef tuple _arguments(self, Rows rows, int row)
