"""From options to a backend, an encoder and a cardinality method that work together."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.encoders.registry import ENCODERS, asks_for_version_1
from shikaku_sat.errors import UsageError, unknown_name
from shikaku_sat.formula.cardinality import NO_QUIRKS, Quirks
from shikaku_sat.formula.methods import METHODS, NATIVE
from shikaku_sat.formula.model import BOOLEAN_KINDS, Kind

if TYPE_CHECKING:
    from shikaku_sat.formula.syntaxes import Syntax

AUTO = "auto"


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


class Plan(NamedTuple):
    backend: Backend
    recipe: Recipe

    def seeded(self, seed: int) -> Plan:
        return Plan(self.backend, self.recipe._replace(seed=seed))


def make_plan(
    backend: str | Backend,
    encoding: str | Encoder | None = None,
    cardinality: str | None = None,
    presolve: bool = False,
) -> Plan:
    solver = find_backend(backend)
    if missing := solver.missing():
        raise UsageError(f"backend {solver.name} cannot run here: {missing}")
    if solver.outside and (syntax := _syntax_of(solver)):
        return Plan(solver, text_recipe(syntax, encoding, cardinality, presolve))
    # With native constraints `cover` is the faster; as clauses it grows with the square of the overlap.
    native = solver.native_cardinality and cardinality in (None, NATIVE)
    encoder = choose_encoder(f"backend {solver.name}", solver.kinds, encoding, "cover" if native else "reach")
    methods = cardinality_methods(solver.native_cardinality, solver.takes_clauses)
    method = choose_cardinality(f"backend {solver.name}", methods, encoder, cardinality)
    return Plan(solver, Recipe(encoder, method, presolve, quirks=Quirks(exactly_only=not solver.native_inequalities)))


def _syntax_of(solver: Backend) -> Syntax | None:
    from shikaku_sat.backends.command import Command

    return solver.syntax if isinstance(solver, Command) else None


def text_recipe(syntax: Syntax, encoding: str | Encoder | None, cardinality: str | None, presolve: bool) -> Recipe:
    """For a formula that is written out, whether for a file or for an outside solver."""
    default = {"opb": "cover", "smtlib": "reach" if cardinality else "placement"}.get(syntax.name, "reach")
    encoder = choose_encoder(f"the {syntax.name} format", syntax.kinds, encoding, default)
    method = choose_cardinality(f"the {syntax.name} format", syntax.cardinality, encoder, cardinality)
    # Whoever asks for version 1 by its number is promised the released file, byte for byte.
    return Recipe(encoder, method, presolve, quirks=Quirks(repeated_literals=asks_for_version_1(encoding)))


def find_backend(backend: str | Backend) -> Backend:
    return BACKENDS.find(backend, also_known=[AUTO])


def cardinality_methods(native: bool, clauses: bool) -> list[str]:
    """The default comes first."""
    return [method for method in METHODS if (native if method == NATIVE else clauses)]


def encodings_for(kinds: Collection[Kind]) -> list[str]:
    return [encoder.name for encoder in ENCODERS.everything() if encoder.kind in kinds]


def choose_encoder(taker: str, kinds: Collection[Kind], encoding: str | Encoder | None, default: str) -> Encoder:
    if encoding is None:
        preferred = (ENCODERS.find(default), *ENCODERS.built_in)
        encoding = next((each for each in preferred if each.kind in kinds), default)
    encoder = ENCODERS.find(encoding)
    if encoder.kind not in kinds:
        names = encodings_for(kinds)
        others = [backend.name for backend in BACKENDS.everything() if encoder.kind in backend.kinds]
        raise MismatchError(
            f"{taker} cannot take the {encoder.name} encoding; it takes {', '.join(names)}, "
            f"and {encoder.name} runs on {', '.join(others)}"
        )
    return encoder


def choose_cardinality(taker: str, methods: list[str], encoder: Encoder, method: str | None) -> str | None:
    if method is not None and method not in list(METHODS):
        raise unknown_name("cardinality method", str(method), METHODS)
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
