"""What a search gives as it goes: tilings, and running totals."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from time import perf_counter

from shikaku_sat.puzzle.model import Tiling

Tilings = Generator[Tiling, None, None]
OnEncoded = Callable[[dict[str, float]], object]
# The one key of a note that says that scrambling begins. The next note comes when it is over.
SCRAMBLING = "scrambling"


class Stats(dict[str, float]):
    """Running totals over one job."""

    def __init__(self, on_encoded: OnEncoded | None = None) -> None:
        """`on_encoded` hears them when a formula is ready, so that a kill during its search does not lose its size."""
        self.on_encoded = on_encoded
        # The member of a portfolio whose totals these are.
        self.winner: str | None = None

    @contextmanager
    def scrambling(self) -> Iterator[None]:
        """It is no part of a solver's job, so a bench leaves its time out."""
        started = perf_counter()
        if self.on_encoded:
            self.on_encoded({SCRAMBLING: 1})
        yield
        self.add(scramble_seconds=perf_counter() - started)

    def add(self, **amounts: float) -> None:
        for key, amount in amounts.items():
            self[key] = self.get(key, 0) + amount
