"""The engine that the options ask for."""

from contextlib import suppress
from dataclasses import replace

from shikaku_sat.errors import UsageError
from shikaku_sat.solving.auto import AUTO_ENGINE, AutoEngine
from shikaku_sat.solving.engine import Engine
from shikaku_sat.solving.options import AUTO, PORTFOLIO, SolveOptions


def make_engine(options: SolveOptions) -> Engine:
    if options.backend == PORTFOLIO:
        return _portfolio(options)
    names_a_formula = options.encoder or options.method or options.logic
    if options.solver or names_a_formula or not _auto_presolves(options):
        return _engine_with_formula(options)
    return AUTO_ENGINE


def _auto_presolves(options: SolveOptions) -> bool:
    return options.presolve is None or options.presolve


def _engine_with_formula(options: SolveOptions) -> Engine:
    # A plain `solve` needs no formula, and importing these would add a fifth to its time.
    from shikaku_sat.solving.formula_engine import FormulaEngine
    from shikaku_sat.solving.plan import backend_for_auto, make_plan
    from shikaku_sat.solving.strategies.learning import OneFormula

    if options.solver:
        plan = make_plan(options)
        return FormulaEngine({"backend": plan.backend.name, **plan.recipe.choices()}, plan)
    plan = make_plan(replace(options, backend=backend_for_auto(options), presolve=_auto_presolves(options)))
    choices = {"backend": AUTO, **plan.recipe.choices()}
    if plan.recipe.presolve and not options.given:
        return AutoEngine(choices, [OneFormula(plan)], chosen_plan=plan)
    return FormulaEngine(choices, plan)


def _portfolio(options: SolveOptions) -> Engine:
    from shikaku_sat.solving.portfolio import MEMBERS, PortfolioEngine, usable_cores

    members = [make_engine(replace(options, backend=MEMBERS[0], jobs=None))]
    for name in MEMBERS[1:]:
        # One that cannot run on this system, or cannot take the formula, stays out.
        with suppress(UsageError):
            members.append(make_engine(replace(options, backend=name, jobs=None)))
    choices = members[0].choices | {"backend": PORTFOLIO}
    return PortfolioEngine(choices, tuple(members), options.jobs or usable_cores())
