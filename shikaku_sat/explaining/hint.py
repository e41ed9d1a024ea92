"""The shortest way to one more rectangle from a partial answer, or the mistakes in it."""

from dataclasses import dataclass, field, replace

from shikaku_sat.drawing.scene import Panel
from shikaku_sat.errors import CauseName, CutShortError
from shikaku_sat.explaining.chains import ShortestChains
from shikaku_sat.explaining.ladder import Ladder, candidates_to_explain
from shikaku_sat.explaining.mistakes import Mistake, completed, sort_out
from shikaku_sat.explaining.pictures import mistakes_panel, pointer_panel, step_panels
from shikaku_sat.explaining.state import Deduction
from shikaku_sat.explaining.steps import Step, searched, worded
from shikaku_sat.formats.answers import AnswerLike, AnswerOptions, partial_answer, with_warnings_told
from shikaku_sat.puzzle.model import Clue, Puzzle, Rectangle, Tiling, name_clue, require_puzzle
from shikaku_sat.puzzle.rules import Answer
from shikaku_sat.runtime.jobs import call
from shikaku_sat.runtime.limits import checked_limits
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, Outcome
from shikaku_sat.runtime.stages import announce
from shikaku_sat.solving.result import ID, NAME, STATUS, Status, StatusName
from shikaku_sat.solving.searching import solve_or_raise


@dataclass(frozen=True, kw_only=True)
class Hint(Outcome):
    """Either `steps`, of which the last places a rectangle, or a `reason` why there are none, such as `mistakes`."""

    name: str
    status: StatusName
    puzzle: Puzzle = field(repr=False)
    # The rectangles of the answer that are right.
    drawn: list[Rectangle] = field(default_factory=list, repr=False)
    steps: list[Step] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    # The clue whose rectangle comes next.
    pointer: Clue | None = None
    reason: str | None = None
    cause: CauseName | None = None
    # The first step; the rectangle to draw, unless that step places it; and the first wrong rectangle.
    step: Step | None = field(init=False, repr=False)
    leads_to: Rectangle | None = field(init=False, repr=False)
    mistake: Rectangle | None = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "step", self.steps[0] if self.steps else None)
        object.__setattr__(self, "leads_to", self.steps[-1].placed if len(self.steps) > 1 else None)
        object.__setattr__(self, "mistake", self.mistakes[0].rectangle if self.mistakes else None)

    _to_test = "its `.steps`, `.pointer`, `.mistakes` or `.cause`"
    _schema = (
        NAME,
        ID,
        STATUS,
        Field("steps", list[Step], "The fewest steps to one more rectangle.", blank=[]),
        Field("pointer", Clue | None, "The clue to look at: its rectangle is the next that can be found."),
        Field("leads_to", Rectangle | None, "The rectangle to draw, unless the first step places it."),
        Field("mistake", Rectangle | None, "The first wrong rectangle of the answer."),
        Field("mistakes", list[Mistake], "Every wrong rectangle, with its reason.", blank=[]),
        REASON,
        CAUSE,
    )

    def _panels(self) -> list[Panel]:
        if self.mistakes:
            return [mistakes_panel(self.puzzle, self.drawn, [each.rectangle for each in self.mistakes])]
        if self.pointer and not self.steps:
            return [pointer_panel(self.puzzle, self.drawn, self.pointer)]
        return list(step_panels(self.puzzle, self.drawn, self.steps)) or [Panel(self.puzzle, self.drawn)]


def hint(
    puzzle: Puzzle,
    answer: AnswerLike = (),
    *,
    timeout: float | None = None,
    memory: int | None = None,
    answer_layout: str | None = None,
    strict: bool = False,
    pointer: bool = False,
) -> Hint:
    """The fewest steps to one more rectangle after those of a partial `answer`, or every wrong rectangle in it.

    With `pointer`, the hint only names the clue to look at. It has no steps, and so does not give the rectangle away.
    """
    require_puzzle(puzzle)
    (partial,) = with_warnings_told([partial_answer(puzzle, answer, AnswerOptions.of(answer_layout, strict))])
    try:
        return call(_pointer if pointer else _hint, puzzle, partial, limits=checked_limits(timeout, memory))
    except CutShortError as error:
        return Hint(name=puzzle.name, puzzle=puzzle, status=Status.UNKNOWN, cause=error.cause, reason=str(error))


def _pointer(puzzle: Puzzle, partial: Answer) -> Hint:
    whole = _hint(puzzle, partial)
    if whole.pointer is None:
        return whole
    return replace(whole, steps=[], reason=f"look at {name_clue(whole.pointer, puzzle.shapes.get(whole.pointer[:2]))}")


def _hint(puzzle: Puzzle, partial: Answer) -> Hint:
    result = solve_or_raise(puzzle)
    bare = Hint(name=puzzle.name, puzzle=puzzle, status=result.status)
    if not result.solutions:
        return replace(bare, reason=result.reason)
    drawn, mistakes = sort_out(partial, result)
    if mistakes:
        return replace(bare, drawn=drawn, mistakes=mistakes, reason=mistakes[0].reason)
    if len(drawn) == len(puzzle.clues):
        return replace(bare, drawn=drawn, reason="the answer is complete and right")
    solution = completed(puzzle, drawn)
    assert solution
    announce("looking for a hint")
    ladder = Ladder(puzzle, candidates_to_explain(puzzle), set(solution))
    state, given = ladder.state, set(drawn)
    for clue, rectangle in enumerate(solution):
        if rectangle in given:
            state.placed[clue] = state.open_candidate(clue, rectangle)
            state.remove(state.rivals(state.placed[clue]))
    gone = set(state.trail)
    steps = worded(state, _shortest_chain(ladder, gone, solution), gone)
    return replace(bare, drawn=drawn, steps=steps, pointer=steps[-1].clues[0] if steps else None)


def _shortest_chain(ladder: Ladder, gone: set[int], solution: Tiling) -> list[Deduction]:
    """Rounds of the rules that only rule out, until more rounds could not give a shorter chain.

    A harder rule joins in only while no chain is known, since a longer easy chain is the better hint.
    """
    state, chains = ladder.state, ShortestChains(gone)
    cover, *eliminating = ladder.rules[:-1]
    rounds, hardest = 0, 0
    while True:
        for placement in list(cover.deductions()):
            chains.add_placement(placement)
        # A chain that needs one more round has a step from each round, and then its placement.
        if chains.best and rounds + 2 >= len(chains.best):
            break
        allowed = eliminating[: hardest + 1] if chains.best else eliminating
        found = next(filter(None, (list(rule.deductions()) for rule in allowed)), [])
        if not found and not chains.best:
            trial = ladder.ask(ladder.lookahead)
            found = [trial] if trial else []
        if not found:
            break
        hardest = max(hardest, next((n for n, rule in enumerate(eliminating) if rule.name == found[0].rule), 0))
        for deduction in found:
            chains.add_step(deduction)
        state.remove(set().union(*(each.removed for each in found)))
        rounds += 1
    if chains.best:
        return chains.best
    by_search = searched(state, solution)
    return [by_search] if by_search else []
