"""Where a job runs: in this process if it has no limit, otherwise in a warm worker."""

from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar

from shikaku_sat.runtime.limits import Limits
from shikaku_sat.runtime.pool import SHARED_POOL, assigned_worker

T = TypeVar("T")
WarmUp = Callable[[], object] | None
OnNote = Callable[[Any], object] | None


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
