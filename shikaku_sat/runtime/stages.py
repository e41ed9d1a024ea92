"""Long jobs say what they are doing. With nobody listening, that costs next to nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str], object]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_stage: ContextVar[str] = ContextVar("stage", default="working")


def announce(stage: str) -> None:
    """`stage` is a few words, such as "checking the proof". It lasts until the next is announced."""
    if listener := _listener.get():
        _stage.set(stage)
        listener(stage)


@contextmanager
def side_stage(stage: str) -> Iterator[None]:
    """After this block, the stage before it goes on."""
    before = _stage.get()
    announce(stage)
    yield
    announce(before)


def has_listener() -> bool:
    return _listener.get() is not None


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """It hears the jobs of this thread, also those that run in a worker."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
