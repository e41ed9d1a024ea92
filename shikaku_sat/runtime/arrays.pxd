cimport cython


@cython.locals(new="int[::1]")
cpdef int[::1] enlarged(int[::1] old, Py_ssize_t length)

@cython.locals(index=Py_ssize_t)
cpdef list as_list(int[::1] numbers, Py_ssize_t start, Py_ssize_t end)
