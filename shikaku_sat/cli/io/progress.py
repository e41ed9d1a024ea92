"""Showing on a terminal that long work goes on. Rich is imported only then, as it would slow every start."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from threading import Event, Thread
from time import monotonic
from typing import ParamSpec, TypeVar

from shikaku_sat.runtime.stages import listening

P = ParamSpec("P")
T = TypeVar("T")

# Anything quicker is over before a person wonders about it.
_QUIET_SECONDS = 2
_REDRAW_SECONDS = 0.25


class _StageLine:
    """Says what the work on one puzzle is doing, and for how long that work has gone on."""

    def __init__(self) -> None:
        self.is_in_a_bar = False
        self._stage, self._since = "", monotonic()
        self._drawing: tuple[Thread, Event] | None = None

    def text(self) -> str:
        seconds = monotonic() - self._since
        return f"{self._stage}... {seconds:.0f} s" if self._stage and seconds >= _QUIET_SECONDS else ""

    def set_stage(self, stage: str) -> None:
        if not self._stage:
            self._since = monotonic()
        self._stage = stage
        if not self._drawing and not self.is_in_a_bar:
            stop = Event()
            thread = Thread(target=self._draw, args=(stop,), name="stage line", daemon=True)
            thread.start()
            self._drawing = thread, stop

    def clear(self) -> None:
        """Take it off the screen. The next stage starts the clock again."""
        self._stage = ""
        if self._drawing:
            (thread, stop), self._drawing = self._drawing, None
            stop.set()
            thread.join()

    def _draw(self, stop: Event) -> None:
        if stop.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        console = Console(stderr=True)
        with Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        ) as live:
            while not stop.is_set():
                live.update(Text(self.text()), refresh=True)
                stop.wait(_REDRAW_SECONDS)


_STAGE_LINE = _StageLine()
# Whatever prints to the terminal calls this first.
clear_stage_line = _STAGE_LINE.clear


def showing_stages(command: Callable[P, T]) -> Callable[P, T]:
    @wraps(command)
    def run(*arguments: P.args, **options: P.kwargs) -> T:
        would_mix_with_json = options.get("as_json") and sys.stdout.isatty()
        is_wanted = sys.stderr.isatty() and not would_mix_with_json
        try:
            with listening(_STAGE_LINE.set_stage if is_wanted else None):
                return command(*arguments, **options)
        finally:
            clear_stage_line()

    return run


@contextmanager
def progress_bar(what: str, wanted: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the number done and the total. It draws only on a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, ProgressColumn
    from rich.text import Text

    class StageColumn(ProgressColumn):
        def render(self, task: object) -> Text:
            return Text(_STAGE_LINE.text())

    def advance(done: int, total: int) -> None:
        clear_stage_line()
        progress.update(task, completed=done, total=total)

    columns = *Progress.get_default_columns(), MofNCompleteColumn(), StageColumn()
    console = Console(stderr=True, soft_wrap=True)
    clear_stage_line()
    _STAGE_LINE.is_in_a_bar = True
    try:
        with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as progress:
            task = progress.add_task(what, total=None)
            yield advance
    finally:
        _STAGE_LINE.is_in_a_bar = False


def with_progress(items: Iterable[T], total: int, advance: Callable[[int, int], None]) -> Generator[T, None, None]:
    """Each counts as done when the next is asked for."""
    advance(0, total)
    for done, item in enumerate(items, 1):
        yield item
        advance(done, total)
