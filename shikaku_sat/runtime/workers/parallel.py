"""Many jobs at once, with a thread to wait on each and a worker to do each. They share the work, or race."""

import atexit
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from typing import Any, NamedTuple, TypeVar

from shikaku_sat.runtime.interrupts import WAIT_SECONDS, first_finished
from shikaku_sat.runtime.limits import NO_LIMITS
from shikaku_sat.runtime.workers.pool import Pool
from shikaku_sat.runtime.workers.scratch import is_worker
from shikaku_sat.runtime.workers.worker import Worker

T = TypeVar("T")
R = TypeVar("R")

Job = Callable[[], Iterable[T]]

# The jobs wait while this many of their events are unread, so that a slow reader fills no memory.
_UNREAD_EVENTS = 64


def in_order(function: Callable[[T], R], items: Iterable[T], jobs: int) -> Generator[R, None, None]:
    """Like `map`. With more than one job, the library calls in `function` go to separate workers."""
    if jobs == 1:
        return (function(item) for item in items)
    return _in_pool(function, items, jobs, lambda _: None, ordered=True)


def as_finished(
    function: Callable[[T], R], items: Iterable[T], jobs: int, purpose: Callable[[T], str | None]
) -> Generator[R, None, None]:
    """Results in the order they finish. Items share a worker only if they have the same `purpose`."""
    return _in_pool(function, items, jobs, purpose, ordered=False)


def _in_pool(
    function: Callable[[T], R], items: Iterable[T], jobs: int, purpose: Callable[[T], str | None], *, ordered: bool
) -> Generator[R, None, None]:
    from concurrent.futures import Future

    # Only a few items are in hand at a time, however many there are. Unordered, none starts until
    # the results before it are handed over, so a kill loses only work that was still going on.
    waiting, in_hand = iter(items), 4 * jobs if ordered else jobs
    pending: deque[Future[R]] = deque()
    with closing(Pool(jobs)) as pool:
        while True:
            for item in islice(waiting, in_hand - len(pending)):
                pending.append(pool.submit(partial(function, item), purpose(item)).future)
            if not pending:
                return
            for future in first_finished([pending[0]] if ordered else pending):
                pending.remove(future)
                yield future.result()


class _Ending(NamedTuple):
    # None if the job finished.
    error: Exception | None


def race(jobs: Sequence[Job[T]], at_once: int) -> Generator[tuple[int, T], None, None]:
    """Yield each job's number with what it yields, until one has finished. No worker outlives this generator.

    A job that fails gives its place to the next. If all of them fail, this raises the first job's error.
    """
    # A process of our own can be copied, which spares each job the start of Python. The library's caller cannot.
    pool, relay = Pool(may_fork=is_worker()), _Relay(jobs)
    with ExitStack() as stack:
        workers = [stack.enter_context(pool.lend()) for _ in jobs[:at_once]]
        stack.callback(relay.stop, pool.close)
        # A caller may leave the race unfinished. By the time that Python collects it, the threads could not be ended.
        atexit.register(stack.close)
        stack.callback(atexit.unregister, stack.close)
        # A fork must come before the first thread.
        for worker in workers:
            worker.start()
        relay.start(workers)
        errors: dict[int, Exception] = {}
        while len(errors) < len(jobs):
            number, event = relay.next_event()
            if not isinstance(event, _Ending):
                yield number, event
            elif event.error:
                errors[number] = event.error
            else:
                return
        raise errors[0]


class _Relay:
    """A thread for each worker passes its events on.

    They are not the pool's threads, for which Python would wait at exit if the race had been left unfinished.
    """

    def __init__(self, jobs: Sequence[Job[Any]]) -> None:
        self._waiting = deque(enumerate(jobs))
        self._events: SimpleQueue[tuple[int, Any]] = SimpleQueue()
        self._room = Semaphore(_UNREAD_EVENTS)
        self._threads: list[Thread] = []
        self._is_stopped = False

    def start(self, workers: Sequence[Worker]) -> None:
        for worker in workers:
            thread = Thread(target=self._work, args=(worker,), name="race", daemon=True)
            thread.start()
            self._threads.append(thread)

    def next_event(self) -> tuple[int, Any]:
        while True:
            with suppress(Empty):
                event = self._events.get(timeout=WAIT_SECONDS)
                self._room.release()
                return event

    def stop(self, kill_workers: Callable[[], object]) -> None:
        self._is_stopped = True
        kill_workers()
        for _ in self._threads:
            self._room.release()
        for thread in self._threads:
            thread.join()

    def _work(self, worker: Worker) -> None:
        while not self._is_stopped:
            try:
                number, job = self._waiting.popleft()
            except IndexError:
                return
            error = self._run(worker, number, job)
            self._events.put((number, _Ending(error)))
            if error is None:
                return

    def _run(self, worker: Worker, number: int, job: Job[Any]) -> Exception | None:
        try:
            with closing(worker.run(job, (), NO_LIMITS)) as events:
                for event in events:
                    self._room.acquire()
                    if self._is_stopped:
                        break
                    self._events.put((number, event))
        except Exception as error:
            return error
        return None
