"""Starting, measuring and killing one worker process.

multiprocessing and the pools built on it are not used: they import the caller's `__main__` again,
and cannot stream a job's results before it is killed.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from shikaku_sat.runtime.interrupts import wait_interruptibly
from shikaku_sat.runtime.workers.child import serve
from shikaku_sat.runtime.workers.scratch import Scratch, let_go_of, start_python

if TYPE_CHECKING:
    import psutil

_BOOTSTRAP = f"import sys; _, scratch, *sys.path = sys.argv; from {serve.__module__} import serve; serve(0, 1, scratch)"
# Low enough not to show in a bench's times, on a machine with every core busy.
_SHARE_OF_TIME_SEARCHING = 0.05


class Usage(NamedTuple):
    megabytes: float = 0.0
    # Since the process began.
    cpu_seconds: float = 0.0


class _Fork:
    """As much of a `Popen` as is needed, for a worker that is a copy of this process."""

    def __init__(self, scratch: str) -> None:
        (requests, our_requests), (our_replies, replies) = os.pipe(), os.pipe()
        self.pid = os.fork()
        with suppress(OSError):
            os.setpgid(self.pid, self.pid)  # Both sides do it, as either may run first.
        if not self.pid:
            os.close(our_requests)
            os.close(our_replies)
            serve(requests, replies, scratch)
        os.close(requests)
        os.close(replies)
        self.stdin, self.stdout = os.fdopen(our_requests, "wb"), os.fdopen(our_replies, "rb")
        self._code: int | None = None

    def kill(self) -> None:
        os.kill(self.pid, signal.SIGKILL)

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self) -> int:
        return self._reap(0) or 0

    def _reap(self, options: int) -> int | None:
        if self._code is None:
            try:
                ended, status = os.waitpid(self.pid, options)
            except ChildProcessError:
                ended, status = self.pid, 0
            self._code = os.waitstatus_to_exitcode(status) if ended else None
        return self._code


class Process:
    """A worker, and every program that it starts. None of them outlives this process."""

    def __init__(self, may_fork: bool) -> None:
        with ExitStack() as undo:
            self._scratch = undo.enter_context(closing(Scratch()))
            self._child = _started(self._scratch.folder, may_fork)
            undo.callback(self._child.wait)
            undo.callback(self._child.kill)
            self.pid = self._child.pid
            self._scratch.keep(group=self.pid)
            self._kill_group: Callable[[], object]
            if sys.platform == "win32":
                from shikaku_sat.runtime.workers.windows import JobObject

                self._job = JobObject(self.pid)
                self._kill_group = self._job.kill
            else:
                self._kill_group = partial(os.killpg, self.pid, signal.SIGKILL)
            undo.pop_all()
        assert self._child.stdin and self._child.stdout
        self._requests: IO[bytes] = self._child.stdin
        self._replies: IO[bytes] = self._child.stdout
        self._reaped = False
        self._children: list[psutil.Process] = []
        self._next_search = 0.0
        self._reaping = threading.Lock()

    def send(self, request: object) -> None:
        with suppress(OSError):  # A dead worker shows at the first read.
            self._requests.write(pickle.dumps(request))
            self._requests.flush()

    def receive(self) -> Any:
        if sys.platform == "win32":
            # There, Ctrl-C does not end a read.
            return wait_interruptibly(partial(pickle.load, self._replies), self.kill)
        return pickle.load(self._replies)

    def kill(self) -> None:
        """Safe from any thread: a process id is never signalled once it may belong to another."""
        with self._reaping, suppress(OSError):
            if not self._reaped:
                self._kill_group()

    def is_dead(self) -> bool:
        """If so, `close` must follow at once, while its id is nobody else's."""
        return self._child.poll() is not None

    def disown(self) -> None:
        """In a fork of its parent: hold none of its pipes open, lest it outlive that parent."""
        self._reaped, self._reaping = True, threading.Lock()
        let_go_of(self._requests)
        let_go_of(self._replies)
        self._scratch.disown()

    def megabytes(self) -> float:
        """Its own resident memory, in MiB."""
        import psutil

        with suppress(psutil.Error):
            return self._handle.memory_info().rss / (1 << 20)
        return 0.0

    def usage(self, limit: float) -> Usage:
        """Of the process and the programs that it has started.

        Forks share most of their memory. Counting that only once is slow, so it is done only over `limit` MiB.
        """
        quick = self._usage(lambda process: process.memory_info().rss)
        if quick.megabytes <= limit or not self._children or sys.platform != "linux":
            return quick
        return self._usage(lambda process: process.memory_full_info().pss)

    def _usage(self, bytes_of: Callable[["psutil.Process"], int]) -> Usage:
        import psutil

        resident, cpu_seconds = 0, 0.0
        with suppress(psutil.Error):
            for process in [self._handle, *self._descendants()]:
                with suppress(psutil.Error):
                    resident += bytes_of(process)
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
        code = self._child.wait()
        last_words: list[str] = []
        with suppress(OSError):
            log = Path(self._scratch.folder, "log").read_text(encoding="utf-8", errors="replace")
            last_words = log.strip().splitlines()[-1:]
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()
        if sys.platform == "win32":
            self._job.close()
        self._scratch.close()
        how = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
        return how + "".join(f": {line[:200]}" for line in last_words)


def _started(scratch: str, may_fork: bool) -> "_Fork | subprocess.Popen[bytes]":
    # A fork starts in a millisecond, but is safe only while there is no other thread, and never on macOS.
    if may_fork and sys.platform == "linux" and _has_one_thread():
        return _Fork(scratch)
    paths = [*map(str, sys.path), str(Path(__file__).parents[3])]
    return start_python(["-P", "-c", _BOOTSTRAP, scratch, *paths], stdout=subprocess.PIPE)


def _has_one_thread() -> bool:
    with suppress(OSError):
        return len(os.listdir("/proc/self/task")) == 1
    return False
