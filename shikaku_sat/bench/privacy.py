"""People publish results, so those name no machine, and no folder above a set's own."""

import hmac
import os
import platform
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from shikaku_sat.puzzle.identity import LINKS, stored_name
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.paths import folder_tag, without_folders

# Among a thousand machines, two share so many hex digits about once in ten thousand clusters.
_ID_DIGITS = 8
# It starts from a root or a drive, or it climbs.
_IS_FROM_OUTSIDE = re.compile(r"/|[A-Za-z]:/|\.\./")


@cache
def machine_id(host: str | None = None) -> str:
    """A host's name is easy to guess, so it is hashed with a key that stays on this machine."""
    key = os.fsencode(os.path.expanduser("~"))
    # On Windows this path would mean another file on each drive.
    if os.name == "posix":
        with suppress(OSError):
            key = Path("/etc/machine-id").read_bytes() or key
    return hmac.new(key, (host or platform.node()).encode(errors="replace"), "sha256").hexdigest()[:_ID_DIGITS]


def origin_of(name: str) -> str:
    """It tells apart sets whose own folders have one name."""
    return "" if "://" in name else folder_tag(posixpath.normpath(posixpath.dirname(name.replace("\\", "/"))))


def names_in_results(puzzles: Sequence[Puzzle]) -> list[str]:
    """Files that were given one by one from several folders are so many sets, and keep those folders' names."""
    folders = [os.path.dirname(puzzle.name) for puzzle in puzzles]
    names = list(map(stored_name, puzzles))
    if len(set(folders)) == 1:
        return names
    home = os.path.expanduser("~")
    return [
        name if os.path.dirname(name) or folder == home else os.path.join(os.path.basename(folder), name)
        for name, folder in zip(names, folders, strict=True)
    ]


def remove_private_parts(line: dict[str, Any]) -> None:
    """A line with no `origin` may have them, and a report on it must not."""
    if "origin" in line:
        return
    line["origin"], line["backend"] = origin_of(line["instance"]), without_folders(line["backend"])
    if "://" in line["instance"]:
        line["instance"] = f"{LINKS}/{line['hash'][:8]}"
    elif _IS_FROM_OUTSIDE.match(path := line["instance"].replace("\\", "/")):
        line["instance"] = "/".join(path.split("/")[-2:])
    if "host" in line["machine"]:
        others = {key: value for key, value in line["machine"].items() if key != "host"}
        line["machine"] = {"id": machine_id(str(line["machine"]["host"])), **others}
