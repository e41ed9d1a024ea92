"""People publish results, so those name no machine, and no folder above a set's own."""

import hmac
import os
import platform
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from shikaku_sat.puzzle.identity import stored_name
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import without_home

# Among a thousand machines, two share so many hex digits about once in ten thousand clusters.
_ID_DIGITS = 8
# The folders above the last, in a path that starts from a root or a drive.
_ABOVE_THE_LAST_FOLDER = re.compile(r"(?:[A-Za-z]:)?[/\\](?:[^/\\]*+[/\\])*(?=[^/\\]++[/\\][^/\\]*+$)")


@cache
def machine_id(host: str | None = None) -> str:
    """A host's name is easy to guess, so it is hashed with a key that stays on this machine."""
    key = os.fsencode(os.path.expanduser("~"))
    with suppress(OSError):
        key = Path("/etc/machine-id").read_bytes() or key
    return hmac.new(key, (host or platform.node()).encode(errors="replace"), "sha256").hexdigest()[:_ID_DIGITS]


def with_distinct_folders(puzzles: Sequence[Puzzle]) -> list[str]:
    """The name to store for each. A report groups by folder, so different folders must not merge."""
    names = list(map(stored_name, puzzles))
    places = [None if "://" in each.name else os.path.dirname(each.name) for each in puzzles]
    if len(set(places) - {None}) < 2:
        return names
    numbers: dict[str, dict[str, int]] = defaultdict(dict)
    for index, place in enumerate(places):
        if place:
            folder, file = os.path.split(names[index])
            folder = folder or os.path.basename(place)
            number = numbers[folder].setdefault(os.path.abspath(place), len(numbers[folder]) + 1)
            names[index] = os.path.join(folder if number == 1 else f"{folder} ({number})", file)
    return names


def without_private_parts(line: dict[str, Any]) -> dict[str, Any]:
    """A line from before version 2.0 of the program may have them, and a report on it must not."""
    if above := _ABOVE_THE_LAST_FOLDER.match(line["instance"]):
        line["instance"] = line["instance"][above.end() :]
    if "host" in line["machine"]:
        others = {key: value for key, value in line["machine"].items() if key != "host"}
        line["machine"] = {"id": machine_id(str(line["machine"]["host"])), **others}
    line["backend"] = without_home(line["backend"])
    return line
