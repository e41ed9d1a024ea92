"""From options to a backend, an encoder and a cardinality method that work together."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NamedTuple

from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.encoders.registry import ENCODERS, asks_for_version_1
from shikaku_sat.errors import UsageError
from shikaku_sat.formula.cardinality import NO_QUIRKS, Quirks
from shikaku_sat.formula.methods import METHODS, NATIVE
from shikaku_sat.formula.model import BOOLEAN_KINDS, Kind
from shikaku_sat.runtime.limits import whole_number
from shikaku_sat.solving.options import SolveOptions

if TYPE_CHECKING:
    from shikaku_sat.formula.syntaxes import Syntax


class MismatchError(UsageError):
    """Each option is known, but they do not work together."""


class Recipe(NamedTuple):
    """How a puzzle becomes a formula. `cardinality` is None for an integer formula."""

    encoder: Encoder
    cardinality: str | None
    presolve: bool
    # Any but 0 shuffles the constraints.
    seed: int = 0
    quirks: Quirks = NO_QUIRKS

    def choices(self) -> dict[str, Any]:
        """As results and manifests report them."""
        encoder = {"encoding": self.encoder.name, "encoder_version": self.encoder.version}
        return encoder | {"cardinality": self.cardinality, "presolve": self.presolve}


class Plan(NamedTuple):
    backend: Backend
    recipe: Recipe

    def seeded(self, seed: int) -> Plan:
        return Plan(self.backend, self.recipe._replace(seed=seed))


def make_plan(options: SolveOptions) -> Plan:
    """For any backend but `auto`."""
    solver = options.solver
    assert solver
    if missing := solver.missing():
        raise UsageError(f"backend {solver.name} cannot run here: {missing}")
    if solver.outside and (syntax := _syntax_of(solver)):
        return Plan(solver, text_recipe(syntax, options))
    taker = f"backend {solver.name}"
    # With native constraints `cover` is the faster; as clauses it grows with the square of the overlap.
    native = solver.native_cardinality and options.cardinality in (None, NATIVE)
    encoder = _choose_encoder(taker, solver.kinds, options.encoder, ["cover" if native else "reach"])
    methods = cardinality_methods(solver.native_cardinality, solver.takes_clauses)
    method = _choose_cardinality(taker, methods, encoder, options.cardinality)
    quirks = Quirks(exactly_only=not solver.native_inequalities)
    return Plan(solver, Recipe(encoder, method, bool(options.presolve), quirks=quirks))


def _syntax_of(solver: Backend) -> Syntax | None:
    from shikaku_sat.backends.command import Command

    return solver.syntax if isinstance(solver, Command) else None


def text_recipe(syntax: Syntax, options: SolveOptions, seed: int = 0) -> Recipe:
    """For a formula that is written out, whether for a file or for an outside solver."""
    taker = f"the {syntax.name} format"
    # Whoever names a cardinality method means a Boolean encoding.
    kinds = BOOLEAN_KINDS if options.cardinality and not options.encoder else syntax.kinds
    encoder = _choose_encoder(taker, kinds, options.encoder, [syntax.default_encoding, "reach"])
    method = _choose_cardinality(taker, syntax.cardinality, encoder, options.cardinality)
    # Whoever asks for version 1 by its number is promised the released file, byte for byte.
    quirks = Quirks(repeated_literals=asks_for_version_1(options.encoding))
    return Recipe(encoder, method, bool(options.presolve), whole_number("seed", seed, 0), quirks)


def cardinality_methods(native: bool, clauses: bool) -> list[str]:
    """The default comes first."""
    return [method for method in METHODS if (native if method == NATIVE else clauses)]


def encodings_for(kinds: Collection[Kind]) -> list[str]:
    return [encoder.name for encoder in ENCODERS.everything() if encoder.kind in kinds]


def _choose_encoder(taker: str, kinds: Collection[Kind], encoder: Encoder | None, defaults: list[str]) -> Encoder:
    if encoder is None:
        preferred = (*map(ENCODERS.find, defaults), *ENCODERS.built_in)
        encoder = next((each for each in preferred if each.kind in kinds), preferred[0])
    if encoder.kind not in kinds:
        names = encodings_for(kinds)
        others = [backend.name for backend in BACKENDS.everything() if encoder.kind in backend.kinds]
        raise MismatchError(
            f"{taker} cannot take the {encoder.name} encoding; it takes {', '.join(names)}, "
            f"and {encoder.name} runs on {', '.join(others)}"
        )
    return encoder


def _choose_cardinality(taker: str, methods: list[str], encoder: Encoder, method: str | None) -> str | None:
    if encoder.kind not in BOOLEAN_KINDS:
        if method is not None:
            raise MismatchError(
                f"the {encoder.name} encoding has no cardinality constraints; leave out the method, "
                f"or use {', '.join(encodings_for(BOOLEAN_KINDS))}"
            )
        return None
    usable = [each for each in methods if METHODS[each].counts_beyond_one or not encoder.counts_beyond_one]
    if method is None or method in usable:
        return method or usable[0]
    if method in methods:
        raise MismatchError(
            f"{method} cannot say exactly-k, which the {encoder.name} encoding needs; use {', '.join(usable)}"
        )
    natives = ", ".join(backend.name for backend in BACKENDS.everything() if backend.native_cardinality)
    raise MismatchError(
        f"{taker} cannot take {method} cardinality constraints; it takes {', '.join(usable)}"
        + (f", and native runs on {natives}" if method == NATIVE else "")
    )
