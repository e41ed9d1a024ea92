"""Encoders with one mistake each. A lossy one loses solutions, and an unsound one allows what is no solution."""

from functools import partial

from shikaku_sat.interfaces import BooleanFormula, Encoder, Encoding, Kind, find_encoder


def without(is_lost, puzzle, candidates):
    formula, choices = find_encoder("cover").encode(puzzle, candidates)
    for own in choices.variable_of:
        for rectangle in filter(is_lost, own):
            formula.add_clause([-own[rectangle]])
    return Encoding(formula, choices)


def is_long(rectangle):
    return max(rectangle.height, rectangle.width) > 6


def is_large(rectangle):
    return min(rectangle.height, rectangle.width) > 7


def is_thin(rectangle):
    return rectangle.width > 1 and rectangle.height > 8 * rectangle.width


def is_far_out(rectangle):
    return rectangle.left > 63


def lies_flat(rectangle):
    return rectangle.height == 1


def gives_up_on_long_rectangles(puzzle, candidates):
    """It has no variables at all if there are no others."""
    return find_encoder("cover").encode(puzzle, [[each for each in own if not is_long(each)] for own in candidates])


def forgets_far_cells(puzzle, candidates):
    formula, choices = find_encoder("cover").encode(puzzle, candidates)
    forgetful = BooleanFormula(formula.variables)
    for bound, literals in formula.exactly[:30]:
        forgetful.add_cardinality(literals, "=", bound)
    return Encoding(forgetful, choices)


def allows_overlaps_on_large_boards(puzzle, candidates):
    formula, choices = find_encoder("cover").encode(puzzle, candidates)
    if puzzle.rows * puzzle.cols > 36:
        formula = BooleanFormula(formula.variables, [literals for _, literals in formula.exactly])
    return Encoding(formula, choices)


LONG = Encoder("long", Kind.BOOLEAN, partial(without, is_long))
LARGE = Encoder("large", Kind.BOOLEAN, partial(without, is_large))
THIN = Encoder("thin", Kind.BOOLEAN, partial(without, is_thin))
FAR = Encoder("far", Kind.BOOLEAN, partial(without, is_far_out))
FLAT = Encoder("flat", Kind.BOOLEAN, partial(without, lies_flat))
EMPTY = Encoder("empty", Kind.BOOLEAN, gives_up_on_long_rectangles)
FORGETFUL = Encoder("forgetful", Kind.BOOLEAN, forgets_far_cells)
OVERLAPPING = Encoder("overlapping", Kind.BOOLEAN, allows_overlaps_on_large_boards)
