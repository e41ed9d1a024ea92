"""The clock of time limits, which a test can put forward.

A test in which one job must end and another must run out of time gives both the long LIMIT, and puts the clock forward
when the second is under way. So it neither waits, nor depends on the speed of the machine.
"""

import time
from pathlib import Path

import psutil
from support import TESTS, wait_for

from shikaku_sat.runtime.stages import listening
from shikaku_sat.runtime.workers import worker

# Far more than any small job takes, and less than a worker may take to start.
LIMIT = 100


class Clock:
    """How far it is ahead is the size of a file, so that any process can read it and put it forward."""

    def __init__(self, path):
        self.path = Path(path)
        self.path.touch()

    def monotonic(self):
        return time.monotonic() + self.path.stat().st_size

    def install(self, set_attribute=setattr):
        set_attribute(worker, "time", self)
        # The watchdog must wake to see that the clock has jumped.
        set_attribute(worker, "_LONGEST_PAUSE_SECONDS", 0.02)

    @property
    def setup(self):
        """Python code that puts another process on this clock."""
        return (
            f"import sys; sys.path.append({str(TESTS)!r}); from clock import Clock\n"
            f"clock = Clock({str(self.path)!r}); clock.install()\n"
        )

    @property
    def server_setup(self):
        return self.setup + "from shikaku_sat.service import batch; batch.monotonic = clock.monotonic\n"

    def run_out(self, seconds=LIMIT):
        with self.path.open("ab") as file:
            file.write(b"." * seconds)

    def running_out_at(self, stage):
        """For the jobs of this thread."""
        return listening(lambda now: now.startswith(stage) and self.run_out())

    def run_out_after(self, is_awaited, monkeypatch):
        """Once a worker of this process has sent such a finding."""
        receive = worker.Worker._receive

        def receiving(*arguments):
            message, finding = receive(*arguments)
            if is_awaited(finding):
                self.run_out()
            return message, finding

        monkeypatch.setattr(worker.Worker, "_receive", receiving)

    def run_out_once_busy(self, pid, seconds=LIMIT):
        """For a job of another process. Should this come before the job starts, the limit only runs out later."""

        def worked():
            return {each: each.cpu_times().user for each in psutil.Process(pid).children(recursive=True)}

        def is_busy():
            try:
                return any(now > before.setdefault(each, now) + 0.4 for each, now in worked().items())
            except psutil.NoSuchProcess:
                return False

        before = {}
        wait_for(is_busy)
        self.run_out(seconds)
