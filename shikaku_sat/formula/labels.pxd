cimport cython


@cython.final
cdef class Runs:
    cdef int[::1] starts
    cdef list texts, subjects

    cpdef int begin(self, int start, object text, object about) except -1
    cpdef int begin_like(self, int start, Runs other, int run) except -1
    cpdef int end_of(self, int run, int length) except -1
    cpdef int run_at(self, int position) except -1


@cython.locals(run_of="int[::1]", moved=Runs, position=int, before=int, run=int)
cpdef tuple shuffled_order(int length, object seed, Runs runs)
