"""The same runs on Dask distributed. Puzzles travel with their tasks, and only the client writes results."""

import pickle
from collections.abc import Callable, Generator, Iterator
from itertools import islice
from typing import Any

from shikaku_sat.bench.matrix import Task
from shikaku_sat.bench.measure import lost_run, purpose, run_once
from shikaku_sat.bench.results import Line
from shikaku_sat.errors import Cause, CutShortError, ShikakuError, UsageError
from shikaku_sat.runtime.plugins import pickled
from shikaku_sat.runtime.pool import SHARED_POOL

_CONNECT_SECONDS = 10


def on_cluster(tasks: Iterator[Task], address: str, notify: Callable[[str], None]) -> Generator[Line, None, None]:
    """Dask runs a lost worker's tasks again elsewhere, and each future is read once, so none is lost or doubled."""
    import distributed

    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot reach a Dask scheduler at {address}: {str(error).splitlines()[0]}") from None
    pending: dict[Any, Task] = {}
    warned = False
    try:
        while True:
            threads = sum(client.nthreads().values())
            if not threads and not warned:
                warned = True
                notify(f"the scheduler at {address} has no workers; waiting for one")
            for task in islice(tasks, max(0, 2 * max(threads, 1) - len(pending))):
                pending[client.submit(_run_remotely, pickled(task), pure=False)] = task
            if not pending:
                return
            with client.as_current():
                finished, _ = dask.wait(list(pending), return_when="FIRST_COMPLETED")
            for future in finished:
                task = pending.pop(future)
                try:
                    yield future.result()
                except dask.KilledWorker as error:
                    yield lost_run(task, f"{error.allowed_failures + 1} workers of the cluster died while running it")
    except ShikakuError:
        raise
    except Exception as error:
        message = f"the cluster failed ({type(error).__name__}: {error}); run the same command to resume"
        raise CutShortError(message, Cause.CRASH) from None
    finally:
        client.close()


def _run_remotely(task_bytes: bytes) -> Line:
    """The task comes as bytes, which keeps Dask from taking it apart in search of futures."""
    try:
        task = pickle.loads(task_bytes)
    except (AttributeError, ImportError, UsageError) as error:
        raise UsageError(f"a plugin must be installed on every machine of the cluster: {error}") from None
    with SHARED_POOL.assign(purpose(task)):
        return run_once(task)
