"""Checking a stored certificate. What is reported follows from the check, never from the manifest's word."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from operator import eq
from pathlib import Path
from typing import Any

from shikaku_sat.encoders.registry import ENCODERS, versions_of
from shikaku_sat.encoders.support.base import Encoder
from shikaku_sat.errors import Cause, CutShortError, InputError, UsageError, WrongAnswerError, located
from shikaku_sat.exchange import formula_file
from shikaku_sat.exchange.certificates.certificate import (
    DRAT,
    FORMULA,
    MANIFEST,
    PROOF,
    WEIGHTS,
    WEIGHTS_CHECKER,
    Certificate,
    read_manifest,
)
from shikaku_sat.exchange.certificates.drat_check import Finding, check_proof
from shikaku_sat.exchange.certificates.weights_check import fault_in_weights
from shikaku_sat.exchange.formula_file import FormulaFile
from shikaku_sat.formats.json.reader import is_matrix
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.cardinality.lowering import Quirks
from shikaku_sat.formula.cardinality.methods import KNOWN_METHODS, CardinalityMethod
from shikaku_sat.formula.files import dimacs, drat
from shikaku_sat.formula.files.syntaxes import DIMACS
from shikaku_sat.formula.flat import Clauses
from shikaku_sat.formula.model import as_boolean
from shikaku_sat.formula.terms import Clause
from shikaku_sat.puzzle.checker import checked_solution
from shikaku_sat.puzzle.model import Puzzle, rectangles_from_json, relabelled, require_puzzle
from shikaku_sat.runtime.files import StrPath, read_bytes, read_file
from shikaku_sat.runtime.plugins import is_reference
from shikaku_sat.runtime.workers.pool import stream
from shikaku_sat.solving.auto.engine import solve_or_raise
from shikaku_sat.solving.formula import Recipe, build
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.plan import text_recipe
from shikaku_sat.solving.result import Status, StatusName

# By the number of solutions beside which there is shown to be no other.
_PROVEN: dict[int, StatusName] = {0: Status.UNSOLVABLE, 1: Status.UNIQUE}


def verify(
    folder: StrPath,
    *,
    puzzle: Puzzle | None = None,
    encoding: str | Encoder | None = None,
    cardinality: str | CardinalityMethod | None = None,
    timeout: float | None = None,
    memory: int | None = None,
) -> Certificate:
    """Check a stored certificate again, and that it is about `puzzle` if given. If not, `reason` says why.

    `encoding` and `cardinality` supply the encoder and the method of a DRAT certificate, if they are not installed.
    """
    options = SolveOptions(encoding=encoding, cardinality=cardinality, timeout=timeout, memory=memory)
    with located(Path(folder, MANIFEST)):
        manifest = read_manifest(read_file(Path(folder, MANIFEST)))
    if manifest["method"] == WEIGHTS:
        with located(Path(folder, MANIFEST)):
            doubtful, file = _weights_claim(manifest, str(folder)), None
    else:
        with located(Path(folder, FORMULA)):
            file = formula_file.read(read_file(Path(folder, FORMULA)))
        doubtful = Certificate(puzzle=file.puzzle, status=Status.UNKNOWN, method=DRAT, solutions=file.blocked)
    doubtful = replace(doubtful, folder=str(folder))
    if puzzle is not None:
        require_puzzle(puzzle)
        if puzzle != doubtful.puzzle:
            return replace(doubtful, reason=f"it is about another puzzle than {puzzle.name}")
        doubtful = replace(doubtful, puzzle=puzzle)
    if fault := _fault_in_claim(manifest, doubtful):
        return replace(doubtful, reason=fault)
    if file is None:
        checking = stream(_check_weights, doubtful, limits=options.limits)
    else:
        with located(Path(folder, FORMULA)):
            recipe = _recipe_of(file, options)
        checking = stream(_check_drat, doubtful, recipe, file.lines, Path(folder), limits=options.limits)
    try:
        for later in checking:
            doubtful = later
    except CutShortError as error:
        return doubtful if doubtful.reason else replace(doubtful, cause=error.cause, reason=f"not checked: {error}")
    return doubtful


def _fault_in_claim(manifest: dict[str, Any], evidence: Certificate) -> str | None:
    """People read the manifest, so it must say just what the evidence would show."""
    solutions = [solution.to_json() for solution in evidence.solutions]
    if evidence.reason:
        return evidence.reason
    proven = _PROVEN.get(len(solutions))
    if proven is None or manifest["status"] != proven or manifest["solutions"] != solutions:
        return f"{MANIFEST} claims something other than what its evidence is about"
    return None


def _verified(doubtful: Certificate, checker: str) -> Certificate:
    return replace(doubtful, status=_PROVEN[len(doubtful.solutions)], verified=True, checker=checker)


def _weights_claim(manifest: dict[str, Any], name: str) -> Certificate:
    puzzle = relabelled(Puzzle.from_json(manifest.get("puzzle", {})), name=name)
    weights, answers = manifest.get("weights", []), manifest["solutions"]
    if not is_matrix(weights) or [len(row) for row in weights] != [puzzle.cols] * puzzle.rows:
        raise InputError(f'its "weights" should be {puzzle.rows} lists of {puzzle.cols} integers')
    for number, row in enumerate(weights, 1):
        if any(type(weight) is not int for weight in row):
            raise InputError(f'row {number} of its "weights" has something other than integers')
    if not isinstance(answers, list):
        raise InputError('its "solutions" should be a list')
    claim = Certificate(puzzle=puzzle, status=Status.UNKNOWN, method=WEIGHTS, weights=weights)
    try:
        return replace(claim, solutions=[checked_solution(puzzle, rectangles_from_json(each)) for each in answers])
    except WrongAnswerError:
        return replace(claim, reason="its solution breaks the rules of its puzzle")


def _check_weights(doubtful: Certificate) -> Generator[Certificate, None, None]:
    assert doubtful.weights
    puzzle, solution = doubtful.puzzle, doubtful.solutions[0] if doubtful.solutions else None
    if fault := fault_in_weights(puzzle.clues, puzzle.shapes, puzzle.holes, doubtful.weights, solution):
        yield replace(doubtful, checker=WEIGHTS_CHECKER, reason=f"the weights prove nothing: {fault}")
    else:
        yield _verified(doubtful, WEIGHTS_CHECKER)


def _recipe_of(file: FormulaFile, given: SolveOptions) -> Recipe:
    """A file's word chooses only among what is installed. It never says what code to load."""
    name, method_name, _, version, _ = file.options
    if file.syntax is not DIMACS:
        raise InputError("it is not DIMACS")
    encoder = given.encoder or ENCODERS.installed(name)
    if encoder is None:
        raise InputError(f"its encoding {name[:40]!r} is not installed; if you trust it, give it with --encoding")
    if encoder.name != name:
        raise UsageError(f"the certificate was made with the encoding {name[:40]!r}, not {encoder.name!r}")
    recorded = versions_of(encoder).get(version)
    if recorded is None:
        raise InputError(f"it needs version {version} of the {name} encoding, and this is version {encoder.version}")
    if given.method and given.method.name != method_name:
        raise UsageError(f"the certificate was made with the method {method_name!r:.40}, not {given.method.name!r}")
    if method_name and not given.method and (is_reference(method_name) or not KNOWN_METHODS.installed(method_name)):
        raise InputError(
            f"its cardinality method {method_name[:40]!r} is not installed; if you trust it, give it with --cardinality"
        )
    try:
        recipe = text_recipe(DIMACS, SolveOptions(encoding=recorded, cardinality=given.cardinality or method_name))
    except UsageError as error:
        raise InputError(f"its `options` comment is damaged: {error}") from None
    return recipe._replace(quirks=Quirks(repeated_constraints=file.keeps_repeats))


