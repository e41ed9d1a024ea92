cimport cython

from shikaku_sat.formula.flat cimport Cardinalities, Clauses, Literals
from shikaku_sat.formula.labels cimport Runs

cdef int EXACTLY, FALSE, TRUE


cdef class BooleanFormula:
    cdef object __weakref__
    cdef int _variables
    cdef Clauses _clauses
    cdef Cardinalities _cardinalities
    cdef readonly Runs _groups

    cpdef object rule(self, object text, object about=*)
    cpdef object add_clause(self, object literals)
    @cython.locals(code=int, pushed=Literals)
    cpdef object add_cardinality(self, object literals, object relation, object bound)
    @cython.locals(listed=list, number="long long", variable="long long")
    cdef list _checked(self, object literals, bint may_be_constant)


cpdef object flat_parts(BooleanFormula formula)

@cython.locals(other=BooleanFormula)
cpdef BooleanFormula with_parts(BooleanFormula formula, object parts)
