"""A warm worker that runs one job at a time under hard limits, and is replaced when it dies."""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from math import inf
from typing import Any
from weakref import WeakSet

from shikaku_sat.errors import Cause, CutShortError, TemporaryFolderError
from shikaku_sat.runtime.files import reason_for
from shikaku_sat.runtime.limits import NO_LIMITS, Limits
from shikaku_sat.runtime.plugins import pickled
from shikaku_sat.runtime.stages import announce, has_listener
from shikaku_sat.runtime.workers.child import Message, not_importable
from shikaku_sat.runtime.workers.process import Process, Usage

# Starting and importing are not the job's time, but may not take for ever.
_START_LIMITS = Limits(timeout=120)
_MEMORY_POLL_SECONDS = 0.02
# A lock refuses to wait for as long as the longest timeout.
_LONGEST_PAUSE_SECONDS = 3600
# Memory that jobs leave behind would count against the next one, so this much retires the process.
_MAX_LEFTOVER_MEGABYTES = 48

_all_workers: "WeakSet[Worker]" = WeakSet()
# A fork by another thread waits for this, so that it finds every pipe that it must let go of.
_starting = threading.RLock()


class Worker:
    def __init__(self, *, may_fork: bool = False) -> None:
        self._may_fork = may_fork
        self._process: Process | None = None
        self._leftover = 0.0
        # What follows is shared with the watchdog thread.
        self._changed = threading.Condition()
        self._watched: tuple[Process, Limits, float] | None = None
        self._killed_for: CutShortError | None = None
        self._cancelled = False
        # The most seen during the last job with a memory limit. It outlives a kill.
        self.peak = Usage()
        self._watchdog: threading.Thread | None = None

    @property
    def is_started(self) -> bool:
        return self._process is not None

    def start(self) -> Process:
        if self._process and self._process.is_dead():
            self.stop()
        if not self._process:
            with _starting:
                _all_workers.add(self)
                try:
                    self._process, self._leftover = Process(self._may_fork), 0.0
                except TemporaryFolderError:
                    raise
                except OSError as error:
                    raise CutShortError(f"no worker could be started: {reason_for(error)}", Cause.CRASH) from None
        return self._process

    def stop(self) -> str:
        """End the process and say how it ended. The next job starts another."""
        process, self._process = self._process, None
        with self._changed:
            self._watched = self._watchdog = None
            self._changed.notify_all()
        return process.close() if process else ""

    def cancel(self) -> None:
        """From another thread: end the running job, and refuse others until `resume`."""
        with self._changed:
            self._cancelled = True
            if self._watched:
                self._watched[0].kill()

    def resume(self) -> None:
        self._cancelled = False

    def restart_clock(self, limits: Limits) -> None:
        """Give the running job these limits, from now."""
        with self._changed:
            if self._watched:
                process, earlier, _ = self._watched
                self._watched = (process, limits, time.monotonic())
                if limits != earlier:
                    self._changed.notify_all()

    def stop_clock(self) -> None:
        """The running job has no time limit until `restart_clock`."""
        with self._changed:
            if self._watched:
                self._watched = (*self._watched[:2], inf)

    def extend_clock(self, seconds: float) -> None:
        """Give the running job this much more time, or less if it is negative."""
        with self._changed:
            if self._watched:
                process, limits, started = self._watched
                self._watched = (process, limits, started + seconds)
                self._changed.notify_all()

    def disown(self) -> None:
        """In a fork, to which the process does not belong."""
        if self._process:
            self._process.disown()
        self._process = self._watched = self._watchdog = None
        self._changed = threading.Condition()

    def run(
        self,
        job: Callable[..., Iterable[Any]],
        arguments: tuple[Any, ...],
        limits: Limits,
        warm_up: Callable[[], object] | None = None,
        on_note: Callable[[Any], object] | None = None,
    ) -> Generator[Any, None, None]:
        """Yield what the job yields. The clock starts after `warm_up`. Raises CutShortError."""
        try:
            request = pickled((job, arguments, warm_up, on_note is not None, has_listener()))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise not_importable(error) from None
        has_limits = limits != NO_LIMITS
        # Libraries that earlier jobs loaded must not use up this one's memory.
        if limits.memory and self._process and 2 * self._process.megabytes() > limits.memory:
            self.stop()
        process, reusable, before = self.start(), False, 0.0
        try:
            self._watch(process, _START_LIMITS if has_limits else NO_LIMITS)
            process.send((_current_folder(), sys.path, request))
            while True:
                message, payload = self._receive(process)
                if message == Message.EVENT:
                    yield payload
                elif message == Message.STARTED:
                    before = process.megabytes() if limits.memory else 0.0
                    self._watch(process, limits)
                elif message == Message.STAGE:
                    announce(payload)
                elif message in (Message.FINISHED, Message.FAILED):
                    break
                elif message == Message.NOTE and on_note:
                    on_note(payload)
            if limits.memory and before:
                after = process.megabytes()
                self._leftover += after - before
                # A short job can be over before the watchdog first looks, or between its look and its kill.
                if max(after, self.peak.megabytes) > limits.memory and message == Message.FINISHED:
                    raise limits.out_of_memory()
            reusable = self._leftover < _MAX_LEFTOVER_MEGABYTES
            if message == Message.FAILED:
                raise payload
        finally:
            with self._changed:
                self._watched = None
                reusable = reusable and not self._killed_for and not self._cancelled
            if not reusable:
                self.stop()

    def _receive(self, process: Process) -> tuple[int, Any]:
        try:
            reply: tuple[int, Any] = process.receive()
        except (EOFError, pickle.UnpicklingError, OSError):
            killed_for, ending = self._killed_for, self.stop()
            raise killed_for or CutShortError(f"the solver died ({ending})", Cause.CRASH) from None
        return reply

    def _watch(self, process: Process, limits: Limits) -> None:
        with self._changed:
            if self._cancelled:
                raise CutShortError("the job was cancelled", Cause.CRASH)
            self._watched, self._killed_for = (process, limits, time.monotonic()), None
            self.peak = Usage()
            if limits == NO_LIMITS:
                return
            if not self._watchdog:
                self._watchdog = threading.Thread(target=self._guard, name="watchdog", daemon=True)
                self._watchdog.start()
            self._changed.notify_all()

    def _guard(self) -> None:
        with self._changed:
            while self._watchdog is threading.current_thread():
                try:
                    pause = self._enforce(*self._watched) if self._watched else None
                except Exception as error:
                    # A job that cannot be watched must not run on unlimited.
                    assert self._watched
                    self._killed_for = CutShortError(f"its limits could not be enforced: {error!r}", Cause.CRASH)
                    self._watched[0].kill()
                    pause = None
                self._changed.wait(pause)

    def _enforce(self, process: Process, limits: Limits, started: float) -> float | None:
        """Kill the process if it is over a limit; otherwise say how long to wait before looking again."""
        elapsed = time.monotonic() - started
        if limits.timeout and elapsed >= limits.timeout:
            self._killed_for = limits.out_of_time()
        elif limits.memory and not 0 <= elapsed < _MEMORY_POLL_SECONDS:
            now = process.usage(limits.memory)
            self.peak = Usage(*map(max, self.peak, now))
            if now.megabytes > limits.memory:
                self._killed_for = limits.out_of_memory()
        if self._killed_for:
            process.kill()
            return None
        pause = _MEMORY_POLL_SECONDS if limits.memory else _LONGEST_PAUSE_SECONDS
        return min(pause, limits.timeout - max(0, elapsed)) if limits.timeout else pause


def _current_folder() -> str | None:
    with suppress(OSError):
        return os.getcwd()
    return None


def _after_fork_in_child() -> None:
    _starting.release()
    for worker in _all_workers:
        worker.disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_starting.acquire, after_in_parent=_starting.release, after_in_child=_after_fork_in_child
    )