def _foreign_clauses(clauses: Sequence[Clause], encoded: Clauses) -> set[frozenset[int]]:
    # An untouched file has the very same clauses in the same order, and needs no sets of them.
    if len(clauses) == encoded.count and all(map(eq, map(list, clauses), map(list, encoded.each_row()))):
        return set()
    return set(map(frozenset, clauses)).difference(map(frozenset, encoded.each_row()))


def _always_holds(clause: frozenset[int]) -> bool:
    return any(-literal in clause for literal in clause)


def _check_drat(
    doubtful: Certificate, recipe: Recipe, formula_lines: list[str], folder: Path
) -> Generator[Certificate, None, None]:
    with located(folder / FORMULA):
        clauses = dimacs.read(formula_lines).clauses
    with located(folder / PROOF):
        proof = read_bytes(folder / PROOF)
    puzzle = doubtful.puzzle
    encoded = flat_parts(as_boolean(build(puzzle, recipe, blocked=doubtful.solutions).formula))
    # Refuting some of the right clauses refutes them all; a clause from elsewhere proves nothing.
    foreign = _foreign_clauses(clauses, encoded.clauses)
    if not all(map(_always_holds, foreign)):
        yield replace(doubtful, reason=f"{FORMULA} has clauses that are not part of this puzzle's encoding")
        return
    try:
        own = (clause for clause in clauses if not foreign or frozenset(clause) not in foreign)
        checker, finding, why = check_proof(own, drat.Proof(proof))
    except InputError as error:
        yield replace(doubtful, reason=f"the reader rejects the proof: {error}")
        return
    if finding is Finding.FAILS:
        yield replace(doubtful, checker=checker, reason=f"{checker} rejects the proof: {why}")
        return
    if finding is Finding.NOT_CHECKED:
        yield replace(doubtful, checker=checker, cause=Cause.METHOD, reason=f"not checked by {checker}: {why}")
    # A proof that cannot be judged may still be of a claim that can. A plugin's formula may have lost solutions.
    needs_our_search = finding is Finding.NOT_CHECKED or recipe.plugins()
    if needs_our_search and len(solutions := solve_or_raise(puzzle).solutions) > len(doubtful.solutions):
        reason = f"its claim is false: the puzzle has {'a second' if doubtful.solutions else 'a'} solution"
        yield replace(doubtful, solutions=solutions, reason=reason)
    elif finding is Finding.HOLDS:
        yield _verified(doubtful, checker)
