cimport cython


@cython.locals(negated=list)
cdef int _add_pairwise(list clauses, object literals) except -1

@cython.locals(clauses=list, k=long)
cdef int _lower(object result, object count, str method, long pairwise_up_to) except -1

@cython.locals(pairwise_up_to=long)
cpdef object lowered(object formula, str method, bint keep_repeats=*, object legend=*)
