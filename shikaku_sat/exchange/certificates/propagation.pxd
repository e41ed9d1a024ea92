cimport cython

cdef int NONE


@cython.final
cdef class Propagation:
    cdef int count, terms, variables, trail_length
    cdef int[::1] literals, starts, is_true, first_link, next_link, linked_clause, left, is_reason, trail

    cpdef list clause(self, int index)
    cpdef bint is_needed(self, int index) except -1
    @cython.locals(literal=int)
    cdef int _add(self, object clause) except -1
    @cython.locals(slot=int)
    cdef int _link(self) except -1
    @cython.locals(done=int, index=int)
    cdef int _propagate(self) except -1
    cdef int _imply(self, int index) except -1
    cdef bint _is_satisfied(self, int index) except -1
