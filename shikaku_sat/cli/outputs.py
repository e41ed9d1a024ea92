"""Where written puzzles and formulas go: standard output, one file, or a file each in a folder."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from shikaku_sat.cli.streams import print_as_file
from shikaku_sat.errors import UsageError
from shikaku_sat.runtime.compression import split_suffix
from shikaku_sat.runtime.files import descriptor_of
from shikaku_sat.runtime.writing import check_file_writable, check_folder_writable, would_replace, write_file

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
