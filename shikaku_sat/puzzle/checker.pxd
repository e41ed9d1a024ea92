cimport cython

from shikaku_sat.puzzle.model cimport plain


@cython.locals(rows=int, cols=int, row=int, col=int, top=int, left=int, height=int, width=int, marks="int[::1]", clues=tuple)
cpdef bint solves(object puzzle, tuple rectangles) except -1

@cython.locals(numbers=tuple)
cdef tuple _whole_numbers(object rectangle)

cdef int _mark(int[::1] marks, int corner, int down, int across, int sign) except -1
