"""Cross-checking verdicts.

Every solution has passed the rule checker, so a puzzle has at least as many as anyone has found. Whoever says that it
has fewer is wrong. That there are no more is *confirmed* once something that we trust says the same by another route.
"""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from shikaku_sat.bench.results.lines import Line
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


class Trust(IntEnum):
    """Of a claim that there is no other solution."""

    # Only a solver program has said so.
    HEARSAY = 0
    # One of our own solvers has, and nothing else.
    UNCONFIRMED = 1
    CONFIRMED = 2


def as_it_claimed(line: Line) -> Line:
    """A line that was marked wrong on a manifest's word, as it was before. That word can be taken back."""
    is_by_manifest = line["wrong"] and line["check"] and line["check"]["by"] == BY_MANIFEST
    if not is_by_manifest or not str(line.get("reason")).startswith("it says "):
        return line
    status = Claim(line["solutions"], complete=True).status
    return line | {"status": str(status), "cause": None, "reason": None, "wrong": False, "complete": True}


class Route(NamedTuple):
    """A way to a verdict. No route confirms itself."""

    backend: str
    encoding: str

    @classmethod
    def of_check(cls, by: str) -> "Route":
        """A check is named as in "cadical153 on cover"."""
        backend, _, encoding = by.partition(" on ")
        return cls(backend, encoding or AUTO)


@dataclass
class _AboutOnePuzzle:
    name: str
    # For each claim, the first to make it.
    claims: dict[Claim, str] = field(default_factory=dict)
    # What the latest manifest says. Its solutions have passed no rule checker.
    listed: Claim | None = None
    # By the number of solutions that they say is all: the routes that we trust, each with the solver of its run.
    # A check has None for that.
    witnesses: dict[int, set[tuple[Route, Hashable]]] = field(default_factory=dict)

    def hear(self, claim: Claim, who: str, witness: tuple[Route, Hashable] | None) -> None:
        self.claims.setdefault(claim, who)
        if claim.complete and witness:
            self.witnesses.setdefault(claim.solutions, set()).add(witness)

    def least_solutions(self) -> int:
        """A manifest is believed, unless a check has shown that there are no more than were found."""
        found = _least_of(self.claims)
        is_checked = any(solver is None for _, solver in self.witnesses.get(found, ()))
        return found if is_checked or not self.listed else max(found, self.listed.solutions)

    def disagreement(self) -> str | None:
        claims = ({self.listed: BY_MANIFEST} if self.listed else {}) | self.claims
        least = _least_of(claims)
        wrong = {claim._replace(solution=None): who for claim, who in claims.items() if claim.complete}
        said = [f"{who} {claim.in_words()}" for claim, who in wrong.items() if claim.solutions < least]
        if not said:
            return None
        most = max(claims, key=lambda claim: claim.solutions)
        proof = f"{claims[most]} {most.in_words()}"
        if most.solutions < least:
            proof = f"{least} different solutions were found"
        return f"{self.name}: {' and '.join(said)}, but {proof}"


def _least_of(claims: Collection[Claim]) -> int:
    different = {claim.solution for claim in claims if claim.solution}
    return max([len(different), *(claim.solutions for claim in claims)])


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
        if check and check["by"] == BY_MANIFEST:
            about.listed = Claim.of_fields(check)
        elif check:
            about.hear(Claim.of_fields(check), check["by"], self._witness(Route.of_check(check["by"]), None))
        about.listed = self._known.get(line["hash"], about.listed)

    def add_run(self, line: Line, name: str, solver: Hashable) -> None:
        self.add_check(line)
        if line["wrong"]:
            self._wrong[line["instance"], name] = str(line.get("reason"))
            return
        # A run may have been verified by a manifest that has since been corrected.
        is_its_own_word = line["verified"] and not (line["check"] and line["check"]["by"] == BY_MANIFEST)
        witness = self._witness(Route(line["backend"], line["encoding"]), solver) if is_its_own_word else None
        self._puzzles[line["hash"]].hear(Claim.of_fields(line), name, witness)

    def _witness(self, route: Route, solver: Hashable) -> tuple[Route, Hashable]:
        return self._witnesses.setdefault((route, solver), (route, solver))

    def least_solutions(self, puzzle_hash: str) -> int:
        return self._puzzles[puzzle_hash].least_solutions()

    def routes_to(self, puzzle_hash: str, solutions: int, disqualified: Collection[Hashable]) -> set[Route]:
        """Those that we trust, and that say that the puzzle has just this many solutions."""
        about = self._puzzles[puzzle_hash]
        routes = {route for route, solver in about.witnesses.get(solutions, ()) if solver not in disqualified}
        is_listed = about.listed and about.listed.confirms(Claim(solutions, complete=True))
        return routes | {Route.of_check(BY_MANIFEST)} if is_listed else routes

    def disagreements(self) -> list[str]:
        found = [f"{name}: {who} went wrong: {why}" for (name, who), why in self._wrong.items()]
        return found + [text for about in self._puzzles.values() if (text := about.disagreement())]
