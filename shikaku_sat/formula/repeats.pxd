cimport cython


@cython.locals(size="long long", slot="long long", slots=cython.int[::1], kept=list)
cpdef list distinct_by_table(object clauses)

@cython.locals(total="long long", literal="long long", scrambled="long long")
cdef long long _fingerprint(object clause) except -1

cdef bint _same(object one, object other) except -1
