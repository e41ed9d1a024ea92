"""Reasons for having no solution that take a solver: a small set that cannot be covered, or weights."""

from shikaku_sat.backends.base import Session
from shikaku_sat.backends.pysat import GLUCOSE
from shikaku_sat.encoders.claims import claims_of_candidates
from shikaku_sat.errors import InternalError
from shikaku_sat.formula.cardinality import lowered
from shikaku_sat.formula.methods import ADAPTIVE, METHODS
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Cell, Puzzle, as_blocks, clue_at, name_cells, open_cells
from shikaku_sat.search.table import as_table
from shikaku_sat.solving.reasons import Conflict, name_clues
from shikaku_sat.solving.weights import find_weights

# A person can check a set of up to this many clues by eye.
FEW_CLUES = 12
# About a second of the solver. Sets of a few clues take far fewer.
_CONFLICTS_FOR_A_CORE = 5_000
# Each call starts by propagating every assumption; this many take about as long as a conflict.
_ASSUMPTIONS_PER_CONFLICT = 200


def core_conflict(puzzle: Puzzle, candidates: Candidates) -> Conflict:
    """Cells that no rectangles can all cover without an overlap: a minimal set, or the least that was soon found."""
    table = as_table(puzzle, candidates)
    formula, claims = BooleanFormula(table.size), claims_of_candidates(puzzle, table)
    # Each cell gets a way to stay uncovered, and an assumption that shuts it. Covering a clue's cell
    # is placing that clue.
    cell_of = {}
    for cell in open_cells(puzzle):
        (uncovered,) = formula.new_variables(1)
        formula.add_cardinality([*claims.on(cell), uncovered], "=", 1)
        cell_of[-uncovered] = cell
    with GLUCOSE.start(lowered(formula, METHODS[ADAPTIVE])) as session:
        core, is_minimal = _shrunken_core(session, list(cell_of))
    return _described(puzzle, "core" if is_minimal else "search", sorted(map(cell_of.__getitem__, core)))


def _shrunken_core(session: Session, assumptions: list[int]) -> tuple[list[int], bool]:
    """Leave each assumption out in turn. It is needed if the others then have a model."""
    needed: list[int] = []
    smallest = untested = assumptions
    left_out, propagated = None, 0
    while (budget := _CONFLICTS_FOR_A_CORE - int(session.statistics()["conflicts"]) - propagated) > 0:
        model, core = session.attempt(needed + untested, budget)
        propagated += (len(needed) + len(untested)) // _ASSUMPTIONS_PER_CONFLICT
        if core is not None:
            untested = sorted(set(core).intersection(untested))
        elif model is None:
            break
        elif left_out is None:
            raise InternalError("the solver found a solution that the search missed")
        else:
            needed.append(left_out)
        if not untested:
            return needed, True
        smallest = needed + untested
        left_out = untested.pop()
    return smallest, False


def _described(puzzle: Puzzle, kind: str, involved: list[Cell]) -> Conflict:
    indices = clue_at(puzzle)
    clues = tuple(puzzle.clues[indices[cell]] for cell in involved if cell in indices)
    cells = tuple(cell for cell in involved if cell not in indices)
    tasks = [f"place {name_clues(clues)}"] if clues else []
    if len(as_blocks(cells)) > 4:
        tasks.append(f"cover the {len(cells)} marked cells")
    elif cells:
        tasks.append(f"cover {name_cells(cells)}")
    return Conflict(kind, f"there is no way to {' and '.join(tasks)} without an overlap", clues, cells)


def weights_conflict(puzzle: Puzzle) -> Conflict | None:
    weights = find_weights(puzzle, None)
    if weights is None:
        return None
    total = sum(map(sum, weights))
    sentence = f"the cells can be given weights that add up to {total}, with no possible rectangle weighing more than 0"
    cells = tuple((row, col) for row, col in open_cells(puzzle) if weights[row][col])
    return Conflict("weights", sentence, cells=cells, weights=weights)
