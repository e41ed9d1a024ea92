"""From packing to integer: of each two boxes that can meet, one lies left of, right of, above or below the other."""

from collections.abc import Callable, Iterator, Sequence

from shikaku_sat.formula.integer import Box, IntegerFormula, without_boxes
from shikaku_sat.formula.labels import Text
from shikaku_sat.formula.terms import Choice, Linear, check_formula_size, weighted_terms

# There are four alternatives, and each compares three variables.
TERMS_PER_PAIR = 12


def lower(formula: IntegerFormula, rule_for: Callable[[Box, Box], tuple[Text, object]]) -> IntegerFormula:
    """`rule_for` gives the text and the subject of the rule that keeps two boxes apart."""
    boxes, extents = list(formula.boxes), _extents(formula)
    for pairs, _ in enumerate(pairs_that_can_meet(extents), 1):
        check_formula_size(TERMS_PER_PAIR * pairs)
    lowered = without_boxes(formula)
    for one, other in pairs_that_can_meet(extents):
        lowered.rule(*rule_for(boxes[one], boxes[other]))
        lowered.add_choice(apart(boxes[one], boxes[other]))
    return lowered


def apart(one: Box, other: Box) -> Choice:
    """The boxes with these variables do not overlap."""
    return [*_before(one, other), *_before(other, one)]


def pairs_that_can_meet(extents: Sequence[Box]) -> Iterator[tuple[int, int]]:
    """The places in the list of each two extents that overlap. A line sweeps over them from the top down."""
    on_the_line: list[tuple[int, int, int, int]] = []
    for place in sorted(range(len(extents)), key=extents.__getitem__):
        top, left, height, width = extents[place]
        on_the_line = [each for each in on_the_line if each[0] > top]
        for _, other_left, other_right, other_place in on_the_line:
            if left < other_right and other_left < left + width:
                yield other_place, place
        on_the_line.append((top + height, left, left + width, place))


def _before(one: Box, other: Box) -> list[tuple[Linear]]:
    """`one` is above `other`, or to its left."""
    top, left, height, width = one
    other_top, other_left, _, _ = other
    return [(Linear((top, height, -other_top), "<=", 0),), (Linear((left, width, -other_left), "<=", 0),)]


def _extents(formula: IntegerFormula) -> list[Box]:
    """For each box, the room that it stays in: by its variables' bounds, and by any limit on where it ends."""
    required = (linear for choice in formula.choices if len(choice) == 1 for linear in choice[0])
    limits = {tuple(weighted_terms(linear)): linear.bound for linear in required if linear.relation == "<="}

    def span(start: int, size: int) -> tuple[int, int]:
        (earliest, latest), (_, longest) = formula.bounds[start - 1], formula.bounds[size - 1]
        end = min(latest + longest, limits.get(((1, start), (1, size)), latest + longest))
        return earliest, end - earliest

    extents = []
    for top, left, height, width in formula.boxes:
        (first_row, rows), (first_col, cols) = span(top, height), span(left, width)
        extents.append((first_row, first_col, rows, cols))
    return extents
