cimport cython

from shikaku_sat.formula.labels cimport Runs

cdef int EXACTLY, TRUE, FALSE, _SCANNED_UP_TO
cdef long long _SCRAMBLER


cdef class Rows:
    cdef readonly int count, terms
    cdef public Runs runs
    cdef int[::1] literals, starts, fingerprints, slots

    cpdef int rule(self, object text, object about) except -1
    @cython.final
    cdef int push(self, int literal) except -1
    @cython.final
    cdef void push_once(self, int literal) except *
    @cython.final
    cdef int drop_the_pushed(self) except -1
    @cython.final
    cdef int push_row_of(self, Rows other, int row) except -1
    cpdef int mark_variables(self, bytearray is_used) except -1
    cpdef list row(self, int row)
    @cython.locals(row=int)
    cdef tuple _batch(self, int low, int high)
    @cython.final
    cdef int end_row(self) except -1
    @cython.final
    @cython.locals(total="long long", scrambled="long long", fingerprint=int, slot=int, last_slot=int, earlier=int)
    cdef bint is_first_of_its_kind(self, int kind) except -1
    @cython.final
    @cython.locals(length=int)
    cdef bint _has_the_pushed_literals(self, int row) except -1
    cdef int _make_room_for_literals(self) except -1
    @cython.locals(length=int, slot=int, last_slot=int, row=int)
    cdef int _enlarge_the_hash_table(self) except -1


@cython.final
cdef class Literals(Rows):
    cdef bint are_within(self, int variables) except -1


@cython.final
cdef class Clauses(Rows):
    @cython.locals(literal=int, is_short=bint)
    cpdef void add(self, list literals) except *
    cpdef void add_one(self, int literal) except *
    cpdef void add_two(self, int first, int second) except *
    cpdef void add_three(self, int first, int second, int third) except *
    cdef void add_row_of(self, Rows other, int row) except *
    cpdef int end_clause(self) except -1
    @cython.locals(other=Clauses, row=int)
    cdef Clauses _in_order(self, object order, Runs runs)


@cython.final
cdef class Cardinalities(Rows):
    cdef int[::1] relations, bounds, is_repeat
    cdef list equalities, inequalities
    cdef int sorted_rows

    @cython.locals(literal=int, pushed=Literals, most=int)
    cpdef int add(self, object literals, int relation, object bound) except -1
    cdef int end_constraint(self, int relation, int bound) except -1
    cpdef object constraint(self, int row)
    @cython.locals(other=Cardinalities, row=int)
    cpdef Cardinalities in_order(self, object order)
