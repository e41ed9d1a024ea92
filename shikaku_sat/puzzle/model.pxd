cimport cython

cdef object _new_tuple, _NOTHING
cdef int _SLOTS
cdef list _recent
cdef int[::1] _keys

cpdef tuple plain(object numbers)

# Unchecked numbers stay Python's, since they may be of any size or type.
cdef int _position(object row, object col, object rows, object cols) except -1
@cython.locals(numbers=tuple)
cdef tuple _numbers(object item, Py_ssize_t count, str rule)

cpdef object flat_clues(object puzzle)
@cython.locals(at=Py_ssize_t)
cdef tuple _clues_from(int[::1] flat)

@cython.locals(flat="int[::1]", total="long long", unknowns=int)
cpdef tuple total_and_unknowns(object puzzle)

@cython.locals(slot=int, at=int)
cpdef object rectangle_at(int top, int left, int height, int width)

cpdef tuple rectangles_from(list numbers)

@cython.locals(top=int, left=int, height=int, width=int)
cpdef list shifted(object rectangles, int down, int right)

cpdef put_at(list indices, list rectangles, list board)
