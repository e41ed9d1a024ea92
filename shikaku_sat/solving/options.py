"""The options of solving. The library, the commands, the service and studies all fill in this one record."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shikaku_sat.errors import UsageError, unknown_name
from shikaku_sat.runtime.limits import Limits, checked_limits, whole_number

# Each table is imported only when an option names something in it, so that a plain `solve` starts fast.
if TYPE_CHECKING:
    from shikaku_sat.backends.base import Backend
    from shikaku_sat.encoders.support.base import Encoder, Given
    from shikaku_sat.formula.cardinality.methods import CardinalityMethod, Method

# These two backends are engines of our own, and not solvers.
AUTO, PORTFOLIO = ENGINES = "auto", "portfolio"


@dataclass(frozen=True)
class SolveOptions:
    """Making one checks each option. Whether a backend and a formula go together is for `plan.py` to say."""

    backend: str | Backend = AUTO
    # With None for any of these three, the backend or the file format chooses.
    encoding: str | Encoder | None = None
    cardinality: str | CardinalityMethod | None = None
    presolve: bool | None = None
    # A program to run in place of a backend, and the format that it reads.
    solver_command: str | None = None
    solver_format: str | None = None
    # 2 tests uniqueness, 1 skips that, and 0 lists all.
    max_solutions: int = 2
    timeout: float | None = None
    memory: int | None = None
    # How integers are written for Z3 or in SMT-LIB.
    logic: str | None = None
    # How many of a portfolio's solvers run at once. With None, there is one for each core.
    jobs: int | None = None
    # If the caller has the formula already, then `encoding` and `presolve` say how that was made.
    given: Given | None = None

    # What the options name. `solver` is None for `auto` and `portfolio`.
    solver: Backend | None = field(init=False, repr=False, compare=False)
    encoder: Encoder | None = field(init=False, repr=False, compare=False)
    method: Method | None = field(init=False, repr=False, compare=False)
    limits: Limits = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.solver_command is None and self.solver_format is not None:
            raise UsageError("a solver format goes with a solver command")
        if self.solver_command is not None and self.backend != AUTO:
            raise UsageError("give either a backend or a solver command, not both")
        if self.logic is not None:
            from shikaku_sat.formula.files.smtlib import LOGICS

            object.__setattr__(self, "logic", str(self.logic).upper())
            if self.logic not in LOGICS:
                raise unknown_name("logic", self.logic, LOGICS)
        if self.jobs is not None:
            if self.backend != PORTFOLIO:
                raise UsageError("jobs is the number of solvers that race, so it goes with the portfolio backend")
            object.__setattr__(self, "jobs", whole_number("jobs", self.jobs, 1))
        # The class is frozen, so these are set past its guard. Looking one up refuses it if it is wrong.
        vars(self).update(
            solver=self._solver(),
            encoder=self._encoder(),
            method=self._method(),
            limits=checked_limits(self.timeout, self.memory),
            max_solutions=whole_number("max_solutions", self.max_solutions, 0),
        )

    def _solver(self) -> Backend | None:
        if self.solver_command is not None:
            from shikaku_sat.backends.command import Command

            return Command(self.solver_command, self.solver_format, self.logic)
        if self.backend in ENGINES:
            return None
        from shikaku_sat.backends.registry import BACKENDS

        return BACKENDS.find(self.backend, also_known=ENGINES)

    def _encoder(self) -> Encoder | None:
        if self.encoding is None:
            return None
        from shikaku_sat.encoders.registry import ENCODERS

        return ENCODERS.find(self.encoding)

    def _method(self) -> Method | None:
        if self.cardinality is None:
            return None
        from shikaku_sat.formula.cardinality.methods import KNOWN_METHODS, as_method

        return as_method(KNOWN_METHODS.find(self.cardinality))
