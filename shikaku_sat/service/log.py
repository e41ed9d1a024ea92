"""Writing the server's log without ever waiting for its reader."""

import logging
import os
from contextlib import suppress
from queue import Full, Queue
from threading import Thread

_STANDARD_ERROR = 2
# Some 2 MB, or several seconds of the busiest traffic.
_MOST_LINES_WAITING = 10_000
_SECONDS_TO_FINISH = 1


class BackgroundLog(logging.Handler):
    """If nobody reads standard error, a write to it blocks. That must cost lines of the log, and not the service."""

    def __init__(self) -> None:
        super().__init__()
        # None tells the writer to stop.
        self._lines: Queue[str | None] = Queue(_MOST_LINES_WAITING)
        self._dropped = 0
        self._writer = Thread(target=self._write_lines, daemon=True)

    def begin(self) -> None:
        """Lines wait until this is called, so that the server's address can be the first thing that it prints."""
        if self._writer.ident is None:
            self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        notice = f'{{"dropped_lines":{self._dropped}}}\n' if self._dropped else ""
        try:
            self._lines.put_nowait(f"{notice}{self.format(record)}\n")
            self._dropped = 0
        except Full:
            self._dropped += 1

    def finish(self) -> None:
        """Gives the last lines a moment to be written."""
        self.begin()
        with suppress(Full):
            self._lines.put(None, timeout=_SECONDS_TO_FINISH)
            self._writer.join(_SECONDS_TO_FINISH)

    def _write_lines(self) -> None:
        # A thread that is stuck inside sys.stderr would hold a lock that Python needs in order to exit.
        while line := self._lines.get():
            with suppress(OSError):
                os.write(_STANDARD_ERROR, line.encode(errors="backslashreplace"))
