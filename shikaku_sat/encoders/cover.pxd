cimport cython

from shikaku_sat.encoders.territory cimport Claims


@cython.locals(top=int, left=int, height=int, width=int)
cdef int _claim_cells(Claims claims, dict chosen) except -1

@cython.locals(height=int, width=int, total="long long")
cdef long long _total_area(object candidates) except -1
