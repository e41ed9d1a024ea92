"""Warm workers for requests, with a bounded queue."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from shikaku_sat.errors import ShikakuError
from shikaku_sat.service.settings import RefusalError
from shikaku_sat.solving.jobs import using
from shikaku_sat.solving.workers.worker import Worker

T = TypeVar("T")


class Pool:
    """Use it from the event loop. Each worker has a thread here that only waits on it."""

    def __init__(self, jobs: int, queue: int, warm_up: Callable[[], object]) -> None:
        self._workers, self._room, self._warm_up = [Worker() for _ in range(jobs)], jobs + queue, warm_up
        self._idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
        self._threads = ThreadPoolExecutor(jobs)
        self._admitted = 0
        self.waiting = 0

    @property
    def busy(self) -> int:
        return len(self._workers) - self._idle.qsize()

    async def start(self) -> None:
        await asyncio.gather(*map(self._rewarm, self._workers))

    def close(self) -> None:
        for worker in self._workers:
            worker.cancel()
        self._threads.shutdown()
        for worker in self._workers:
            worker.stop()

    async def run(self, job: Callable[[], T]) -> T:
        """Library calls in `job` go to a worker. Cancelling this kills what the worker is doing."""
        if self._admitted >= self._room:
            raise RefusalError(503, "every worker is busy and the queue is full; try again shortly")
        self._admitted += 1
        try:
            self.waiting += 1
            try:
                worker = await self._idle.get()
            finally:
                self.waiting -= 1
            running = self._in_thread(worker, job)
            running.add_done_callback(lambda _: self._release(worker, running))
            try:
                return await asyncio.shield(running)
            except asyncio.CancelledError:
                if not running.done():
                    worker.cancel()
                raise
        finally:
            self._admitted -= 1

    def _in_thread(self, worker: Worker, job: Callable[[], T]) -> asyncio.Future[T]:
        def assigned() -> T:
            with using(worker):
                return job()

        return asyncio.get_running_loop().run_in_executor(self._threads, assigned)

    def _release(self, worker: Worker, finished: asyncio.Future[T]) -> None:
        finished.exception()  # Marks it as seen, for when the client has gone.
        worker.resume()
        if worker.is_started:
            self._idle.put_nowait(worker)
        else:
            with suppress(RuntimeError):  # The pool is closing.
                self._rewarm(worker)

    def _rewarm(self, worker: Worker) -> asyncio.Future[None]:
        """A replacement starts on its own time, not on the next request's."""

        def warm_up() -> None:
            with suppress(ShikakuError, OSError):
                self._warm_up()

        warming = self._in_thread(worker, warm_up)
        warming.add_done_callback(lambda _: self._idle.put_nowait(worker))
        return warming
