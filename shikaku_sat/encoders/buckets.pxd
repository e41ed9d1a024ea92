cimport cython

from shikaku_sat.formula.flat cimport Rows

cdef int NONE


@cython.final
cdef class Buckets:
    cdef int size
    cdef int[::1] first, literals, following

    cdef int clear(self, int buckets) except -1
    cdef int put_in_front(self, int bucket, int literal) except -1
    cdef int only_literal(self, int bucket) except? -1
    cdef int entry_of(self, int bucket, int literal) except -2
    cdef int push_onto(self, int bucket, Rows rows) except -1
