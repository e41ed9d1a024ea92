"""Many jobs at once: a thread to wait on each, and a worker to do each."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from itertools import islice
from typing import TypeVar

from shikaku_sat.runtime.interrupts import first_finished
from shikaku_sat.runtime.pool import Pool

T = TypeVar("T")
R = TypeVar("R")


def in_order(function: Callable[[T], R], items: Iterable[T], jobs: int) -> Generator[R, None, None]:
    """Like `map`. With more than one job, the library calls in `function` go to separate workers."""
    if jobs == 1:
        return (function(item) for item in items)
    return _run(function, items, jobs, lambda _: None, ordered=True)


def as_finished(
    function: Callable[[T], R], items: Iterable[T], jobs: int, purpose: Callable[[T], str | None]
) -> Generator[R, None, None]:
    """Results in the order they finish. Items share a worker only if they have the same `purpose`."""
    return _run(function, items, jobs, purpose, ordered=False)


def _run(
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
