"""Where a job runs: in this process if it has no limit, otherwise in a warm worker."""

from __future__ import annotations

import atexit
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

from shikaku_sat.solving.limits import Limits

if TYPE_CHECKING:
    from shikaku_sat.solving.workers.worker import Worker

T = TypeVar("T")
WarmUp = Callable[[], object] | None
OnNote = Callable[[Any], object] | None

_assigned: ContextVar[Worker | None] = ContextVar("worker", default=None)
# By purpose. Appending and popping are atomic, so threads need no lock.
_idle: dict[str | None, list[Worker]] = {}


@contextmanager
def using(worker: Worker) -> Iterator[None]:
    """Run every job of this block in `worker`, with or without limits."""
    token = _assigned.set(worker)
    try:
        yield
    finally:
        _assigned.reset(token)


def assigned_worker() -> Worker | None:
    return _assigned.get()


@contextmanager
def borrowed_worker(purpose: str | None = None) -> Iterator[Worker]:
    """Workers are shared only within one purpose, so that one solver's libraries do not weigh on another."""
    from shikaku_sat.solving.workers.worker import Worker

    idle = _idle.setdefault(purpose, [])
    try:
        worker = idle.pop()
    except IndexError:
        worker = Worker()
    try:
        yield worker
    finally:
        worker.resume()
        _idle.setdefault(purpose, []).append(worker)


def stream(
    job: Callable[..., Generator[T, None, None]],
    *arguments: Any,
    limits: Limits,
    warm_up: WarmUp = None,
    on_note: OnNote = None,
) -> Generator[T, None, None]:
    """What the job yields, as it does. Closing the generator stops the job. Raises CutShortError."""
    if worker := _assigned.get():
        return worker.run(job, arguments, limits, warm_up, on_note)
    if limits.timeout is None and limits.memory is None:
        return job(*arguments)
    return _in_borrowed_worker(job, arguments, limits, warm_up, on_note)


def call(function: Callable[..., T], *arguments: Any, limits: Limits, warm_up: WarmUp = None) -> T:
    """What the function returns. Raises CutShortError."""
    results: list[T] = list(stream(_yield_result, function, arguments, limits=limits, warm_up=warm_up))
    return results[0]


def _yield_result(function: Callable[..., T], arguments: tuple[Any, ...]) -> Generator[T, None, None]:
    yield function(*arguments)


def _in_borrowed_worker(
    job: Callable[..., Iterator[T]], arguments: tuple[Any, ...], limits: Limits, warm_up: WarmUp, on_note: OnNote
) -> Generator[T, None, None]:
    with borrowed_worker() as worker:
        yield from worker.run(job, arguments, limits, warm_up, on_note)


@atexit.register
def stop_idle_workers() -> None:
    for idle in list(_idle.values()):
        while idle:
            idle.pop().stop()


def _disown_workers() -> None:
    # A forked process must not share its parent's pipes.
    _idle.clear()
    _assigned.set(None)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_workers)
