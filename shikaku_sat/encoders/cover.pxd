cimport cython

from shikaku_sat.encoders.claims cimport Claims
from shikaku_sat.search.table cimport Table


@cython.locals(claims=Claims, index=int)
cpdef Claims claims_of_candidates(object puzzle, Table table)
