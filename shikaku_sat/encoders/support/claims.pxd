cimport cython

from shikaku_sat.formula.flat cimport Cardinalities, Clauses, Literals, Rows
from shikaku_sat.search.table cimport Table

cdef int NONE, TRUE, EXACTLY


@cython.final
cdef class Buckets:
    cdef int size
    cdef int[::1] first, literals, following

    cdef int clear(self, int buckets) except -1
    cdef int put_in_front(self, int bucket, int literal) except -1
    cdef int only_literal(self, int bucket) except? -1
    cdef int entry_of(self, int bucket, int literal) except -2
    cdef int push_onto(self, int bucket, Rows rows) except -1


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
