"""An encoder that has only clauses gives one formula under every cardinality method, and should run only once."""

from collections.abc import Callable, Sequence
from contextlib import closing

from shikaku_sat.bench.instances import Instance
from shikaku_sat.bench.matrix import Configuration
from shikaku_sat.bench.results import configuration_key
from shikaku_sat.errors import ShikakuError
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.cardinality import NO_QUIRKS
from shikaku_sat.formula.methods import METHODS, NATIVE
from shikaku_sat.formula.model import as_boolean
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.jobs import call
from shikaku_sat.runtime.limits import Limits
from shikaku_sat.runtime.pool import Pool
from shikaku_sat.solving.building import build
from shikaku_sat.solving.plan import Recipe


def without_idle_methods(
    configurations: Sequence[Configuration],
    instances: Sequence[Instance],
    limits: Limits,
    notify: Callable[[str], None],
) -> list[Configuration]:
    """Of the combinations that differ only in a method with nothing to do, this keeps the first."""
    kept, seen = [], set()
    needs_a_method: dict[str, bool] = {}
    for configuration in configurations:
        identity = configuration.identity() | {"cardinality": None}
        key, recipe = configuration_key(identity), configuration.engine.plan.recipe
        if configuration.is_crossed and recipe.method and key in seen:
            formula = configuration_key(identity | {"backend": None, "options": {}})
            if formula not in needs_a_method:
                needs_a_method[formula] = _needs_a_method(recipe, instances, limits)
                if not needs_a_method[formula]:
                    notify(f"the {recipe.encoder.name} encoding has only clauses, so it runs under one method")
            if not needs_a_method[formula]:
                continue
        seen.add(key)
        kept.append(configuration)
    return kept


def _needs_a_method(recipe: Recipe, instances: Sequence[Instance], limits: Limits) -> bool:
    """A plugin may have cardinality constraints for some puzzles only, so each is tried until one has."""
    whole = recipe._replace(method=METHODS[NATIVE], quirks=NO_QUIRKS)
    try:
        with closing(Pool()) as pool, pool.assign():
            return any(call(_has_cardinalities, each.puzzle, whole, limits=limits) for each in instances)
    except ShikakuError:
        # The runs will record what went wrong.
        return True


def _has_cardinalities(puzzle: Puzzle, recipe: Recipe) -> bool:
    return flat_parts(as_boolean(build(puzzle, recipe).formula)).cardinalities.count > 0
