cimport cython

from shikaku_sat.search.board cimport Board
from shikaku_sat.search.masks cimport Masks, fits, has_room_for, swept
from shikaku_sat.search.table cimport Table

cdef int NONE


@cython.locals(table=Table, masks=Masks)
cpdef object presolve(object puzzle, bint uses_sum=*)

@cython.locals(table=Table, masks=Masks)
cpdef tuple first_tilings(object puzzle)

@cython.locals(clue=int)
cdef object _left_by(Masks masks, object puzzle)


@cython.locals(clue=int, leaders="int[::1]", last_reacher="int[::1]")
cdef list _groups(Board board)

cdef int _leader(int[::1] leaders, int clue) except -1

@cython.locals(clue=int)
cdef object _region(Board board, list group, list indices, object puzzle)
