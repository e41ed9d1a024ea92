"""Where a command's output goes, and whether it may go there. In a folder, each puzzle gets a name that we choose."""

import filecmp
import os
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from shikaku_sat.cli.io.streams import Exit, print_as_file
from shikaku_sat.cli.io.terminal import warn
from shikaku_sat.errors import UsageError
from shikaku_sat.formats.sources import file_of
from shikaku_sat.puzzle.identity import short_hash, stored_name
from shikaku_sat.puzzle.model import Puzzle, plural
from shikaku_sat.runtime.files import descriptor_of, split_suffix
from shikaku_sat.runtime.writing import (
    check_file_writable,
    check_folder_writable,
    check_suffix,
    replacing,
    would_replace,
    write_file,
)

# A path, if one was given, and the format that is to go in it, unless the name is of our choosing.
Output = tuple[str | None, str | None]

# In bytes. File systems take 255, and a number, a hash and two suffixes may follow.
_LONGEST_STEM = 200
# Not the end of a name such as share0.04-seed1.
_SUFFIX = re.compile(r"\.[A-Za-z]\w{0,7}$")


def is_folder(output: str | None) -> bool:
    return output is not None and (output.endswith(("/", os.sep)) or os.path.isdir(output))


def check_outputs(
    inputs: Iterable[str | None], *files: Output, picture: str | None = None, folder: str | None = None
) -> None:
    """Before the work: each can be written, has a fitting suffix, and is no input and no other output."""
    if picture is not None:
        from shikaku_sat.drawing.picture import picture_kind

        picture_kind(picture)
    if folder:
        check_folder_writable(folder)
    sources = {file_of(each) for each in inputs if each}
    if sources & {"-", "stdin"}:
        # The shell may have opened a file for it.
        sources.add("/dev/stdin")
    taken = {os.path.realpath(folder)} if folder else set()
    for path, written in (*files, (picture, None)):
        if not path or path == "-":
            continue
        if would_replace(path, sources):
            raise UsageError(f"{path} is also an input; write to another file")
        check_file_writable(path)
        if descriptor_of(path) is None and (os.path.isfile(path) or not os.path.exists(path)):
            if os.path.realpath(path) in taken:
                raise UsageError(f"{path} is named for two outputs; give each its own")
            taken.add(os.path.realpath(path))
        if written:
            check_suffix(path, written)


def is_whole(code: Exit) -> bool:
    return code in (Exit.DONE, Exit.NO)


def destination(path: str, code: Exit) -> str:
    """Where to put what a run made, given how it ended. One that fell short replaces nothing."""
    has_contents = os.listdir(path) if os.path.isdir(path) else os.path.isfile(path)
    if is_whole(code) or path == "-" or not has_contents or descriptor_of(path) is not None:
        return path
    partial = partial_name(path)
    warn(f"note: the run fell short, so {path} is left as it was, and what was made goes to {partial}")
    return partial


def partial_name(path: str) -> str:
    """One that is free, since what an earlier such run made may be all that the user has."""
    if os.path.isdir(path):
        stem, suffixes = os.path.abspath(path), ""
    else:
        stem = os.path.splitext(split_suffix(path)[0])[0]
        suffixes = path.removeprefix(stem)
    name, number = f"{stem}.partial{suffixes}", 1
    while os.path.lexists(name):
        number += 1
        name = f"{stem}.partial-{number}{suffixes}"
    return name


def emit(output: str | None, pieces: Iterable[str]) -> None:
    if output in (None, "-"):
        print_as_file(pieces)
    else:
        write_file(str(output), pieces)


class Folder:
    """Call `finish` however the job ends."""

    def __init__(self, path: str, suffix: str, sources: Iterable[str]) -> None:
        self._path, self._suffix = path, suffix
        # By name, so that each file that is written is not compared with thousands of inputs.
        self._inputs: dict[str, set[str]] = {}
        for source in map(file_of, sources):
            self._inputs.setdefault(os.path.realpath(source).casefold(), set()).add(source)
        self._taken: set[str] = set()
        self._copies: Counter[str] = Counter()
        # The file that each is to replace, if the run succeeds.
        self._waiting: dict[Path, Path] = {}

    def write(
        self, puzzle: Puzzle, pieces: Iterable[str], may_replace: Callable[[Path], bool], prefix: str = ""
    ) -> Path:
        """A file that it may not replace stays, and the puzzle gets another name."""
        stem = self._untaken(prefix + _stem_for(stored_name(puzzle)))
        usual = path = Path(self._path, stem + self._suffix)
        if would_replace(path, self._inputs.get(os.path.realpath(path).casefold(), ())):
            raise UsageError(f"{path} is also an input; write to another folder")
        while os.path.isfile(path) and not may_replace(path):
            path = Path(self._path, self._untaken(f"{stem}-{short_hash(puzzle)}") + self._suffix)
        if path != usual:
            warn(f"note: {usual} holds something else, so {puzzle.name[:100]} goes to {path}")
        if not os.path.isfile(path):
            write_file(path, pieces)
            return path
        partial = Path(partial_name(str(path)))
        write_file(partial, pieces)
        if filecmp.cmp(partial, path, shallow=False):
            partial.unlink()
            return path
        self._waiting[partial] = path
        return partial

    def finish(self, code: Exit) -> dict[Path, Path]:
        """It gives the new name of each file that has moved."""
        if self._waiting and not is_whole(code):
            example, kept = next(iter(self._waiting)), plural(len(self._waiting), "file")
            warn(f"note: the run fell short, so it has not replaced {kept}; what was made has names such as {example}")
            return {}
        for partial, path in self._waiting.items():
            with open(partial, "rb") as made, replacing(path) as file:
                shutil.copyfileobj(made, file)
            partial.unlink()
        return self._waiting

    def _untaken(self, stem: str) -> str:
        """By any file of this run."""
        unique = stem
        while unique.casefold() in self._taken:
            self._copies[stem] += 1
            unique = f"{stem}_{self._copies[stem] + 1}"
        self._taken.add(unique.casefold())
        return unique


def _stem_for(name: str) -> str:
    source, _, number = name.rpartition("#") if re.search(r"#\d+$", name) else (name, "", "")
    stem = re.sub(r"[^\w.-]+", "_", _SUFFIX.sub("", Path(split_suffix(source)[0]).name))
    stem = stem.encode()[:_LONGEST_STEM].decode(errors="ignore").lstrip(".") or "puzzle"
    return f"{stem}-{number}" if number else stem
