"""Why a puzzle has one solution, many or none. For none, a solver may find a small set that cannot be covered."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, field, replace
from itertools import chain

from shikaku_sat.backends.base import Session
from shikaku_sat.backends.pysat.solvers import GLUCOSE
from shikaku_sat.drawing.scene import Panel
from shikaku_sat.encoders.support.claims import claims_of_candidates
from shikaku_sat.errors import CauseName, CutShortError, InternalError
from shikaku_sat.explaining.chains import needed_for
from shikaku_sat.explaining.ladder import LEVELS, Ladder, Step, candidates_to_explain, solving_path, worded
from shikaku_sat.explaining.pictures import conflict_panel, regions_panel, step_panels
from shikaku_sat.explaining.rating import GRADE, SCORE, GradeName, grade_and_score
from shikaku_sat.explaining.state import ContradictionError
from shikaku_sat.explaining.variation import find_variation
from shikaku_sat.formula.cardinality.lowering import lowered
from shikaku_sat.formula.cardinality.methods import ADAPTIVE, METHODS
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.model import (
    Cell,
    Position,
    Puzzle,
    Rectangle,
    as_blocks,
    clue_at,
    name_cells,
    open_cells,
    plural,
    positions,
    require_puzzle,
)
from shikaku_sat.runtime.limits import checked_limits
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, Outcome
from shikaku_sat.runtime.stages import announce
from shikaku_sat.runtime.workers.pool import stream
from shikaku_sat.search.candidates import candidate_table
from shikaku_sat.search.flow import Imbalance
from shikaku_sat.search.table import Candidates, as_table, reached_cells, total_area
from shikaku_sat.solving.auto.engine import solve_or_raise
from shikaku_sat.solving.reasons import Conflict, imbalance_conflict, name_clues, simple_conflict
from shikaku_sat.solving.result import ID, NAME, STATUS, Status, StatusName
from shikaku_sat.solving.weights import find_weights

# Up to this many cells summed over the candidates, looking for weights takes under half a second.
_WEIGHTS_UP_TO_TERMS = 10_000

# A person can check a set of up to this many clues by eye.
FEW_CLUES = 12
# About a second of the solver. Sets of a few clues take far fewer.
_CONFLICTS_FOR_A_CORE = 5_000
# Each call starts by propagating every assumption; this many take about as long as a conflict.
_ASSUMPTIONS_PER_CONFLICT = 200


def _free_regions(explanation: "Explanation") -> list[list[Position]] | None:
    return None if explanation.free_regions is None else list(map(positions, explanation.free_regions))


@dataclass(frozen=True, kw_only=True)
class Explanation(Outcome):
    puzzle: Puzzle = field(repr=False)
    status: StatusName
    grade: GradeName | None
    score: float | None = None
    steps: list[Step] = field(default_factory=list, repr=False)
    reason: str | None = None
    cause: CauseName | None = None
    candidates: int | None = None
    open_after: dict[str, int] | None = None
    solutions: list[Solution] = field(default_factory=list, repr=False)
    conflict: Conflict | None = field(default=None, repr=False)
    common: list[Rectangle] | None = field(default=None, repr=False)
    free_regions: list[list[Cell]] | None = field(default=None, repr=False)

    _schema = (
        NAME,
        ID,
        STATUS,
        GRADE,
        SCORE,
        Field("steps", list[Step], "The solving path.", blank=[]),
        REASON,
        CAUSE,
        Field("clues", int, "The number of clues.", lambda each: len(each.puzzle.clues)),
        Field("candidates", int | None, "The number of candidate rectangles."),
        Field("open_after", dict[str, int] | None, "What each level of the ladder leaves open."),
        Field("conflict", Conflict | None, "Why an unsolvable puzzle has no solution."),
        Field("common", list[Rectangle] | None, "The rectangles that are in every solution of an ambiguous puzzle."),
        Field("free_regions", list[list[Position]] | None, "The cells of each part that varies.", _free_regions),
    )

    def _panels(self) -> Iterable[Panel]:
        if self.common is not None and self.free_regions is not None:
            return [regions_panel(self.puzzle, self.common, self.free_regions)]
        marked = [conflict_panel(self.puzzle, self.conflict)] if self.conflict else []
        return chain(marked, step_panels(self.puzzle, [], self.steps)) if marked or self.steps else [Panel(self.puzzle)]


def explain(puzzle: Puzzle, *, timeout: float | None = None, memory: int | None = None) -> Explanation:
    """The solving path by the easiest rules, with a grade, or the reason there is no single solution."""
    require_puzzle(puzzle)
    known = Explanation(puzzle=puzzle, status=Status.UNKNOWN, grade=None)
    try:
        for fuller in stream(_ever_fuller, puzzle, known, limits=checked_limits(timeout, memory)):
            known = fuller
    except CutShortError as error:
        return replace(known, cause=error.cause, reason="; ".join(filter(None, [known.reason, str(error)])))
    return known


def _ever_fuller(puzzle: Puzzle, known: Explanation) -> Generator[Explanation, None, None]:
    """The cheapest facts come first, so that a limit leaves the most."""
    result = solve_or_raise(puzzle)
    known = replace(known, status=result.status, solutions=result.solutions, reason=result.reason)
    yield known
    known = replace(known, candidates=candidate_table(puzzle).size)
    if not result.solutions:
        announce("looking for the reason why there is no solution")
        yield _with_conflict(known, candidates_to_explain(puzzle), "refuted_by_weights" in result.stats)
        return
    solution = result.solutions[0]
    in_use = set(solution)
    if result.status is Status.MULTIPLE:
        announce("finding what all solutions have in common")
        common, free = find_variation(puzzle, solution)
        in_use.update(
            rectangle for region in free for own in region.candidates_on_board().values() for rectangle in own
        )
        known = replace(
            known,
            common=common,
            free_regions=[sorted(reached_cells(solution[clue] for clue in region.indices)) for region in free],
            reason=f"{len(common):,} of {plural(len(solution), 'rectangle')} are the same in every solution; "
            f"the others are free in {plural(len(free), 'region')}",
        )
        yield known
    unique = result.status is Status.UNIQUE
    if unique:
        announce("grading")
        grade, score = grade_and_score(puzzle)
        yield (known := replace(known, grade=grade, score=score))
    announce("finding the steps")
    ladder = Ladder(puzzle, candidates_to_explain(puzzle), in_use, graded=unique)
    steps = solving_path(ladder, solution if unique else None)
    yield replace(known, steps=steps, open_after=ladder.open_after)


def _with_conflict(known: Explanation, candidates: Candidates, has_weights: bool) -> Explanation:
    puzzle, ladder = known.puzzle, Ladder(known.puzzle, candidates, graded=False)
    path, after_steps = [], None
    try:
        for deduction in ladder.steps():
            path.append(deduction)
        steps = worded(ladder.state, needed_for((), path, set(), keep_placements=True), set())
    except ContradictionError as contradiction:
        why = contradiction.why
        steps = worded(ladder.state, needed_for(ladder.state.behind(why), path, set()), set())
        if isinstance(why, Imbalance):
            found = imbalance_conflict(puzzle, why)
            steps.append(Step(rule=ladder.level, text=f"But {found.sentence}.", clues=found.clues, cells=found.cells))
            # A counting argument over many clues has no core that a solver would find in good time.
            if len(found.clues) > FEW_CLUES:
                after_steps = replace(found, sentence=f"after the forced steps, {found.sentence}")
        else:
            cell, text = divmod(why, puzzle.cols), f"But nothing can cover {ladder.state.cell_name(why)}."
            steps.append(Step(rule=ladder.level, text=text, cells=(cell,)))
    conflict = simple_conflict(puzzle) or after_steps or _solvers_conflict(puzzle, candidates, has_weights)
    open_after = {level: ladder.open_after.get(level, 0) for level in LEVELS}
    return replace(known, steps=steps, open_after=open_after, conflict=conflict, reason=conflict.sentence)


def _solvers_conflict(puzzle: Puzzle, candidates: Candidates, has_weights: bool) -> Conflict:
    """A few clues say most. Weights say more than a great many do."""
    if has_weights and (weights := weights_conflict(puzzle)):
        return weights
    core = core_conflict(puzzle, candidates)
    terms = total_area(candidates)
    if len(core.clues) + len(core.cells) > FEW_CLUES and terms <= _WEIGHTS_UP_TO_TERMS:
        return weights_conflict(puzzle) or core
    return core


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
