"""Making certificates: a DRAT proof that a formula has no model, or weights for the cells."""

from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from hashlib import file_digest
from pathlib import Path
from typing import Any, NamedTuple

from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.encoders.support.base import Encoder
from shikaku_sat.errors import Cause, CutShortError, InputError, InternalError, UsageError, unknown_name
from shikaku_sat.exchange import formula_file
from shikaku_sat.exchange.certificates.certificate import (
    DRAT,
    FORMULA,
    MANIFEST,
    METHODS,
    PROOF,
    WEIGHTS,
    WEIGHTS_CHECKER,
    Certificate,
    manifest_text,
    read_manifest,
)
from shikaku_sat.exchange.certificates.drat_check import Finding, check_proof
from shikaku_sat.exchange.certificates.weights_check import fault_in_weights
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.cardinality.methods import CardinalityMethod
from shikaku_sat.formula.files import drat
from shikaku_sat.formula.files.syntaxes import DIMACS
from shikaku_sat.formula.model import as_boolean
from shikaku_sat.puzzle.model import Puzzle, require_puzzle
from shikaku_sat.runtime.files import StrPath, read_file
from shikaku_sat.runtime.stages import announce
from shikaku_sat.runtime.workers.pool import stream
from shikaku_sat.runtime.writing import check_folder_writable, replacing
from shikaku_sat.solving.auto.engine import solve_or_raise
from shikaku_sat.solving.formula import Recipe, build
from shikaku_sat.solving.options import AUTO, SolveOptions
from shikaku_sat.solving.plan import require_available, text_recipe
from shikaku_sat.solving.result import Status
from shikaku_sat.solving.weights import find_weights

DEFAULT_PROVER = "glucose"
_FILES = {DRAT: (MANIFEST, FORMULA, PROOF), WEIGHTS: (MANIFEST,)}
_OTHER_METHOD = {
    DRAT: "a counting argument can need a very long DRAT proof, so try --method weights",
    WEIGHTS: "try --method drat",
}


class _Progress(NamedTuple):
    """What is known so far. Once there is a certificate, `files` has its texts by name."""

    found: Certificate
    files: dict[str, str]


def prove(
    puzzle: Puzzle,
    folder: StrPath,
    *,
    method: str = DRAT,
    backend: str | Backend = DEFAULT_PROVER,
    solver_command: str | None = None,
    encoding: str | Encoder | None = None,
    cardinality: str | CardinalityMethod | None = None,
    timeout: float | None = None,
    memory: int | None = None,
) -> Certificate:
    """Write a checked certificate of uniqueness or unsolvability. Nothing is written without one."""
    require_puzzle(puzzle)
    named = AUTO if solver_command is not None and backend == DEFAULT_PROVER else backend
    options = SolveOptions(named, encoding, cardinality, solver_command=solver_command, timeout=timeout, memory=memory)
    if method not in METHODS:
        raise unknown_name("method", str(method), METHODS)
    check_folder_writable(folder)
    _earlier_files(Path(folder), _FILES[method])
    if method == DRAT:
        prover, recipe = _prover(options), text_recipe(DIMACS, options)
        proving = stream(
            _verdict_then, partial(_by_drat, prover, recipe), puzzle, DRAT, limits=options.limits, warm_up=prover.load
        )
    elif (backend, solver_command, encoding, cardinality) == (DEFAULT_PROVER, None, None, None):
        proving = stream(_verdict_then, _by_weights, puzzle, WEIGHTS, limits=options.limits)
    else:
        raise UsageError("weights need no backend, solver command, encoding or cardinality method; leave those out")
    found, files = Certificate(puzzle=puzzle, status=Status.UNKNOWN, method=method), dict[str, str]()
    try:
        for progress in proving:
            found, files = progress
    except CutShortError as error:
        advice = None if error.cause is Cause.CRASH else _OTHER_METHOD[method]
        return replace(found, cause=error.cause, reason="; ".join(filter(None, [str(error), found.reason, advice])))
    if not files:
        return found
    _store(files, Path(folder))
    return replace(found, folder=str(folder))


def _prover(options: SolveOptions) -> Backend:
    prover = options.solver
    if prover is None or not prover.proofs:
        if options.solver_command is not None:
            raise UsageError("the solver command must say where its proof goes, as in 'cadical -q {} {proof}'")
        able = ", ".join(each.name for each in BACKENDS.everything() if each.proofs)
        name = prover.name if prover else options.backend
        raise UsageError(f"backend {name} gives no proofs that verify; these do: {able}")
    require_available(prover)
    return prover


