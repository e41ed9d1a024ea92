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
from shikaku_sat.encoders.registry import find_encoder
from shikaku_sat.formula.model import BOOLEAN_KINDS
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.solving.limits import Limits
from shikaku_sat.solving.plan import MismatchError, Plan, find_backend, make_plan

_DEFAULT_BACKENDS = ("glucose", "cadical", "kissat", "minicard")
_DEFAULT_ENCODINGS = ("cover", "reach")


class Task(NamedTuple):
    puzzle: Puzzle
    plan: Plan
    limits: Limits
    # The fields that say which run this is.
    identity: dict[str, Any]


def configurations(
    backends: Sequence[str | Backend],
    encodings: Sequence[str | Encoder],
    methods: Sequence[str],
    commands: Sequence[str],
    presolve: bool | None,
) -> tuple[list[Plan], list[str]]:
    """The combinations that work, and the names of those that do not."""
    engines = [each for each in backends if each != "all"] + list(map(Command, commands))
    if "all" in backends:
        engines += [backend for backend in BACKENDS if not backend.missing()]
    if not engines:
        engines = list(_DEFAULT_BACKENDS)
        encodings = encodings or _DEFAULT_ENCODINGS
        for kind in (find_encoder(encoding).kind for encoding in encodings):
            if not any(kind in find_backend(engine).kinds for engine in engines):
                engines.append(next(backend for backend in BACKENDS if kind in backend.kinds))
    plans: dict[tuple[str, str, str | None], Plan] = {}
    skipped, errors = [], []
    for engine, encoding, method in product(
        engines, [*encodings] if encodings else [None], [*methods] if methods else [None]
    ):
        boolean = encoding is None or find_encoder(encoding).kind in BOOLEAN_KINDS
        try:
            plan = make_plan(engine, encoding, method if boolean else None, presolve)
        except MismatchError as error:
            errors.append(error)
            skipped.append("/".join(getattr(part, "name", str(part)) for part in (engine, encoding, method) if part))
        else:
            plans.setdefault((plan.name, plan.recipe.encoder.name, plan.recipe.cardinality), plan)
    if not plans:
        raise errors[0]
    return list(plans.values()), skipped


def content_hash(puzzle: Puzzle) -> str:
    """Of the puzzle, not its file. Stored results depend on this staying as it is."""
    content = json.dumps([puzzle.rows, puzzle.cols, puzzle.clues, sorted(puzzle.holes)])
    return sha256(content.encode()).hexdigest()[:32]


@dataclass
class Matrix:
    puzzles: Sequence[Puzzle]
    plans: Sequence[Plan]
    seeds: range
    limits: Limits

    def __post_init__(self) -> None:
        self._instances = {(puzzle.name, content_hash(puzzle)): puzzle for puzzle in self.puzzles}

    def __len__(self) -> int:
        return len(self._instances) * len(self.plans) * len(self.seeds)

    def __iter__(self) -> Iterator[Task]:
        # Configurations take turns, so a slow spell on the machine or an early stop hits all alike.
        for seed in self.seeds:
            for ((name, digest), puzzle), plan in product(self._instances.items(), self.plans):
                identity = {
                    "instance": name,
                    "hash": digest,
                    **plan.choices(),
                    "seed": seed,
                    "timeout": self.limits.timeout,
                    "memory": self.limits.memory,
                }
                seeded = plan._replace(recipe=plan.recipe._replace(seed=seed))
                yield Task(puzzle, seeded, self.limits._replace(has_children=plan.backend.outside), identity)
