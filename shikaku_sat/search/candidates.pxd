cimport cython

from shikaku_sat.puzzle.model cimport flat_clues
from shikaku_sat.search.table cimport Table

@cython.final
cdef class Outline:
    cdef int row, col, top, bottom
    cdef int[::1] begin, end

    cdef int start(self, int row, int col) except -1
    cdef int add(self, int top, int left, int bottom, int right) except -1
    cdef int finish(self) except -1
    cdef int _widen(self, int y, int begin, int end) except -1

@cython.final
cdef class CensusTaker:
    cdef int rows, cols, total, area, candidates
    cdef long long covered
    cdef Outline outline
    cdef dict clues
    cdef int[::1] candidate_marks, territory_marks, row_starts_a_block, col_starts_a_block

    cdef int begin_clue(self, int row, int col, int area) except -1
    cdef int add_candidate(self, int top, int left, int bottom, int right) except -1
    @cython.locals(territory=int, box=int)
    cdef int end_clue(self) except -1
    @cython.locals(stride=int)
    cdef int _mark(self, int[::1] marks, int top, int left, int bottom, int right) except -1
    @cython.locals(stride=int, greatest=int, in_this_row=int, row=int, cell=int)
    cdef int _sum_up(self, int[::1] marks) except -1
    @cython.locals(how_many="int[::1]", count=int)
    cdef dict _histogram(self, int[::1] counts, int greatest, bint by_block)

@cython.final
cdef class _Lister:
    cdef int rows, cols, clues
    cdef Table table
    cdef CensusTaker taker
    cdef object shapes, shape
    cdef bytearray blocked
    cdef int[::1] begin, end

    cdef int add_clue(self, int row, int col, int area) except -1
    cdef int _block_clues(self, int[::1] clues) except -1
    cdef int block_certain_cells(self, Table table) except -1
    cdef int _measure_room(self, int row, int col, int largest, int step) except -1
    cdef int _measure_run(self, int row, int col, int least, int most) except -1
    cdef int _add_of_area(self, int row, int col, int area, int highest, int lowest) except -1
    @cython.locals(narrowest=int, widest=int)
    cdef int _add_of_any_area(self, int row, int col, int highest, int lowest) except -1
    cdef int _add_candidate(self, int top, int left, int bottom, int right) except -1
    cdef bint _has_its_shape(self, int height, int width) except -1


@cython.locals(lister=_Lister, table=Table, clues="int[::1]")
cpdef Table candidate_table(object puzzle, bint pruned=*, int unknown_area=*)

@cython.locals(lister=_Lister, taker=CensusTaker, table=Table, clue=int)
cpdef object take_census(object puzzle, object candidates=*)
