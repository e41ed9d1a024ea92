cimport cython

cdef int _MAX_DIGITS, _SPACE, _COMMA, _DOT, _DASH, _ZERO, _LINE_END, MAX_SIDE, MAX_CELLS

cpdef list filled_columns(object tokens, frozenset empty)

@cython.locals(cell=long, index=Py_ssize_t, start=Py_ssize_t, area=long, numbers=list)
cpdef object game_id_puzzle(str body, int rows, int cols)

@cython.locals(scanner=_GridScanner)
cpdef object plain_grids(str text)


@cython.final
cdef class _GridScanner:
    cdef bytes data
    cdef Py_ssize_t at
    cdef int separator
    cdef long long total

    cdef bint skip_blank_lines(self) except -1
    @cython.locals(rows=int, cols=int)
    cdef object grid(self)
    @cython.locals(data=bytes, at=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, area=int, col=int)
    cdef int _row(self, int row, list numbers) except -2
