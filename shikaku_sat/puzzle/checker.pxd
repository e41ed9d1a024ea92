cimport cython

from shikaku_sat.puzzle.model cimport flat_clues, plain


@cython.locals(rows=int, cols=int, row=int, col=int, top=int, left=int, height=int, width=int, marks="int[::1]", clues="int[::1]", area=int)
cpdef bint solves(object puzzle, tuple rectangles) except -1

@cython.locals(numbers=tuple)
cdef tuple _whole_numbers(object rectangle)

cdef int _mark(int[::1] marks, int corner, int down, int across, int sign) except -1
