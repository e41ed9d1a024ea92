"""A study: the configurations, instance sets and sweeps of a comparison, from one TOML file."""

import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, get_args, get_type_hints

from shikaku_sat.bench.results.instances import Instance, instance_of
from shikaku_sat.bench.results.lines import configuration_key
from shikaku_sat.bench.running.matrix import Configuration
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.errors import Cause, InputError, InternalError, UsageError, located, unknown_name
from shikaku_sat.formats.links.reader import is_link
from shikaku_sat.formats.reading import PLAINLY, ReadOptions
from shikaku_sat.formats.sources import load
from shikaku_sat.formula.model import BOOLEAN_KINDS
from shikaku_sat.generation.families import FAMILIES, MIXED, Family
from shikaku_sat.generation.generate import generate
from shikaku_sat.generation.request import parse_size
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import StrPath, read_file
from shikaku_sat.solving.enumeration import start_run
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import MismatchError
from shikaku_sat.solving.solve import make_engine

# Version 1 lacks lists in a configuration, `compare`, `scramble` and decimals in a sweep.
# Version 2 lacks `check_timeout`.
FORMAT_VERSION = 3

Table = dict[str, Any]
Types = Mapping[str, tuple[type, ...]]

_TYPE_NAMES = {int: "a whole number", float: "a decimal", str: "a text", bool: "true or false", list: "a list"}


def _toml_types(annotation: Any) -> tuple[type, ...]:
    types = tuple(each for each in get_args(annotation) or [annotation] if each in _TYPE_NAMES)
    return (int, *types) if float in types else types


# A study gives a plugin by its name, and cannot give a formula, so those classes play no part here.
_CLASSES = dict.fromkeys(["Backend", "Encoder", "CardinalityMethod", "Method", "Given"], object)
_HINTS = get_type_hints(SolveOptions, None, _CLASSES)
_SOLVING: Types = {key: types for key, hint in _HINTS.items() if (types := _toml_types(hint))}
# These options of solving hold for the whole study. Each configuration has its own of the others.
_SETTINGS: Types = {key: _SOLVING[key] for key in ("timeout", "memory", "max_solutions")} | {
    "repeat": (int,),
    "seed": (int,),
    "scramble": (bool,),
    "check_timeout": (int, float),
}
_TOP: Types = {
    "format_version": (int,),
    **_SETTINGS,
    "configuration": (list,),
    "instances": (list,),
    "sweep": (list,),
    "compare": (list,),
}
_CONFIGURATION: Types = {
    "label": (str,),
    **{key: types for key, types in _SOLVING.items() if key not in _SETTINGS},
    "options": (dict,),
}
_INSTANCES: Types = {"label": (str,), "paths": (list, str)}
_SWEEP: Types = {"label": (str,), "family": (str,), "sizes": (list, str, int), "seeds": (list, int)}
# More than this is a slip of the finger, and would take long to generate before anything ran.
_MAX_SWEEP = 1_000_000
# It has several solutions, so the solver is also asked for a model, given a clause and called again.
_TRIAL = Puzzle(2, 4, [(0, 0, 2), (0, 2, 2), (1, 1, 2), (1, 3, 2)])
_TRIAL_SECONDS = 10


def is_study(path: str) -> bool:
    return path.lower().endswith(".toml") and not os.path.isdir(path)


@dataclass(frozen=True)
class Study:
    path: str
    settings: Table
    _tables: Table

    def configurations(self) -> tuple[list[Configuration], list[str]]:
        """With the labels of the combinations that do not work."""
        found: list[Configuration] = []
        skipped: list[str] = []
        # The number of the table that each came from.
        origins: list[int] = []
        for number, (where, table) in enumerate(self._each("configuration"), 1):
            with _blaming(where):
                for configuration in _crossed(table, skipped):
                    _refuse_twin(configuration, zip(origins, found, strict=True))
                    found.append(configuration)
                    origins.append(number)
        if not found:
            raise InputError(f"{self.path}: it has no [[configuration]]")
        return found, skipped

    def pairs(self, configurations: Sequence[Configuration]) -> list[tuple[str, str]]:
        """The labels of the configurations that are to be tested against each other."""
        labels, pairs = [each.label for each in configurations if each.label], []
        with _blaming(f"{self.path}: compare"):
            for pair in self._tables.get("compare", ()):
                if not isinstance(pair, list) or len(pair) != 2 or pair[0] == pair[1]:
                    raise InputError(f'it should list pairs of labels, as in [["A", "B"]], not {pair!r:.40}')
                for label in pair:
                    if label not in labels:
                        raise unknown_name("label", str(label), labels or ["none"])
                pairs.append((pair[0], pair[1]))
        return pairs

    def instances(self, reading: ReadOptions = PLAINLY) -> Iterator[Instance]:
        """Those of the sets, then those of the sweeps."""
        for where, table in self._each("instances"):
            with _blaming(where):
                yield from _listed(table, os.path.dirname(self.path), reading)
        for where, table in self._each("sweep"):
            with _blaming(where):
                yield from _swept(table)

    def _each(self, key: str) -> Iterator[tuple[str, Table]]:
        for number, table in enumerate(self._tables.get(key, ()), 1):
            where = f"{self.path}: [[{key}]] number {number}"
            if not isinstance(table, dict):
                raise InputError(f"{where}: it should be a table")
            yield where, table


