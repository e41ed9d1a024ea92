"""Manifests, which give each exported formula's hash, size, origin and answer. A bench reads the answers back."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from hashlib import file_digest
from pathlib import Path
from typing import Any, NamedTuple

from shikaku_sat._version import __version__
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.bench.results.instances import Instance
from shikaku_sat.bench.results.verdicts import Claim, Trust
from shikaku_sat.errors import CutShortError, InputError, located
from shikaku_sat.exchange.export import Export
from shikaku_sat.formats.sources import MANIFEST, is_our_manifest
from shikaku_sat.formula.cardinality.methods import NATIVE
from shikaku_sat.formula.files.options import Answer
from shikaku_sat.formula.model import BOOLEAN_KINDS
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import StrPath, read_file
from shikaku_sat.runtime.limits import Limits
from shikaku_sat.runtime.workers.pool import call
from shikaku_sat.runtime.writing import write_file
from shikaku_sat.solving.count import count, decimal_text
from shikaku_sat.solving.formula import Recipe, build
from shikaku_sat.solving.result import StatusName
from shikaku_sat.solving.solve import solve

# Version 1 lacks `logic` and `scramble`, and cannot list instances in place of formulas. Versions 1 and 2 lack
# `verified`, `blocked`, `count` and the times, and give a plugin's formula the answer of its puzzle.
FORMAT_VERSION = 3


class Known(NamedTuple):
    """Of a puzzle, from a bench's results or from a manifest."""

    claim: Claim = Claim(0, complete=False)
    trust: Trust = Trust.CONFIRMED
    # The time of the reference configuration. If it timed out, this is its limit.
    seconds: float | None = None
    timed_out: bool = False

    def answer(self, blocked: int) -> Answer:
        """For a right formula that excludes this many of the solutions."""
        if self.claim.solutions > blocked:
            return "sat"
        return "unsat" if self.claim.complete and self.claim.solutions == blocked else "unknown"


@dataclass
class Expected:
    # Of the formula, and of the puzzle.
    answer: Answer
    status: StatusName
    # False if just one of our solvers says that there is no other solution.
    verified: bool
    # How many solutions the formula excludes, and how many it has left.
    blocked: int
    count: str | None
    seconds: float | None
    timed_out: bool


class Manifest:
    def __init__(
        self, how: Export, limits: Limits, known: Mapping[str, Known], reference: Mapping[str, Any] | None
    ) -> None:
        """`limits` are for finding each answer that is not `known` by its puzzle's hash."""
        self._how, self._limits, self._known = how, limits, known
        self.heading = {
            "format_version": FORMAT_VERSION,
            "generator": f"shikaku-sat {__version__}",
            "format": how.syntax.name,
            **how.recipe.choices(),
            "logic": how.file_options.logic,
            "seed": how.recipe.seed,
            "scramble": how.recipe.scramble,
        }
        self.reference = reference
        self.formulas: dict[Path, dict[str, Any]] = {}

    def verdict_on(self, instance: Instance, blocked: Sequence[Solution]) -> Expected:
        puzzle, known, excluded = instance.puzzle, self._known.get(instance.hash, Known()), len(set(blocked))
        solutions = count(puzzle, **self._limits._asdict()).count if self._how.counting else None
        if solutions is not None:
            known = known._replace(claim=Claim(solutions, complete=True), trust=Trust.CONFIRMED)
        if known.trust is Trust.HEARSAY:
            known = known._replace(claim=known.claim._replace(complete=False), trust=Trust.CONFIRMED)
        if known.answer(excluded) == "unknown":
            result = solve(puzzle, max_solutions=excluded + 2, timeout=self._limits.timeout, memory=self._limits.memory)
            claim = Claim(max(len(result.solutions), known.claim.solutions, excluded), result.complete)
            known = known._replace(claim=claim, trust=Trust.CONFIRMED)
        answer, left = known.answer(excluded), None if solutions is None else solutions - excluded
        # A plugin's formula need not have the puzzle's solutions.
        if self._how.recipe.plugins():
            answer, left = "unknown", None
            with suppress(CutShortError):
                answer = call(_answer_of_formula, puzzle, self._how.recipe, blocked, limits=self._limits)
        times = known.seconds, known.timed_out
        return Expected(
            answer, known.claim.status, known.trust is Trust.CONFIRMED, excluded, decimal_text(left), *times
        )

    def add(self, instance: Instance, file: Path, size: Mapping[str, int], verdict: Expected) -> None:
        with file.open("rb") as stored:
            digest = file_digest(stored, "sha256").hexdigest()
        stored_as = {"sha256": digest, "bytes": file.stat().st_size}
        self.formulas[file] = {**stored_as, **size, **asdict(verdict), **instance.description()}

    def entries(self, path: str, moved: Mapping[Path, Path]) -> list[dict[str, Any]]:
        """For a manifest at this path. `moved` has the new name of any file that has moved since it was added."""
        return [
            {"file": Path(os.path.relpath(moved.get(file, file), os.path.dirname(path) or ".")).as_posix(), **facts}
            for file, facts in self.formulas.items()
        ]

    def save(self, path: str, moved: Mapping[Path, Path]) -> None:
        # The list comes before a reference's long name can, since the first lines show a manifest to be ours.
        whole = self.heading | {"formulas": self.entries(path, moved), "reference": self.reference}
        write_file(path, [json.dumps(whole, indent=1), "\n"])


def _answer_of_formula(puzzle: Puzzle, recipe: Recipe, blocked: Sequence[Solution]) -> Answer:
    has_only_clauses = recipe.kind in BOOLEAN_KINDS and (recipe.method is None or recipe.method.name != NATIVE)
    with BACKENDS.find("cadical" if has_only_clauses else "z3").start(
        build(puzzle, recipe, blocked=blocked).formula
    ) as session:
        return "unsat" if session.solve() is None else "sat"


def known_answers(
    puzzles: Iterable[Puzzle], manifest: StrPath | None, notify: Callable[[str], None]
) -> dict[str, Claim]:
    """From any manifest in the folder of a puzzle, and then from the one that is given."""
    folders = dict.fromkeys(os.path.dirname(puzzle.name) for puzzle in puzzles)
    beside = filter(is_our_manifest, (os.path.join(folder, MANIFEST) for folder in folders))
    known: dict[str, Claim] = {}
    for path in beside:
        try:
            known |= _answers(read_file(path))
        except InputError as error:
            # Nobody named it, and it may be another program's.
            notify(f"{path} is not used: {error}")
    return known | answers_in(manifest) if manifest else known


def answers_in(manifest: StrPath) -> dict[str, Claim]:
    with located(os.fspath(manifest)):
        return _answers(read_file(manifest))


def _answers(text: str) -> dict[str, Claim]:
    try:
        manifest = json.loads(text)
        version = manifest["format_version"]
        if version in range(1, FORMAT_VERSION + 1):
            entries = manifest.get("instances") or manifest["formulas"]
            return {entry["hash"]: _claim(entry) for entry in entries}
    except (ValueError, LookupError, TypeError, RecursionError):
        wanted = 'a list of "formulas" or "instances", each with a "hash" and a "status"'
        raise InputError(f"it is not a manifest, which is JSON with a format_version and {wanted}") from None
    raise InputError(f"this release reads a manifest's format_version 1 to {FORMAT_VERSION}, not {version!r:.20}")


def _claim(entry: dict[str, Any]) -> Claim:
    """One solver's word must not come back as the confirmation of that same word."""
    claim = Claim.of_status(entry["status"])
    return claim if entry.get("verified", True) else claim._replace(complete=False)
