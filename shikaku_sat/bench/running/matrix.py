"""The runs of a bench: instances x backends x encodings x cardinality methods x repeats."""

import io
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import product, zip_longest
from modulefinder import ModuleFinder
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from shikaku_sat.backends.base import Backend, Options
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.bench.results.instances import Instance
from shikaku_sat.bench.results.lines import configuration_key
from shikaku_sat.bench.results.verdicts import Claim
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.encoders.support.base import Encoder
from shikaku_sat.errors import ShikakuError, UsageError
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.cardinality.lowering import NO_QUIRKS
from shikaku_sat.formula.cardinality.methods import KNOWN_METHODS, METHODS, NATIVE, CardinalityMethod
from shikaku_sat.formula.model import BOOLEAN_KINDS, as_boolean
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import without_folders
from shikaku_sat.runtime.limits import Limits
from shikaku_sat.runtime.workers.pool import Pool, call
from shikaku_sat.solving.enumeration import Engine
from shikaku_sat.solving.formula import Recipe, build
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import MismatchError, Plan, backend_for_auto
from shikaku_sat.solving.solve import make_engine

_DEFAULT_BACKENDS = ("glucose", "cadical", "kissat", "minicard")
_DEFAULT_ENCODINGS = ("cover", "reach")

_NO_PLUGIN_CODE = {*sys.stdlib_module_names, "shikaku_sat"}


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
        return [fingerprint(Plan(each.engine.backend, each.engine.recipe).plugins()) for each in self.configurations]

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


def without_idle_methods(
    configurations: Sequence[Configuration],
    instances: Sequence[Instance],
    limits: Limits,
    notify: Callable[[str], None],
) -> list[Configuration]:
    """An encoder that has only clauses gives one formula under every method. Only the first of those is kept."""
    kept, seen = [], set()
    needs_a_method: dict[str, bool] = {}
    for configuration in configurations:
        identity = configuration.identity() | {"cardinality": None}
        key, recipe = configuration_key(identity), configuration.engine.recipe
        if configuration.is_crossed and recipe.method and key in seen:
            formula = configuration_key(identity | {"backend": None, "options": {}})
            if formula not in needs_a_method:
                needs_a_method[formula] = _needs_a_method(recipe, instances, limits)
                if not needs_a_method[formula]:
                    notify(f"the {recipe.encoder.name} encoding has only clauses, so it runs under one method")
            if not needs_a_method[formula]:
                continue
        seen.add(key)
        kept.append(configuration)
    return kept


def _needs_a_method(recipe: Recipe, instances: Sequence[Instance], limits: Limits) -> bool:
    """A plugin may have cardinality constraints for some puzzles only, so each is tried until one has."""
    whole = recipe._replace(method=METHODS[NATIVE], quirks=NO_QUIRKS)
    try:
        with closing(Pool()) as pool, pool.assign():
            return any(call(_has_cardinalities, each.puzzle, whole, limits=limits) for each in instances)
    except ShikakuError:
        # The runs will record what went wrong.
        return True


def _has_cardinalities(puzzle: Puzzle, recipe: Recipe) -> bool:
    return flat_parts(as_boolean(build(puzzle, recipe).formula)).cardinalities.count > 0


class _Describer(pickle.Pickler):
    """It writes an object's fields in a way that is the same in every process, and notes whose code it has."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self.modules: set[str] = set()

    def persistent_id(self, value: Any) -> str | None:
        if isinstance(value, type | FunctionType):
            # A file's module is named after its path, and moving a file does not change it.
            self.modules.add(value.__module__)
            return value.__qualname__
        return repr(sorted(map(repr, value))) if isinstance(value, set | frozenset) else None


def fingerprint(plugins: Sequence[object]) -> str | None:
    """A hash of what they are made of, so that an edited one runs again and its results are kept apart."""
    if not plugins:
        return None
    described = io.BytesIO()
    describer = _Describer(described)
    # What does not pickle cannot be run either, and gets its message then.
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        describer.dump(list(plugins))
    sources = {path for module in describer.modules for path in _source_files(module)}
    # Git may change the ends of lines from one machine to the next.
    contents = sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in sources if path.is_file())
    return "sha256 " + sha256(b"\0".join([described.getvalue(), *contents])).hexdigest()[:16]


def _source_files(module: str) -> Iterable[Path]:
    """All of its package; or, for a single file, that and the files beside it that it imports."""
    top = module.partition(".")[0]
    if top in _NO_PLUGIN_CODE:
        return ()
    if folders := getattr(sys.modules.get(top), "__path__", None):
        return [path for folder in folders for path in Path(folder).rglob("*.py")]
    file = Path(getattr(sys.modules.get(top), "__file__", None) or "")
    if file.suffix != ".py" or file.parent.name in ("site-packages", "dist-packages"):
        return [file]
    finder = ModuleFinder([str(file.parent)], excludes=list(_NO_PLUGIN_CODE))
    # It cannot follow a package that has no `__init__.py`, and keeps what it has found by then.
    with suppress(SyntaxError, ImportError, AttributeError, OSError):
        finder.run_script(str(file))
    return [file, *(Path(name) for each in finder.modules.values() if (name := getattr(each, "__file__", None)))]
