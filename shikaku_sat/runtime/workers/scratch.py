"""Starting Python apart from the terminal, and temporary folders that not even `kill -9` leaves behind."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from shikaku_sat.errors import TemporaryFolderError
from shikaku_sat.runtime.files import reason_for
from shikaku_sat.runtime.workers.keeper import remove_folder

_PREFIX = "shikaku-sat-"
_KEEPER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "keeper.py")
_is_within_scratch = False
# More than one block of any common file system, so that it cannot fit into what another file left over.
_PROBE_BYTES = 16_384


def start_python(arguments: Sequence[str], stdout: int, folder: str | None = None) -> "subprocess.Popen[bytes]":
    """In a process group of its own, which keeps the terminal's Ctrl-C for the parent."""
    python, environment, flags = sys.executable, None, 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        # In a venv, python.exe is a launcher, and we would measure that. This is how multiprocessing gets past it.
        if (base := getattr(sys, "_base_executable", python)) != python:
            python, environment = base, os.environ | {"__PYVENV_LAUNCHER__": python}
    return subprocess.Popen(
        [python, *arguments],
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env=environment,
        creationflags=flags,
        start_new_session=True,
    )


def let_go_of(pipe: IO[bytes]) -> None:
    """In a fork. Closing it would send what it has buffered, or wait for a thread that the fork does not have."""
    if not pipe.closed:
        with open(os.devnull, "r+b", buffering=0) as nothing:
            os.dup2(nothing.fileno(), pipe.fileno(), inheritable=False)


def work_within(folder: str) -> None:
    """For a worker, whose parent removes `folder`: all temporary files go there, those of outside solvers too."""
    global _is_within_scratch
    _is_within_scratch = True
    tempfile.tempdir = os.environ["TMPDIR"] = folder


def is_worker() -> bool:
    return _is_within_scratch


@contextmanager
def writing_temporary_files() -> Iterator[None]:
    """A failure in this block names the user's temporary folder, and not one of ours within it."""
    try:
        yield
    except OSError as error:
        folder = tempfile.tempdir or os.environ.get("TMPDIR", "of this system")
        while os.path.basename(folder).startswith(_PREFIX):
            folder = os.path.dirname(folder)
        advice = "make room there, or set TMPDIR to another folder"
        raise TemporaryFolderError(
            f"cannot write to the temporary folder {folder}: {reason_for(error)}; {advice}"
        ) from None


def require_disk_space() -> None:
    """After a solver has written temporary files. If the disk fills, most go on as if they had written it all."""
    with writing_temporary_files(), tempfile.TemporaryFile() as probe:
        probe.write(bytes(_PROBE_BYTES))


class Scratch:
    def __init__(self) -> None:
        with writing_temporary_files():
            self.folder = os.path.abspath(tempfile.mkdtemp(prefix=_PREFIX))
        self._owner = os.getpid()
        self._keeper: subprocess.Popen[bytes] | None = None

    @classmethod
    def kept(cls) -> "Scratch":
        scratch = cls()
        if not _is_within_scratch:
            scratch.keep()
        return scratch

    def keep(self, group: int = 0) -> None:
        """Should this process die before `close`, the folder is removed and the process group killed."""
        # Not in the caller's current folder, which Windows would then refuse to remove.
        elsewhere = os.path.dirname(self.folder)
        self._keeper = start_python(["-I", "-S", _KEEPER, self.folder, str(group)], subprocess.DEVNULL, elsewhere)

    def disown(self) -> None:
        if self._keeper and self._keeper.stdin:
            let_go_of(self._keeper.stdin)

    def close(self) -> None:
        if os.getpid() != self._owner:
            return  # A fork of its owner is exiting.
        remove_folder(self.folder)
        if self._keeper:
            self._keeper.kill()
            self._keeper.communicate()
