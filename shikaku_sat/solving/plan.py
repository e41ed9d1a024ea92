"""From options to a backend, an encoder and a cardinality method that work together."""

from collections.abc import Collection
from typing import Any, NamedTuple

from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.registry import BACKENDS, BY_NAME
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.encoders.registry import ENCODERS, find_encoder
from shikaku_sat.errors import UsageError, unknown_name
from shikaku_sat.formula.cardinality import METHODS, NATIVE, ONLY_EXACTLY_ONE
from shikaku_sat.formula.model import BOOLEAN_KINDS, Kind

AUTO = "auto"
# `auto` hands what stays open to the first of these that can take it.
_AUTO_ENGINES = ("cadical153", "minicard", "z3", "cpsat")


class MismatchError(UsageError):
    """Each option is known, but they do not work together."""


class Recipe(NamedTuple):
    """How a puzzle becomes a formula. `cardinality` is None for an integer formula."""

    encoder: Encoder
    cardinality: str | None
    presolve: bool
    # Any but 0 shuffles the constraints.
    seed: int = 0


class Plan(NamedTuple):
    backend: Backend
    recipe: Recipe
    # Whether the backend is only `auto`'s engine for hard regions.
    auto: bool = False
    # Whether `auto` was left to choose the formula, and so is free to do without one.
    tuned: bool = False

    @property
    def name(self) -> str:
        return AUTO if self.auto else self.backend.name

    def choices(self) -> dict[str, Any]:
        """As results report them. Left to itself, `auto` picks a formula for each region, or none."""
        encoder, cardinality, presolve, _ = self.recipe
        return {
            "backend": self.name,
            "encoding": AUTO if self.tuned else encoder.name,
            "cardinality": None if self.tuned else cardinality,
            "presolve": presolve,
        }


def make_plan(
    backend: str | Backend = AUTO,
    encoding: str | Encoder | None = None,
    cardinality: str | None = None,
    presolve: bool | None = None,
    solver_command: str | None = None,
) -> Plan:
    if solver_command is not None:
        from shikaku_sat.backends.command import Command

        if backend != AUTO:
            raise UsageError("give either a backend or a solver command, not both")
        backend = Command(solver_command)
    auto = backend == AUTO
    engine = _auto_engine(encoding, cardinality) if auto else find_backend(backend)
    if missing := engine.missing():
        raise UsageError(f"backend {engine.name} cannot run here: {missing}")
    # With native constraints `cover` is the faster; as clauses it grows with the square of the overlap.
    native = engine.native_cardinality and cardinality in (None, NATIVE)
    encoder = choose_encoder(f"backend {engine.name}", engine.kinds, encoding, "cover" if native else "reach")
    methods = cardinality_methods(engine.native_cardinality, engine.takes_clauses)
    method = choose_cardinality(f"backend {engine.name}", methods, encoder, cardinality)
    presolve = auto if presolve is None else presolve
    tuned = auto and presolve and encoding is None and cardinality is None
    return Plan(engine, Recipe(encoder, method, presolve), auto, tuned)


def find_backend(backend: str | Backend) -> Backend:
    if isinstance(backend, Backend):
        return backend
    name = str(backend).lower()
    if name not in BY_NAME:
        raise unknown_name("backend", str(backend), [AUTO, *BY_NAME])
    return BY_NAME[name]


def _auto_engine(encoding: str | Encoder | None, cardinality: str | None) -> Backend:
    kind = Kind.BOOLEAN if encoding is None else find_encoder(encoding).kind
    engines = (BY_NAME[name] for name in _AUTO_ENGINES)
    return next(e for e in engines if kind in e.kinds and (e.native_cardinality or cardinality != NATIVE))


def cardinality_methods(native: bool, clauses: bool) -> list[str]:
    """The default comes first."""
    return [NATIVE] * native + [method for method in METHODS if method != NATIVE] * clauses


def encodings_for(kinds: Collection[Kind]) -> list[str]:
    return [name for name, encoder in ENCODERS.items() if encoder.kind in kinds]


def choose_encoder(taker: str, kinds: Collection[Kind], encoding: str | Encoder | None, default: str) -> Encoder:
    names = encodings_for(kinds)
    if encoding is None:
        encoding = default if default in names else names[0]
    encoder = find_encoder(encoding)
    if encoder.kind not in kinds:
        others = [backend.name for backend in BACKENDS if encoder.kind in backend.kinds]
        raise MismatchError(
            f"{taker} cannot take the {encoder.name} encoding; it takes {', '.join(names)}, "
            f"and {encoder.name} runs on {', '.join(others)}"
        )
    return encoder


def choose_cardinality(taker: str, methods: list[str], encoder: Encoder, method: str | None) -> str | None:
    if method is not None and method not in METHODS:
        raise unknown_name("cardinality method", str(method), METHODS)
    if encoder.kind not in BOOLEAN_KINDS:
        if method is not None:
            raise MismatchError(
                f"the {encoder.name} encoding has no cardinality constraints; leave out the method, "
                f"or use {', '.join(encodings_for(BOOLEAN_KINDS))}"
            )
        return None
    usable = [each for each in methods if not (encoder.counts_beyond_one and each in ONLY_EXACTLY_ONE)]
    if method is None or method in usable:
        return method or usable[0]
    if method in methods:
        raise MismatchError(
            f"{method} cannot say exactly-k, which the {encoder.name} encoding needs; use {', '.join(usable)}"
        )
    natives = ", ".join(backend.name for backend in BACKENDS if backend.native_cardinality)
    raise MismatchError(
        f"{taker} cannot take {method} cardinality constraints; it takes {', '.join(usable)}"
        + (f", and native runs on {natives}" if method == NATIVE else "")
    )


AUTO_PLAN = make_plan()


def list_backends() -> list[dict[str, Any]]:
    """What each backend can do, as `backends --json` prints it."""
    everything = [name for name in ENCODERS if not _auto_engine(name, None).missing()]
    auto = _description(AUTO_PLAN.backend) | {
        "name": AUTO,
        "aliases": [],
        "encodings": everything,
        "cardinality": list(METHODS),
        "native_cardinality": True,
        "proofs": False,
    }
    return [auto, *map(_description, BACKENDS)]


def _description(backend: Backend) -> dict[str, Any]:
    missing = backend.missing()
    return {
        "name": backend.name,
        "aliases": list(backend.aliases),
        "available": missing is None,
        "missing": missing,
        "version": None if missing else backend.version(),
        "encodings": encodings_for(backend.kinds),
        "cardinality": cardinality_methods(backend.native_cardinality, backend.takes_clauses),
        "incremental": backend.incremental,
        "native_cardinality": backend.native_cardinality,
        "proofs": backend.proofs,
    }
