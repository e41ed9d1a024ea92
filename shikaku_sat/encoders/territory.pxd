cimport cython


@cython.locals(variable=int)
cpdef object candidate_variables(object formula, object candidates)


@cython.final
cdef class Claims:
    cdef int cols
    cdef object holes
    cdef list by_cell

    @cython.locals(claims=list)
    cdef int add(self, int row, int col, object variable) except -1


@cython.final
cdef class Territory:
    cdef int row, col, top, bottom
    cdef list firsts, lasts, origins, owning, lacking

    @cython.locals(top=int, left=int, height=int, width=int)
    cdef int _measure(self, object rectangles) except -1
    cdef int _widen(self, int y, int first, int last) except -1
    @cython.locals(variable=int)
    cdef int _number(self, object formula, Claims claims) except -1
    cdef int first(self, int y) except -1
    cdef int last(self, int y) except -1
    cdef bint has(self, int y, int x) except -1
    @cython.locals(origin=int)
    cdef object owns(self, int y, int x)
    @cython.locals(origin=int)
    cdef object lacks(self, int y, int x)
    cpdef object require_rectangle(self, object formula, object note)
    cdef int _require_cells_towards_the_clue(self, list clauses) except -1
    cdef int _require_crossings(self, list clauses) except -1
