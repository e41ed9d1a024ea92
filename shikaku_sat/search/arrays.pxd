cimport cython


@cython.locals(new="int[::1]")
cpdef int[::1] enlarged(int[::1] old, Py_ssize_t length)
