"""The runs of a bench: instances x backends x encodings x cardinality methods x repeats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, product
from typing import Any, NamedTuple

from shikaku_sat.backends.base import Backend, Options
from shikaku_sat.backends.command import Command
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.bench.instances import Instance
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.errors import UsageError
from shikaku_sat.formula.model import BOOLEAN_KINDS
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.limits import Limits
from shikaku_sat.solving.catalogue import make_engine
from shikaku_sat.solving.engine import Engine
from shikaku_sat.solving.plan import AUTO, MismatchError, find_backend

_DEFAULT_BACKENDS = ("glucose", "cadical", "kissat", "minicard")
_DEFAULT_ENCODINGS = ("cover", "reach")


class Configuration(NamedTuple):
    engine: Engine
    # A study's name for it, and the solver's own options, which `engine` already has.
    label: str | None = None
    options: Options | None = None

    def identity(self) -> dict[str, Any]:
        return {**self.engine.choices, "options": dict(self.options or {})}


class Task(NamedTuple):
    puzzle: Puzzle
    engine: Engine
    limits: Limits
    # The fields of its line that are known before it runs.
    heading: dict[str, Any]


def combinations(
    backends: Sequence[str | Backend],
    encodings: Sequence[str | Encoder],
    methods: Sequence[str],
    commands: Sequence[str],
    formats: Sequence[str],
    presolve: bool | None,
) -> tuple[list[Configuration], list[str]]:
    """The combinations that work, and the names of those that do not."""
    solvers = [each if each == AUTO else find_backend(each) for each in backends if each != "all"]
    solvers += _outside_solvers(commands, formats)
    if "all" in backends:
        solvers += [backend for backend in BACKENDS.everything() if not backend.missing()]
    encoders = [ENCODERS.find(each) for each in encodings]
    if not solvers:
        encoders = encoders or [ENCODERS.find(each) for each in _DEFAULT_ENCODINGS]
        solvers += _default_backends(encoders)
    _refuse_namesakes("backends", [each for each in solvers if isinstance(each, Backend)])
    _refuse_namesakes("encodings", encoders)
    engines: dict[tuple[object, ...], Engine] = {}
    skipped, errors = [], []
    for solver, encoder, method in product(
        solvers, [*encoders] if encoders else [None], [*methods] if methods else [None]
    ):
        boolean = encoder is None or encoder.kind in BOOLEAN_KINDS
        try:
            engine = make_engine(solver, encoder, method if boolean else None, presolve)
        except MismatchError as error:
            errors.append(error)
            skipped.append("/".join(getattr(part, "name", str(part)) for part in (solver, encoder, method) if part))
        else:
            engines.setdefault(tuple(engine.choices.values()), engine)
    if not engines:
        raise errors[0]
    return list(map(Configuration, engines.values())), skipped


def _outside_solvers(commands: Sequence[str], formats: Sequence[str]) -> list[Backend]:
    if formats and not commands:
        raise UsageError("a solver format goes with a solver command")
    if len(formats) not in (0, 1, len(commands)):
        raise UsageError(f"give one solver format for all {len(commands)} solver commands, or one for each")
    return list(map(Command, commands, cycle(formats or ["dimacs"])))


def _default_backends(encoders: Sequence[Encoder]) -> list[Backend]:
    """The usual ones, and one more for each encoder that none of them takes."""
    chosen = [backend for backend in map(find_backend, _DEFAULT_BACKENDS) if not backend.missing()]
    for encoder in encoders:
        if not any(encoder.kind in backend.kinds for backend in chosen):
            chosen.append(next(backend for backend in BACKENDS.built_in if encoder.kind in backend.kinds))
    return chosen


def _refuse_namesakes(what: str, things: Sequence[Backend | Encoder]) -> None:
    """Results know each only by its name, and an encoder's version. The same thing given twice is run once."""
    by_name: dict[tuple[str, int], Backend | Encoder] = {}
    for thing in things:
        first = by_name.setdefault((thing.name, thing.version if isinstance(thing, Encoder) else 0), thing)
        if first is not thing and (type(first) is not type(thing) or vars(first) != vars(thing)):
            raise UsageError(f"two different {what} have the name {thing.name!r}; give each a name of its own")


@dataclass
class Matrix:
    instances: Sequence[Instance]
    configurations: Sequence[Configuration]
    seeds: range
    limits: Limits
    max_solutions: int

    def __len__(self) -> int:
        return len(self.instances) * len(self.configurations) * len(self.seeds)

    def __iter__(self) -> Iterator[Task]:
        versions = [each.engine.backend.version() for each in self.configurations]
        # Configurations take turns, so a slow spell on the machine or an early stop hits all alike.
        for seed, instance in product(self.seeds, self.instances):
            for configuration, version in zip(self.configurations, versions, strict=True):
                heading = {
                    **instance.description(),
                    **configuration.identity(),
                    "label": configuration.label,
                    "seed": seed,
                    "timeout": self.limits.timeout,
                    "memory": self.limits.memory,
                    "max_solutions": self.max_solutions,
                    "versions": {"solver": version},
                }
                yield Task(instance.puzzle, configuration.engine.seeded(seed), self.limits, heading)
