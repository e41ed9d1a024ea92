cimport cython

from shikaku_sat.encoders.buckets cimport Buckets
from shikaku_sat.formula.flat cimport Cardinalities, Clauses, Literals
from shikaku_sat.search.table cimport Table

cdef int NONE, TRUE, EXACTLY


@cython.final
cdef class Claims:
    cdef int cols, cells
    cdef Buckets by_cell
    cdef Literals of_one_cell
    cdef bytearray needs_no_constraint
    cdef object rule

    cdef int add(self, int row, int col, int literal) except -1
    @cython.locals(row=int, col=int)
    cpdef Literals on(self, tuple cell)
    @cython.locals(only=int, certain=int, entry=int)
    cpdef int settle_the_plain_cells(self, Clauses clauses) except -1
    @cython.locals(only=int, previous_only=int)
    cpdef int require_exactly_one(self, Cardinalities cardinalities) except -1


@cython.locals(claims=Claims, index=int)
cpdef Claims claims_of_candidates(object puzzle, Table table)
