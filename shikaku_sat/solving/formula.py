"""From a puzzle to the formula that a solver or a file gets. `build` lists the whole way."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from time import perf_counter
from typing import Any, NamedTuple

from shikaku_sat.encoders.registry import ENCODERS, is_built_in
from shikaku_sat.encoders.support.base import Encoder, Encoding, Given, SizedEncoder
from shikaku_sat.errors import Cause, CutShortError, InputError
from shikaku_sat.formula import terms
from shikaku_sat.formula.cardinality.lowering import NO_QUIRKS, Quirks, lowered
from shikaku_sat.formula.cardinality.methods import ADAPTIVE, METHODS, Method
from shikaku_sat.formula.model import BOOLEAN_KINDS, Kind, as_boolean, not_all_of
from shikaku_sat.formula.terms import TooLargeError, roughly
from shikaku_sat.puzzle.model import Puzzle, Tiling
from shikaku_sat.runtime.stages import side_stage
from shikaku_sat.search.candidates import Census, candidate_table, take_census
from shikaku_sat.search.table import Candidates, OnDemand
from shikaku_sat.solving.result import Progress

# A clue of area a has at most a * a candidates, which cover at most a * a * a cells between them. Up to this sum of
# cubes no encoder comes near the limit, and a census would only slow down the small puzzles that most are. Their
# cardinality constraints are still sized before they become clauses.
_PLAINLY_SMALL = 500_000


class Recipe(NamedTuple):
    """How a puzzle becomes a formula. `method` is None for an encoder with integers."""

    encoder: Encoder
    # What the formula is lowered to, if it is not of this kind already.
    kind: Kind
    method: Method | None
    presolve: bool
    # Any but 0 shuffles the constraints.
    seed: int = 0
    quirks: Quirks = NO_QUIRKS
    # Whether the seed, even 0, also renames the variables and flips their signs.
    scramble: bool = False
    given: Given | None = None

    @property
    def first_kind(self) -> Kind:
        return (self.given or self.encoder).kind

    @property
    def is_constrained(self) -> bool:
        """Whether the caller has added to the formula, so that it may lack some of the puzzle's solutions."""
        return self.given is not None and self.given.is_changed

    def plugins(self) -> list[object]:
        found: list[object] = [] if is_built_in(self.encoder) else [self.encoder]
        return [*found, self.method.plugin] if self.method and self.method.plugin else found

    def require_able(self, puzzle: Puzzle) -> None:
        if puzzle.shapes and not self.encoder.shapes:
            raise InputError(
                f"{puzzle.name}: the {self.encoder.name} encoding cannot hold shapes; if it does keep to them, "
                "give its Encoder shapes=True"
            )

    @property
    def has_one_model_each(self) -> bool:
        """Whether each solution is known to have just one model. The order encoding's auxiliaries can be free."""
        if not is_built_in(self.encoder) or self.is_constrained:
            return False
        return self.method.keeps_model_count if self.method else self.kind not in BOOLEAN_KINDS

    def choices(self) -> dict[str, Any]:
        """As results and manifests report them."""
        encoder = {"encoding": self.encoder.name, "encoder_version": self.encoder.version}
        choices = encoder | {"cardinality": self.method and self.method.name, "presolve": self.presolve}
        return choices | {"constrained": True} if self.is_constrained else choices


@side_stage("building the formula")
def build(
    puzzle: Puzzle,
    recipe: Recipe,
    candidates: Candidates | None = None,
    blocked: Iterable[Tiling] = (),
    progress: Progress | None = None,
) -> Encoding:
    """The candidates are by default the recipe's: all that the puzzle has, or what the presolve leaves."""
    progress, started = progress or Progress(), perf_counter()
    recipe.require_able(puzzle)
    if recipe.presolve and candidates is None and not recipe.given:
        candidates = _left_by_the_presolve(puzzle)

    with nullcontext() if recipe.given else _within_the_limit(puzzle, recipe, candidates):
        formula, projection = _encoded(puzzle, recipe, candidates)
        if recipe.method:
            formula = lowered(as_boolean(formula), recipe.method, recipe.quirks)
        if recipe.kind != recipe.first_kind:
            from shikaku_sat.encoders.support.lowering import lowered_to

            formula, projection = lowered_to(recipe.kind, puzzle, Encoding(formula, projection), recipe.first_kind)

    for tiling in dict.fromkeys(map(tuple, blocked)):
        formula.rule("blocking: the solution is not one that is already known")
        formula.add_clause(not_all_of(formula, projection.values(tiling)))
    progress.add(**formula.size(), encode_seconds=perf_counter() - started)

    if recipe.scramble:
        from shikaku_sat.encoders.support.lowering import renamed

        with progress.scrambling():
            return renamed(puzzle, Encoding(formula, projection), recipe.seed, flips=not recipe.quirks.no_negation)
    if recipe.seed:
        with progress.scrambling():
            formula = formula.shuffled(recipe.seed)
    return Encoding(formula, projection)


