"""The strategies that follow backtracking in `auto`, in the order of their turns."""

from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import make_plan
from shikaku_sat.solving.strategies.guessing import Guessing
from shikaku_sat.solving.strategies.learning import Learning
from shikaku_sat.solving.strategies.refuting import ByFlow, ByWeights

CADICAL = make_plan(SolveOptions("cadical", "reach"))
STRATEGIES = (ByFlow(), Guessing(make_plan(SolveOptions("glucose", "reach"))), Learning(CADICAL), ByWeights())
