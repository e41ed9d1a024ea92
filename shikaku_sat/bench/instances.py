"""The puzzles of a bench. Each is known by its content, whatever its file is called."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from shikaku_sat.bench.privacy import origin_of
from shikaku_sat.puzzle.identity import content_hash, stored_name
from shikaku_sat.puzzle.model import Puzzle, require_puzzle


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
