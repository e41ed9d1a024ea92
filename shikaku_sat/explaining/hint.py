"""The shortest way to one more rectangle from a partial answer, or the mistakes in it."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from shikaku_sat.drawing.scene import Panel
from shikaku_sat.errors import CauseName, CutShortError
from shikaku_sat.explaining.chains import ShortestChains
from shikaku_sat.explaining.ladder import Ladder, Step, candidates_to_explain, searched, worded
from shikaku_sat.explaining.pictures import mistakes_panel, pointer_panel, step_panels
from shikaku_sat.explaining.state import Deduction
from shikaku_sat.formats.answers.reader import AnswerLike, AnswerOptions, partial_answer, with_warnings_told
from shikaku_sat.puzzle.checker import Answer, BrokenRule, crooked_violation, placement_violation
from shikaku_sat.puzzle.model import Cell, Clue, Puzzle, Rectangle, Tiling, name_clue, name_rectangle, require_puzzle
from shikaku_sat.runtime.limits import checked_limits
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, Outcome
from shikaku_sat.runtime.stages import announce
from shikaku_sat.runtime.workers.pool import call
from shikaku_sat.solving.auto.engine import solve_or_raise
from shikaku_sat.solving.result import ID, NAME, STATUS, Result, Status, StatusName


class Mistake(NamedTuple):
    rectangle: Rectangle
    reason: str


def sort_out(answer: Answer, solved: Result) -> tuple[list[Rectangle], list[Mistake]]:
    """The rectangles that one solution has all of, and the others."""
    puzzle = solved.puzzle
    # Borders enclose every cell, so there a crooked region or one with several clues is only unfinished.
    crooked = [] if answer.by_borders else answer.crooked
    mistakes = [Mistake(Rectangle(*cell, 1, 1), crooked_violation(cell).message) for cell in crooked]
    legal = []
    for rectangle in dict.fromkeys(answer.rectangles):
        fault = placement_violation(puzzle, rectangle, set())
        if not fault:
            legal.append(rectangle)
        elif not (answer.by_borders and fault.rule is BrokenRule.TWO_CLUES):
            mistakes.append(Mistake(rectangle, fault.message))
    if solved.status is Status.UNIQUE:
        solution = set(solved.solutions[0])
        right = [each for each in legal if each in solution]
        return right, mistakes + [_dead_end(each, alone=True) for each in legal if each not in solution]
    while completed(puzzle, legal) is None:
        index = bisect_left(range(len(legal)), True, key=lambda n: completed(puzzle, legal[: n + 1]) is None)
        wrong = legal.pop(index)
        mistakes.append(_dead_end(wrong, alone=completed(puzzle, [wrong]) is None))
    return legal, mistakes


def _dead_end(rectangle: Rectangle, *, alone: bool) -> Mistake:
    how = "no solution has it" if alone else "no solution has it together with the rectangles before it"
    return Mistake(rectangle, f"the rectangle at {name_rectangle(rectangle)} is wrong: {how}")


def completed(puzzle: Puzzle, drawn: list[Rectangle]) -> list[Rectangle] | None:
    """A solution that has these rectangles, each of which is legal alone. It is in clue order."""
    holding: dict[Cell, Rectangle] = {cell: rectangle for rectangle in drawn for cell in rectangle.cells()}
    if len(holding) < sum(each.area for each in drawn):
        return None
    rest = [clue for clue in puzzle.clues if clue[:2] not in holding]
    shapes = {cell: shape for cell, shape in puzzle.shapes.items() if cell not in holding}
    remainder = Puzzle(puzzle.rows, puzzle.cols, rest, puzzle.holes.union(holding), shapes=shapes)
    solutions = solve_or_raise(remainder, 1).solutions
    if not solutions:
        return None
    others = iter(solutions[0])
    return [holding.get((row, col)) or next(others) for row, col, _ in puzzle.clues]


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

    @property
    def leads_to(self) -> Rectangle | None:
        return self.steps[-1].placed if len(self.steps) > 1 else None

    @property
    def mistake(self) -> Rectangle | None:
        return self.mistakes[0].rectangle if self.mistakes else None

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
        whole = call(_hint, puzzle, partial, limits=checked_limits(timeout, memory))
    except CutShortError as error:
        return Hint(name=puzzle.name, puzzle=puzzle, status=Status.UNKNOWN, cause=error.cause, reason=str(error))
    if not pointer or whole.pointer is None:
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