def _left_by_the_presolve(puzzle: Puzzle) -> Candidates:
    from shikaku_sat.search.presolve import presolve

    presolved = presolve(puzzle)
    return presolved.candidates() if presolved else [[] for _ in puzzle.clues]


def _encoded(puzzle: Puzzle, recipe: Recipe, candidates: Candidates | None) -> Encoding:
    """It is ours to change. A caller or a plugin may keep its formula and give it out again, so theirs is copied."""
    if recipe.given:
        formula, projection = recipe.given.encoding
        return Encoding(formula.copy(), projection)
    if candidates is None:
        candidates = OnDemand(candidate_table(puzzle))
    if is_built_in(recipe.encoder):
        return recipe.encoder.encode(puzzle, candidates)
    formula, projection = recipe.encoder.encode(puzzle, [list(own) for own in candidates])
    return Encoding(formula.copy(), projection)


@contextmanager
def _within_the_limit(puzzle: Puzzle, recipe: Recipe, candidates: Candidates | None) -> Iterator[None]:
    """A formula that would be too large is refused before any of it is built. A plugin's can only be stopped later."""
    encoder = recipe.encoder
    if is_built_in(encoder) and not _is_plainly_small(puzzle):
        census = take_census(puzzle, candidates)
        if encoder.lowered_size and recipe.kind != encoder.kind:
            size = encoder.lowered_size(census, recipe.kind)
        else:
            size = encoder.size(census, recipe.method or METHODS[ADAPTIVE])
        if size > terms.MAX_FORMULA_SIZE:
            raise _refusal(f"about {roughly(size)}", census, recipe)
    try:
        yield
    except TooLargeError as error:
        raise _refusal(f"at least {roughly(error.terms)}", take_census(puzzle, candidates), recipe) from None


def _refusal(size: str, census: Census, recipe: Recipe) -> CutShortError:
    encoder, method, is_lowered = recipe.encoder, recipe.method, recipe.kind != recipe.encoder.kind
    is_earlier = any(encoder in each.earlier for each in ENCODERS.built_in)
    formula = f"the {encoder.name}@{encoder.version} formula" if is_earlier else f"the {encoder.name} formula"
    if method:
        formula += f" with {method.name} cardinality constraints"
    elif is_lowered:
        formula += ", as clauses," if recipe.kind is Kind.BOOLEAN else ", as comparisons,"
    advice = _what_would_fit(census, None if is_lowered else encoder, method or METHODS[ADAPTIVE])
    message = f"{formula} would have {size} terms, over the limit of {terms.MAX_FORMULA_SIZE:,}; {advice}"
    return CutShortError(message, Cause.MEMORY)


def _is_plainly_small(puzzle: Puzzle) -> bool:
    cells = puzzle.rows * puzzle.cols
    return cells <= _PLAINLY_SMALL and sum([(area or cells) ** 3 for _, _, area in puzzle.clues]) <= _PLAINLY_SMALL


def _what_would_fit(census: Census, refused: Encoder | None, method: Method) -> str:
    """It prefers what the same solver can take: a Boolean encoding with the same method, and then with the default."""
    ours = [each for each in ENCODERS.built_in if isinstance(each, SizedEncoder)]
    boolean = [each for each in ours if each.kind in BOOLEAN_KINDS]
    for usable in (method, METHODS[ADAPTIVE]):
        able = [each for each in boolean if usable.counts_beyond_one or not each.counts_beyond_one]
        # A size that was only found while building shows the estimate for that formula to be too low.
        sizes = {each.name: each.size(census, usable) for each in able if each != refused or usable is not method}
        name = min(sizes, key=sizes.__getitem__)
        if sizes[name] <= terms.MAX_FORMULA_SIZE:
            how = "" if usable is method else f" with {usable.name} cardinality constraints"
            return f"the {name} encoding{how} would fit, with about {roughly(sizes[name])} terms"
    for encoder in ours:
        size = encoder.size(census, method)
        if encoder not in boolean and encoder != refused and size <= terms.MAX_FORMULA_SIZE:
            return (
                f"the {encoder.name} encoding would fit, with about {roughly(size)} terms, "
                f"on {'cpsat' if encoder.kind is Kind.PACKING else 'a solver that takes integers'}"
            )
    return "no encoding would fit; the auto backend, or a presolve, may need only a part of the formula"
