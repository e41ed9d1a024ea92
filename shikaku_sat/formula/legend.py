"""What a formula's variables mean and which rule each constraint states, for people to read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from shikaku_sat.formula.model import BooleanFormula, Formula

T = TypeVar("T")


class Legend:
    """It knows a constraint by its identity, so it still holds after repeats are dropped or the order is shuffled."""

    def __init__(self) -> None:
        self.names: dict[int, str] = {}
        # A constraint's rule, and how much of a list has been noted. Each is kept, or its id could pass to another.
        self._rules: dict[int, tuple[object, str]] = {}
        self._noted: dict[int, tuple[object, int]] = {}

    def note(self, formula: Formula, rule: str) -> None:
        """The constraints that were added since the last note state this rule."""
        lists: list[Sequence[object]]
        lists = [formula.clauses, formula.exactly] if isinstance(formula, BooleanFormula) else [formula.choices]
        for constraints in lists:
            _, noted = self._noted.get(id(constraints), (None, 0))
            for constraint in constraints[noted:]:
                self._rules.setdefault(id(constraint), (constraint, rule))
            self._noted[id(constraints)] = constraints, len(constraints)

    def rule_of(self, constraint: object) -> str:
        return self._rules[id(constraint)][1]


def lines_of(constraints: Iterable[T], line: Callable[[T], str], legend: Legend | None, mark: str) -> Iterator[str]:
    """A line for each constraint. With a legend, a comment that starts with `mark` heads each group."""
    if legend is None:
        yield from map(line, constraints)
        return
    heading = None
    for constraint in constraints:
        if legend.rule_of(constraint) != heading:
            heading = legend.rule_of(constraint)
            yield f"{mark} rule {heading}\n"
        yield line(constraint)
