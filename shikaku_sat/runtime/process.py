"""Starting, measuring and killing one worker process.

multiprocessing and the pools built on it are not used: they import the caller's `__main__` again,
and cannot stream a job's results before it is killed.
"""

import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from shikaku_sat.runtime.child import serve

if TYPE_CHECKING:
    import psutil

_BOOTSTRAP = (
    "import sys; _, lifeline, scratch, *sys.path = sys.argv; "
    "from shikaku_sat.runtime.child import serve; serve(0, 1, int(lifeline), scratch)"
)
# Low enough not to show in a bench's times, on a machine with every core busy.
_SHARE_OF_TIME_SEARCHING = 0.05


class Usage(NamedTuple):
    megabytes: float = 0.0
    # Since the process began.
    cpu_seconds: float = 0.0


class Process:
    """A worker in a process group of its own, which keeps the terminal's Ctrl-C for the parent."""

    requests: IO[bytes]
    replies: IO[bytes]
    _wait: Callable[[], int]

    def __init__(self, may_fork: bool) -> None:
        self._scratch = tempfile.mkdtemp(prefix="shikaku-sat-")
        lifeline, self._lifeline = os.pipe()
        # A fork starts in a millisecond, but is safe only while there is no other thread.
        if may_fork and sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1:
            self._fork(lifeline)
        else:
            self._spawn(lifeline)
        os.close(lifeline)
        self._reaped = False
        self._children: list[psutil.Process] = []
        self._next_search = 0.0
        self._reaping = threading.Lock()

    def _fork(self, lifeline: int) -> None:
        (requests, our_requests), (our_replies, replies) = os.pipe(), os.pipe()
        self.pid = os.fork()
        with suppress(OSError):
            os.setpgid(self.pid, self.pid)  # Both sides do it, as either may run first.
        if not self.pid:
            for ours in (our_requests, our_replies, self._lifeline):
                os.close(ours)
            serve(requests, replies, lifeline, self._scratch)
        os.close(requests)
        os.close(replies)
        self.requests, self.replies = os.fdopen(our_requests, "wb"), os.fdopen(our_replies, "rb")
        self._wait = lambda: os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def _spawn(self, lifeline: int) -> None:
        import subprocess

        paths = [*map(str, sys.path), str(Path(__file__).parents[2])]
        child = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOTSTRAP, str(lifeline), self._scratch, *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pass_fds=[lifeline] if os.name == "posix" else [],
            start_new_session=os.name == "posix",
        )
        assert child.stdin and child.stdout
        self.pid, self.requests, self.replies, self._wait = child.pid, child.stdin, child.stdout, child.wait

    def kill(self) -> None:
        """Safe from any thread: a process id is never signalled once it may belong to another."""
        with self._reaping, suppress(OSError):
            if not self._reaped:
                if sys.platform == "win32":
                    os.kill(self.pid, signal.SIGTERM)
                else:
                    os.killpg(self.pid, signal.SIGKILL)

    def is_dead(self) -> bool:
        """For an idle worker, which has nothing to say: anything to read is the end of its pipe."""
        if sys.platform == "win32":
            return False
        import select

        poll = select.poll()
        poll.register(self.replies, select.POLLIN)
        return bool(poll.poll(0))

    def megabytes(self) -> float:
        """Its own resident memory, in MiB."""
        import psutil

        with suppress(psutil.Error):
            return self._handle.memory_info().rss / (1 << 20)
        return 0.0

    def usage(self) -> Usage:
        """Of the process and the programs that it has started."""
        import psutil

        resident, cpu_seconds = 0, 0.0
        with suppress(psutil.Error):
            for process in [self._handle, *self._descendants()]:
                with suppress(psutil.Error):
                    resident += process.memory_info().rss
                    cpu_seconds += sum(process.cpu_times()[:4])
        return Usage(resident / (1 << 20), cpu_seconds)

    def _descendants(self) -> list["psutil.Process"]:
        """Finding them reads the machine's whole process table, so the slower that is, the less often it is done."""
        started = time.monotonic()
        if started >= self._next_search:
            self._children = self._handle.children(recursive=True)
            self._next_search = started + (time.monotonic() - started) / _SHARE_OF_TIME_SEARCHING
        return self._children

    @cached_property
    def _handle(self) -> "psutil.Process":
        import psutil

        return psutil.Process(self.pid)

    def close(self) -> str:
        """Kill it if need be, clean up after it, and say how it ended."""
        self.kill()
        with self._reaping:
            self._reaped = True
        code = 0
        with suppress(ChildProcessError):
            code = self._wait()
        last_words: list[str] = []
        with suppress(OSError):
            last_words = Path(self._scratch, "log").read_text(errors="replace").strip().splitlines()[-1:]
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()
        os.close(self._lifeline)
        shutil.rmtree(self._scratch, ignore_errors=True)
        how = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
        return how + "".join(f": {line[:200]}" for line in last_words)
