"""The result of solving, and its one JSON form."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from shikaku_sat.errors import Cause
from shikaku_sat.puzzle import notebook
from shikaku_sat.puzzle.model import Puzzle, Solution


class Status(StrEnum):
    UNIQUE = "unique"
    MULTIPLE = "multiple"
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    UNKNOWN = "unknown"
    ERROR = "error"


def status_of(found: int, complete: bool) -> Status:
    if found > 1:
        return Status.MULTIPLE
    if complete:
        return Status.UNIQUE if found else Status.UNSOLVABLE
    return Status.SOLVED if found else Status.UNKNOWN


@dataclass(kw_only=True)
class Result:
    puzzle: Puzzle = field(repr=False)
    solutions: list[Solution] = field(default_factory=list, repr=False)
    # Whether `solutions` holds every solution.
    complete: bool = False
    cause: Cause | None = None
    reason: str | None = None
    backend: str | None = None
    encoding: str | None = None
    encoder_version: int | None = None
    cardinality: str | None = None
    presolve: bool = False
    # False when the verdict rests on an outside solver's word that there is no other model.
    verified: bool = True
    stats: dict[str, float] = field(default_factory=dict)

    @property
    def status(self) -> Status:
        return status_of(len(self.solutions), self.complete)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.puzzle.name,
            "rows": self.puzzle.rows,
            "cols": self.puzzle.cols,
            "status": self.status.value,
            "solutions": [solution.to_json() for solution in self.solutions],
            "complete": self.complete,
            "cause": self.cause and self.cause.value,
            "reason": self.reason,
            "backend": self.backend,
            "encoding": self.encoding,
            "encoder_version": self.encoder_version,
            "cardinality": self.cardinality,
            "presolve": self.presolve,
            "verified": self.verified,
            "stats": {key: round(value, 6) for key, value in self.stats.items()},
        }

    def __repr__(self) -> str:
        return f"<Result for {self.puzzle.name!r}: {self.status}, {len(self.solutions)} found>"

    def _repr_svg_(self) -> str | None:
        return notebook.picture(self.puzzle, self.solutions)
