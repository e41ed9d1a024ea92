"""Where a command's output goes, and whether it may go there."""

import os
from collections.abc import Iterable

from shikaku_sat.cli.exits import Exit
from shikaku_sat.cli.streams import print_as_file
from shikaku_sat.cli.terminal import warn
from shikaku_sat.errors import UsageError
from shikaku_sat.runtime.compression import split_suffix
from shikaku_sat.runtime.files import descriptor_of
from shikaku_sat.runtime.suffixes import check_suffix
from shikaku_sat.runtime.writing import check_file_writable, check_folder_writable, would_replace, write_file

# A path, if one was given, and the format that is to go in it, unless the name is of our choosing.
Output = tuple[str | None, str | None]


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
    sources = {each for each in inputs if each}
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
