"""Refusing a formula that would be over the limit, before any of it is built."""

from shikaku_sat.encoders.base import Encoder, SizedEncoder
from shikaku_sat.encoders.registry import ENCODERS, is_built_in
from shikaku_sat.errors import Cause, CutShortError
from shikaku_sat.formula import size
from shikaku_sat.formula.methods import ADAPTIVE, METHODS, Method
from shikaku_sat.formula.model import BOOLEAN_KINDS, Kind
from shikaku_sat.formula.size import roughly
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.search.candidates import take_census
from shikaku_sat.search.census import Census

# A clue of area a has at most a * a candidates, which cover at most a * a * a cells between them. Up to this sum of
# cubes no encoder comes near the limit, and a census would only slow down the small puzzles that most are. Their
# cardinality constraints are still sized before they become clauses.
_PLAINLY_SMALL = 500_000


def require_room(
    puzzle: Puzzle, candidates: Candidates | None, encoder: Encoder, method: Method | None, kind: Kind
) -> None:
    """With no `candidates` it counts all that the puzzle has. A plugin cannot say its size, and passes."""
    if _is_plainly_small(puzzle) or not is_built_in(encoder):
        return
    census = take_census(puzzle, candidates)
    if encoder.lowered_size and kind != encoder.kind:
        terms = encoder.lowered_size(census, kind)
    else:
        terms = encoder.size(census, method or METHODS[ADAPTIVE])
    if terms > size.MAX_FORMULA_SIZE:
        raise refusal(f"about {roughly(terms)}", census, encoder, method, kind)


def refusal(terms: str, census: Census, encoder: Encoder, method: Method | None, kind: Kind) -> CutShortError:
    """`kind` is what the encoder's formula was to be lowered to."""
    is_earlier = any(encoder in each.earlier for each in ENCODERS.built_in)
    formula = f"the {encoder.name}@{encoder.version} formula" if is_earlier else f"the {encoder.name} formula"
    if method:
        formula += f" with {method.name} cardinality constraints"
    elif kind != encoder.kind:
        formula += ", as clauses," if kind is Kind.BOOLEAN else ", as comparisons,"
    advice = _what_would_fit(census, encoder if kind == encoder.kind else None, method or METHODS[ADAPTIVE])
    message = f"{formula} would have {terms} terms, over the limit of {size.MAX_FORMULA_SIZE:,}; {advice}"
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
        if sizes[name] <= size.MAX_FORMULA_SIZE:
            how = "" if usable is method else f" with {usable.name} cardinality constraints"
            return f"the {name} encoding{how} would fit, with about {roughly(sizes[name])} terms"
    for encoder in ours:
        terms = encoder.size(census, method)
        if encoder not in boolean and encoder != refused and terms <= size.MAX_FORMULA_SIZE:
            return (
                f"the {encoder.name} encoding would fit, with about {roughly(terms)} terms, "
                f"on {'cpsat' if encoder.kind is Kind.PACKING else 'a solver that takes integers'}"
            )
    return "no encoding would fit; the auto backend, or a presolve, may need only a part of the formula"
