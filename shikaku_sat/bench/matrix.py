"""The runs of a bench: instances x backends x encodings x cardinality methods x repeats."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from typing import Any, NamedTuple

from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.command import Command
from shikaku_sat.backends.registry import BACKENDS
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


class Task(NamedTuple):
    puzzle: Puzzle
    engine: Engine
    limits: Limits
    # The fields that say which run this is.
    identity: dict[str, Any]


def configurations(
    backends: Sequence[str | Backend],
    encodings: Sequence[str | Encoder],
    methods: Sequence[str],
    commands: Sequence[str],
    presolve: bool | None,
) -> tuple[list[Engine], list[str]]:
    """The combinations that work, and the names of those that do not."""
    solvers = [each if each == AUTO else find_backend(each) for each in backends if each != "all"]
    solvers += map(Command, commands)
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
    return list(engines.values()), skipped


def _default_backends(encoders: Sequence[Encoder]) -> list[Backend]:
    """The usual ones, and one more for each encoder that none of them takes."""
    chosen = list(map(find_backend, _DEFAULT_BACKENDS))
    for encoder in encoders:
        if not any(encoder.kind in backend.kinds for backend in chosen):
            chosen.append(next(backend for backend in BACKENDS.built_in if encoder.kind in backend.kinds))
    return chosen


def _refuse_namesakes(what: str, things: Sequence[Backend | Encoder]) -> None:
    """Results know a configuration by its name alone. The same thing given twice is only run once."""
    by_name: dict[str, Backend | Encoder] = {}
    for thing in things:
        first = by_name.setdefault(thing.name, thing)
        if first is not thing and (type(first) is not type(thing) or vars(first) != vars(thing)):
            raise UsageError(f"two different {what} have the name {thing.name!r}; give each a name of its own")


def content_hash(puzzle: Puzzle) -> str:
    """Of the puzzle, not its file. Stored results depend on this staying as it is."""
    content = json.dumps([puzzle.rows, puzzle.cols, puzzle.clues, sorted(puzzle.holes)])
    return sha256(content.encode()).hexdigest()[:32]


@dataclass
class Matrix:
    puzzles: Sequence[Puzzle]
    engines: Sequence[Engine]
    seeds: range
    limits: Limits

    def __post_init__(self) -> None:
        self._instances = {(puzzle.name, content_hash(puzzle)): puzzle for puzzle in self.puzzles}

    def __len__(self) -> int:
        return len(self._instances) * len(self.engines) * len(self.seeds)

    def __iter__(self) -> Iterator[Task]:
        # Configurations take turns, so a slow spell on the machine or an early stop hits all alike.
        for seed in self.seeds:
            for ((name, digest), puzzle), engine in product(self._instances.items(), self.engines):
                identity = {
                    "instance": name,
                    "hash": digest,
                    **engine.choices,
                    "seed": seed,
                    "timeout": self.limits.timeout,
                    "memory": self.limits.memory,
                }
                yield Task(puzzle, engine.seeded(seed), self.limits, identity)
