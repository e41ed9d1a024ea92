"""Cross-checking verdicts.

Every solution has passed the rule checker, so a puzzle has at least as many as anyone has found. Whoever says that it
has fewer is wrong. That there are no more is *confirmed* once something that we trust says the same by another route.
"""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shikaku_sat.bench.results import Line
from shikaku_sat.puzzle.model import plural
from shikaku_sat.solving.options import AUTO
from shikaku_sat.solving.result import Status, StatusName

BY_MANIFEST = "the manifest"


class Claim(NamedTuple):
    solutions: int
    # Whether there are said to be no others.
    complete: bool
    # A hash of the first solution.
    solution: str | None = None

    @classmethod
    def of_status(cls, status: str, solution: str | None = None) -> "Claim":
        solutions = {Status.MULTIPLE: 2, Status.UNIQUE: 1, Status.SOLVED: 1}.get(Status(status), 0)
        return cls(solutions, status in (Status.UNIQUE, Status.UNSOLVABLE), solution)

    @classmethod
    def of_fields(cls, fields: Mapping[str, Any]) -> "Claim":
        """From a line or its `check`. Lines of format version 1 have only a status."""
        if fields.get("solutions") is None:
            return cls.of_status(fields["status"], fields["solution"])
        return cls(fields["solutions"], fields["complete"], fields["solution"])

    @property
    def status(self) -> StatusName:
        if self.solutions > 1:
            return Status.MULTIPLE
        if self.complete:
            return Status.UNIQUE if self.solutions else Status.UNSOLVABLE
        return Status.SOLVED if self.solutions else Status.UNKNOWN

    def confirms(self, other: "Claim") -> bool:
        return self.complete and self.solutions == other.solutions

    def refutes(self, other: "Claim") -> bool:
        return other.complete and self.solutions > other.solutions

    def in_words(self) -> str:
        if not self.complete:
            return f"found {plural(self.solutions, 'solution')}"
        exactly = f"that there are exactly {self.solutions:,} solutions"
        return "says " + {0: Status.UNSOLVABLE, 1: Status.UNIQUE}.get(self.solutions, exactly)


class Route(NamedTuple):
    """A way to a verdict. No route confirms itself."""

    backend: str
    encoding: str

    @classmethod
    def of_check(cls, by: str) -> "Route":
        """A check is named as in "cadical153 on cover"."""
        backend, _, encoding = by.partition(" on ")
        return cls(backend, encoding.partition("@")[0] or AUTO)


@dataclass
class _AboutOnePuzzle:
    name: str
    # For each claim, the first to make it.
    claims: dict[Claim, str] = field(default_factory=dict)
    # By the number of solutions that they say is all: the routes that we trust, each with the solver of its run.
    # A check or a manifest has None for that.
    witnesses: dict[int, set[tuple[Route, Hashable]]] = field(default_factory=dict)

    def hear(self, claim: Claim, who: str, witness: tuple[Route, Hashable] | None) -> None:
        self.claims.setdefault(claim, who)
        if claim.complete and witness:
            self.witnesses.setdefault(claim.solutions, set()).add(witness)

    def least_solutions(self) -> int:
        different = {claim.solution for claim in self.claims if claim.solution}
        return max([len(different), *(claim.solutions for claim in self.claims)])

    def disagreement(self) -> str | None:
        least = self.least_solutions()
        wrong = {claim._replace(solution=None): who for claim, who in self.claims.items() if claim.complete}
        said = [f"{who} {claim.in_words()}" for claim, who in wrong.items() if claim.solutions < least]
        if not said:
            return None
        most = max(self.claims, key=lambda claim: claim.solutions)
        proof = f"{self.claims[most]} {most.in_words()}"
        if most.solutions < least:
            proof = f"{least} different solutions were found"
        return f"{self.name}: {' and '.join(said)}, but {proof}"


class Verdicts:
    def __init__(self, known: Mapping[str, Claim]) -> None:
        # Both are by content hash.
        self._known = known
        self._puzzles: dict[str, _AboutOnePuzzle] = {}
        self._wrong: dict[tuple[str, str], str] = {}
        # One object for each witness, however many puzzles it speaks of.
        self._witnesses: dict[tuple[Route, Hashable], tuple[Route, Hashable]] = {}

    def add_check(self, line: Line) -> None:
        about, check = self._puzzles.setdefault(line["hash"], _AboutOnePuzzle(line["instance"])), line["check"]
        if known := self._known.get(line["hash"]):
            about.hear(known, BY_MANIFEST, self._witness(Route.of_check(BY_MANIFEST), None))
        if check:
            about.hear(Claim.of_fields(check), check["by"], self._witness(Route.of_check(check["by"]), None))

    def add_run(self, line: Line, name: str, solver: Hashable) -> None:
        self.add_check(line)
        if line["wrong"]:
            self._wrong[line["instance"], name] = str(line.get("reason"))
            return
        witness = self._witness(Route(line["backend"], line["encoding"]), solver) if line["verified"] else None
        self._puzzles[line["hash"]].hear(Claim.of_fields(line), name, witness)

    def _witness(self, route: Route, solver: Hashable) -> tuple[Route, Hashable]:
        return self._witnesses.setdefault((route, solver), (route, solver))

    def least_solutions(self, puzzle_hash: str) -> int:
        return self._puzzles[puzzle_hash].least_solutions()

    def routes_to(self, puzzle_hash: str, solutions: int, disqualified: Collection[Hashable]) -> set[Route]:
        """Those that we trust, and that say that the puzzle has just this many solutions."""
        witnesses = self._puzzles[puzzle_hash].witnesses.get(solutions, ())
        return {route for route, solver in witnesses if solver not in disqualified}

    def disagreements(self) -> list[str]:
        found = [f"{name}: {who} went wrong: {why}" for (name, who), why in self._wrong.items()]
        return found + [text for about in self._puzzles.values() if (text := about.disagreement())]
