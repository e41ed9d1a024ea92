"""A candidate goes if choosing it leads the easier rules to a contradiction."""

from collections.abc import Collection, Sequence
from typing import Protocol

from shikaku_sat.explaining.state import ContradictionError, Deduction, State
from shikaku_sat.puzzle.model import Rectangle, name_rectangle, plural
from shikaku_sat.search.flow import Imbalance
from shikaku_sat.search.probe import Probe
from shikaku_sat.search.table import table_of


class Rule(Protocol):
    name: str

    def find(self) -> Deduction | None: ...


class Lookahead:
    """Runs only when the easier rules have run out, so a trial starts and ends with empty agendas."""

    name = "lookahead"

    def __init__(self, state: State, easier: Sequence[Rule], known_good: Collection[int]) -> None:
        """`known_good` are candidates that some solution uses. No trial of them could fail."""
        self.state, self.known_good = state, known_good
        # Trials with `cover` and `room` alone come first: they are quick, and a player can follow them.
        self.tiers = [easier[:2], easier]
        self.untried: list[list[int]] = [[], []]
        self.filled_at = [-1, -1]
        self.probe: Probe | None = None
        # How many of the state's removals the probe has been told of.
        self.probed_at = 0

    def find(self) -> Deduction | None:
        state = self.state
        for tier, rules in enumerate(self.tiers):
            untried = self.untried[tier]
            while state.work < state.work_limit and (untried or self._refill(tier)):
                candidate = untried.pop()
                own = state.options[state.clue_of[candidate]]
                if candidate not in own or len(own) == 1 or (tier == 0 and not self._fails_on_the_probe(candidate)):
                    continue
                if deduction := self._try(candidate, rules):
                    return deduction
        return None

    def _fails_on_the_probe(self, candidate: int) -> bool:
        """The compiled probe has the first tier's rules, and spares us the many trials that would show nothing."""
        state, puzzle = self.state, self.state.puzzle
        if self.probe is None:
            self.probe = Probe(table_of(puzzle.clues, state.candidates, Rectangle(0, 0, puzzle.rows, puzzle.cols)))
        for removed in state.trail[self.probed_at :]:
            self.probe.drop(state.clue_of[removed], removed)
        self.probed_at = len(state.trail)
        return self.probe.fails(state.clue_of[candidate], candidate)

    def _refill(self, tier: int) -> bool:
        """Every candidate gets another trial if anything has changed since the last round began."""
        state = self.state
        if self.filled_at[tier] != len(state.trail):
            self.filled_at[tier] = len(state.trail)
            undecided = (each for own in state.options if len(own) > 1 for each in own)
            self.untried[tier] += sorted(set(undecided).difference(self.known_good), reverse=True)
        return bool(self.untried[tier])

    def _try(self, candidate: int, rules: Sequence[Rule]) -> Deduction | None:
        state, steps = self.state, 0
        moment = len(state.trail), len(state.placed)
        try:
            state.remove(state.rivals(candidate))
            while deduction := next(filter(None, (rule.find() for rule in rules)), None):
                steps += 1
                state.apply(deduction)
        except ContradictionError as contradiction:
            return self._refute(candidate, steps, contradiction.why)
        finally:
            state.undo(*moment)
        return None

    def _refute(self, candidate: int, steps: int, why: int | Imbalance) -> Deduction:
        state = self.state
        clue = state.clue_of[candidate]

        def sentence() -> str:
            if isinstance(why, Imbalance):
                trouble = f"the areas around {state.clue_name(why.clues[0])} would not fit the cells left"
            else:
                trouble = f"nothing could cover {state.cell_name(why)}"
            later = f"then {plural(steps, 'step')} later " if steps else ""
            return (
                f"If {state.clue_name(clue)} took {name_rectangle(state.rectangles[candidate])}, "
                f"{later}{trouble}, so it does not."
            )

        return Deduction([candidate], [clue], [why] if isinstance(why, int) else [], sentence)
