"""Certificates: a formula with no model, and a checked DRAT proof of that."""

import json
from collections.abc import Generator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from shikaku_sat._version import __version__
from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.errors import Cause, CutShortError, InputError, InternalError, UsageError
from shikaku_sat.formats.cells import attempt, raised
from shikaku_sat.formats.files import StrPath, read_file, replacing
from shikaku_sat.formula import dimacs
from shikaku_sat.formula.model import BooleanFormula
from shikaku_sat.puzzle.model import Puzzle, Solution, require_puzzle
from shikaku_sat.solving import formula_file
from shikaku_sat.solving.enumeration import build, recipe_candidates
from shikaku_sat.solving.export import export_recipe
from shikaku_sat.solving.jobs import call, stream
from shikaku_sat.solving.limits import checked_limits
from shikaku_sat.solving.plan import Recipe, find_backend
from shikaku_sat.solving.proof_check import check_proof
from shikaku_sat.solving.result import Status
from shikaku_sat.solving.solve import settle

FORMAT_VERSION = 1
# The manifest is last, so that it is the last to appear.
_FORMULA, _PROOF, _MANIFEST = _FILES = "formula.cnf", "proof.drat", "certificate.json"


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """`verified` says that `folder` holds a proof of `status` which `checker` accepted."""

    puzzle: Puzzle = field(repr=False)
    status: Status
    solutions: list[Solution] = field(default_factory=list, repr=False)
    verified: bool = False
    checker: str | None = None
    folder: str | None = None
    cause: Cause | None = None
    reason: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.puzzle.name,
            "status": self.status.value,
            "solutions": [solution.to_json() for solution in self.solutions],
            "verified": self.verified,
            "checker": self.checker,
            "folder": self.folder,
            "cause": self.cause and self.cause.value,
            "reason": self.reason,
        }


def prove(
    puzzle: Puzzle,
    folder: StrPath,
    *,
    backend: str | Backend = "glucose",
    encoding: str | Encoder | None = None,
    cardinality: str | None = None,
    timeout: float | None = None,
    memory: int | None = None,
) -> Certificate:
    """Write a checked certificate of uniqueness or unsolvability. Nothing is written without one."""
    require_puzzle(puzzle)
    prover, limits = find_backend(backend), checked_limits(timeout, memory, has_children=True)
    if not prover.proofs:
        able = ", ".join(each.name for each in BACKENDS if each.proofs)
        raise UsageError(f"backend {prover.name} gives no proofs that verify; these do: {able}")
    _, recipe = export_recipe("dimacs", encoding, cardinality, presolve=False)
    target = Path(folder)
    if target.exists() and not target.is_dir():
        raise InputError(f"cannot write {folder}: it is a file, and a certificate needs a folder")
    found, texts = Certificate(puzzle=puzzle, status=Status.UNKNOWN), dict[str, str]()
    try:
        for later in stream(_certify, puzzle, prover, recipe, limits=limits, warm_up=prover.load):
            found, texts = later
    except CutShortError as error:
        return replace(found, cause=error.cause, reason="; ".join(filter(None, [str(error), found.reason])))
    with ExitStack() as drafts:
        for name, text in reversed(texts.items()):
            drafts.enter_context(replacing(target / name)).write_text(text, newline="\n")
    return replace(found, folder=str(folder)) if texts else found


def _certify(
    puzzle: Puzzle, prover: Backend, recipe: Recipe
) -> Generator[tuple[Certificate, dict[str, str]], None, None]:
    """The verdict comes first: a proof can take exponentially longer, as for a wrong clue sum."""
    from tempfile import TemporaryDirectory

    result = settle(puzzle)
    found = Certificate(puzzle=puzzle, status=result.status, solutions=result.solutions, reason=result.reason)
    yield found, {}
    if result.status is Status.MULTIPLE:
        return
    encoding = build(puzzle, recipe_candidates(puzzle, recipe), recipe, result.solutions)
    steps = prover.refute(encoding.formula)
    if steps is None:
        raise InternalError(f"{prover.name} found a solution that the search missed")
    texts = {
        _FORMULA: "".join(formula_file.write(formula_file.DIMACS, puzzle, recipe, encoding, result.solutions)),
        # Solvers leave out the empty clause when propagation alone finds the conflict.
        _PROOF: "".join(f"{step}\n" for step in (steps if steps[-1:] == ["0"] else [*steps, "0"])),
    }
    with TemporaryDirectory(prefix="shikaku-sat-") as scratch:
        for name, text in texts.items():
            Path(scratch, name).write_text(text, newline="\n")
        checker, fault = check_proof(Path(scratch, _FORMULA), Path(scratch, _PROOF))
    if fault:
        raise CutShortError(f"{checker} rejected the proof from {prover.name}: {fault}", Cause.CRASH)
    manifest = {
        "format_version": FORMAT_VERSION,
        "status": result.status.value,
        "name": puzzle.name,
        "solutions": [solution.to_json() for solution in result.solutions],
        "backend": prover.name,
        "checker": checker,
        "version": __version__,
    }
    yield replace(found, verified=True, checker=checker), texts | {_MANIFEST: json.dumps(manifest) + "\n"}


def verify(folder: StrPath, *, timeout: float | None = None, memory: int | None = None) -> Certificate:
    """Check a stored certificate again. If it does not hold, `reason` says why."""
    texts = {name: raised(attempt(read_file, Path(folder, name), where=str(Path(folder, name)))) for name in _FILES}
    file = raised(attempt(formula_file.read, texts[_FORMULA], where=str(Path(folder, _FORMULA))))
    try:
        manifest = json.loads(texts[_MANIFEST])
        version, claim, solutions = (manifest[key] for key in ("format_version", "status", "solutions"))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{Path(folder, _MANIFEST)}: it is cut short or damaged") from None
    if version != FORMAT_VERSION:
        raise InputError(f"{folder}: this release reads certificate format_version {FORMAT_VERSION}, not {version}")
    doubtful = Certificate(puzzle=file.puzzle, status=Status.UNKNOWN, solutions=file.blocked, folder=str(folder))
    proven = {0: Status.UNSOLVABLE, 1: Status.UNIQUE}.get(len(file.blocked))
    if proven is None or claim != proven or solutions != [each.to_json() for each in file.blocked]:
        return replace(doubtful, reason=f"{_MANIFEST} claims something other than what {_FORMULA} is about")
    try:
        checker, fault = call(_recheck, Path(folder), file, limits=checked_limits(timeout, memory, has_children=True))
    except CutShortError as error:
        return replace(doubtful, cause=error.cause, reason=str(error))
    if fault:
        return replace(doubtful, checker=checker, reason=fault)
    return replace(doubtful, status=proven, verified=True, checker=checker)


def _recheck(folder: Path, file: formula_file.FormulaFile) -> tuple[str, str | None]:
    checker, fault = check_proof(folder / _FORMULA, folder / _PROOF)
    if fault:
        return checker, f"{checker} rejects the proof: {fault}"
    _, recipe = export_recipe("dimacs", file.options["encoding"], file.options["cardinality"], presolve=False)
    expected = build(file.puzzle, recipe_candidates(file.puzzle, recipe), recipe, file.blocked).formula
    assert isinstance(expected, BooleanFormula)
    # Refuting some of the right clauses refutes them all; a clause from elsewhere proves nothing.
    if not set(map(frozenset, dimacs.read(file.lines).clauses)) <= set(map(frozenset, expected.clauses)):
        return checker, f"{_FORMULA} has clauses that are not part of this puzzle's encoding"
    return checker, None
