"""The answers that manifests record, by the content of each puzzle."""

import json
import os
from collections.abc import Callable, Iterable
from typing import Any

from shikaku_sat.bench.manifest import FORMAT_VERSION
from shikaku_sat.bench.verdicts import Claim
from shikaku_sat.errors import InputError, located
from shikaku_sat.formats.sources import MANIFEST, is_our_manifest
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import StrPath, read_file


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