def _earlier_files(folder: Path, to_write: Iterable[str]) -> set[str]:
    """Those of an earlier certificate of ours. No other file may be in the way."""
    earlier: set[str] = set()
    with suppress(InputError, OSError):
        manifest = read_manifest(read_file(folder / MANIFEST))
        earlier.add(MANIFEST)
        earlier.update(name for name in (FORMULA, PROOF) if _is_evidence_of(manifest, folder / name))
    for name in to_write:
        if name not in earlier and (folder / name).exists():
            raise InputError(f"{folder / name} is no part of an earlier certificate; move it, or choose another folder")
    return earlier


def _is_evidence_of(manifest: dict[str, Any], path: Path) -> bool:
    if not path.is_file():
        return False
    if not isinstance(hashes := manifest.get("sha256"), dict):
        # Without hashes, only the formula can show that it is ours.
        return manifest["method"] == DRAT and formula_file.puzzle_in(path.with_name(FORMULA)) is not None
    with open(path, "rb") as file:
        return file_digest(file, "sha256").hexdigest() == hashes.get(path.name)


def _store(files: dict[str, str], folder: Path) -> None:
    # A proof can take hours, so the folder is looked at again.
    earlier = _earlier_files(folder, files)
    with ExitStack() as drafts:
        # The stack unwinds from the last, so the manifest is the last to appear.
        for name in sorted(files, key=lambda name: name != MANIFEST):
            draft = drafts.enter_context(replacing(folder / name))
            draft.write(files[name].encode(errors="replace"))
            # A full disk must show before any file takes its place.
            draft.flush()
    # Left beside the new manifest, the earlier certificate's evidence would pass for this one's.
    for name in earlier.difference(files):
        with suppress(OSError):
            (folder / name).unlink()


def _verdict_then(
    certify: Callable[[Certificate], _Progress], puzzle: Puzzle, method: str
) -> Generator[_Progress, None, None]:
    """The verdict comes first: a proof can take exponentially longer, as for a wrong clue sum."""
    result = solve_or_raise(puzzle)
    found = Certificate(
        puzzle=puzzle, status=result.status, method=method, solutions=result.solutions, reason=result.reason
    )
    yield _Progress(found, {})
    if found.status is not Status.MULTIPLE:
        yield certify(found)


def _by_drat(prover: Backend, recipe: Recipe, found: Certificate) -> _Progress:
    encoding = build(found.puzzle, recipe, blocked=found.solutions)
    clauses = flat_parts(as_boolean(encoding.formula)).clauses
    announce("looking for a proof")
    lines = prover.refute(encoding.formula)
    if lines is None:
        raise InternalError(f"{prover.name} found a solution that the search missed")
    # Solvers leave out the empty clause when propagation alone finds the conflict.
    proof = "\n".join([*lines, ""] if lines[-1:] == ["0"] else [*lines, "0", ""])
    del lines
    try:
        checker, finding, why = check_proof(clauses.each_row(), drat.Proof(proof.encode()))
    except InputError as error:
        raise CutShortError(f"the proof from {prover.name} cannot be read: {error}", Cause.CRASH) from None
    if finding is Finding.FAILS:
        raise CutShortError(f"{checker} rejected the proof from {prover.name}: {why}", Cause.CRASH)
    if finding is Finding.NOT_CHECKED:
        raise CutShortError(f"the proof from {prover.name} was not checked by {checker}: {why}", Cause.METHOD)
    found = replace(found, verified=True, checker=checker)
    announce("writing the certificate")
    formula = "".join(formula_file.write(DIMACS, found.puzzle, recipe, encoding, found.solutions))
    evidence = {FORMULA: formula, PROOF: proof}
    return _Progress(found, evidence | {MANIFEST: manifest_text(found, prover.name, evidence)})


def _by_weights(found: Certificate) -> _Progress:
    puzzle, solution = found.puzzle, found.solutions[0] if found.solutions else None
    announce("looking for weights")
    weights = find_weights(puzzle, solution)
    if weights is None:
        raise CutShortError("no weights were found; none exist if fractions of rectangles can cheat", Cause.METHOD)
    if fault := fault_in_weights(puzzle.clues, puzzle.shapes, puzzle.holes, weights, solution):
        raise InternalError(f"the weights that were found prove nothing: {fault}")
    found = replace(found, weights=weights, verified=True, checker=WEIGHTS_CHECKER)
    return _Progress(found, {MANIFEST: manifest_text(found, "highs", {})})
