cimport cython

from shikaku_sat.search.outline cimport Outline


@cython.final
cdef class CensusTaker:
    cdef int rows, cols, total, area, candidates
    cdef long long covered
    cdef Outline outline
    cdef dict clues
    cdef int[::1] candidate_marks, territory_marks, row_starts_a_block, col_starts_a_block

    cdef int begin_clue(self, int row, int col, int area) except -1
    cdef int add_candidate(self, int top, int left, int bottom, int right) except -1
    @cython.locals(territory=int, box=int)
    cdef int end_clue(self) except -1
    @cython.locals(stride=int)
    cdef int _mark(self, int[::1] marks, int top, int left, int bottom, int right) except -1
    @cython.locals(stride=int, greatest=int, in_this_row=int, row=int, cell=int)
    cdef int _sum_up(self, int[::1] marks) except -1
    @cython.locals(how_many="int[::1]", count=int)
    cdef dict _histogram(self, int[::1] counts, int greatest, bint by_block)
