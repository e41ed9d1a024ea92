"""What an encoder is, and what it makes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from shikaku_sat.encoders.projections import Projection
from shikaku_sat.formula.model import Formula, Kind
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle


class Encoding(NamedTuple):
    """A formula, and the variables of it that spell out a solution."""

    formula: Formula
    projection: Projection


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
    # Its earlier versions, by which the certificates that they made are still verified.
    earlier: tuple["Encoder", ...] = ()
    # Whether its formulas keep to the shapes that clues demand. The candidates already do.
    shapes: bool = False
