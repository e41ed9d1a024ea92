"""What `prove` and `verify` give, and the manifest that every stored certificate has."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from shikaku_sat._version import __version__
from shikaku_sat.errors import CauseName, InputError
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.identity import stored_name
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.json_text import shown
from shikaku_sat.runtime.schema import CAUSE, REASON, Field, Outcome
from shikaku_sat.solving.result import NAME, SOLUTIONS, STATUS, StatusName

FORMAT_VERSION = 2
# Version 1 has no `method`, and is always DRAT.
_READABLE_VERSIONS = (1, 2)

DRAT, WEIGHTS = METHODS = "drat", "weights"
MANIFEST, FORMULA, PROOF = "certificate.json", "formula.cnf", "proof.drat"
WEIGHTS_CHECKER = "exact arithmetic"


@dataclass(frozen=True, kw_only=True)
class Certificate(Outcome):
    """`verified` says that `folder` holds a proof of `status` which `checker` accepted."""

    puzzle: Puzzle = field(repr=False)
    status: StatusName
    method: str
    solutions: list[Solution] = field(default_factory=list, repr=False)
    weights: list[list[int]] | None = field(default=None, repr=False)
    verified: bool = False
    checker: str | None = None
    folder: str | None = None
    cause: CauseName | None = None
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.verified

    _schema = (
        NAME,
        STATUS,
        SOLUTIONS,
        Field("verified", bool, "Whether the checker accepted a proof of the status.", blank=False),
        Field("checker", str | None, "What checked the proof."),
        Field("folder", str | None, "Where the certificate is stored."),
        CAUSE,
        REASON,
        Field("method", str, "`drat` or `weights`."),
        Field("weights", list[list[int]] | None, "For that method, a row of them for each row of the board."),
        Field("puzzle", dict[str, Any], "The puzzle that it is about, as puzzle JSON."),
    )


def manifest_text(certificate: Certificate, backend: str, evidence: Mapping[str, str]) -> str:
    """`evidence` has the texts of its other files. Their hashes tell a later `prove` that it may replace them."""
    manifest = {
        "format_version": FORMAT_VERSION,
        "method": certificate.method,
        "status": certificate.status,
        "name": stored_name(certificate.puzzle),
        "solutions": [solution.to_json() for solution in certificate.solutions],
        "backend": backend,
        "checker": certificate.checker,
        "version": __version__,
        "sha256": {name: sha256(text.encode(errors="replace")).hexdigest() for name, text in evidence.items()},
    }
    if certificate.method == WEIGHTS:
        manifest |= {"puzzle": certificate.puzzle.to_json(), "weights": certificate.weights}
    return json.dumps(manifest) + "\n"


def read_manifest(text: str) -> dict[str, Any]:
    """It has a known `method`, a `status` and `solutions`. All that it says is only a claim."""
    try:
        manifest = json.loads(text)
    except (ValueError, RecursionError):
        manifest = None
    if not isinstance(manifest, dict):
        raise InputError("it is cut short or damaged")
    for key in ("format_version", "status", "solutions"):
        if key not in manifest:
            raise InputError(f'it is damaged: it has no "{key}"')
    if (version := manifest["format_version"]) not in _READABLE_VERSIONS:
        raise InputError(f"this release reads certificate format_version 1 to {FORMAT_VERSION}, not {shown(version)}")
    if manifest.setdefault("method", WEIGHTS if "weights" in manifest else DRAT) not in METHODS:
        raise InputError(f'its "method" should be {" or ".join(METHODS)}')
    return manifest
