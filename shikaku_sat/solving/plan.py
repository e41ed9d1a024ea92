"""From options to a backend, an encoder and a cardinality method that work together."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.registry import BACKENDS, is_ours
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.encoders.support.base import Encoder, Encoding
from shikaku_sat.errors import UsageError
from shikaku_sat.formula.cardinality.lowering import Quirks
from shikaku_sat.formula.cardinality.methods import ADAPTIVE, KNOWN_METHODS, METHODS, NATIVE, CardinalityMethod, Method
from shikaku_sat.formula.model import BOOLEAN_KINDS, Kind, kind_for, literals_in
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.limits import whole_number
from shikaku_sat.search.table import Candidates
from shikaku_sat.solving.enumeration import LoadedFormula
from shikaku_sat.solving.formula import Recipe, build
from shikaku_sat.solving.options import AUTO, SolveOptions
from shikaku_sat.solving.result import Progress, Tilings

if TYPE_CHECKING:
    from shikaku_sat.formula.files.syntaxes import Syntax

# Given an encoding or a cardinality method, `auto` uses the first of these that can take it as it is.
_BACKENDS_FOR_AUTO = ("cadical153", "minicard", "z3", "cpsat")


class MismatchError(UsageError):
    """Each option is known, but they do not work together."""


class Plan(NamedTuple):
    """One formula in one solver. It is the `Engine` of every backend that a user names."""

    backend: Backend
    recipe: Recipe
    # Whether `auto` chose the backend. Results then give that name.
    is_auto: bool = False

    def tilings(self, puzzle: Puzzle, progress: Progress, candidates: Candidates | None = None) -> Tilings:
        yield from self.loaded(puzzle, progress, candidates).tilings()

    def loaded(self, puzzle: Puzzle, progress: Progress, candidates: Candidates | None = None) -> LoadedFormula:
        return LoadedFormula(self.built(puzzle, progress, candidates), self.backend, progress)

    def built(self, puzzle: Puzzle, progress: Progress, candidates: Candidates | None = None) -> Encoding:
        progress.verified &= self.is_trusted
        encoding = build(puzzle, self.recipe, candidates, progress=progress)
        if (literals := literals_in(encoding.formula)) is not None:
            progress.add(literals=literals)
        if progress.on_encoded:
            progress.on_encoded(dict(progress.stats))
        return encoding

    @property
    def choices(self) -> dict[str, Any]:
        return {"backend": AUTO if self.is_auto else self.backend.name, **self.recipe.choices()}

    @property
    def is_trusted(self) -> bool:
        return not self.backend.outside and not self.plugins()

    def plugins(self) -> list[object]:
        return self.recipe.plugins() if is_ours(self.backend) else [*self.recipe.plugins(), self.backend]

    def at_once(self, puzzle: Puzzle, max_solutions: int) -> None:
        return None

    def seeded(self, seed: int, scramble: bool = False) -> Self:
        return self._replace(recipe=self.recipe._replace(seed=seed, scramble=scramble))

    def load(self, everything: bool = False) -> None:
        self.backend.load()

    def version(self) -> str | None:
        return self.backend.version()


def make_plan(options: SolveOptions) -> Plan:
    """For `auto`, the solver is the first of a few that can take the formula."""
    solver = options.solver or backend_for_auto(options)
    require_available(solver)
    if solver.outside and (syntax := _syntax_of(solver)):
        return Plan(solver, text_recipe(syntax, options))
    # With native constraints `cover` is the faster; as clauses it grows with the square of the overlap.
    is_native = solver.native_cardinality and (options.method is None or options.method.name == NATIVE)
    default_encoding = "cover" if is_native else "reach"
    if options.logic:
        solver, default_encoding = _z3_with_logic(solver, options), "placement"
    default_method = NATIVE if solver.native_cardinality else ADAPTIVE
    taker = _Taker(f"backend {solver.name}", solver.kinds, solver.native_cardinality, solver.takes_clauses)
    recipe = taker.recipe(options, default_encoding, default_method)
    quirks = Quirks(exactly_only=not solver.native_inequalities, no_negation=Kind.BOOLEAN not in solver.kinds)
    return Plan(solver, recipe._replace(quirks=quirks))


def require_available(backend: Backend) -> None:
    if missing := backend.missing():
        raise UsageError(f"backend {backend.name} cannot run here: {missing}")


def backend_for_auto(options: SolveOptions) -> Backend:
    source = options.given or options.encoder
    kind = source.kind if source else Kind.BOOLEAN
    is_native = options.method is not None and options.method.name == NATIVE
    for backend in map(BACKENDS.find, _BACKENDS_FOR_AUTO):
        is_able = kind in backend.kinds and (backend.native_cardinality or not is_native)
        if is_able and not options.logic and not backend.missing():
            return backend
    # It has logics, and it takes boxes once they are lowered.
    return BACKENDS.find("z3")


def _z3_with_logic(solver: Backend, options: SolveOptions) -> Backend:
    from shikaku_sat.backends.z3 import Z3

    if not isinstance(solver, Z3):
        raise MismatchError(f"a logic goes with z3 or with the smtlib format, not with backend {solver.name}")
    if options.encoder and options.encoder.kind in BOOLEAN_KINDS:
        raise MismatchError(f"the {options.encoder.name} encoding has no integers; leave out the logic")
    return Z3(solver.options, options.logic)


def _syntax_of(solver: Backend) -> Syntax | None:
    from shikaku_sat.backends.command import Command

    return solver.syntax if isinstance(solver, Command) else None


def text_recipe(syntax: Syntax, options: SolveOptions, seed: int = 0) -> Recipe:
    """For a formula that is written out, whether for a file or for an outside solver."""
    if options.logic and Kind.INTEGER not in syntax.kinds:
        raise MismatchError(f"a logic goes with z3 or with the smtlib format, not with the {syntax.name} format")
    taker = _Taker(f"the {syntax.name} format", syntax.kinds, syntax.native_cardinality)
    # Whoever names a cardinality method means a Boolean encoding.
    means_boolean = options.method and ENCODERS.find(syntax.default_encoding).kind not in BOOLEAN_KINDS
    recipe = taker.recipe(options, "reach" if means_boolean else syntax.default_encoding, syntax.default_method)
    return recipe._replace(seed=whole_number("seed", seed, 0))


def library_recipe(options: SolveOptions) -> Recipe:
    """For a formula that the caller will take to any solver. By default it is the one that DIMACS gets."""
    default_encoding = "placement" if options.logic and not options.method else "reach"
    return _Taker("the library", frozenset(Kind), True).recipe(options, default_encoding, ADAPTIVE)


def encodings_for(kinds: Collection[Kind]) -> list[str]:
    return [encoder.name for encoder in ENCODERS.everything() if kind_for(encoder.kind, kinds)]


def methods_for(native: bool, clauses: bool) -> list[Method | CardinalityMethod]:
    """The default of a backend comes first."""
    return [method for method in KNOWN_METHODS.everything() if (native if method.name == NATIVE else clauses)]


class _Taker(NamedTuple):
    """A backend or a file format, and what it can take."""

    name: str
    kinds: Collection[Kind]
    native_cardinality: bool
    takes_clauses: bool = True

    def recipe(self, options: SolveOptions, default_encoding: str, default_method: str) -> Recipe:
        encoder = options.encoder or self._default_encoder(default_encoding)
        given = options.given
        kind = kind_for(given.kind if given else encoder.kind, self.kinds)
        if kind is None and kind_for(encoder.kind, self.kinds):
            raise MismatchError(f"{self.name} cannot take the constraints that were added to the formula")
        if kind is None:
            others = [backend.name for backend in BACKENDS.everything() if kind_for(encoder.kind, backend.kinds)]
            raise MismatchError(
                f"{self.name} cannot take the {encoder.name} encoding; it takes "
                f"{', '.join(encodings_for(self.kinds))}, and {encoder.name} runs on {', '.join(others)}"
            )
        if encoder.kind in BOOLEAN_KINDS:
            if given and given.is_native and self.native_cardinality:
                default_method = NATIVE
            method = self._checked(options.method or METHODS[default_method], encoder)
            return Recipe(encoder, kind, method, bool(options.presolve), given=given)
        if options.method:
            boolean = [each.name for each in ENCODERS.everything() if each.kind in BOOLEAN_KINDS]
            raise MismatchError(
                f"the {encoder.name} encoding has no cardinality constraints; leave out the method, "
                f"or use {', '.join(boolean)}"
            )
        return Recipe(encoder, kind, None, bool(options.presolve), given=given)

    def _default_encoder(self, preferred: str) -> Encoder:
        encoder = ENCODERS.find(preferred)
        if encoder.kind in self.kinds:
            return encoder
        return next((each for each in ENCODERS.built_in if each.kind in self.kinds), encoder)

    def _checked(self, method: Method, encoder: Encoder) -> Method:
        is_taken = self.native_cardinality if method.name == NATIVE else self.takes_clauses
        if is_taken and (method.counts_beyond_one or not encoder.counts_beyond_one):
            return method
        taken = methods_for(self.native_cardinality, self.takes_clauses)
        usable = ", ".join(each.name for each in taken if each.counts_beyond_one or not encoder.counts_beyond_one)
        if is_taken:
            raise MismatchError(
                f"{method.name} cannot say exactly-k, which the {encoder.name} encoding needs; use {usable}"
            )
        natives = ", ".join(backend.name for backend in BACKENDS.everything() if backend.native_cardinality)
        raise MismatchError(
            f"{self.name} cannot take {method.name} cardinality constraints; it takes {usable}"
            + (f", and native runs on {natives}" if method.name == NATIVE else "")
        )
