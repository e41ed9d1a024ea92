"""The ladder, which always takes the easiest rule that makes progress, and its steps in words and in JSON."""

from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import dataclass
from typing import Literal, Self

from shikaku_sat.explaining.chains import needed_for
from shikaku_sat.explaining.rules.flow import Flow
from shikaku_sat.explaining.rules.local import Cover, Room, Subset
from shikaku_sat.explaining.rules.lookahead import Lookahead
from shikaku_sat.explaining.state import Deduction, Rule, State
from shikaku_sat.puzzle.model import Cell, Clue, Position, Puzzle, Rectangle, Tiling, name_rectangle, positions
from shikaku_sat.runtime.schema import Field, HasSchema
from shikaku_sat.search.candidates import candidate_table
from shikaku_sat.search.table import Candidates, check_cells_covered

LEVELS = (Cover.name, Room.name, Flow.name, Subset.name, Lookahead.name)
# In cells visited; about a second. No published puzzle that we have needs a hundredth of it.
_BUDGET = 2_000_000

SEARCH = "search"
RuleName = Literal["cover", "room", "flow", "subset", "lookahead", "search"]


def candidates_to_explain(puzzle: Puzzle) -> Candidates:
    """If there are too many for the ladder, that shows before each becomes an object."""
    table = candidate_table(puzzle)
    check_cells_covered(table.cells_covered())
    return table.candidates()


class Ladder:
    def __init__(
        self, puzzle: Puzzle, candidates: Candidates, known_good: Collection[Rectangle] = (), *, graded: bool = True
    ) -> None:
        """`known_good` are rectangles that some solution uses; knowing them only saves time.

        `lookahead` stops when it has used up its budget. So do `flow` and `subset`, unless the puzzle has a grade,
        for which the path must show the rules that it needs.
        """
        self.state = state = State(puzzle, candidates)
        easier: list[Rule] = [Cover(state), Room(state), Flow(state), Subset(state)]
        good = {index for index, rectangle in enumerate(state.rectangles) if rectangle in known_good}
        self.lookahead = Lookahead(state, easier, good)
        self.rules = [*easier, self.lookahead]
        self._budgeted = {Lookahead.name} if graded else {Flow.name, Subset.name, Lookahead.name}
        self._work_left = _BUDGET
        # The rule at work, which is the one to credit with a contradiction.
        self.level = LEVELS[0]
        # By level, the open candidates when that level and those below it first ran out.
        self.open_after: dict[str, int] = {}

    def steps(self, up_to: str = LEVELS[-1]) -> Iterator[Deduction]:
        """Each deduction, just before it is applied. May raise ContradictionError."""
        self.state.require_covered(self.state.cells)
        while True:
            for rule in self.rules[: LEVELS.index(up_to) + 1]:
                self.level = rule.name
                if deduction := self.ask(rule):
                    break
                if rule.name not in self.open_after:
                    self.open_after[rule.name] = self.state.open_count()
            else:
                return
            yield deduction
            self.state.apply(deduction)

    def ask(self, rule: Rule) -> Deduction | None:
        if rule.name not in self._budgeted:
            return rule.find()
        if self._work_left <= 0:
            return None
        before = self.state.work
        self.state.work_limit = before + self._work_left
        deduction = rule.find()
        self._work_left -= self.state.work - before
        return deduction

    def run(self, up_to: str = LEVELS[-1]) -> None:
        for _ in self.steps(up_to):
            pass


@dataclass(frozen=True, kw_only=True)
class Step(HasSchema):
    """One step of a solving path."""

    rule: str
    text: str
    clues: tuple[Clue, ...] = ()
    cells: tuple[Cell, ...] = ()
    placed: Rectangle | None = None
    removed: tuple[Rectangle, ...] = ()
    chain: tuple["Step", ...] = ()

    _schema = (
        Field("rule", RuleName, "A level of the ladder, or `search` where none makes progress."),
        Field("text", str, "The step in words."),
        Field("clues", list[Clue], "The clues that it is about."),
        Field("cells", list[Position], "The cells that it is about.", lambda each: positions(each.cells)),
        Field("placed", Rectangle | None, "The rectangle that it places."),
        Field("removed", list[Rectangle], "The candidates that it rules out."),
        Field("chain", list[Self], "For `lookahead`, the steps that would follow from the rectangle that it removes."),
    )


def searched(state: State, solution: Tiling) -> Deduction | None:
    """Where the rules have run out, a rectangle of the solution gets them going again. None if all are decided."""
    undecided = [clue for clue, own in enumerate(state.options) if len(own) > 1]
    if not undecided:
        return None
    clue = min(undecided, key=lambda each: len(state.options[each]))
    text = (
        f"No rule makes progress; search shows that {state.clue_name(clue)} can take {name_rectangle(solution[clue])}."
    )
    return state.placing(SEARCH, state.open_candidate(clue, solution[clue]), [], set, lambda: text)


def solving_path(ladder: Ladder, solution: Tiling | None) -> list[Step]:
    """The placements, and the steps that they need. With a `solution` it goes to the end."""
    path = list(ladder.steps())
    while solution and (search := searched(ladder.state, solution)):
        ladder.state.apply(search)
        path += [search, *ladder.steps()]
    return worded(ladder.state, needed_for((), path, set(), keep_placements=True), set())


def worded(state: State, path: Iterable[Deduction], gone: Set[int]) -> list[Step]:
    """With steps left out of a path, each that stays may rule out more than it did."""
    puzzle, rectangles = state.puzzle, state.rectangles
    steps, gone = [], set(gone)
    for deduction in path:
        argument = deduction.argument()
        removed = argument.rules_out - gone
        steps.append(
            Step(
                rule=deduction.rule,
                text=argument.sentence(removed),
                clues=tuple(puzzle.clues[clue] for clue in argument.clues),
                cells=tuple(divmod(cell, puzzle.cols) for cell in argument.cells),
                placed=None if deduction.placed is None else rectangles[deduction.placed],
                removed=tuple(rectangles[each] for each in sorted(removed)),
                chain=tuple(worded(state, argument.chain, gone | argument.supposing)) if argument.chain else (),
            )
        )
        gone |= removed
    return steps
