"""Where written puzzles and formulas go: standard output, one file, or a file each in a folder."""

import json
import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from shikaku_sat.cli.streams import print_as_file, shows_boxes
from shikaku_sat.cli.terminal import warn
from shikaku_sat.errors import UsageError
from shikaku_sat.exchange.convert import convert
from shikaku_sat.formats import box
from shikaku_sat.formats.cells import adds_up
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.compression import split_suffix
from shikaku_sat.runtime.files import descriptor_of
from shikaku_sat.runtime.writing import check_file_writable, check_folder_writable, would_replace, write_file

_SUFFIXES = {"csv": ".csv", "json": ".json"}
_PARTED_BY_BLANK_LINES = ("grid", "csv", "box")
# In bytes. File systems take 255, and a number and two suffixes may follow.
_LONGEST_STEM = 200


def format_suffix(output: str | None) -> str:
    """.cnf for both f.cnf and f.cnf.xz."""
    return Path(split_suffix(output or "")[0]).suffix.lower()


def is_folder(output: str | None) -> bool:
    return output is not None and (output.endswith(("/", os.sep)) or os.path.isdir(output))


def check_outputs(
    inputs: Iterable[str | None], *files: str | None, picture: str | None = None, folder: str | None = None
) -> None:
    """Before the work: each can be written, and none is an input or another output."""
    if picture is not None:
        from shikaku_sat.drawing.picture import picture_kind

        picture_kind(picture)
    if folder:
        check_folder_writable(folder)
    sources = {each for each in inputs if each}
    taken = {os.path.realpath(folder)} if folder else set()
    for path in (*files, picture):
        if not path or path == "-":
            continue
        if would_replace(path, sources):
            raise UsageError(f"{path} is also an input; write to another file")
        check_file_writable(path)
        if descriptor_of(path) is None and (os.path.isfile(path) or not os.path.exists(path)):
            if os.path.realpath(path) in taken:
                raise UsageError(f"{path} is named for two outputs; give each its own")
            taken.add(os.path.realpath(path))


def emit(output: str | None, pieces: Iterable[str]) -> None:
    if output in (None, "-"):
        print_as_file(pieces)
    else:
        write_file(str(output), pieces)


class Folder:
    """Gives each puzzle a file name of its own, made from its name."""

    def __init__(self, path: str, suffix: str, sources: Iterable[str] = ()) -> None:
        self._path, self._suffix = path, suffix
        # By name, so that each file that is written is not compared with thousands of inputs.
        self._inputs: dict[str, set[str]] = {}
        for source in sources:
            self._inputs.setdefault(os.path.realpath(source).casefold(), set()).add(source)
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
        if would_replace(path, self._inputs.get(os.path.realpath(path).casefold(), ())):
            raise UsageError(f"{path} is also an input; write to another folder")
        write_file(path, pieces)
        return path


class PuzzleWriter:
    """Takes puzzles one by one. `finish` keeps those taken so far, however the job ended."""

    def __init__(
        self,
        to: str | None,
        as_json: bool,
        output: str | None,
        picture: str | None,
        sources: Sequence[str],
        streams: bool = False,
    ) -> None:
        """It `streams` puzzles that are slow to make: they are printed as they come."""
        if as_json and to not in (None, "json"):
            raise UsageError(f"--json does not go with --to {to}")
        by_suffix = {suffix: name for name, suffix in _SUFFIXES.items()}.get(format_suffix(output))
        self._to = "json" if as_json else to or by_suffix or "grid"
        self._output, self._picture = None if output == "-" else output, picture
        self._silent = bool(picture) and not (to or as_json or output)
        self._streaming = streams and not (self._output or self._silent)
        convert([], self._to)
        if format_suffix(output) in (".svg", ".png", ".pdf"):
            warn(f"warning: {output} will hold text; for a picture, use --picture")
        if is_folder(output):
            check_outputs(sources, picture=picture, folder=output)
        else:
            check_outputs(sources, output, picture=picture)
        suffix = _SUFFIXES.get(self._to, ".txt")
        self._folder = Folder(str(output), suffix, sources) if is_folder(output) else None
        self._puzzles: list[Puzzle] = []
        self._texts: list[str] = []

    def add(self, puzzle: Puzzle, as_json: Callable[[Puzzle], object] | None = None) -> None:
        """`as_json` gives more than the puzzle's own JSON."""
        text = json.dumps(as_json(puzzle)) + "\n" if as_json and self._to == "json" else self._text([puzzle])
        gap = "\n" if self._puzzles and self._to in _PARTED_BY_BLANK_LINES else ""
        if self._folder:
            self._folder.write(puzzle.name, [text])
        elif self._streaming:
            emit(None, [gap + text])
        elif not self._silent:
            self._texts.append(gap + text)
        self._puzzles.append(puzzle)

    def _text(self, puzzles: Sequence[Puzzle]) -> str:
        if self._to == "box" and not self._output and not shows_boxes():
            return box.write(puzzles, ascii_only=True)
        return convert(puzzles, self._to)

    def finish(self) -> None:
        if self._texts:
            # Neighbours whose clues do not add up might read back as one grid, unless written together.
            emit(self._output, self._texts if all(map(adds_up, self._puzzles)) else [self._text(self._puzzles)])
        if self._picture and self._puzzles:
            from shikaku_sat import save_picture

            save_picture(self._puzzles, self._picture)
