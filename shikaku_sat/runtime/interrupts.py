"""Ctrl-C inside long calls that are not Python. This file must never be compiled."""

import signal
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def let_ctrl_c_in() -> None:
    """The interpreter runs signal handlers and other threads on entering any function, even an empty one."""


def hears_ctrl_c() -> bool:
    return threading.current_thread() is threading.main_thread() and callable(signal.getsignal(signal.SIGINT))


def wait_interruptibly(work: Callable[[], T], stop: Callable[[], object]) -> T:
    """For a library that releases the GIL but ignores signals: wait beside it, where Ctrl-C can be seen."""
    if not hears_ctrl_c():
        return work()
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(work).result()
        except KeyboardInterrupt:
            stop()
            raise
