"""What a search gives as it goes: tilings, and running totals."""

from collections.abc import Callable, Generator

from shikaku_sat.puzzle.model import Tiling

Tilings = Generator[Tiling, None, None]
OnEncoded = Callable[[dict[str, float]], object]


class Stats(dict[str, float]):
    """Running totals over one job."""

    def __init__(self, on_encoded: OnEncoded | None = None) -> None:
        """`on_encoded` hears them when a formula is ready, so that a kill during its search does not lose its size."""
        self.on_encoded = on_encoded
        # The member of a portfolio whose totals these are.
        self.winner: str | None = None

    def add(self, **amounts: float) -> None:
        for key, amount in amounts.items():
            self[key] = self.get(key, 0) + amount
