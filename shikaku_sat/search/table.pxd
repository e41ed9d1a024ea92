cimport cython

from shikaku_sat.puzzle.model cimport rectangle_at

cdef int _ROOM_PER_CLUE


@cython.final
cdef class Table:
    cdef readonly int rows, cols, clues, size
    cdef int[::1] clue_row, clue_col, first, top, left, bottom, right

    cdef int add_clue(self, int row, int col) except -1
    cdef int add_candidate(self, int top, int left, int bottom, int right) except -1
    cdef int _grow(self) except -1
    cpdef object rectangle(self, int index)
    cpdef list of_clue(self, int clue)
    @cython.locals(total="long long")
    cpdef object cells_covered(self)
    @cython.locals(top=int, left=int, height=int, width=int)
    cdef int index_of(self, int clue, object rectangle) except -1


@cython.locals(down=int, across=int, row=int, col=int, top=int, left=int, height=int, width=int)
cpdef Table table_of(object clues, object candidates, object box)
