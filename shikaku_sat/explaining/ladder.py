"""The ladder: always the easiest rule that makes progress."""

from collections import Counter
from collections.abc import Collection, Iterator
from enum import StrEnum

from shikaku_sat.explaining.rules.cover import Cover
from shikaku_sat.explaining.rules.flow import Flow
from shikaku_sat.explaining.rules.lookahead import Lookahead, Rule
from shikaku_sat.explaining.rules.room import Room
from shikaku_sat.explaining.rules.subset import Subset
from shikaku_sat.explaining.state import ContradictionError, Deduction, State
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle
from shikaku_sat.search.candidates import find_candidates

LEVELS = (Cover.name, Room.name, Flow.name, Subset.name, Lookahead.name)
# In cells visited; about a second. No published puzzle that we have needs a hundredth of it.
_BUDGET = 2_000_000


class Grade(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


class Ladder:
    def __init__(
        self, puzzle: Puzzle, candidates: Candidates, known_good: Collection[Rectangle] = (), *, graded: bool = True
    ) -> None:
        """`known_good` are rectangles that some solution uses; knowing them only saves time.

        The rules that no grade depends on stop when they have used up their budget: `lookahead`, and unless the
        puzzle is to be `graded`, `flow` and `subset` too.
        """
        self.state = state = State(puzzle, candidates)
        easier: list[Rule] = [Cover(state), Room(state), Flow(state), Subset(state)]
        good = {index for index, rectangle in enumerate(state.rectangles) if rectangle in known_good}
        self.rules = [*easier, Lookahead(state, easier, good)]
        self._budgeted = {Lookahead.name} if graded else {Flow.name, Subset.name, Lookahead.name}
        self._work_left = _BUDGET
        # The rule at work, which is the one to credit with a contradiction.
        self.level = LEVELS[0]
        self.uses: Counter[str] = Counter()
        # By level, the open candidates when that level and those below it first ran out.
        self.open_after: dict[str, int] = {}

    def steps(self, up_to: str = LEVELS[-1]) -> Iterator[tuple[str, Deduction]]:
        """Each rule's name and deduction, just before it is applied. May raise ContradictionError."""
        for cell, covering in self.state.covering.items():
            if not covering:
                raise ContradictionError(cell)
        while True:
            for rule in self.rules[: LEVELS.index(up_to) + 1]:
                self.level = rule.name
                if deduction := self._ask(rule):
                    break
                if rule.name not in self.open_after:
                    self.open_after[rule.name] = self.state.open_count()
            else:
                return
            self.uses[rule.name] += 1
            yield rule.name, deduction
            self.state.apply(deduction)

    def _ask(self, rule: Rule) -> Deduction | None:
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

    def grade(self) -> Grade:
        """Of a puzzle with one solution, once the rules up to `subset` have run out."""
        if self.open_after[Subset.name]:
            return Grade.EXPERT
        room = self.uses[Room.name]
        if self.uses[Flow.name] or self.uses[Subset.name] or room >= max(10, len(self.state.options) / 3):
            return Grade.HARD
        return Grade.MEDIUM if room else Grade.EASY


def grade_of(puzzle: Puzzle) -> Grade:
    """Of a puzzle known to have one solution."""
    ladder = Ladder(puzzle, find_candidates(puzzle))
    ladder.run(Subset.name)
    return ladder.grade()
