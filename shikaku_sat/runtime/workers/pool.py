"""Where a job runs: in this process if it has no limit, and otherwise in a warm worker.

A pool is the one owner of workers' lives. It starts them, lends them out, keeps them warm and ends them.
"""

from __future__ import annotations

import atexit
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from threading import Lock, RLock, Semaphore
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from shikaku_sat.errors import Cause, CutShortError, ShikakuError
from shikaku_sat.runtime.limits import Limits

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    from shikaku_sat.runtime.workers.worker import Worker

T = TypeVar("T")

_assigned: ContextVar[Worker | None] = ContextVar("worker", default=None)
_assigning_pool: ContextVar[Pool] = ContextVar("pool")

WarmUp = Callable[[], object] | None
OnNote = Callable[[Any], object] | None


def assigned_worker() -> Worker | None:
    """The worker that every job of this thread must run in, if there is one."""
    return _assigned.get()


def another_worker(purpose: str) -> AbstractContextManager[Worker]:
    """For side work that must leave the assigned worker as it is. It ends with the pool that lent that one."""
    return _assigning_pool.get().assign(purpose)


def spare_places(wanted: int) -> AbstractContextManager[int]:
    """For a job that starts processes of its own: up to this many of its pool's places, of those that are free."""
    return _assigning_pool.get().hold_places(wanted)


class Ticket(Generic[T]):
    """A function that waits for a worker or has one."""

    def __init__(self) -> None:
        from concurrent.futures import Future

        self.future: Future[T] = Future()
        self._worker: Worker | None = None
        self._lock = Lock()

    def cancel(self) -> None:
        """Give up its place in the queue, or kill what its worker is doing."""
        with self._lock:
            if not self.future.cancel() and self._worker:
                self._worker.cancel()

    def run(self, function: Callable[[], T], worker: Worker) -> None:
        with self._lock:
            if not self.future.set_running_or_notify_cancel():
                return
            self._worker = worker
        try:
            self.future.set_result(function())
        except BaseException as error:
            self.future.set_exception(error)
        with self._lock:
            self._worker = None


class Pool:
    """Workers are shared only within one purpose, so that one solver's libraries do not weigh on another."""

    def __init__(self, jobs: int = 1, *, may_fork: bool = False, warm_up: Callable[[], object] | None = None) -> None:
        """`jobs` bounds the submitted functions that run at once. `warm_up` readies a worker that they killed."""
        self._jobs, self._may_fork, self._warm_up = jobs, may_fork, warm_up
        self._threads: ThreadPoolExecutor | None = None
        self._places, self._held_places = Semaphore(jobs), 0
        self._closed = False
        self.disown_workers()

    def disown_workers(self) -> None:
        self._idle: dict[str | None, list[Worker]] = {}
        self._lent: set[Worker] = set()
        # Reentrant, since the collector may close an abandoned job, and so return its worker, at any moment.
        self._lock = RLock()

    @property
    def busy(self) -> int:
        return len(self._lent) + self._held_places

    @contextmanager
    def hold_places(self, wanted: int) -> Iterator[int]:
        """Gives the number that it got. That many fewer submitted functions run until this block ends."""
        held = sum(self._places.acquire(blocking=False) for _ in range(wanted))
        with self._lock:
            self._held_places += held
        try:
            yield held
        finally:
            with self._lock:
                self._held_places -= held
            for _ in range(held):
                self._places.release()

    @contextmanager
    def lend(self, purpose: str | None = None) -> Iterator[Worker]:
        from shikaku_sat.runtime.workers.worker import Worker

        with self._lock:
            if self._closed:
                raise CutShortError("the job was cancelled", Cause.CRASH)
            idle = self._idle.setdefault(purpose, [])
            worker = idle.pop() if idle else Worker(may_fork=self._may_fork)
            self._lent.add(worker)
        try:
            yield worker
        finally:
            with self._lock:
                self._lent.discard(worker)
                if self._closed:
                    worker.stop()
                else:
                    worker.resume()
                    idle.append(worker)

    @contextmanager
    def assign(self, purpose: str | None = None) -> Iterator[Worker]:
        """Run every job of this block in one worker, with or without limits."""
        with self.lend(purpose) as worker:
            token, pool_token = _assigned.set(worker), _assigning_pool.set(self)
            try:
                yield worker
            finally:
                _assigned.reset(token)
                _assigning_pool.reset(pool_token)

    def submit(self, function: Callable[[], T], purpose: str | None = None) -> Ticket[T]:
        """Call it on a thread of the pool's, with a worker assigned."""
        from concurrent.futures import ThreadPoolExecutor

        self._threads = self._threads or ThreadPoolExecutor(self._jobs)
        ticket: Ticket[T] = Ticket()
        serving = self._threads.submit(self._serve, ticket, function, purpose)
        # If the pool closes first, the function never starts, and nobody should wait for it.
        serving.add_done_callback(lambda _: ticket.future.cancel())
        return ticket

    def _serve(self, ticket: Ticket[T], function: Callable[[], T], purpose: str | None) -> None:
        with self._places, self.assign(purpose) as worker:
            ticket.run(function, worker)
            if self._warm_up and not worker.is_started:
                # A replacement starts on its own time, not on the next job's.
                with self._lock:
                    if not self._closed:
                        worker.resume()
                with suppress(ShikakuError, OSError):
                    self._warm_up()

    def close(self) -> None:
        """End every job and every worker."""
        with self._lock:
            self._closed = True
            for worker in self._lent:
                worker.cancel()
        if self._threads:
            self._threads.shutdown(cancel_futures=True)
        self.stop_idle_workers()

    def stop_idle_workers(self) -> None:
        with self._lock:
            for idle in self._idle.values():
                while idle:
                    idle.pop().stop()


# For library calls with a limit. It lasts as long as the process.
SHARED_POOL = Pool()
atexit.register(SHARED_POOL.stop_idle_workers)


def _after_fork() -> None:
    # The threads that had borrowed workers, and may hold the lock, are not in the fork.
    SHARED_POOL.disown_workers()
    _assigned.set(None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def stream(
    job: Callable[..., Generator[T, None, None]],
    *arguments: Any,
    limits: Limits,
    warm_up: WarmUp = None,
    on_note: OnNote = None,
) -> Generator[T, None, None]:
    """What the job yields, as it does. Closing the generator stops the job. Raises CutShortError.

    With `on_note`, the job gets a function as its argument `note`, for news from where it cannot yield.
    """
    if worker := assigned_worker():
        return worker.run(job, arguments, limits, warm_up, on_note)
    if limits.timeout is not None or limits.memory is not None:
        return _in_borrowed_worker(job, arguments, limits, warm_up, on_note)
    return job(*arguments, note=on_note) if on_note else job(*arguments)


def call(function: Callable[..., T], *arguments: Any, limits: Limits, warm_up: WarmUp = None) -> T:
    """What the function returns. Raises CutShortError."""
    results: list[T] = list(stream(_yield_result, function, arguments, limits=limits, warm_up=warm_up))
    return results[0]


def _yield_result(function: Callable[..., T], arguments: tuple[Any, ...]) -> Generator[T, None, None]:
    yield function(*arguments)


def _in_borrowed_worker(
    job: Callable[..., Iterator[T]], arguments: tuple[Any, ...], limits: Limits, warm_up: WarmUp, on_note: OnNote
) -> Generator[T, None, None]:
    with SHARED_POOL.lend() as worker:
        yield from worker.run(job, arguments, limits, warm_up, on_note)
