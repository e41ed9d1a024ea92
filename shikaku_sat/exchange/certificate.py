"""What `prove` and `verify` give, and the manifest that every stored certificate has."""

import json
from dataclasses import dataclass, field
from typing import Any

from shikaku_sat._version import __version__
from shikaku_sat.errors import Cause, InputError
from shikaku_sat.formats.json_form import puzzle_json
from shikaku_sat.formats.json_text import shown
from shikaku_sat.puzzle.model import Puzzle, Solution
from shikaku_sat.solving.result import Status

FORMAT_VERSION = 2
# Version 1 had no `method`, since there was only DRAT.
_READABLE_VERSIONS = (1, 2)

DRAT, WEIGHTS = METHODS = "drat", "weights"
MANIFEST, FORMULA, PROOF = "certificate.json", "formula.cnf", "proof.drat"
WEIGHTS_CHECKER = "exact arithmetic"


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """`verified` says that `folder` holds a proof of `status` which `checker` accepted."""

    puzzle: Puzzle = field(repr=False)
    status: Status
    method: str
    solutions: list[Solution] = field(default_factory=list, repr=False)
    weights: list[list[int]] | None = field(default=None, repr=False)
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
            "method": self.method,
            "weights": self.weights,
            "puzzle": puzzle_json(self.puzzle),
        }


def manifest_text(certificate: Certificate, backend: str) -> str:
    manifest = {
        "format_version": FORMAT_VERSION,
        "method": certificate.method,
        "status": certificate.status.value,
        "name": certificate.puzzle.name,
        "solutions": [solution.to_json() for solution in certificate.solutions],
        "backend": backend,
        "checker": certificate.checker,
        "version": __version__,
    }
    if certificate.method == WEIGHTS:
        manifest |= {"puzzle": puzzle_json(certificate.puzzle), "weights": certificate.weights}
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
