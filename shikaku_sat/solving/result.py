"""The result of solving, and how it comes about.

An engine notes its `Progress`. The search sends that on in `Update`s, perhaps from a worker process, and a `Run`
collects them into a `Result`. Every result is made in this way, also that of a bench run or of a decoded answer.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain
from operator import attrgetter
from time import perf_counter
from typing import Any, ClassVar, Literal, NamedTuple

from shikaku_sat.errors import Cause, CauseName, CutShortError, InputError
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.model import Puzzle, Rectangle, Tiling, notebook_picture, rectangles_from
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, HasSchema, Outcome, blank_json

Tilings = Generator[Tiling, None, None]
OnEncoded = Callable[[dict[str, float]], object]
# The one key of a note that says that scrambling begins. The next note comes when it is over.
SCRAMBLING = "scrambling"

NO_TILING = "no set of rectangles satisfies all the clues at once"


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


@dataclass
class Progress:
    """What an engine notes about one job, beside the tilings that it gives."""

    # It hears the statistics when a formula is ready, so that a kill during the search does not lose its size.
    on_encoded: OnEncoded | None = None
    stats: dict[str, float] = field(default_factory=dict)
    # False once "no other solution" would rest on the word of a plugin or of an outside solver.
    verified: bool = True
    # The member of a portfolio that all this is about.
    winner: str | None = None

    def add(self, **amounts: float) -> None:
        for key, amount in amounts.items():
            self.stats[key] = self.stats.get(key, 0) + amount

    @contextmanager
    def scrambling(self) -> Iterator[None]:
        """It is no part of a solver's job, so a bench leaves its time out."""
        started = perf_counter()
        if self.on_encoded:
            self.on_encoded({SCRAMBLING: 1})
        yield
        self.add(scramble_seconds=perf_counter() - started)


class Update(NamedTuple):
    """What a job reports as it goes, so that a kill loses nothing already found."""

    stats: dict[str, float]
    # A solution that the rule checker has passed.
    found: tuple[Rectangle, ...] | None = None
    complete: bool = False
    reason: str | None = None
    verified: bool = True
    # In place of `found`: the rectangles, by clue, that differ from the solution before.
    changes: dict[int, Rectangle] | None = None
    winner: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        numbers = None if self.found is None else [*chain.from_iterable(self.found)]
        return _unpickled_update, (self.stats, numbers, *self[2:])


def _unpickled_update(stats: dict[str, float], numbers: list[int] | None, *rest: Any) -> Update:
    return Update(stats, None if numbers is None else rectangles_from(numbers), *rest)


class Run:
    """Iterate over it for the solutions as they are found; `result` holds what is known so far."""

    def __init__(
        self, puzzle: Puzzle, choices: Mapping[str, Any], updates: Callable[[OnEncoded], Iterable[Update]]
    ) -> None:
        """`updates` starts the job. It is given a function that takes statistics between updates."""
        self._updates = updates
        self.result = Result(puzzle=puzzle, **choices)
        self.keeps_solutions = True
        self.error: CutShortError | None = None

    def __iter__(self) -> Iterator[Solution]:
        result = self.result
        previous: tuple[Rectangle, ...] = ()
        try:
            for update in self._updates(result.stats.update):
                rectangles = update.found if update.changes is None else _changed(previous, update.changes)
                result.complete, result.reason = update.complete, update.reason
                result.verified, result.winner = update.verified, update.winner
                result.stats.update(update.stats)
                if result.constrained and result.complete and result.reason in (None, NO_TILING):
                    result.reason = f"no {'other ' if previous else ''}solution meets the added constraints"
                if rectangles is not None:
                    solution, previous = Solution(result.puzzle, rectangles), rectangles
                    if self.keeps_solutions:
                        result.solutions.append(solution)
                    yield solution
        except CutShortError as error:
            self.cut_short(error)
        except MemoryError:
            self.cut_short(CutShortError("the machine ran out of memory", Cause.MEMORY))

    def cut_short(self, error: CutShortError) -> None:
        # Once the verdict is in, only the search for a better reason was lost.
        if not self.result.complete:
            self.error, self.result.cause, self.result.reason = error, error.cause, str(error)
            self.result.winner = None

    def finish(self) -> Result:
        for _ in self:
            pass
        return self.result


def _changed(rectangles: tuple[Rectangle, ...], changes: dict[int, Rectangle]) -> tuple[Rectangle, ...]:
    changed = list(rectangles)
    for clue, rectangle in changes.items():
        changed[clue] = rectangle
    return tuple(changed)
