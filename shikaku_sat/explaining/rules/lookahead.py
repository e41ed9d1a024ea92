"""A candidate goes if choosing it leads the easier rules to a contradiction."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from shikaku_sat.explaining.chains import needed_for
from shikaku_sat.explaining.state import Argument, ContradictionError, Deduction, Rule, State
from shikaku_sat.puzzle.model import name_rectangle, plural
from shikaku_sat.search.board import Probe
from shikaku_sat.search.flow import Imbalance


class Lookahead(Rule):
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

    def deductions(self) -> Iterator[Deduction]:
        state = self.state
        for tier, rules in enumerate(self.tiers):
            untried = self.untried[tier]
            while state.work < state.work_limit and (untried or self._refill(tier)):
                candidate = untried.pop()
                own = state.options[state.clue_of[candidate]]
                if candidate not in own or len(own) == 1 or (tier == 0 and not self.fails_on_the_probe(candidate)):
                    continue
                if deduction := self._try(candidate, rules):
                    yield deduction

    def fails_on_the_probe(self, candidate: int) -> bool:
        """The compiled probe has the first tier's rules, and spares us the many trials that would show nothing."""
        state = self.state
        if self.probe is None:
            self.probe = Probe(state.table)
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
        state, trial = self.state, []
        removals, placements = len(state.trail), len(state.placed)
        try:
            state.remove(state.rivals(candidate))
            while deduction := next(filter(None, (rule.find() for rule in rules)), None):
                trial.append(deduction)
                state.apply(deduction)
        except ContradictionError as contradiction:
            return self._refute(candidate, removals, trial, contradiction.why)
        finally:
            state.undo(removals, placements)
        return None

    def _refute(self, candidate: int, removals: int, trial: list[Deduction], why: int | Imbalance) -> Deduction:
        """The trial began after this many removals."""
        state = self.state
        clue, behind = state.clue_of[candidate], state.behind(why)

        def sentence(steps: int) -> str:
            if isinstance(why, Imbalance):
                trouble = f"the areas around {state.clue_name(why.clues[0])} would not fit the cells left"
            else:
                trouble = f"nothing could cover {state.cell_name(why)}"
            later = f"then {plural(steps, 'step')} later " if steps else ""
            where = name_rectangle(state.rectangles[candidate])
            return f"If {state.clue_name(clue)} took {where}, {later}{trouble}, so it does not."

        @cache
        def argument() -> Argument:
            gone, supposing = set(state.trail[:removals]), state.ever_rivals(candidate)
            chain = needed_for(behind, trial, gone | supposing)
            rests_on = behind.union(*(each.argument().rests_on for each in chain)) & (gone - supposing)
            cells = [why] if isinstance(why, int) else why.cells
            return Argument([clue], cells, rests_on, {candidate}, lambda _: sentence(len(chain)), supposing, chain)

        return Deduction(self.name, [candidate], argument)
