"""The budget for making one puzzle."""

from collections.abc import Iterator

from shikaku_sat.errors import Cause, CutShortError

MAX_ROUNDS = 20_000


class Rounds:
    """In rounds, not seconds, so that a seed gives the same outcome on any machine."""

    def __init__(self) -> None:
        self.left = MAX_ROUNDS

    def up_to(self, most: int) -> Iterator[None]:
        """Spends a round for each turn of a loop."""
        for _ in range(most):
            if self.left <= 0:
                return
            self.left -= 1
            yield

    def given_up(self, problem: str) -> CutShortError:
        return CutShortError(f"gave up after {MAX_ROUNDS:,} rounds: {problem}", Cause.TIMEOUT)
