"""Jobs that answer one question in different ways, side by side. The first to finish ends them all."""

import atexit
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from typing import Any, NamedTuple, TypeVar

from shikaku_sat.runtime.interrupts import WAIT_SECONDS
from shikaku_sat.runtime.limits import NO_LIMITS
from shikaku_sat.runtime.pool import Pool
from shikaku_sat.runtime.scratch import is_worker
from shikaku_sat.runtime.worker import Worker

T = TypeVar("T")
Job = Callable[[], Iterable[T]]

# The jobs wait while this many of their events are unread, so that a slow reader fills no memory.
_UNREAD_EVENTS = 64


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
