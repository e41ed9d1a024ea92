cimport cython


@cython.locals(row=int, col=int, run=int, room=int, widest=int)
cdef tuple _free_runs(set free, object corner, int down, int right, list widths)

@cython.locals(top=int, left=int, height=int, width=int)
cdef list _cells(object rectangle)

@cython.locals(total=double, mark=double)
cdef Py_ssize_t _pick(list weights, object rng) except -1

@cython.locals(height=int, width=int, row=int, col=int)
cdef object _placed(object size, object corner, int down, int right)

@cython.locals(row=int, col=int, step_row=int, step_col=int, distance=int)
cdef tuple _backed_up(set free, object cell, object steps)

cdef object _joined(object one, object other)
