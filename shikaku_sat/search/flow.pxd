cimport cython

from shikaku_sat.search.board cimport Board

cdef int NONE


cpdef dict demands_on(Board board)


@cython.final
cdef class Sharing:
    cdef readonly object imbalance
    cdef readonly bint gave_up
    cdef list clue_names, cell_names
    cdef int clues, cells, searches
    cdef long long work_left
    cdef int[::1] least, most, cells_from, cell_at, clues_from, clue_at
    cdef int[::1] holder, load, spare, queue, seen_in, via_clue, via_cell

    @cython.locals(slot=int, cell=int)
    cdef int _index(self, list demands) except -1
    cdef int _share_greedily(self) except -1
    cdef int _give_to_neediest(self, int cell) except -1
    cdef bint _may_search(self) except -1
    @cython.locals(each=int, slot=int)
    cdef object _fill_clues(self)
    cdef bint _add_a_cell_to(self, int unfilled) except -1
    @cython.locals(each=int)
    cdef object _assign_free_cells(self)
    cdef bint _assign(self, int free) except -1
    cdef int _pass_along(self, int taker, int free) except -1
    cdef list _clues_seen(self)
    cdef object _slots_of(self, int clue)

cdef dict _strong_components(dict edges)
