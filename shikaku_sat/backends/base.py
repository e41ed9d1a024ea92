"""What a backend is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple, Self

from shikaku_sat.errors import UsageError, install_hint
from shikaku_sat.formula.model import BOOLEAN_KINDS, Formula, Kind
from shikaku_sat.formula.terms import Model

Options = Mapping[str, bool | int | float | str]


class Attempt(NamedTuple):
    """A model; or else the assumptions that rule one out; or, when the budget ran out, neither."""

    model: Model | None = None
    # Empty if the formula has no model whatever is assumed.
    core: list[int] | None = None


class Session(ABC):
    """One solver holding one formula."""

    @abstractmethod
    def solve(self) -> Model | None:
        """A value for every variable, or None if there is no model. If unsure, raise CutShortError."""

    def exclude(self, values: Sequence[tuple[int, int]]) -> None:
        """Forbid this combination of (variable, value). Only incremental backends are asked to."""
        raise NotImplementedError

    def attempt(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Attempt:
        """Solve with these literals true, for about this many conflicts. Each needs the backend to declare it."""
        raise NotImplementedError

    def add_clauses(self, clauses: Iterable[Any]) -> None:
        """Only backends with `assumptions` are asked to. The clauses may bring in new variables."""
        raise NotImplementedError

    def statistics(self) -> Mapping[str, float]:
        """Totals so far, such as `conflicts` and `decisions`. `solver_seconds` replaces the time of its calls."""
        return {}

    def close(self) -> None:  # noqa: B027
        """Free what the solver holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Backend(ABC):
    """A solver, and what it can do. It must pickle, because it is sent to worker processes."""

    name: str
    aliases: tuple[str, ...] = ()
    kinds: frozenset[Kind] = BOOLEAN_KINDS
    # A backend that is not incremental is started afresh after each blocking clause.
    incremental: bool = False
    # Whether it takes "exactly k" whole, and whether it then also takes "at most k" and "at least k" whole.
    native_cardinality: bool = False
    native_inequalities: bool = False
    # False for an engine that cannot take cardinality constraints as clauses.
    takes_clauses: bool = True
    # Whether it implements `refute`.
    proofs: bool = False
    # Whether its sessions have `attempt` with assumptions and cores, and `add_clauses`.
    assumptions: bool = False
    # Whether they have those for integer formulas too. An added clause may then hold comparisons beside literals.
    integer_assumptions: bool = False
    # Whether its sessions have `attempt` with a budget of conflicts.
    budgets: bool = False
    # Whether its "no model" is only another program's word, so that results say they are not verified.
    outside: bool = False
    # The module it imports, the distribution that has it, and the extra of ours that installs that.
    module: str | None = None
    distribution: str | None = None
    extra: str | None = None

    @abstractmethod
    def start(self, formula: Formula) -> Session:
        """Load a formula of one of its `kinds`, with cardinality constraints only if it takes them."""

    def refute(self, formula: Formula) -> list[str] | None:
        """The lines of a DRAT proof that the formula has no model, or None if it has one."""
        raise NotImplementedError

    def with_options(self, options: Options) -> "Backend":
        """The same solver, with these settings of its own. Raise UsageError for any that it would not obey."""
        raise UsageError(f"backend {self.name} has no options")

    def missing(self) -> str | None:
        """What to do if it cannot run here."""
        if self.module and self.extra and find_spec(self.module.partition(".")[0]) is None:
            return install_hint(self.extra)
        return None

    def load(self) -> None:
        """Do the slow imports now, so that they stay out of time limits and measurements."""
        if self.module:
            import_module(self.module)

    def version(self) -> str | None:
        from importlib.metadata import version

        return f"{self.distribution} {version(self.distribution)}" if self.distribution else None
