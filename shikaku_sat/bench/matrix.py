"""The runs of a bench: instances x backends x encodings x cardinality methods x repeats."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product, zip_longest
from typing import Any, NamedTuple

from shikaku_sat.backends.base import Backend, Options
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.bench.fingerprint import fingerprint
from shikaku_sat.bench.instances import Instance
from shikaku_sat.bench.verdicts import Claim
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.errors import UsageError
from shikaku_sat.formula.methods import KNOWN_METHODS, CardinalityMethod
from shikaku_sat.formula.model import BOOLEAN_KINDS
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.limits import Limits
from shikaku_sat.runtime.paths import without_folders
from shikaku_sat.solving.choosing import make_engine
from shikaku_sat.solving.engine import Engine
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import MismatchError, backend_for_auto

_DEFAULT_BACKENDS = ("glucose", "cadical", "kissat", "minicard")
_DEFAULT_ENCODINGS = ("cover", "reach")


class Configuration(NamedTuple):
    engine: Engine
    # A study's name for it, and the solver's own options, which `engine` already has.
    label: str | None = None
    options: Options | None = None
    # Whether it is one of several combinations that were asked for together.
    is_crossed: bool = False

    def identity(self) -> dict[str, Any]:
        return {**self.engine.choices, "options": dict(self.options or {})}


class Task(NamedTuple):
    puzzle: Puzzle
    engine: Engine
    limits: Limits
    # The fields of its line that are known before it runs.
    heading: dict[str, Any]
    # What a manifest says of the puzzle.
    known: Claim | None
    # For the independent check of its verdict.
    check_timeout: float
    # Its line, if the run has been made and only that check is to be made again.
    made: dict[str, Any] | None = None


def combinations(
    backends: Sequence[str | Backend],
    encodings: Sequence[str | Encoder],
    methods: Sequence[str | CardinalityMethod],
    commands: Sequence[str],
    formats: Sequence[str],
    presolve: bool | None,
) -> tuple[list[Configuration], list[str]]:
    """The combinations that work, and the names of those that do not."""
    solvers: list[str | Backend] = [SolveOptions(backend=each).solver or each for each in backends if each != "all"]
    solvers += _outside_solvers(commands, formats)
    if "all" in backends:
        solvers += [backend for backend in BACKENDS.everything() if not backend.missing()]
    encoders = [ENCODERS.find(each) for each in encodings]
    is_default = not solvers
    if is_default:
        encoders = encoders or [ENCODERS.find(each) for each in _DEFAULT_ENCODINGS]
        solvers += _default_backends(encoders)
    _refuse_namesakes("backends", [each for each in solvers if isinstance(each, Backend)])
    _refuse_namesakes("encodings", encoders)
    _refuse_namesakes("cardinality methods", [KNOWN_METHODS.find(each) for each in methods])
    engines: dict[tuple[object, ...], Engine] = {}
    skipped, errors = [], []
    for solver, encoder, method in product(solvers, encoders or (None,), methods or (None,)):
        if is_default and encoder and not _is_default_for(solver, encoder, solvers):
            continue
        options = SolveOptions(solver, encoder, method, presolve)
        if encoder and encoder.kind not in BOOLEAN_KINDS:
            # The methods are meant for the other encodings of the bench.
            options = replace(options, cardinality=None)
        try:
            engine = make_engine(options)
        except MismatchError as error:
            errors.append(error)
            names = (
                solver if isinstance(solver, str) else solver.name,
                encoder.name if encoder else None,
                options.method.name if options.method else None,
            )
            skipped.append("/".join(filter(None, names)))
        else:
            engines.setdefault(tuple(engine.choices.values()), engine)
    if not engines:
        raise errors[0]
    return [Configuration(engine, is_crossed=True) for engine in engines.values()], skipped


def _outside_solvers(commands: Sequence[str], formats: Sequence[str]) -> list[Backend]:
    if commands and len(formats) not in (0, 1, len(commands)):
        raise UsageError(f"give one solver format for all {len(commands)} solver commands, or one for each")
    if len(formats) == 1:
        # With no command the format is kept, so that the options refuse it.
        formats = [formats[0]] * max(1, len(commands))
    pairs = zip_longest(commands, formats)
    solvers = (SolveOptions(solver_command=command, solver_format=format).solver for command, format in pairs)
    return list(filter(None, solvers))


def _default_backends(encoders: Sequence[Encoder]) -> list[Backend]:
    """The usual ones, and one more for each encoder that none of them takes."""
    chosen = [backend for backend in map(BACKENDS.find, _DEFAULT_BACKENDS) if not backend.missing()]
    for encoder in encoders:
        if not any(encoder.kind in backend.kinds for backend in chosen):
            chosen.append(backend_for_auto(SolveOptions(encoding=encoder)))
    return chosen


def _is_default_for(solver: str | Backend, encoder: Encoder, solvers: Sequence[str | Backend]) -> bool:
    """Only those who ask for it get a lowered formula, unless no solver takes the formula as it is."""
    takers = [each for each in solvers if isinstance(each, Backend) and encoder.kind in each.kinds]
    return solver in (takers or [backend_for_auto(SolveOptions(encoding=encoder))])


def _refuse_namesakes(what: str, things: Sequence[Any]) -> None:
    """Results know each only by its name, and an encoder's version. The same thing given twice is run once."""
    by_name: dict[tuple[str, int], Any] = {}
    for thing in things:
        first = by_name.setdefault((thing.name, thing.version if isinstance(thing, Encoder) else 0), thing)
        if first is not thing and (type(first) is not type(thing) or vars(first) != vars(thing)):
            raise UsageError(f"two different {what} have the name {thing.name!r}; give each a name of its own")


@dataclass
class Matrix:
    instances: Sequence[Instance]
    configurations: Sequence[Configuration]
    seeds: range
    # Only its limits and its `max_solutions` count here.
    options: SolveOptions
    scramble: bool
    # By the puzzle's hash.
    known: Mapping[str, Claim]
    check_timeout: float

    @cached_property
    def _fingerprints(self) -> list[str | None]:
        return [fingerprint(each.engine.plan.plugins()) for each in self.configurations]

    def __len__(self) -> int:
        return len(self.instances) * len(self.configurations) * len(self.seeds)

    def __iter__(self) -> Iterator[Task]:
        limits = self.options.limits
        versions = [
            {"solver": each.engine.version(), "plugins": plugins}
            for each, plugins in zip(self.configurations, self._fingerprints, strict=True)
        ]
        # Configurations take turns, so a slow spell on the machine or an early stop hits all alike.
        for seed, instance in product(self.seeds, self.instances):
            for configuration, version in zip(self.configurations, versions, strict=True):
                heading = {
                    **instance.description(),
                    **configuration.identity(),
                    "label": configuration.label and without_folders(configuration.label),
                    "seed": seed,
                    "scramble": self.scramble,
                    "timeout": limits.timeout,
                    "memory": limits.memory,
                    "max_solutions": self.options.max_solutions,
                    "versions": version,
                }
                engine = configuration.engine.seeded(seed, self.scramble)
                yield Task(instance.puzzle, engine, limits, heading, self.known.get(instance.hash), self.check_timeout)