def read_study(path: StrPath) -> Study:
    with _blaming(os.fspath(path)):
        text = read_file(path).lstrip("\ufeff")
        try:
            tables = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"it is not TOML: {_odd_space_in(text) or error}") from None
        if (version := tables.get("format_version", FORMAT_VERSION)) not in range(1, FORMAT_VERSION + 1):
            raise InputError(f"this release reads a study's format_version 1 to {FORMAT_VERSION}, not {version!r:.20}")
        _check_keys(tables, _TOP)
        if not tables.get("instances") and not tables.get("sweep"):
            raise InputError("it has no [[instances]] and no [[sweep]]")
    return Study(os.fspath(path), {key: tables[key] for key in _SETTINGS if key in tables}, tables)


def _odd_space_in(text: str) -> str | None:
    """Web pages and word processors put these in, and they look like any other space. TOML allows them in texts."""
    for number, line in enumerate(text.split("\n"), 1):
        if re.search("[\u00a0\u2007\u202f]", re.sub(r"\"[^\"]*\"|'[^']*'|#.*", "", line)):
            return f"line {number} has a no-break space; type an ordinary space in its place"
    return None


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        with located(where):
            yield
    except UsageError as error:
        raise UsageError(f"{where}: {error}") from None


def _check_keys(table: Table, types: Types, required: tuple[str, ...] = ()) -> None:
    for key, value in table.items():
        if key not in types:
            raise unknown_name("key", key, types)
        if type(value) not in types[key]:
            wanted = " or ".join(_TYPE_NAMES.get(each, "a table") for each in types[key])
            if key in ("configuration", "instances", "sweep"):
                wanted = f"written [[{key}]], with double brackets"
            raise InputError(f"{key} should be {wanted}, not {value!r:.40}")
    for key in required:
        if key not in table:
            raise InputError(f"it needs `{key}`")


def _crossed(table: Table, skipped: list[str]) -> list[Configuration]:
    """One for each combination of the values of its lists. Those that do not work are added to `skipped`."""
    factors = {key: _as_list(key, value) for key, value in table.items() if key in _SOLVING and type(value) is list}
    if not factors:
        return [_configuration(table)]
    fixed = {key: value for key, value in table.items() if key not in factors}
    _check_keys(fixed, _CONFIGURATION)
    found: dict[str, Configuration] = {}
    for values in product(*factors.values()):
        chosen = dict(zip(factors, values, strict=True))
        _check_keys(chosen, _CONFIGURATION)
        if "cardinality" in chosen and _has_integers((table | chosen).get("encoding")):
            # The methods are meant for the other encodings.
            del chosen["cardinality"]
        label = " / ".join(filter(None, [table.get("label"), *map(_level_in_words, chosen, chosen.values())]))
        try:
            configuration = _configuration(fixed | chosen | {"label": label})._replace(is_crossed=True)
        except MismatchError as error:
            mismatch = error
            skipped.append(label)
        else:
            found.setdefault(configuration_key(configuration.identity()), configuration)
    if not found:
        raise mismatch
    return list(found.values())


def _has_integers(encoding: str | None) -> bool:
    return encoding is not None and ENCODERS.find(encoding).kind not in BOOLEAN_KINDS


def _level_in_words(key: str, value: object) -> str:
    if isinstance(value, bool):
        return key if value else f"no {key}"
    return str(value)


