"""The ladder: always the easiest rule that makes progress."""

from collections.abc import Collection, Iterator

from shikaku_sat.explaining.rules.base import Rule
from shikaku_sat.explaining.rules.cover import Cover
from shikaku_sat.explaining.rules.flow import Flow
from shikaku_sat.explaining.rules.lookahead import Lookahead
from shikaku_sat.explaining.rules.room import Room
from shikaku_sat.explaining.rules.subset import Subset
from shikaku_sat.explaining.state import Deduction, State
from shikaku_sat.puzzle.candidates import Candidates, check_cells_covered
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.search.candidates import candidate_table

LEVELS = (Cover.name, Room.name, Flow.name, Subset.name, Lookahead.name)
# In cells visited; about a second. No published puzzle that we have needs a hundredth of it.
_BUDGET = 2_000_000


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
