cimport cython


@cython.locals(negated=list)
cdef int _add_pairwise(list clauses, object literals) except -1
