cimport cython

from shikaku_sat.search.board cimport Board
from shikaku_sat.search.table cimport Table

cdef int NONE, _LARGE_AREA


@cython.final
cdef class Coverage:
    cdef Table table
    cdef Board board
    cdef int cols, stamp
    cdef int[::1] order, slot, open, clue_of, counts, cell_stamps, clue_stamps

    cdef int _open_all(self) except -1
    cpdef int area(self, int index) except -1
    cpdef int count(self, int cell) except -1
    @cython.locals(index=int)
    cpdef list remove(self, object candidates)
    cpdef restore(self, int index)
    @cython.locals(cell=int)
    cpdef set on_cells(self, object cells, bint ever=*)
    cdef int first_on(self, int cell) except -2
    cpdef set overlapping(self, int index, bint ever=*)
    cpdef list clues_on(self, int cell)
    cpdef list reach(self, int clue)
    @cython.locals(own=int)
    cdef int only_clue_on(self, int cell) except -2
    @cython.locals(top=int, left=int, bottom=int, right=int)
    cpdef tuple common_box(self, int cell)
    @cython.locals(top=int, left=int, bottom=int, right=int)
    cpdef list crowded(self, tuple box, int most)
    @cython.locals(cell=int, row=int)
    cdef int _add_to_counts(self, int index, int change) except -1
    @cython.locals(cell=int, row=int)
    cdef int _collect_cells(self, int index, list cells) except -1
    cdef int _collect_overlapping(self, int clue, int top, int left, int bottom, int right, bint ever, set found) except -1
    cdef inline bint _meets(self, int index, int top, int left, int bottom, int right) except -1
