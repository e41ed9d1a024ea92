"""What an encoder is, and what it makes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from shikaku_sat.encoders.projections import Projection
from shikaku_sat.formula.methods import Method
from shikaku_sat.formula.model import Formula, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.search.census import Census


class Encoding(NamedTuple):
    """A formula, and the variables of it that spell out a solution."""

    formula: Formula
    projection: Projection


class Given(NamedTuple):
    """The formula of an `Encoded`, which takes the place of the one that its encoder would make."""

    encoding: Encoding
    # What the caller has added can make this a richer kind than the encoder's.
    kind: Kind
    is_changed: bool
    is_native: bool


@dataclass(frozen=True)
class Encoder:
    """A model of Shikaku. The candidates given to `encode` may be narrowed, but keep every solution."""

    name: str
    kind: Kind
    encode: Callable[[Puzzle, Candidates], Encoding]
    # Whether it has exactly-k constraints with k > 1, which some cardinality methods cannot say.
    counts_beyond_one: bool = False
    # Formula files record it. Raise it whenever the clauses or the variables' numbers change.
    version: int = 1
    # Its earlier versions. NAME@VERSION selects one, and the certificates that they made are verified by them.
    earlier: tuple["Encoder", ...] = ()
    # Whether its formulas keep to the shapes that clues demand. The candidates already do.
    shapes: bool = False


@dataclass(frozen=True, kw_only=True)
class SizedEncoder(Encoder):
    """One of our own. It takes candidates that are listed only on demand, and gives up its formula to the caller."""

    # About how many terms its formula will have under this cardinality method. Integer encoders ignore the method.
    size: Callable[[Census, Method], int]
    # For an encoder with integers: the same, once its formula has been lowered to another kind.
    lowered_size: Callable[[Census, Kind], int] | None = None
    shapes: bool = True


def terms_for_exactly_one(cells_by_claims: Mapping[int, int], method: Method) -> int:
    return sum(cells * method.terms(claims, "=", 1) for claims, cells in cells_by_claims.items())
