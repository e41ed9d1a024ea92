"""python-sat's solvers as backends. Their options are checked here, as most would ignore a wrong one in silence."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from shikaku_sat.backends.base import Attempt, Backend, Options, Session
from shikaku_sat.backends.pysat.loader import Loader, mentions
from shikaku_sat.errors import Cause, CutShortError, UsageError, did_you_mean
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.model import BooleanFormula, Formula, as_boolean
from shikaku_sat.formula.terms import Clause, Model, blocking_clause
from shikaku_sat.runtime.interrupts import reraise_interrupt
from shikaku_sat.runtime.workers.scratch import require_disk_space

# CaDiCaL takes its budget as a C int.
_MAX_BUDGET = 2**31 - 1

# Under Wine, Kissat crashes on four clauses, with python-sat alone.
# For CaDiCaL 3, see github.com/pysathq/pysat/issues/222.
_CRASHES = "python-sat's Windows build of it crashes; run the program itself with --solver-command"
_NOT_ON_WINDOWS = {"ergo": "python-sat does not build it on Windows", "kissat404": _CRASHES, "cadical300": _CRASHES}

# For each solver, each option's least and greatest number and the words that it takes, from the solver's own table.
_RANGES = Path(__file__).with_name("options.json")


@dataclass
class PySat(Backend):
    name: str
    aliases: tuple[str, ...] = ()
    # The prefix of the solver's functions in python-sat's C module, where it is not the name.
    prefix: str | None = None
    incremental: bool = True
    native_cardinality: bool = False
    native_inequalities: bool = True
    proofs: bool = False
    assumptions: bool = True
    budgets: bool = True
    # Whether it can assume only the variables that its clauses mention.
    needs_mentions: bool = False
    module: str | None = "pysat.solvers"
    distribution: str | None = "python-sat"
    extra: str | None = None
    options: Options = field(default_factory=dict)

    def start(self, formula: Formula, *, with_proof: bool = False) -> "PySatSession":
        return PySatSession(self, as_boolean(formula), with_proof)

    def refute(self, formula: Formula) -> list[str] | None:
        # python-sat keeps the proof in a temporary file.
        require_disk_space()
        with self.start(formula, with_proof=True) as session:
            return session.proof() if session.solve() is None else None

    def with_options(self, options: Options) -> Backend:
        check_options(self.name, options)
        return replace(self, options=dict(options))

    def missing(self) -> str | None:
        if sys.platform == "win32" and self.name in _NOT_ON_WINDOWS:
            return _NOT_ON_WINDOWS[self.name]
        return super().missing()

    def load(self) -> None:
        import pysat.card
        import pysat.solvers  # noqa: F401

        super().load()


class PySatSession(Session):
    def __init__(self, backend: PySat, formula: BooleanFormula, with_proof: bool) -> None:
        from pysat.solvers import Solver

        self._variables, self._budgeted = formula.variables, False
        self._solver = Solver(name=backend.name, **({"with_proof": True} if with_proof else {}))
        # CaDiCaL takes options only before its first clause. Ergo's Jeroslow-Wang mode weighs the clauses it has.
        configure(self._solver, backend.options)
        self.loader = Loader(self._solver.solver, backend.prefix or backend.name, formula.variables)
        clauses, cardinalities = flat_parts(formula)
        if not clauses.count:
            # maplesat crashes on a formula with no variables.
            self.add_clauses([(1, -1)])
        self.loader.load_clauses(clauses)
        if backend.needs_mentions:
            self.add_clauses(mentions(formula))
        self.loader.load_cardinalities(cardinalities)
        if "jw-mode" in backend.options:
            configure(self._solver, {"jw-mode": backend.options["jw-mode"]})

    def add_clauses(self, clauses: Iterable[Clause]) -> None:
        self.loader.load_lists(clauses)

    def solve(self) -> Model | None:
        return self._model() if self._decide((), None) else None

    def attempt(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Attempt:
        satisfiable = self._decide(assumptions, conflicts)
        if satisfiable is None:
            return Attempt()
        if satisfiable:
            return Attempt(model=self._model())
        return Attempt(core=(self._solver.get_core() or []) if assumptions else [])

    def _decide(self, assumptions: Sequence[int], conflicts: int | None) -> bool | None:
        # Once there has been a budget, the plain `solve` of several solvers answers False for "gave up".
        self._budgeted = self._budgeted or conflicts is not None
        if self._budgeted:
            self._solver.conf_budget(-1 if conflicts is None else min(max(1, conflicts), _MAX_BUDGET))
        solve = self._solver.solve_limited if self._budgeted else self._solver.solve
        try:
            satisfiable: bool | None = solve(assumptions=assumptions)
        except Exception as error:
            # An interrupted solver can hang when it is deleted, so it is left to leak.
            self._solver.solver.delete = lambda: None
            reraise_interrupt(error)
        if satisfiable is None and conflicts is None:
            raise CutShortError("the solver gave up without an answer", Cause.CRASH)
        return satisfiable

    def _model(self) -> Model:
        # Models stop at the highest variable that a clause uses.
        model: list[int] = self._solver.get_model() or []
        return model + [0] * (self._variables - len(model))

    def exclude(self, values: Sequence[tuple[int, int]]) -> None:
        self.add_clauses([blocking_clause(values)])

    def proof(self) -> list[str]:
        lines = list(self._solver.get_proof())
        require_disk_space()
        return lines

    def statistics(self) -> Mapping[str, int]:
        with suppress(NotImplementedError):
            totals = self._solver.accum_stats() or {}
            return {key: totals[key] for key in ("conflicts", "decisions") if key in totals}
        return {}

    def close(self) -> None:
        self._solver.delete()


GLUCOSE = PySat("glucose4", ("glucose",), "glucose41", proofs=True)

# cadical300 and maplesat write proofs too, but theirs do not always verify.
BACKENDS = (
    PySat("cadical103", proofs=True),
    PySat("cadical153", proofs=True),
    PySat("cadical195", ("cadical",), proofs=True),
    PySat("cadical300"),
    PySat(
        "cryptominisat5",
        ("cryptominisat",),
        budgets=False,
        needs_mentions=True,
        module="pycryptosat",
        distribution="pycryptosat",
        extra="cryptominisat",
    ),
    PySat("ergo", proofs=True),
    PySat("gluecard3", native_cardinality=True, proofs=True),
    PySat("gluecard4", ("gluecard",), "gluecard41", native_cardinality=True, proofs=True),
    PySat("glucose3", proofs=True),
    GLUCOSE,
    PySat("glucose42", prefix="glucose421", proofs=True),
    PySat("kissat404", ("kissat",), incremental=False, assumptions=False, budgets=False),
    PySat("lingeling", proofs=True, budgets=False, needs_mentions=True),
    PySat("maplechrono", proofs=True),
    PySat("maplecm", proofs=True),
    PySat("maplesat", ("maple",)),
    PySat("mergesat3", ("mergesat",)),
    PySat("minicard", native_cardinality=True),
    PySat("minisat22", ("minisat",)),
    PySat("minisat-gh", ("minisatgh",), "minisatgh"),
    PySat("minisatep", ("minisat-ep",)),
)


def option_ranges() -> dict[str, dict[str, list[float | str]]]:
    ranges: dict[str, dict[str, list[float | str]]] = json.loads(_RANGES.read_text())
    return ranges


def check_options(solver: str, options: Options) -> None:
    ranges = option_ranges()
    if solver not in ranges:
        raise UsageError(f"backend {solver} has no options; these do: {', '.join([*ranges, 'z3', 'cpsat'])}")
    for name, value in options.items():
        if name not in ranges[solver]:
            raise UsageError(f"backend {solver} has no option {name!r}{did_you_mean(name, ranges[solver])}")
        # A trial on a small puzzle would not show this one.
        if name == "factor" and value:
            raise UsageError(f"the option factor makes {solver} add variables of its own, and python-sat then aborts")
        if wanted := _wanted_instead(value, ranges[solver][name]):
            raise UsageError(f"the option {name} of {solver} must be {wanted}, not {value!r}")
    _try_options(solver, options)


def _wanted_instead(value: float | str, allowed: list[float | str]) -> str | None:
    words = [each for each in allowed if isinstance(each, str)]
    numbers = [each for each in allowed if not isinstance(each, str)]
    if value in words:
        return None
    if not numbers:
        return " or ".join(words)
    least, most = numbers
    if not isinstance(value, str) and isinstance(value, int | type(least)) and least <= value <= most:
        return None
    return " or ".join([f"from {least} to {most}", *words])


def _try_options(name: str, options: Options) -> None:
    from pysat.solvers import Solver

    with Solver(name=name) as solver:
        try:
            configure(solver, options)
        except Exception as error:
            raise UsageError(f"backend {name} refuses its options: {error}") from None


def configure(solver: Any, options: Options) -> None:
    # One at a time, because Glucose 4.2's wrapper obeys only the first that it is given. A preset goes first.
    for name in sorted(options, key=lambda name: name != "emulate"):
        solver.configure({name: options[name]})
