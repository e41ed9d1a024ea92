cimport cython


@cython.locals(rows=int, cols=int, row=int, col=int, top=int, left=int, height=int, width=int, marks="int[::1]")
cpdef bint solves(object puzzle, object rectangles) except -1

cdef int _mark(int[::1] marks, int corner, int down, int across, int sign) except -1
