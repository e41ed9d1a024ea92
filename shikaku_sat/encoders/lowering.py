"""Taking an encoding down to a kind of formula that a solver takes, with its projection."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from shikaku_sat.encoders.base import Encoding
from shikaku_sat.encoders.glossary import Glossary
from shikaku_sat.encoders.projections import OnLadders
from shikaku_sat.formula.lowerings import no_overlap
from shikaku_sat.formula.model import Kind, as_integer
from shikaku_sat.puzzle.model import Puzzle


class Lowering(NamedTuple):
    gives: Kind
    lower: Callable[[Puzzle, Encoding], Encoding]


def _without_boxes(puzzle: Puzzle, encoding: Encoding) -> Encoding:
    formula = no_overlap.lower(as_integer(encoding.formula), Glossary(puzzle, encoding).rule_for_boxes)
    return Encoding(formula, encoding.projection)


def _by_order(puzzle: Puzzle, encoding: Encoding) -> Encoding:
    from shikaku_sat.formula.lowerings.order import OrderEncoding

    order = OrderEncoding()
    order.extend(as_integer(encoding.formula), Glossary(puzzle, encoding).meaning)
    return Encoding(order.result, OnLadders.over(encoding.projection, order.ladders))


# Bit-vectors are no kind of formula, but one of the ways to write integers: see `LOGICS` in `formula/smtlib.py`.
LOWERINGS = {
    Kind.PACKING: Lowering(Kind.INTEGER, _without_boxes),
    Kind.INTEGER: Lowering(Kind.BOOLEAN, _by_order),
}


def kind_for(kind: Kind, taken: Collection[Kind]) -> Kind | None:
    """The first of the kinds `taken` that a formula of this kind can be lowered to."""
    if kind in taken:
        return kind
    return kind_for(LOWERINGS[kind].gives, taken) if kind in LOWERINGS else None


def lowered_to(wanted: Kind, puzzle: Puzzle, encoding: Encoding, kind: Kind) -> Encoding:
    """`kind` is that of the encoding, which is left as it was."""
    while kind != wanted:
        kind, lower = LOWERINGS[kind]
        encoding = lower(puzzle, encoding)
    return encoding
