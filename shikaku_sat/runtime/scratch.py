"""Starting Python apart from the terminal, and temporary folders that not even `kill -9` leaves behind."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence

from shikaku_sat.runtime.keeper import remove_folder

_PREFIX = "shikaku-sat-"
_KEEPER = os.path.join(os.path.dirname(__file__), "keeper.py")
_is_within_scratch = False


def start_python(arguments: Sequence[str], stdout: int) -> "subprocess.Popen[bytes]":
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
        env=environment,
        creationflags=flags,
        start_new_session=True,
    )


def work_within(folder: str) -> None:
    """For a worker, whose parent removes `folder`: all temporary files go there, those of outside solvers too."""
    global _is_within_scratch
    _is_within_scratch = True
    tempfile.tempdir = os.environ["TMPDIR"] = folder


class Scratch:
    def __init__(self) -> None:
        self.folder = tempfile.mkdtemp(prefix=_PREFIX)
        self._owner = os.getpid()
        self.keeper: subprocess.Popen[bytes] | None = None

    @classmethod
    def kept(cls) -> "Scratch":
        scratch = cls()
        if not _is_within_scratch:
            scratch.keep()
        return scratch

    def keep(self, group: int = 0) -> None:
        """Should this process die before `close`, the folder is removed and the process group killed."""
        self.keeper = start_python(["-I", "-S", _KEEPER, self.folder, str(group)], stdout=subprocess.DEVNULL)

    def close(self) -> None:
        if os.getpid() != self._owner:
            return  # A fork of its owner is exiting.
        remove_folder(self.folder)
        if self.keeper:
            self.keeper.kill()
            self.keeper.communicate()
