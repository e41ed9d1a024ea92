"""Minicard with a budget, for regions that are more likely large than hard."""

from collections.abc import Sequence

from shikaku_sat.backends.pysat import PySat, PySatSession
from shikaku_sat.deduction.masks import SearchStalledError
from shikaku_sat.formula.model import BooleanFormula, Formula, Model

CONFLICTS_PER_SOLUTION = 1_000


class ImpatientMinicard(PySat):
    """Raises SearchStalledError when the next solution takes too many conflicts."""

    def __init__(self) -> None:
        super().__init__("minicard", native_cardinality=True)

    def start(self, formula: Formula, *, with_proof: bool = False) -> PySatSession:
        assert isinstance(formula, BooleanFormula)
        return _Session(self, formula, with_proof)


class _Session(PySatSession):
    def solve(self, assumptions: Sequence[int] = ()) -> Model | None:
        satisfiable = self.solve_until(self.statistics()["conflicts"] + CONFLICTS_PER_SOLUTION, assumptions)
        if satisfiable is None:
            raise SearchStalledError
        return self.model() if satisfiable else None