def _configuration(table: Table) -> Configuration:
    _check_keys(table, _CONFIGURATION)
    if "backend" not in table and "solver_command" not in table:
        raise InputError("it needs `backend` or `solver_command`")
    options = SolveOptions(**{key: value for key, value in table.items() if key in _SOLVING})
    own_options = _flattened(table.get("options", {}))
    if own_options:
        if options.solver is None or options.solver_command:
            raise UsageError("options are for a named backend; a solver command has its own on its line")
        if not options.solver.missing():
            _try_out(options, own_options)
            options = replace(options, backend=options.solver.with_options(own_options))
    return Configuration(make_engine(options), table.get("label"), own_options)


def _try_out(options: SolveOptions, own_options: Table) -> None:
    """A solver can take an option, and then die of it. So it first solves a small puzzle, in a worker."""
    solver = options.solver
    assert solver

    def failure(chosen: Table) -> str | None:
        trial = replace(options, backend=solver.with_options(chosen) if chosen else solver, timeout=_TRIAL_SECONDS)
        try:
            result = start_run(_TRIAL, make_engine(trial), trial).finish()
        except InternalError as error:
            return str(error)
        return result.reason if result.cause == Cause.CRASH else None

    # If it fails with no options too, then the runs will record that.
    if (why := failure(own_options)) and not failure({}):
        at_fault = [name for name, value in own_options.items() if failure({name: value})] or own_options
        raise UsageError(f"backend {solver.name} fails on a small puzzle with the option {', '.join(at_fault)}: {why}")


def _flattened(options: Table, prefix: str = "") -> Table:
    """TOML reads Z3's `smt.random_seed = 1` as a table within a table."""
    flat: Table = {}
    for name, value in options.items():
        if isinstance(value, dict):
            flat |= _flattened(value, f"{prefix}{name}.")
        elif isinstance(value, int | float | str):
            flat[prefix + name] = value
        else:
            raise InputError(f"the option {prefix}{name} should be a number, a text, true or false")
    return flat


def _refuse_twin(new: Configuration, earlier: Iterable[tuple[int, Configuration]]) -> None:
    for number, each in earlier:
        if new.label and new.label == each.label:
            raise UsageError(f"number {number} has the label {new.label!r} too")
        if configuration_key(new.identity()) == configuration_key(each.identity()):
            raise UsageError(f"it is the same as number {number}")


def _as_list(key: str, value: Any) -> list[Any]:
    if value == []:
        raise InputError(f"{key} is empty")
    return value if isinstance(value, list) else [value]


def _listed(table: Table, folder: str, reading: ReadOptions) -> Iterator[Instance]:
    _check_keys(table, _INSTANCES, required=("paths",))
    for path in _as_list("paths", table["paths"]):
        if not isinstance(path, str):
            raise InputError(f"a path should be a text, not {path!r:.40}")
        source = path if is_link(path) else os.path.normpath(os.path.join(folder, path))
        puzzles = load(source, format=reading.format, layout=reading.layout, strict=reading.strict)
        yield from (instance_of(puzzle, table.get("label")) for puzzle in puzzles)


def _swept(table: Table) -> Iterator[Instance]:
    name = table.get("family")
    family = FAMILIES.find(name) if isinstance(name, str) else MIXED
    is_plugin = isinstance(family, Family)
    of_family = family.parameters if isinstance(family, Family) else family.options
    options = [name for name in of_family if is_plugin or name not in ("holes", "areas")]
    types = {**dict.fromkeys(options, (list, int, float, bool, str)), **_SWEEP}
    _check_keys(table, types, required=("family", "sizes"))
    swept = {name: _as_list(name, table[name]) for name in options if name in table}
    sizes = [parse_size(str(size)) for size in _as_list("sizes", table["sizes"])]
    seeds = table.get("seeds", 1)
    if isinstance(seeds, int):
        if not 0 < seeds <= _MAX_SWEEP:
            raise InputError(f"seeds should be a list, or how many: from 1 to {_MAX_SWEEP:,}")
        seeds = list(range(1, seeds + 1))
    for (rows, cols), seed, *values in product(sizes, _as_list("seeds", seeds), *swept.values()):
        chosen = dict(zip(swept, values, strict=True))
        given: Table = {"parameters": chosen} if is_plugin else chosen
        (puzzle,) = generate(rows, cols, family=name, seed=seed, **given)
        yield instance_of(puzzle, table.get("label", family.name), {"family": family.name, **chosen, "seed": seed})
