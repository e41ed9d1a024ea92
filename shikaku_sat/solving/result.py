"""The result of solving, and the JSON fields that it shares with other results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from operator import attrgetter
from typing import Any, ClassVar, Literal

from shikaku_sat.errors import Cause, CauseName, CutShortError, InputError
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Solution, notebook_picture
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, HasSchema, Outcome, blank_json


class Status(StrEnum):
    UNIQUE = "unique"
    MULTIPLE = "multiple"
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    UNKNOWN = "unknown"
    ERROR = "error"


# As with `CauseName`, this lets a type checker find a misspelt text. Only `failure_json` gives ERROR.
StatusName = (
    Literal[Status.UNIQUE, Status.MULTIPLE, Status.SOLVED, Status.UNSOLVABLE, Status.UNKNOWN]
    | Literal["unique", "multiple", "solved", "unsolvable", "unknown"]
)

# It follows the status of a result that is `constrained`, wherever that is put into words.
UNDER_CONSTRAINTS = "under the added constraints"

NAME = Field("name", str, "Where the puzzle came from.", attrgetter("puzzle.name"), blank="puzzle")
ID = Field("id", str | int | None, "The id that the puzzle's file gave it.", attrgetter("puzzle.id"))
STATUS = Field("status", Status, "The verdict on the puzzle.", blank=Status.UNKNOWN)
SOLUTIONS = Field(
    "solutions",
    list[list[Rectangle]],
    "The solutions found, each with its rectangles in the order of the clues.",
    blank=[],
)


@dataclass(kw_only=True)
class Result(Outcome):
    puzzle: Puzzle = field(repr=False)
    solutions: list[Solution] = field(default_factory=list, repr=False)
    complete: bool = False
    cause: CauseName | None = None
    reason: str | None = None
    backend: str | None = None
    winner: str | None = None
    encoding: str | None = None
    encoder_version: int | None = None
    cardinality: str | None = None
    presolve: bool = False
    constrained: bool = False
    verified: bool = True
    stats: dict[str, float] = field(default_factory=dict)

    _schema: ClassVar[Sequence[Field]] = (
        NAME,
        ID,
        Field("rows", int, "The height of the board.", attrgetter("puzzle.rows")),
        Field("cols", int, "The width of the board.", attrgetter("puzzle.cols")),
        STATUS,
        SOLUTIONS,
        Field("complete", bool, "Whether `solutions` holds every solution.", blank=False),
        CAUSE,
        REASON,
        Field("backend", str | None, "The backend that ran."),
        Field("winner", str | None, "For `portfolio`, the member that gave the verdict."),
        Field("encoding", str | None, "The encoding, or `auto` if that backend was left to choose."),
        Field("encoder_version", int | None, "The version of that encoding."),
        Field("cardinality", str | None, "The cardinality method."),
        Field("presolve", bool, "Whether deduction ran before the encoding."),
        Field(
            "constrained",
            bool,
            "Whether all this is only about the solutions that meet added constraints.",
            blank=False,
        ),
        Field("verified", bool, "False if only a plugin or an outside solver vouches for `complete`.", blank=False),
        Field("stats", dict[str, float], "Times and counts.", lambda result: _rounded(result.stats), blank={}),
    )

    @property
    def status(self) -> StatusName:
        if len(self.solutions) > 1:
            return Status.MULTIPLE
        if self.complete:
            return Status.UNIQUE if self.solutions else Status.UNSOLVABLE
        return Status.SOLVED if self.solutions else Status.UNKNOWN

    def __repr__(self) -> str:
        scope = f" {UNDER_CONSTRAINTS}" if self.constrained else ""
        return f"<Result for {self.puzzle.name!r}: {self.status}{scope}, {len(self.solutions)} found>"

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self.puzzle, self.solutions)


def failure_json(name: str, kind: type[HasSchema], error: Exception) -> dict[str, Any]:
    """What stands, among many results of this kind, for a puzzle that could not be read or worked on."""
    if isinstance(error, InputError):
        status, cause = Status.ERROR, Cause.INPUT
    elif isinstance(error, CutShortError):
        status, cause = Status.UNKNOWN, Cause(error.cause)
    else:
        status, cause = Status.UNKNOWN, Cause.CRASH
    return {**blank_json(kind), "name": name, "status": str(status), "cause": str(cause), "reason": str(error)}


def _rounded(stats: dict[str, float]) -> dict[str, float]:
    return {key: round(value, 6) for key, value in stats.items()}
