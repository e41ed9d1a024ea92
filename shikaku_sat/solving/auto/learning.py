"""Clause learning on a region's formula, with and without guesses."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

from shikaku_sat.backends.base import Attempt
from shikaku_sat.encoders.support.base import Choices
from shikaku_sat.puzzle.checker import checked_solution
from shikaku_sat.search.beliefs import Beliefs
from shikaku_sat.search.table import OnDemand
from shikaku_sat.solving.auto import thresholds
from shikaku_sat.solving.auto.turns import Findings, RegionState, Signal, Strategy, TickAccount
from shikaku_sat.solving.enumeration import LoadedFormula
from shikaku_sat.solving.plan import Plan

# For each clue, its candidates' likelihoods as shares of the greatest.
Guess = list[list[float]]


@dataclass(frozen=True)
class WithPlan(Strategy):
    plan: Plan

    def load(self) -> None:
        self.plan.backend.load()

    def load_region(self, state: RegionState) -> LoadedFormula:
        region = state.region
        return self.plan.seeded(state.seed).loaded(region.puzzle, state.progress, OnDemand(region.table))


class OneFormula(WithPlan):
    """The user's choice of formula, with no budget."""

    def findings(self, state: RegionState) -> Findings:
        region = state.region
        for tiling in self.plan.tilings(region.puzzle, state.progress, region.candidates):
            # The encoder may be anyone's.
            yield checked_solution(region.puzzle, tiling).rectangles
        yield Signal.NO_MORE


class Learning(WithPlan):
    """A solver with budgets, which keeps what it has learnt from turn to turn."""

    def findings(self, state: RegionState) -> Findings:
        with closing(self.load_region(state)) as loaded:
            while True:
                for tiling in islice(state.known, len(loaded.blocked), None):
                    loaded.block(tiling)
                attempt = loaded.attempt((), int(state.budget / state.ticks_per_conflict))
                if attempt.model is None:
                    yield Signal.TURN_OVER if attempt.core is None else Signal.NO_MORE
                    continue
                tiling = loaded.decode(attempt.model)
                yield tiling
                if tiling not in state.known:
                    # It is no longer remembered, so this strategy is on its own.
                    loaded.block(tiling)


class Guessing(WithPlan):
    """A first tiling, with the candidates that look unlikely assumed away.

    Each unsatisfiable core takes back its boldest assumptions. Only a refutation that uses no assumption says that
    there is no tiling, so a guess cannot change the verdict.
    """

    def findings(self, state: RegionState) -> Findings:
        region = state.region
        least = max(thresholds.LOOSE_FROM_CANDIDATES, thresholds.LOOSE_CANDIDATES_PER_CLUE * len(region.indices))
        if region.size() >= least:
            account = TickAccount(state, thresholds.LOOSE_GUESSING_SHARE, thresholds.LOOSE_GUESSING_HEAD_START)
        else:
            account = TickAccount(state, thresholds.GUESSING_SHARE)
        if not (yield from account.wait_for(state.load_ticks)):
            return
        account.ticks -= state.load_ticks
        with closing(self.load_region(state)) as loaded:
            for step in _steps(state, loaded):
                if step.attempt.model is not None:
                    yield loaded.decode(step.attempt.model)
                elif step.attempt.core == []:
                    yield Signal.NO_MORE
                account.ticks -= step.ticks
                if not (yield from account.wait_for(0)):
                    return


class _Step(NamedTuple):
    """A short piece of work, after which the turn may pass."""

    ticks: float
    attempt: Attempt = Attempt()


def _steps(state: RegionState, loaded: LoadedFormula) -> Iterator[_Step]:
    """Ever bolder guesses, then afresh and slower. One can be unlucky for very long, so each gets a budget."""
    region, conflicts = state.region, thresholds.FIRST_CONFLICTS_PER_GUESS
    attempt = loaded.attempt((), thresholds.CONFLICTS_BEFORE_GUESSING)
    yield _Step(loaded.conflicts * state.ticks_per_conflict, attempt)
    beliefs = Beliefs(region.table, region.cells)
    for restart in count(1):
        beliefs.restart(restart + state.seed)
        trust = thresholds.FIRST_TRUST
        for goal in thresholds.TRUST_AT_GUESSES:
            while trust < goal:
                trust += thresholds.TRUST_PER_ROUND / restart
                beliefs.run_round(trust)
                state.progress.add(belief_rounds=1)
                yield _Step(thresholds.BELIEF_TICKS_PER_CANDIDATE * region.size())
            yield from _try_guess(loaded, beliefs.shares(), conflicts, state.ticks_per_conflict)
            conflicts += conflicts // 5 + 1


def _try_guess(loaded: LoadedFormula, guess: Guess, conflicts: int, ticks_per_conflict: float) -> Iterator[_Step]:
    cutoff_of = _assume(loaded, guess)
    assumptions = list(cutoff_of)
    while conflicts > 0:
        before = loaded.conflicts
        attempt = loaded.attempt(list(cutoff_of), conflicts)
        used = loaded.conflicts - before
        conflicts -= used
        yield _Step(used * ticks_per_conflict + len(cutoff_of) * thresholds.TICKS_PER_ASSUMPTION, attempt)
        if not attempt.core:
            break
        boldest = max(cutoff_of[assumption] for assumption in attempt.core)
        for assumption in set(attempt.core):
            if cutoff_of[assumption] == boldest:
                del cutoff_of[assumption]
    # The guess's clauses go, and what was learnt without them stays.
    loaded.session.add_clauses([(-assumption,) for assumption in assumptions])


def _assume(loaded: LoadedFormula, guess: Guess) -> dict[int, float]:
    """New variables that each rule out one clue's candidates below one cutoff, with that cutoff."""
    assert isinstance(loaded.projection, Choices)
    cutoff_of, clauses = {}, []
    for cutoff in reversed(thresholds.CUTOFFS):
        for variable_of, shares in zip(loaded.projection.variable_of, guess, strict=True):
            unlikely = [
                variable for variable, share in zip(variable_of.values(), shares, strict=True) if share < cutoff
            ]
            if unlikely:
                assumption = loaded.new_variable()
                clauses += [(-assumption, -variable) for variable in unlikely]
                cutoff_of[assumption] = cutoff
    loaded.session.add_clauses(clauses)
    return cutoff_of
