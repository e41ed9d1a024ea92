"""What a rule of the ladder is."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from shikaku_sat.explaining.state import Deduction


class Rule(ABC):
    name: str

    @abstractmethod
    def deductions(self) -> Iterator[Deduction]:
        """Those that are open now. Take one or all, and apply what you take before asking again."""

    def find(self) -> Deduction | None:
        return next(self.deductions(), None)
