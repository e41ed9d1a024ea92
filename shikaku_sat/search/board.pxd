cimport cython

from shikaku_sat.search.table cimport Table

cdef int NONE, _WORK_BETWEEN_INTERRUPTS


@cython.final
cdef class Board:
    cdef readonly Table table
    cdef readonly long long work, reach
    cdef readonly int cells
    cdef long long interrupted_at
    cdef int cols, trail_length, queue_head, queue_tail, last_revised
    cdef int need_top, need_left, need_bottom, need_right
    cdef int[::1] order, live, trail, first_row, end_row, runs_at, run_begin, run_end, certain, begin, end
    cdef int[::1] owner, reachers, reachers_xor, first_link, next_link, linked_clue, queue, is_queued

    cdef int _allot_runs(self) except -1
    cdef int _link_cells(self) except -1
    cpdef bint start(self) except -1
    cdef bint choose(self, int clue, int candidate) except -1
    cdef bint forbid(self, int clue, int candidate) except -1
    cdef int undo(self, int trail_length) except -1
    cdef int _move(self, int clue, int candidate, int slot) except -1
    cdef inline int _wake(self, int clue) except -1
    cdef bint _propagate(self, bint consistent) except -1
    cdef bint _revise(self, int clue) except -1
    cdef int _scan_row(self, int clue, int row, int least, int most) except -1
    cdef bint _shrink(self, int clue, int live) except -1
    cdef bint _update_reach(self, int clue) except -1
    cdef int _measure_reach(self, int clue) except -1
    cdef inline int _widen(self, int row, int begin, int end) except -1
    cdef int _enter(self, int clue, int first_cell, int end_cell) except -1
    cdef bint _leave(self, int clue, int first_cell, int end_cell) except -1
    cdef bint _update_certain(self, int clue) except -1
    cdef bint _own(self, int clue, int top, int left, int bottom, int right) except -1
    cdef int _wake_rivals(self, int owner, int cell, int row) except -1
    cpdef list reached_by(self, int clue)

@cython.final
cdef class Probe:
    cdef Board board

    cpdef object drop(self, int clue, int candidate)
    cpdef bint fails(self, int clue, int candidate) except -1
