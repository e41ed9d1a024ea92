"""Letting requests in to the pool of workers, through a bounded queue."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from threading import Barrier
from typing import Any, TypeVar

from shikaku_sat.errors import ShikakuError
from shikaku_sat.runtime.workers.pool import Pool, Ticket
from shikaku_sat.service.settings import RefusalError

T = TypeVar("T")

_STARTING = "the server is still starting its workers; try again shortly"
_FULL = "every worker is busy and the queue is full; try again shortly"
_DRAINING = "the server is finishing its last requests, and takes no new ones"


class Admission:
    """Use it from the event loop."""

    def __init__(self, jobs: int, queue: int, warm_up: Callable[[], object]) -> None:
        self._pool = Pool(jobs, warm_up=warm_up)
        self._jobs, self._room, self._warm_up = jobs, jobs + queue, warm_up
        self._started = asyncio.Event()
        # In the order of their coming, each with the id of its request.
        self._tickets: dict[Ticket[Any], str | None] = {}
        # The requests that have a place, whether at a worker or in the queue.
        self.admitted = 0
        self.is_draining = False

    @property
    def busy(self) -> int:
        return self._pool.busy

    @property
    def waiting(self) -> list[str | None]:
        """The ids of the requests in the queue, in its order."""
        return [name for ticket, name in self._tickets.items() if not (ticket.future.running() or ticket.future.done())]

    async def start(self) -> None:
        # Each holds its worker until all have one, so that none is warmed twice in place of another.
        all_lent = Barrier(self._jobs)

        def warm_up() -> None:
            all_lent.wait()
            with suppress(ShikakuError, OSError):
                self._warm_up()

        await asyncio.gather(*(self.run(warm_up) for _ in range(self._jobs)))
        self._started.set()

    def close(self) -> None:
        self._pool.close()

    def require_ready(self) -> None:
        """Raises RefusalError unless a request that came now would get a place at once."""
        self.require_not_draining()
        if not self._started.is_set():
            raise RefusalError(503, _STARTING)
        self._require_room()

    def require_not_draining(self) -> None:
        if self.is_draining:
            raise RefusalError(503, _DRAINING)

    def _require_room(self) -> None:
        if self.admitted >= self._room:
            raise RefusalError(503, _FULL)

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        """A request keeps its place for as many calls of `run` as it needs."""
        await self._started.wait()
        self._require_room()
        self.admitted += 1
        try:
            yield
        finally:
            self.admitted -= 1

    async def run(self, job: Callable[[], T], request_id: str | None = None) -> T:
        """Library calls in `job` go to a worker. Cancelling this kills what the worker is doing."""
        ticket = self._pool.submit(job)
        self._tickets[ticket] = request_id
        try:
            return await asyncio.wrap_future(ticket.future)
        except asyncio.CancelledError:
            ticket.cancel()
            raise
        finally:
            del self._tickets[ticket]
