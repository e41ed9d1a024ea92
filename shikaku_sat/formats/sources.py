"""Puzzles from files, folders, standard input and links, each with its name."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from shikaku_sat.errors import CauseName, CutShortError, InputError, InputWarning, UsageError
from shikaku_sat.formats.cells import PuzzleOrError, attempt, notes_of, raised
from shikaku_sat.formats.reading import ReadOptions, read_text
from shikaku_sat.formats.spreadsheets import read_text_or_sheets
from shikaku_sat.puzzle.model import Puzzle, plural, relabelled
from shikaku_sat.runtime.files import StrPath, check_file_size, reason_for, split_suffix
from shikaku_sat.runtime.json_text import as_text

# What a folder of puzzles may hold besides puzzles. Excel's lock files start with ~$.
_NOT_A_PUZZLE = re.compile(
    r".*\.partial(?:-\d+)?(?:\.\w+)?|"
    r"(?:\.|~\$).*|(?:readme|licen[cs]e|__pycache__)(?:\.txt)?|.*\.(?:md|rst|py|sh|html|svg|png|jpe?g|pdf|cnf|smt2|opb|drat|toml|tex)",
    re.IGNORECASE,
)
MANIFEST = "manifest.json"


class Unreadable(NamedTuple):
    """A puzzle that could not be read. `reason` names the file and the place."""

    name: str
    reason: str
    # Why the reading was cut short, if the text is not at fault.
    cause: CauseName | None = None

    def error(self) -> InputError | CutShortError:
        return CutShortError(self.reason, self.cause) if self.cause else InputError(self.reason)


Entry = Puzzle | Unreadable


def parse(
    text: str | Mapping[str, Any] | Sequence[Any],
    *,
    format: str | None = None,
    layout: str | None = None,
    strict: bool = False,
) -> Puzzle:
    """The one puzzle in `text`, whose format is detected unless given. JSON may also come already loaded.

    `layout` says what the numbers in a list of clues are, such as "x,y,area from 1". A note on the reading is an
    InputWarning, or with `strict` an InputError.
    """
    puzzle = parse_quietly(text, ReadOptions(format, layout, strict))
    for warning in notes_of(puzzle):
        warnings.warn(warning, InputWarning, stacklevel=2)
    return puzzle


def parse_quietly(given: object, options: ReadOptions) -> Puzzle:
    """The caller passes its notes on."""
    if not isinstance(given, str | Mapping | list | tuple) and not hasattr(given, "tolist"):
        raise UsageError(f"parse() takes text or loaded JSON, not a {type(given).__name__}; load() reads files")
    text = as_text(given)
    check_file_size(len(text))
    puzzle, *others = map(raised, read_text(text, options))
    if others:
        raise InputError(f"the text holds {len(others) + 1} puzzles, where one is wanted")
    return puzzle


def load(
    source: StrPath, *, format: str | None = None, layout: str | None = None, strict: bool = False
) -> list[Puzzle]:
    """Every puzzle in a file, a folder, `-` (standard input), or a link. The options are as for `parse`."""
    puzzles = []
    for entry in entries([source], partial(readings, options=ReadOptions(format, layout, strict))):
        if isinstance(entry, Unreadable):
            raise entry.error()
        puzzles.append(entry)
    return puzzles


def entries(sources: Iterable[StrPath], read: Callable[[str], Iterable[PuzzleOrError]]) -> Iterator[Entry]:
    """`read` gets each file and link, with folders opened."""
    for source in (os.fspath(each) for each in sources):
        above_its_set = source.rstrip("/" + os.sep).removesuffix(os.path.basename(source.rstrip("/" + os.sep)))
        for each in _in_folder(source) if source != "-" and os.path.isdir(source) else [source]:
            if isinstance(each, Unreadable):
                yield each
            else:
                file, wanted = _file_and_number(each)
                yield from _named(file, read(file), above_its_set, wanted)


def _file_and_number(source: str) -> tuple[str, int | None]:
    """`pack.txt#2` is the name that we give to a file's second puzzle, and so it selects that one."""
    match = re.fullmatch(r"(.+)#([1-9][0-9]{0,8})", source)
    if match and not os.path.exists(source) and os.path.isfile(match[1]):
        return match[1], int(match[2])
    return source, None


def file_of(name: str) -> str:
    return _file_and_number(name)[0]


def source_text(source: str) -> str | InputError:
    """A file's text, or the link itself."""
    return source if stands_for_itself(source) else attempt(read_text_or_sheets, source)


def stands_for_itself(source: str) -> bool:
    """Whether it is a link or a game ID, and not the name of a file."""
    if os.path.exists(source):
        return False
    from shikaku_sat.formats.links.reader import is_link

    return is_link(source) or "://" in source


def readings(source: str, options: ReadOptions, text: str | InputError | None = None) -> Iterable[PuzzleOrError]:
    text = source_text(source) if text is None else text
    return read_text(text, options) if isinstance(text, str) else [text]


def _in_folder(folder: str) -> Iterator[str | Unreadable]:
    errors: list[OSError] = []
    empty = True
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=errors.append, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = _worth_reading(folders)
        for name in _worth_reading(names):
            if not is_our_manifest(path := os.path.join(parent, name)):
                empty = False
                yield path
    for error in errors:
        yield Unreadable(error.filename, f"{error.filename}: cannot read it: {reason_for(error)}")
    if empty and not errors:
        yield Unreadable(folder, f"{folder}: this folder holds no puzzle files")


def is_our_manifest(path: str) -> bool:
    """By its first lines too, since a puzzle's file may have any name."""
    if os.path.basename(path) != MANIFEST or not os.path.isfile(path):
        return False
    with suppress(OSError), open(path, "rb") as file:
        return re.search(rb'"(?:formulas|instances)": *\[', file.read(1000)) is not None
    return False


def _worth_reading(names: list[str]) -> list[str]:
    def naturally(name: str) -> tuple[str, str]:
        return re.sub(r"\d+", lambda number: number[0].zfill(20), name), name

    return sorted((name for name in names if not _NOT_A_PUZZLE.fullmatch(split_suffix(name)[0])), key=naturally)


def _named(source: str, found: Iterable[PuzzleOrError], above_its_set: str, wanted: int | None) -> Iterator[Entry]:
    """A limit that runs out while `found` is read becomes the last entry."""
    source = "stdin" if source == "-" else source
    warned, number = set(), 0
    try:
        for number, reading in enumerate(found, 1):
            if wanted not in (None, number):
                continue
            name = _nth_name(source, number)
            if not isinstance(reading, Puzzle):
                yield Unreadable(name, f"{source[:300]}: {reading}")
                continue
            for warning in notes_of(reading):
                if warning not in warned:
                    warned.add(warning)
                    warnings.warn(f"{name[:300]}: {warning}", InputWarning, stacklevel=4)
            yield relabelled(reading, name=name, _stored_name=name.removeprefix(above_its_set).lstrip("/"))
    except CutShortError as error:
        yield Unreadable(_nth_name(source, number + 1), f"{source[:300]}: while it was read, {error}", error.cause)
    else:
        if wanted and number < wanted:
            yield Unreadable(f"{source}#{wanted}", f"{source}#{wanted}: the file has only {plural(number, 'puzzle')}")


def _nth_name(source: str, number: int) -> str:
    return source if number == 1 else f"{source}#{number}"
