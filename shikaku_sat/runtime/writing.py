"""Writing a file whole or not at all, in the format that its suffix promises, and harming nothing that was there."""

import io
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from shikaku_sat.errors import InputError, UsageError
from shikaku_sat.runtime.files import StrPath, compressing, descriptor_of, reason_for, split_suffix

_FILE_IN_THE_WAY = "a file is where a folder is needed"

# The formats that we write, by the suffixes that name them. Any text may go in a file such as .txt or .out.
FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".cnf", ".dimacs"), "dimacs"),
    **dict.fromkeys((".smt2", ".smt"), "smtlib"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".opb": "opb",
    ".csv": "csv",
    ".tex": "latex",
    ".pzprv3": "pzprv3",
}
_PICTURES = (".svg", ".png", ".pdf")
_OF_OTHER_FORMATS = (
    *_PICTURES,
    *(".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".eps", ".ps"),
    *(".wcnf", ".icnf", ".gcnf", ".knf", ".xcnf", ".qdimacs", ".wbo", ".aig", ".aag", ".drat", ".lrat"),
    *(".lp", ".mps", ".mzn", ".dzn", ".fzn", ".pl", ".py"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".tsv", ".docx", ".doc", ".odt", ".rtf", ".epub"),
    *(".xml", ".yaml", ".yml", ".toml", ".parquet", ".npy", ".npz", ".sqlite"),
    *(".zip", ".tar", ".tgz", ".7z", ".zst", ".lzma", ".lz4"),
)


def write_file(path: StrPath, pieces: Iterable[str]) -> None:
    """Compressed, if the name says so."""
    _, suffix = split_suffix(path)
    with replacing(path) as file:
        stream = compressing(file, suffix) if suffix else file
        with io.TextIOWrapper(stream, encoding="utf-8", errors="replace", newline="\n") as text:
            text.writelines(pieces)


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only if the block succeeds."""
    with _explained(path):
        # What lies behind /dev/stdout belongs to the shell, which may be appending to it.
        if (descriptor := _inherited_descriptor(path)) is not None:
            with open(descriptor, "wb", closefd=False) as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        old = _status_if_replaceable(target)
        if old and not stat.S_ISREG(old.st_mode):
            with open(path, "wb") as file:
                yield file
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = _draft_in(target.parent)
        try:
            # Nobody else may open it before it has the old file's permissions.
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666)) as file:
                if old:
                    _copy_permissions(old, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def check_file_writable(path: StrPath) -> None:
    """To be called before the work. It leaves nothing behind."""
    with _explained(path):
        if _inherited_descriptor(path) is None:
            target = Path(os.path.realpath(path))
            old = _status_if_replaceable(target)
            if not old or stat.S_ISREG(old.st_mode):
                _try_folder(target.parent)


def check_folder_writable(path: StrPath) -> None:
    with _explained(path):
        _try_folder(Path(os.path.realpath(path)))


def starts_with(path: StrPath, text: str) -> bool:
    """For a file whose name we choose, to tell an earlier one of ours from a user's own."""
    with suppress(OSError), open(path, "rb") as file:
        return file.read(len(text.encode())) == text.encode()
    return False


def would_replace(path: StrPath, others: Iterable[StrPath]) -> bool:
    """Whether it is one of these files, by any name: through a link or `..`, or in other letter case."""
    target = os.path.realpath(path)
    return os.path.isfile(target) and any(os.path.isfile(each) and os.path.samefile(each, target) for each in others)


def _inherited_descriptor(path: StrPath) -> int | None:
    descriptor = descriptor_of(path)
    # A number that the shell did not open may by now be one of our own pipes.
    with suppress(OSError, OverflowError):
        if descriptor is None or os.get_inheritable(descriptor):
            return descriptor
    raise OSError(0, "it is not open")


def _try_folder(folder: Path) -> None:
    """Only trying tells: permissions say nothing of a read-only mount, or of /proc."""
    nearest = next((each for each in (folder, *folder.parents) if each.exists()), folder)
    if nearest.exists() and not nearest.is_dir():
        raise OSError(0, _FILE_IN_THE_WAY)
    draft = _draft_in(nearest)
    draft.touch(exist_ok=False)
    draft.unlink()


def _status_if_replaceable(path: StrPath) -> os.stat_result | None:
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    except NotADirectoryError:
        raise OSError(0, _FILE_IN_THE_WAY) from None
    if stat.S_ISDIR(status.st_mode):
        raise OSError(0, "it is a folder")
    if not os.access(path, os.W_OK):
        raise OSError(0, "it is read-only")
    return status


def _draft_in(folder: Path) -> Path:
    return folder / f".{os.urandom(6).hex()}.part"


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        # Any user can keep a group of their own, and only root the owner.
        for owner in (-1, old.st_uid):
            with suppress(OSError):
                os.chown(draft, owner, old.st_gid)
    mode = old.st_mode & 0o777
    with suppress(OSError):  # Some file systems have no modes.
        draft.chmod(mode if draft.stat().st_gid == old.st_gid else mode & ~stat.S_IRWXG)


@contextmanager
def _explained(path: StrPath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {reason_for(error)}") from None


def format_suffix(path: StrPath | None) -> str:
    """.cnf for both f.cnf and f.cnf.xz."""
    return Path(split_suffix(path or "")[0]).suffix.lower()


def format_named_by(path: StrPath | None) -> str | None:
    return FORMAT_BY_SUFFIX.get(format_suffix(path))


def check_suffix(path: StrPath, written: str) -> None:
    """`written` is the format that is to go in the file."""
    suffix = format_suffix(path)
    if suffix in _OF_OTHER_FORMATS or FORMAT_BY_SUFFIX.get(suffix, written) != written:
        fitting = next((each for each, name in FORMAT_BY_SUFFIX.items() if name == written), ".txt")
        advice = " or .jsonl" if written == "json" else ""
        if suffix in _PICTURES and fitting in (".txt", ".json", ".csv"):
            advice += ". For a picture of puzzles, use --picture or `book`"
        raise UsageError(f"{path} would hold the {written} format, which is not {suffix}; end it in {fitting}{advice}")
