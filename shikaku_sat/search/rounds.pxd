cimport cython

from shikaku_sat.search.coverage cimport Coverage
from shikaku_sat.search.table cimport Table

cdef int NONE


@cython.final
cdef class RoundPlayer:
    cdef readonly Table table
    cdef readonly list placed
    cdef Coverage coverage
    cdef list cover_cells, room_cells, news_for_probe
    cdef set moves, ruled_out
    cdef object probe
    cdef int[::1] is_placed, clue_at, is_seen_by_room

    @cython.locals(cell=int, candidate=int)
    cpdef int cover(self) except -1
    @cython.locals(cell=int, clue=int)
    cpdef int room(self) except -1
    cpdef int flow(self) except -1
    @cython.locals(cell=int)
    cpdef int subset(self) except -1
    @cython.locals(clue=int, candidate=int)
    cpdef int lookahead(self) except -1
    cpdef int open_count(self) except -1
    @cython.locals(clue=int)
    cdef list _undecided_clues(self)
    cdef int _note_certain_cells(self, int cell) except -1
    @cython.locals(clue=int)
    cdef int _note_lone_cell(self, int cell) except -1
    @cython.locals(slot=int)
    cdef set _open_of(self, int clue)
    cdef int _note_move(self, set ruled_out) except -1
    cdef int _make_moves(self) except -1
    @cython.locals(cell=int)
    cdef int _remove(self, set candidates) except -1


cdef object _clue_at(Table table)
