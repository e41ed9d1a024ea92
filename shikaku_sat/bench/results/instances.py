"""The puzzles of a bench. Each is known by its content, whatever its file is called.

People publish results, so those name no machine, and no folder above a set's own.
"""

import os
import posixpath
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from shikaku_sat.puzzle.identity import content_hash, stored_name
from shikaku_sat.puzzle.model import Puzzle, require_puzzle
from shikaku_sat.runtime.files import folder_tag


class Instance(NamedTuple):
    puzzle: Puzzle
    # As it is stored.
    name: str
    hash: str
    # A study's name for the set that it is in, and what a sweep generated it from.
    set: str | None
    parameters: Mapping[str, Any]

    def description(self) -> dict[str, Any]:
        """As results and manifests give it."""
        puzzle = self.puzzle
        return {
            "instance": self.name,
            "origin": origin_of(puzzle.name),
            "hash": self.hash,
            "set": self.set,
            "rows": puzzle.rows,
            "cols": puzzle.cols,
            "clues": len(puzzle.clues),
            "parameters": dict(self.parameters),
        }


def instance_of(puzzle: Puzzle, set_name: str | None = None, parameters: Mapping[str, Any] | None = None) -> Instance:
    require_puzzle(puzzle)
    return Instance(puzzle, stored_name(puzzle), content_hash(puzzle), set_name, parameters or {})


def without_copies(instances: Iterable[Instance]) -> tuple[list[Instance], str | None]:
    """The first of each puzzle, and a notice if there were others."""
    firsts: dict[str, Instance] = {}
    copies = [each for each in instances if firsts.setdefault(each.hash, each) is not each]
    if not copies:
        return list(firsts.values()), None
    example = f"{copies[0].puzzle.name} is {firsts[copies[0].hash].puzzle.name} again"
    return list(firsts.values()), f"leaving out {len(copies):,} of the puzzles as copies: {example}"


def folder_of(name: str) -> str:
    """Results travel between systems, and must be grouped alike on each."""
    return posixpath.normpath(posixpath.dirname(name.replace("\\", "/")))


def origin_of(name: str) -> str:
    """It tells apart sets whose own folders have one name."""
    return "" if "://" in name else folder_tag(folder_of(name))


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
