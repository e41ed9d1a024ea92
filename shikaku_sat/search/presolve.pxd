cimport cython

from shikaku_sat.search.board cimport Board
from shikaku_sat.search.table cimport Table

cdef int NONE


@cython.locals(clue=int, leaders="int[::1]", last_reacher="int[::1]")
cdef list _groups(Board board)

cdef int _leader(int[::1] leaders, int clue) except -1

@cython.locals(clue=int)
cdef object _region(Board board, list group, list indices, object puzzle)
