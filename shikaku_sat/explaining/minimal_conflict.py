"""A minimal set of clues and cells that cannot all be satisfied, from the solver's unsatisfiable core."""

from shikaku_sat.backends.pysat import GLUCOSE
from shikaku_sat.encoders import cover
from shikaku_sat.errors import InternalError
from shikaku_sat.formula.cardinality import ADAPTIVE, lowered
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, clue_at, name_cell, open_cells
from shikaku_sat.solving.reasons import Conflict, name_clues


def minimal_conflict(puzzle: Puzzle, candidates: Candidates) -> Conflict:
    """No rectangles that do not overlap can cover all of these cells, but they can with any one left out."""
    formula, _ = cover.encode(puzzle, candidates)
    assert isinstance(formula, BooleanFormula)
    # Each cell gets a way to stay uncovered, and an assumption that shuts it. Covering a clue's cell
    # is placing that clue.
    excuses = formula.new_variables(len(formula.exactly))
    formula.exactly = [(1, [*claims, excuse]) for (_, claims), excuse in zip(formula.exactly, excuses, strict=True)]
    cell_of = {-excuse: cell for excuse, cell in zip(excuses, open_cells(puzzle), strict=True)}
    with GLUCOSE.start(lowered(formula, ADAPTIVE)) as session:
        core = session.attempt(list(cell_of)).core
        if core is None:
            raise InternalError("the solver found a solution that the search missed")
        needed: list[int] = []
        untested = sorted(core)
        while untested:
            assumption = untested.pop()
            smaller = session.attempt(needed + untested).core
            if smaller is None:
                needed.append(assumption)
            else:
                untested = sorted(set(smaller).intersection(untested))
    indices, involved = clue_at(puzzle), sorted(map(cell_of.__getitem__, needed))
    clues = tuple(puzzle.clues[indices[cell]] for cell in involved if cell in indices)
    cells = tuple(cell for cell in involved if cell not in indices)
    tasks = [f"place {name_clues(clues)}"] if clues else []
    if cells:
        named = (
            " and ".join(name_cell(*cell) for cell in cells) if len(cells) <= 4 else f"the {len(cells)} marked cells"
        )
        tasks.append(f"cover {named}")
    return Conflict("core", f"there is no way to {' and '.join(tasks)} without an overlap", clues, cells)
