"""The answers that manifests record, by the content of each puzzle."""

import json
import os
from collections.abc import Callable, Iterable

from shikaku_sat.bench.instances import Instance
from shikaku_sat.bench.manifest import FORMAT_VERSION
from shikaku_sat.bench.verdicts import Claim
from shikaku_sat.errors import InputError, located
from shikaku_sat.formats.sources import MANIFEST, is_our_manifest
from shikaku_sat.runtime.files import StrPath, read_file


def known_answers(
    instances: Iterable[Instance], manifest: StrPath | None, notify: Callable[[str], None]
) -> dict[str, Claim]:
    """From any manifest in the folder of an instance, and then from the one that is given."""
    folders = dict.fromkeys(os.path.dirname(instance.puzzle.name) for instance in instances)
    beside = filter(is_our_manifest, (os.path.join(folder, MANIFEST) for folder in folders))
    known: dict[str, Claim] = {}
    for path in beside:
        try:
            known |= _answers_in(read_file(path))
        except InputError as error:
            # Nobody named it, and it may be another program's.
            notify(f"{path} is not used: {error}")
    if manifest:
        with located(os.fspath(manifest)):
            known |= _answers_in(read_file(manifest))
    return known


def _answers_in(text: str) -> dict[str, Claim]:
    try:
        manifest = json.loads(text)
        version = manifest["format_version"]
        if version in range(1, FORMAT_VERSION + 1):
            entries = manifest.get("instances") or manifest["formulas"]
            return {entry["hash"]: Claim.of_status(entry["status"]) for entry in entries}
    except (ValueError, LookupError, TypeError, RecursionError):
        wanted = 'a list of "formulas" or "instances", each with a "hash" and a "status"'
        raise InputError(f"it is not a manifest, which is JSON with a format_version and {wanted}") from None
    raise InputError(f"this release reads a manifest's format_version 1 to {FORMAT_VERSION}, not {version!r:.20}")
