cimport cython

cdef object _new_tuple, _NOTHING
cdef int _SLOTS
cdef list _recent

cpdef tuple plain(object numbers)

# Unchecked numbers stay Python's, since they may be of any size or type.
cdef int _position(object row, object col, object rows, object cols) except -1
@cython.locals(numbers=tuple)
cdef tuple _numbers(object item, Py_ssize_t count, str rule)

cpdef tuple clues_from(list numbers)

@cython.locals(total="long long", unknowns=int)
cpdef tuple total_and_unknowns(tuple clues)

@cython.locals(entry=tuple)
cpdef object rectangle_at(int top, int left, int height, int width)

cpdef tuple rectangles_from(list numbers)

@cython.locals(top=int, left=int, height=int, width=int)
cpdef list shifted(object rectangles, int down, int right)

cpdef put_at(list indices, list rectangles, list board)
