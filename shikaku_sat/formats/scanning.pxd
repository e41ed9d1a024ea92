cimport cython

cdef int _MAX_DIGITS

cpdef list filled_columns(object tokens, frozenset empty)

@cython.locals(cell=long, index=Py_ssize_t, start=Py_ssize_t, area=long)
cpdef list game_id_clues(str body, int rows, int cols)
