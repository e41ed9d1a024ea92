"""The one worker of a command, which keeps a solver's abort or a deaf library from trapping it."""

from collections.abc import Iterator
from contextlib import contextmanager

from shikaku_sat.cli.progress import clear_stage_line
from shikaku_sat.runtime.pool import Pool

COMMAND_POOL = Pool(may_fork=True)


@contextmanager
def in_worker(jobs: int = 1) -> Iterator[None]:
    """Several jobs have workers of their own."""
    if jobs != 1:
        yield
        return
    # The line has a thread, and a process with two threads cannot fork.
    clear_stage_line()
    with COMMAND_POOL.assign() as worker:
        worker.start()
        yield
