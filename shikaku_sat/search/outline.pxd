cimport cython


@cython.final
cdef class Outline:
    cdef int row, col, top, bottom
    cdef int[::1] begin, end

    cdef int start(self, int row, int col) except -1
    cdef int add(self, int top, int left, int bottom, int right) except -1
    cdef int finish(self) except -1
    cdef int _widen(self, int y, int begin, int end) except -1
