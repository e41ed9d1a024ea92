"""A first tiling by clause learning, with the candidates that look unlikely assumed away.

Each unsatisfiable core takes back its boldest assumptions. Only a refutation that uses no assumption
says that there is no tiling, so a guess cannot change the verdict.
"""

from collections.abc import Iterator
from itertools import count

from shikaku_sat.backends.base import Attempt
from shikaku_sat.encoders.projections import Choices
from shikaku_sat.search.beliefs import Beliefs
from shikaku_sat.solving.blocking import LoadedFormula
from shikaku_sat.solving.strategies import thresholds
from shikaku_sat.solving.strategies.learning import WithPlan
from shikaku_sat.solving.strategies.turns import Contest, Moves, Signal

# For each clue, its candidates' likelihoods as shares of the greatest.
Guess = list[list[float]]


class Guessing(WithPlan):
    def moves(self, contest: Contest) -> Moves:
        if contest.known:
            return
        loaded = contest.formula(self.plan)
        # One guess can be unlucky for a very long time, so each gets a budget; what was learnt stays.
        conflicts, credit = thresholds.FIRST_CONFLICTS_PER_GUESS, 0.0
        for guess, ticks in _guesses(contest):
            attempt = _try_guess(loaded, guess, conflicts)
            if attempt.model is not None:
                yield loaded.decode(attempt.model)
                return
            if attempt.core == []:
                yield Signal.NO_MORE
            credit -= ticks + conflicts * thresholds.TICKS_PER_CONFLICT
            conflicts += conflicts // 5 + 1
            while (credit := credit + thresholds.GUESSING_SHARE * contest.budget) < 0:
                yield Signal.TURN_OVER
                if contest.known:
                    return


def _guesses(contest: Contest) -> Iterator[tuple[Guess, float]]:
    """Ever bolder, then afresh and slower. Each comes with the ticks that it took."""
    region = contest.region
    beliefs = Beliefs(region.table, region.cells)
    for restart in count(1):
        beliefs.restart(restart + contest.seed)
        trust = thresholds.FIRST_TRUST
        for goal in thresholds.TRUST_AT_GUESSES:
            rounds = 0
            while trust < goal:
                trust += thresholds.TRUST_PER_ROUND / restart
                beliefs.run_round(trust)
                rounds += 1
            contest.stats.add(belief_rounds=rounds)
            yield beliefs.shares(), rounds * region.size() * thresholds.BELIEF_TICKS_PER_CANDIDATE


def _try_guess(loaded: LoadedFormula, guess: Guess, conflicts: int) -> Attempt:
    rung_of = _assume(loaded, guess)
    made, last_conflict = list(rung_of), loaded.counted["conflicts"] + conflicts
    while (attempt := loaded.attempt(list(rung_of), last_conflict - loaded.counted["conflicts"])).core:
        boldest = max(rung_of[assumption] for assumption in attempt.core)
        for assumption in set(attempt.core):
            if rung_of[assumption] == boldest:
                del rung_of[assumption]
    if attempt.model is None:
        loaded.session.add_clauses([(-assumption,) for assumption in made])
    return attempt


def _assume(loaded: LoadedFormula, guess: Guess) -> dict[int, float]:
    """New variables that each rule out one clue's candidates below one rung, with that rung."""
    assert isinstance(loaded.projection, Choices)
    rung_of, clauses = {}, []
    for rung in reversed(thresholds.RUNGS):
        for variable_of, shares in zip(loaded.projection.variable_of, guess, strict=True):
            unlikely = [variable for variable, share in zip(variable_of.values(), shares, strict=True) if share < rung]
            if unlikely:
                loaded.variables += 1
                clauses += [(-loaded.variables, -variable) for variable in unlikely]
                rung_of[loaded.variables] = rung
    loaded.session.add_clauses(clauses)
    return rung_of
