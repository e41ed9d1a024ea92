"""Letting requests in to the pool of workers, through a bounded queue."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from threading import Barrier
from typing import Any, TypeVar

from shikaku_sat.errors import ShikakuError
from shikaku_sat.runtime.pool import Pool, Ticket
from shikaku_sat.service.settings import RefusalError

T = TypeVar("T")


class Admission:
    """Use it from the event loop."""

    def __init__(self, jobs: int, queue: int, warm_up: Callable[[], object]) -> None:
        self._pool = Pool(jobs, warm_up=warm_up)
        self._jobs, self._room, self._warm_up = jobs, jobs + queue, warm_up
        self._admitted: set[Ticket[Any]] = set()

    @property
    def busy(self) -> int:
        return self._pool.busy

    @property
    def waiting(self) -> int:
        return sum(not (ticket.future.running() or ticket.future.done()) for ticket in self._admitted)

    async def start(self) -> None:
        # Each holds its worker until all have one, so that none is warmed twice in place of another.
        all_lent = Barrier(self._jobs)

        def warm_up() -> None:
            all_lent.wait()
            with suppress(ShikakuError, OSError):
                self._warm_up()

        await asyncio.gather(*(self.run(warm_up) for _ in range(self._jobs)))

    def close(self) -> None:
        self._pool.close()

    async def run(self, job: Callable[[], T]) -> T:
        """Library calls in `job` go to a worker. Cancelling this kills what the worker is doing."""
        if len(self._admitted) >= self._room:
            raise RefusalError(503, "every worker is busy and the queue is full; try again shortly")
        ticket = self._pool.submit(job)
        self._admitted.add(ticket)
        try:
            return await asyncio.wrap_future(ticket.future)
        except asyncio.CancelledError:
            ticket.cancel()
            raise
        finally:
            self._admitted.remove(ticket)
