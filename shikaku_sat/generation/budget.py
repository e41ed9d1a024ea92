"""The budget for making one puzzle."""

from collections.abc import Iterator

from shikaku_sat.errors import Cause, CutShortError

# After this many rounds, costlier ways are tried too. An expert 15x15 takes about 250.
_ROUNDS_OF_THE_USUAL_WAY = 2_000


class Budget:
    """It counts rounds of work and not seconds, so that a seed gives the same outcome on any machine."""

    def __init__(self, rounds: int) -> None:
        self.rounds = self.left = rounds

    @property
    def is_in_trouble(self) -> bool:
        """Whether the usual way has failed for long enough that others are worth their cost."""
        return self.rounds - self.left > _ROUNDS_OF_THE_USUAL_WAY

    def up_to(self, most: int) -> Iterator[int]:
        """Like `range`, but it spends a round on each turn, and ends early when none is left."""
        for turn in range(most):
            if self.left <= 0:
                return
            self.left -= 1
            yield turn

    def given_up(self, problem: str) -> CutShortError:
        return CutShortError(f"gave up after {self.rounds:,} rounds: {problem}", Cause.TIMEOUT)
