cimport cython

from shikaku_sat.search.board cimport Board
from shikaku_sat.search.table cimport Table

cdef int NONE, _CLUES_COMPARED


@cython.final
cdef class DepthFirst:
    cdef readonly Board board
    cdef readonly bint is_exhausted
    cdef bint consistent, by_corner
    cdef int depth, first_undecided
    cdef int[::1] favourite, dead_ends_at, choices


    cdef int _favour(self, object tiling) except -1
    cpdef object next_tiling(self, long long budget)
    cdef int _tightest_clue(self) except -2
    cdef bint _branch_on_a_clue(self) except -1
    @cython.locals(best=int, best_clue=int, best_cost=int, cost=int)
    cdef bint _branch_on_a_corner(self) except -1
    cdef int _first_open_cell(self) except -2
    cdef int _choose(self, int clue, int candidate) except -1
    cdef int _take_back(self) except -1
    cdef int _note(self, bint consistent, int clue) except -1
