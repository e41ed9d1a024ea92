"""The engines that options can ask for, and a description of each backend."""

from dataclasses import replace
from typing import Any

from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.formula.methods import NATIVE
from shikaku_sat.formula.model import Kind
from shikaku_sat.runtime.plugins import one_line
from shikaku_sat.solving.auto import AutoEngine
from shikaku_sat.solving.engine import Engine, FormulaEngine
from shikaku_sat.solving.options import AUTO, SolveOptions
from shikaku_sat.solving.plan import encodings_for, make_plan, methods_for
from shikaku_sat.solving.strategies.backtracking import Backtracking
from shikaku_sat.solving.strategies.guessing import Guessing
from shikaku_sat.solving.strategies.learning import Learning, OneFormula
from shikaku_sat.solving.strategies.refuting import ByFlow, ByWeights

# Given an encoding or a cardinality method, `auto` uses the first of these that can take it as it is.
_BACKENDS_FOR_AUTO = ("cadical153", "minicard", "z3", "cpsat")

_CADICAL = make_plan(SolveOptions("cadical", "reach"))
_GLUCOSE = make_plan(SolveOptions("glucose", "reach"))
AUTO_ENGINE = AutoEngine(
    {"backend": AUTO, "encoding": AUTO, "encoder_version": None, "cardinality": None, "presolve": True},
    _CADICAL.backend,
    (Backtracking(), ByFlow(), Guessing(_GLUCOSE), Learning(_CADICAL), ByWeights()),
)


def make_engine(options: SolveOptions) -> Engine:
    if options.solver:
        plan = make_plan(options)
        return FormulaEngine({"backend": plan.backend.name, **plan.recipe.choices()}, plan.backend, plan)
    presolve = options.presolve is None or options.presolve
    if presolve and options.encoder is None and options.method is None and options.logic is None:
        return AUTO_ENGINE
    plan = make_plan(replace(options, backend=backend_for_auto(options), presolve=presolve))
    choices = {"backend": AUTO, **plan.recipe.choices()}
    if presolve:
        return AutoEngine(choices, plan.backend, (OneFormula(plan),), encoder=plan.recipe.encoder)
    return FormulaEngine(choices, plan.backend, plan)


def backend_for_auto(options: SolveOptions) -> Backend:
    kind = options.encoder.kind if options.encoder else Kind.BOOLEAN
    is_native = options.method is not None and options.method.name == NATIVE
    for backend in map(BACKENDS.find, _BACKENDS_FOR_AUTO):
        is_able = kind in backend.kinds and (backend.native_cardinality or not is_native)
        if is_able and not options.logic and not backend.missing():
            return backend
    # It has logics, and it takes boxes once they are lowered.
    return BACKENDS.find("z3")


def list_backends() -> list[dict[str, Any]]:
    """What each backend can do, as `backends --json` prints it. A broken plugin is listed as not available."""
    auto = _description(AUTO_ENGINE.backend) | {
        "name": AUTO,
        "aliases": [],
        "encodings": [each.name for each in ENCODERS.everything()],
        "cardinality": [each.name for each in methods_for(native=True, clauses=True)],
        "native_cardinality": True,
        "proofs": False,
        "assumptions": False,
        "budgets": False,
    }
    described = [auto]
    for backend in BACKENDS.everything():
        try:
            described.append(_description(backend))
        except Exception as error:
            described.append(_broken(backend.name, f"it cannot describe itself: {one_line(error)}"))
    return described + [_broken(name, fault) for name, fault in BACKENDS.faults().items()]


_ABILITIES = ("incremental", "native_cardinality", "proofs", "assumptions", "budgets")


def _description(backend: Backend) -> dict[str, Any]:
    missing = backend.missing()
    return {
        "name": backend.name,
        "aliases": list(backend.aliases),
        "available": missing is None,
        "missing": missing,
        "version": None if missing else backend.version(),
        "encodings": encodings_for(backend.kinds),
        "cardinality": [each.name for each in methods_for(backend.native_cardinality, backend.takes_clauses)],
        **{ability: getattr(backend, ability) for ability in _ABILITIES},
    }


def _broken(name: str, fault: str) -> dict[str, Any]:
    known = {"name": name, "aliases": [], "available": False, "missing": fault, "version": None}
    return known | {"encodings": [], "cardinality": []} | dict.fromkeys(_ABILITIES, False)
