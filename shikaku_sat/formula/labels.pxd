cimport cython


@cython.final
cdef class Runs:
    cdef int[::1] starts
    cdef list texts, subjects

    cpdef void begin(self, int start, object text, object about) except *
    cpdef int begin_like(self, int start, Runs other, int run) except -1
    @cython.locals(copied=Runs)
    cpdef Runs copy(self)
    @cython.locals(run=int)
    cpdef list words(self)
    cpdef int end_of(self, int run, int length) except -1
    cpdef int run_at(self, int position) except -1


@cython.locals(run_of="int[::1]", moved=Runs, position=int, before=int, run=int)
cpdef tuple shuffled_order(int length, object seed, Runs runs)
