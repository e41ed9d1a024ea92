cimport cython

from shikaku_sat.puzzle.clues cimport plain

cdef int _SLOTS
cdef list _recent
cdef object _new_tuple


@cython.locals(entry=tuple)
cpdef object rectangle_at(int top, int left, int height, int width)

cpdef tuple rectangles_from(list numbers)

@cython.locals(top=int, left=int, height=int, width=int)
cpdef list shifted(object rectangles, int down, int right)

cpdef put_at(list indices, list rectangles, list board)
