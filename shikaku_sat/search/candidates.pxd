cimport cython

from shikaku_sat.puzzle.clues cimport plain
from shikaku_sat.search.census cimport CensusTaker
from shikaku_sat.search.table cimport Table


@cython.final
cdef class _Lister:
    cdef int rows, cols, clues
    cdef Table table
    cdef CensusTaker taker
    cdef object shapes, shape
    cdef bytearray blocked
    cdef int[::1] begin, end

    cdef int add_clue(self, int row, int col, int area) except -1
    cdef int block_certain_cells(self, Table table) except -1
    cdef int _measure_room(self, int row, int col, int largest, int step) except -1
    cdef int _measure_run(self, int row, int col, int least, int most) except -1
    cdef int _add_of_area(self, int row, int col, int area, int highest, int lowest) except -1
    @cython.locals(narrowest=int, widest=int)
    cdef int _add_of_any_area(self, int row, int col, int highest, int lowest) except -1
    cdef int _add_candidate(self, int top, int left, int bottom, int right) except -1
    cdef bint _has_its_shape(self, int height, int width) except -1


@cython.locals(lister=_Lister, table=Table)
cpdef Table candidate_table(object puzzle, bint pruned=*, int unknown_area=*)

@cython.locals(lister=_Lister, taker=CensusTaker, table=Table, clue=int)
cpdef object take_census(object puzzle, object candidates=*)
