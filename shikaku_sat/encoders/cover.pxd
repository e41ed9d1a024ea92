cimport cython

from shikaku_sat.encoders.support.claims cimport Claims
from shikaku_sat.formula.boolean cimport BooleanFormula


@cython.locals(formula=BooleanFormula, covering=Claims)
cpdef object encode(object puzzle, object candidates)
