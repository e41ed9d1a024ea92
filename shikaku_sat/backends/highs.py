"""HiGHS, for the one kind of linear program that we pose. Its answers are floating point: check them."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from shikaku_sat.runtime.interrupts import wait_interruptibly


class AtMost(NamedTuple):
    """The sum of the `added` unknowns, less the `subtracted` ones, is at most `bound`. Unknowns count from 0."""

    added: Sequence[int]
    subtracted: Sequence[int]
    bound: int


class OutOfTimeError(Exception):
    pass


def load() -> None:
    import highspy  # noqa: F401


def smallest_solution(unknowns: int, constraints: Sequence[AtMost], seconds: float) -> list[float] | None:
    """Real values that meet the constraints with the least sum of magnitudes; None if none are found."""
    import highspy
    import numpy as np

    # Its dual has a row for each unknown rather than two columns, and is several times faster to solve.
    columns = [(*added, *subtracted) for added, subtracted, _ in constraints]
    signs = ([1.0] * len(added) + [-1.0] * len(subtracted) for added, subtracted, _ in constraints)
    dual = highspy.HighsLp()
    dual.num_row_, dual.num_col_ = unknowns, len(constraints)
    dual.row_lower_, dual.row_upper_ = np.full(unknowns, -1.0), np.full(unknowns, 1.0)
    dual.col_lower_, dual.col_upper_ = np.zeros(len(constraints)), np.full(len(constraints), np.inf)
    dual.col_cost_ = np.array([constraint.bound for constraint in constraints], float)
    dual.a_matrix_.start_ = list(accumulate(map(len, columns), initial=0))
    dual.a_matrix_.index_ = list(chain.from_iterable(columns))
    dual.a_matrix_.value_ = list(chain.from_iterable(signs))

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    # The simplex method stalls on the degenerate programs that tilings give.
    solver.setOptionValue("solver", "ipm")
    solver.setOptionValue("time_limit", seconds)
    solver.passModel(dual)
    solver.HandleUserInterrupt = True
    wait_interruptibly(solver.run, solver.cancelSolve)
    if solver.getModelStatus() == highspy.HighsModelStatus.kTimeLimit:
        raise OutOfTimeError
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return list(solver.getSolution().row_dual)
