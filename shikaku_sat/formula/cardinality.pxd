cimport cython


@cython.locals(negated=list)
cdef int _add_pairwise(list clauses, object literals) except -1

@cython.locals(clauses=list, k=long, pairwise_up_to=long)
cpdef object lowered(object formula, str method)
