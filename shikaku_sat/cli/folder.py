"""A file for each puzzle, under a name that we choose."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from shikaku_sat.cli.terminal import warn
from shikaku_sat.errors import UsageError
from shikaku_sat.puzzle.identity import short_hash
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.compression import split_suffix
from shikaku_sat.runtime.writing import would_replace, write_file

# In bytes. File systems take 255, and a number, a hash and two suffixes may follow.
_LONGEST_STEM = 200
# Not the end of a name such as share0.04-seed1.
_SUFFIX = re.compile(r"\.[A-Za-z]\w{0,7}$")


class Folder:
    """A file that is there already is replaced only if it is about the same puzzle."""

    def __init__(
        self, path: str, suffix: str, puzzle_in: Callable[[Path], Puzzle | None], sources: Iterable[str]
    ) -> None:
        self._path, self._suffix, self._puzzle_in = path, suffix, puzzle_in
        # By name, so that each file that is written is not compared with thousands of inputs.
        self._inputs: dict[str, set[str]] = {}
        for source in sources:
            self._inputs.setdefault(os.path.realpath(source).casefold(), set()).add(source)
        self._taken: set[str] = set()

    def write(self, puzzle: Puzzle, pieces: Iterable[str]) -> Path:
        stem = self._untaken(_stem_for(puzzle.name))
        usual = path = Path(self._path, stem + self._suffix)
        if would_replace(path, self._inputs.get(os.path.realpath(path).casefold(), ())):
            raise UsageError(f"{path} is also an input; write to another folder")
        while os.path.isfile(path) and self._puzzle_in(path) != puzzle:
            path = Path(self._path, self._untaken(f"{stem}-{short_hash(puzzle)}") + self._suffix)
        if path != usual:
            warn(f"note: {usual} holds something else, so {puzzle.name[:100]} goes to {path}")
        write_file(path, pieces)
        return path

    def _untaken(self, stem: str) -> str:
        """By any file of this run."""
        unique, copies = stem, 1
        while unique.casefold() in self._taken:
            copies += 1
            unique = f"{stem}_{copies}"
        self._taken.add(unique.casefold())
        return unique


def _stem_for(name: str) -> str:
    source, _, number = name.rpartition("#") if re.search(r"#\d+$", name) else (name, "", "")
    stem = re.sub(r"[^\w.-]+", "_", _SUFFIX.sub("", Path(split_suffix(source)[0]).name))
    stem = stem.encode()[:_LONGEST_STEM].decode(errors="ignore").lstrip(".") or "puzzle"
    return f"{stem}-{number}" if number else stem
