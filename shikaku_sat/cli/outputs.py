"""Where written puzzles and formulas go: standard output, one file, or a file each in a folder."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from shikaku_sat.errors import UsageError
from shikaku_sat.exchange.convert import convert
from shikaku_sat.formats.cells import adds_up
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.compression import split_suffix
from shikaku_sat.runtime.files import write_file

_SUFFIXES = {"csv": ".csv", "json": ".json"}
_PARTED_BY_BLANK_LINES = ("grid", "csv", "box")
# In bytes. File systems take 255, and a number and two suffixes may follow.
_LONGEST_STEM = 200


def format_suffix(output: str | None) -> str:
    """.cnf for both f.cnf and f.cnf.xz."""
    return Path(split_suffix(output or "")[0]).suffix.lower()


def is_folder(output: str | None) -> bool:
    return output is not None and (output.endswith(("/", os.sep)) or os.path.isdir(output))


def refuse_overwriting(output: str | Path | None, sources: Iterable[str]) -> None:
    if output and os.path.isfile(output) and any(os.path.isfile(s) and os.path.samefile(s, output) for s in sources):
        raise UsageError(f"{output} is also an input; write to another file")


def emit(output: str | None, pieces: Iterable[str]) -> None:
    if output in (None, "-"):
        sys.stdout.writelines(pieces)
        sys.stdout.flush()
    else:
        write_file(str(output), pieces)


class Folder:
    """Gives each puzzle a file name of its own, made from its name."""

    def __init__(self, path: str, suffix: str, sources: Iterable[str] = ()) -> None:
        self._path, self._suffix = path, suffix
        self._inputs = {os.path.realpath(source) for source in sources}
        self._taken: set[str] = set()

    def write(self, name: str, pieces: Iterable[str]) -> Path:
        source, _, number = name.rpartition("#") if re.search(r"#\d+$", name) else (name, "", "")
        stem = re.sub(r"[^\w.-]+", "_", Path(split_suffix(source)[0]).stem)
        stem = stem.encode()[:_LONGEST_STEM].decode(errors="ignore").lstrip(".") or "puzzle"
        unique = stem = f"{stem}-{number}" if number else stem
        copies = 1
        while unique.casefold() in self._taken:
            copies += 1
            unique = f"{stem}_{copies}"
        self._taken.add(unique.casefold())
        path = Path(self._path, unique + self._suffix)
        if os.path.realpath(path) in self._inputs:
            raise UsageError(f"{path} is also an input; write to another folder")
        write_file(path, pieces)
        return path


class PuzzleWriter:
    """Takes puzzles one by one. `finish` keeps those taken so far, however the job ended."""

    def __init__(
        self, to: str | None, as_json: bool, output: str | None, picture: str | None, sources: Sequence[str] = ()
    ) -> None:
        if as_json and to not in (None, "json"):
            raise UsageError(f"--json does not go with --to {to}")
        by_suffix = {suffix: name for name, suffix in _SUFFIXES.items()}.get(format_suffix(output))
        self._to = "json" if as_json else to or by_suffix or "grid"
        self._output, self._picture = None if output == "-" else output, picture
        self._silent = bool(picture) and not (to or as_json or output)
        # Puzzles that come from no source are slow to make, and are shown as they come.
        self._streaming = not (sources or self._output or self._silent)
        convert([], self._to)
        check_picture(picture)
        refuse_overwriting(output, sources)
        suffix = _SUFFIXES.get(self._to, ".txt")
        self._folder = Folder(str(output), suffix, sources) if is_folder(output) else None
        self._puzzles: list[Puzzle] = []
        self._texts: list[str] = []

    def add(self, puzzle: Puzzle, as_json: Callable[[Puzzle], object] | None = None) -> None:
        """`as_json` gives more than the puzzle's own JSON."""
        text = json.dumps(as_json(puzzle)) + "\n" if as_json and self._to == "json" else convert(puzzle, self._to)
        gap = "\n" * (bool(self._puzzles) and self._to in _PARTED_BY_BLANK_LINES)
        if self._folder:
            self._folder.write(puzzle.name, [text])
        elif self._streaming:
            emit(None, [gap + text])
        elif not self._silent:
            self._texts.append(gap + text)
        self._puzzles.append(puzzle)

    def finish(self) -> None:
        if self._texts:
            # Neighbours whose clues do not add up might read back as one grid, unless written together.
            emit(self._output, self._texts if all(map(adds_up, self._puzzles)) else [convert(self._puzzles, self._to)])
        if self._picture and self._puzzles:
            from shikaku_sat import save_picture

            save_picture(self._puzzles, self._picture)


def check_picture(path: str | None) -> None:
    """Before the work, not after it."""
    if path is not None:
        from shikaku_sat.drawing.picture import picture_kind

        picture_kind(path)
