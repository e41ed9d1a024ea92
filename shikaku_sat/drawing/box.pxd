cimport cython


@cython.locals(col=Py_ssize_t, cols=Py_ssize_t, up=bint, down=bint, left=bint, right=bint, meeting=int)
cdef list _edge_pieces(int[::1] above, int[::1] here, list corners, str across, str blank)

@cython.locals(col=Py_ssize_t, text=str)
cdef list _body_pieces(int[::1] here, list texts, str upright, int width)
