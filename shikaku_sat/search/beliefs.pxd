cimport cython

from shikaku_sat.search.table cimport Table

cdef double _DAMPING, _SUREST, _TINY


@cython.final
cdef class Beliefs:
    cdef Table table
    cdef int points
    cdef int[::1] slot, balance
    cdef double[::1] messages, odds, likelihood, filled, if_filled, if_empty

    cdef int _place_corners(self, int stride) except -1
    @cython.locals(cell=int)
    cdef int _mark_outline(self, object cells, int stride) except -1
    cpdef object run_round(self, double trust)
    cdef int _tell_points(self, int clue, double trust) except -1
    cdef inline int _weigh_quadrants(self, int at, int balance) except -1
    cdef inline int _weigh(self, int slot, int wanted, double twin, double against, double also_against) except -1


cdef double _ways(int total, double twin, double one_against, double two_against) noexcept
