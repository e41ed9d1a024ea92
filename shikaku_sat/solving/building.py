"""From a puzzle and a recipe to the formula that a solver or a file gets."""

from collections.abc import Iterable

from shikaku_sat.encoders.base import Encoder, Encoding
from shikaku_sat.encoders.glossary import Glossary
from shikaku_sat.encoders.lowering import lowered_to
from shikaku_sat.encoders.projections import Renamed
from shikaku_sat.encoders.registry import is_built_in
from shikaku_sat.encoders.sizing import refusal, require_room
from shikaku_sat.formula.cardinality import lowered
from shikaku_sat.formula.model import Kind, as_boolean, not_all_of
from shikaku_sat.formula.scrambling import scrambled
from shikaku_sat.formula.size import TooLargeError, roughly
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Tiling
from shikaku_sat.runtime.stages import side_stage
from shikaku_sat.search.candidates import candidate_table, take_census
from shikaku_sat.search.presolve import presolve
from shikaku_sat.search.table import OnDemand
from shikaku_sat.solving.plan import Recipe


@side_stage("building the formula")
def build(
    puzzle: Puzzle, recipe: Recipe, candidates: Candidates | None = None, blocked: Iterable[Tiling] = ()
) -> Encoding:
    """The candidates are by default the recipe's: all that the puzzle has, or what the presolve leaves."""
    recipe.require_able(puzzle)
    if recipe.given:
        formula, projection = recipe.given.encoding
        formula, projection = _lowered(puzzle, recipe, Encoding(formula.copy(), projection), recipe.given.kind)
    else:
        formula, projection = _made(puzzle, recipe, candidates)
    for tiling in dict.fromkeys(map(tuple, blocked)):
        formula.rule("blocking: the solution is not one that is already known")
        formula.add_clause(not_all_of(formula, projection.values(tiling)))
    return disguised(puzzle, recipe, Encoding(formula, projection))


def disguised(puzzle: Puzzle, recipe: Recipe, encoding: Encoding) -> Encoding:
    """Shuffled or scrambled, as the recipe asks."""
    if not recipe.scramble:
        return encoding._replace(formula=encoding.formula.shuffled(recipe.seed)) if recipe.seed else encoding
    meaning, flips = Glossary(puzzle, encoding).meaning, not recipe.quirks.no_negation
    formula, literal_of = scrambled(encoding.formula, meaning, recipe.seed, flips)
    projection = encoding.projection
    renamed = Renamed(projection, {variable: literal_of[variable] for variable in projection.variables()})
    return Encoding(formula, renamed)


def _made(puzzle: Puzzle, recipe: Recipe, candidates: Candidates | None) -> Encoding:
    if candidates is None and recipe.presolve:
        presolved = presolve(puzzle)
        candidates = presolved.candidates() if presolved else [[] for _ in puzzle.clues]
    require_room(puzzle, candidates, recipe.encoder, recipe.method, recipe.kind)
    if candidates is None:
        candidates = OnDemand(candidate_table(puzzle))
    try:
        return _lowered(puzzle, recipe, _encoded(puzzle, recipe.encoder, candidates), recipe.encoder.kind)
    except TooLargeError as error:
        census = take_census(puzzle, candidates)
        raise refusal(f"at least {roughly(error.terms)}", census, recipe.encoder, recipe.method, recipe.kind) from None


def _encoded(puzzle: Puzzle, encoder: Encoder, candidates: Candidates) -> Encoding:
    if is_built_in(encoder):
        return encoder.encode(puzzle, candidates)
    formula, projection = encoder.encode(puzzle, [list(own) for own in candidates])
    # The plugin may keep its formula, and give it out again.
    return Encoding(formula.copy(), projection)


def _lowered(puzzle: Puzzle, recipe: Recipe, encoding: Encoding, kind: Kind) -> Encoding:
    if recipe.method:
        encoding = Encoding(lowered(as_boolean(encoding.formula), recipe.method, recipe.quirks), encoding.projection)
    return lowered_to(recipe.kind, puzzle, encoding, kind)
