cimport cython

from shikaku_sat.search.board cimport Board
from shikaku_sat.search.table cimport Table


@cython.final
cdef class Probe:
    cdef Board board

    cpdef object drop(self, int clue, int candidate)
    cpdef bint fails(self, int clue, int candidate) except -1
