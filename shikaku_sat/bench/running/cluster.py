"""The same runs on Dask distributed. Puzzles travel with their tasks, and only the client writes results.

When a worker dies, Dask blames every task that it had, even those that were only queued there. So each run is pinned to
a worker with a free thread, and Dask moves none. A run that loses its worker is made again with a worker to itself, and
only what happens then is held against it.
"""

import logging
import pickle
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from time import sleep
from typing import Any, NamedTuple

from shikaku_sat.bench.results.lines import Line
from shikaku_sat.bench.running.matrix import Task
from shikaku_sat.bench.running.measure import lost_run, purpose, run_once
from shikaku_sat.errors import Cause, CutShortError, ShikakuError, UsageError
from shikaku_sat.runtime.plugins import pickled
from shikaku_sat.runtime.workers.pool import SHARED_POOL

_CONNECT_SECONDS = 10
# How soon a worker that has come or gone is noticed.
_POLL_SECONDS = 0.5
# Machines are also lost for reasons of their own, but hardly under one run this many times.
_MOST_LOSSES = 4


class _Try(NamedTuple):
    task: Task
    # The workers that it has lost. After the first, it runs alone.
    losses: int = 0


def on_cluster(tasks: Iterator[Task], address: str, notify: Callable[[str], None]) -> Generator[Line, None, None]:
    import distributed

    dask: Any = distributed
    with _without_dask_s_log():
        try:
            client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot reach a Dask scheduler at {address}: {str(error).splitlines()[0]}") from None
        try:
            yield from _Dispatcher(dask, client, tasks).lines(
                lambda: notify(f"the scheduler at {address} has no workers; waiting for one")
            )
        except ShikakuError:
            raise
        except Exception as error:
            is_lost = client.status != "running" or isinstance(error, OSError)
            what = f"the scheduler at {address} was lost" if is_lost else f"the cluster failed ({error!r:.200})"
            raise CutShortError(f"{what}; run the same command to resume", Cause.CRASH) from None
        finally:
            with suppress(OSError):
                client.close()


@contextmanager
def _without_dask_s_log() -> Iterator[None]:
    """It prints a traceback for each try at a scheduler that has gone."""
    logs = list(map(logging.getLogger, ("distributed", "distributed.client")))
    levels = [log.level for log in logs]
    for log in logs:
        log.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for log, level in zip(logs, levels, strict=True):
            log.setLevel(level)


class _Dispatcher:
    def __init__(self, dask: Any, client: Any, tasks: Iterator[Task]) -> None:
        self._dask, self._client, self._tasks = dask, client, tasks
        self._next_task = next(tasks, None)
        self._suspects: deque[_Try] = deque()
        # By its future: each run that is under way, and its worker's address.
        self._running: dict[Any, tuple[_Try, str]] = {}

    def lines(self, on_no_workers: Callable[[], None]) -> Generator[Line, None, None]:
        """Each future is read once, so no run is lost or doubled."""
        has_warned = False
        while self._next_task or self._suspects or self._running:
            threads_of: dict[str, int] = self._client.nthreads()
            if not threads_of and not has_warned:
                has_warned = True
                on_no_workers()
            for future, (_, worker) in list(self._running.items()):
                if worker not in threads_of:
                    yield from self._lose(future)
            self._start_runs(threads_of)
            yield from self._finished()

    def _start_runs(self, threads_of: dict[str, int]) -> None:
        busy = Counter(worker for _, worker in self._running.values())
        taken = {worker for each, worker in self._running.values() if each.losses}
        # The least busy workers are left to empty, one for each suspect.
        free = sorted(threads_of.keys() - taken, key=lambda worker: (busy[worker], worker))
        for_suspects, others = free[: len(self._suspects)], free[len(self._suspects) :]
        for worker in for_suspects:
            if not busy[worker]:
                self._start(self._suspects.popleft(), worker)
        for worker in others:
            for _ in range(threads_of[worker] - busy[worker]):
                if self._next_task:
                    self._start(_Try(self._next_task), worker)
                    self._next_task = next(self._tasks, None)

    def _start(self, attempt: _Try, worker: str) -> None:
        future = self._client.submit(_run_remotely, pickled(attempt.task), pure=False, workers=[worker])
        self._running[future] = attempt, worker

    def _finished(self) -> Iterator[Line]:
        if not self._running:
            sleep(_POLL_SECONDS)
            return
        with suppress(TimeoutError), self._client.as_current():
            self._dask.wait(list(self._running), timeout=_POLL_SECONDS, return_when="FIRST_COMPLETED")
        for future in [each for each in self._running if each.done()]:
            try:
                line = future.result(timeout=_CONNECT_SECONDS)
            except TimeoutError:
                # Its worker died with the result.
                continue
            except self._dask.KilledWorker:
                # A worker that comes back at the same address is never seen to be gone.
                yield from self._lose(future)
            else:
                del self._running[future]
                yield line

    def _lose(self, future: Any) -> Iterator[Line]:
        (task, losses), _ = self._running.pop(future)
        future.cancel()
        if losses + 1 < _MOST_LOSSES:
            self._suspects.append(_Try(task, losses + 1))
        else:
            yield lost_run(task, f"{_MOST_LOSSES} workers of the cluster died while running it")


def _run_remotely(task_bytes: bytes) -> Line:
    """The task comes as bytes, which keeps Dask from taking it apart in search of futures."""
    try:
        task = pickle.loads(task_bytes)
    except (AttributeError, ImportError, UsageError) as error:
        raise UsageError(f"a plugin must be installed on every machine of the cluster: {error}") from None
    with SHARED_POOL.assign(purpose(task)):
        return run_once(task)
