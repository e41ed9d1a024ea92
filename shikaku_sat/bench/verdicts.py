"""Cross-checking verdicts.

Every solution has passed the rule checker, so a puzzle has at least as many as anyone has found. Whoever says that it
has fewer is wrong.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from shikaku_sat.bench.results import Line
from shikaku_sat.puzzle.model import plural
from shikaku_sat.solving.result import Status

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

    def confirms(self, other: "Claim") -> bool:
        return self.complete and self.solutions == other.solutions

    def in_words(self) -> str:
        if not self.complete:
            return f"found {plural(self.solutions, 'solution')}"
        exactly = f"that there are exactly {self.solutions:,} solutions"
        return "says " + {0: Status.UNSOLVABLE, 1: Status.UNIQUE}.get(self.solutions, exactly)


@dataclass
class _AboutOnePuzzle:
    name: str
    # For each claim, the first to make it.
    claims: dict[Claim, str] = field(default_factory=dict)
    # By the number of solutions that they say is all: the configurations whose word is verified.
    trusted: dict[int, set[str]] = field(default_factory=dict)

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
        # The puzzle's hash, the configuration and its count, wherever a check did not finish.
        self._unchecked: dict[tuple[str, str, int], None] = {}

    def add(self, line: Line, configuration: str) -> None:
        about = self._puzzles.setdefault(line["hash"], _AboutOnePuzzle(line["instance"]))
        claim, check = Claim.of_fields(line), line["check"]
        if known := self._known.get(line["hash"]):
            about.claims.setdefault(known, BY_MANIFEST)
        if check:
            about.claims.setdefault(Claim.of_fields(check), check["by"])
        if line.get("wrong"):
            self._wrong[line["instance"], configuration] = str(line.get("reason"))
            return
        about.claims.setdefault(claim, configuration)
        if claim.complete and check and not Claim.of_fields(check).confirms(claim):
            self._unchecked[line["hash"], configuration, claim.solutions] = None
        if claim.complete and line.get("verified"):
            about.trusted.setdefault(claim.solutions, set()).add(configuration)

    def least_solutions(self, puzzle_hash: str) -> int:
        return self._puzzles[puzzle_hash].least_solutions()

    def is_solvable(self, puzzle_hash: str) -> bool | None:
        """None if nobody knows."""
        about = self._puzzles[puzzle_hash]
        if about.least_solutions():
            return True
        return False if any(claim.complete for claim in about.claims) else None

    def disagreements(self) -> list[str]:
        found = [f"{name}: {who} went wrong: {why}" for (name, who), why in self._wrong.items()]
        return found + [text for about in self._puzzles.values() if (text := about.disagreement())]

    def warning(self) -> str | None:
        """Of the verdicts that neither a check nor another configuration of our own has confirmed."""
        alone = [
            (self._puzzles[puzzle_hash].name, who)
            for puzzle_hash, who, solutions in self._unchecked
            if not self._puzzles[puzzle_hash].trusted.get(solutions, set()) - {who}
            and self.least_solutions(puzzle_hash) <= solutions
        ]
        if not alone:
            return None
        name, who = alone[0]
        return (
            f"no independent verdict came in time for {plural(len(alone), 'verdict')} that there is no other solution, "
            f"such as that of {who} on {name}"
        )
