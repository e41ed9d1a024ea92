"""Ctrl-C and its kin, inside long calls that are not Python. This file must never be compiled."""

import signal
import threading
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NoReturn, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")

# Requests to end, besides Ctrl-C: `kill`, a terminal that closes, and Ctrl-Break on Windows.
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
# On Windows no signal ends a wait, so each is cut into pieces too short for a person to notice.
WAIT_SECONDS = 0.1


def let_ctrl_c_in() -> None:
    """The interpreter runs signal handlers and other threads on entering any function, even an empty one."""


def hears_ctrl_c() -> bool:
    return threading.current_thread() is threading.main_thread() and callable(signal.getsignal(signal.SIGINT))


def on_stop_signals(handler: Callable[..., object]) -> None:
    for each in STOP_SIGNALS:
        # Under `nohup`, a closing terminal must end nothing.
        if signal.getsignal(each) is not signal.SIG_IGN:
            signal.signal(each, handler)


def first_finished(futures: Collection["Future[T]"]) -> set["Future[T]"]:
    from concurrent.futures import FIRST_COMPLETED, wait

    while True:
        if finished := wait(futures, WAIT_SECONDS, FIRST_COMPLETED).done:
            return finished


def wait_interruptibly(work: Callable[[], T], stop: Callable[[], object]) -> T:
    """For a call that releases the GIL but ignores signals: wait beside it, where Ctrl-C can be seen."""
    if not hears_ctrl_c():
        return work()
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:
        try:
            (future,) = first_finished([thread.submit(work)])
        except BaseException:
            stop()
            raise
    return future.result()


def reraise_interrupt(error: Exception) -> NoReturn:
    """Raise what python-sat should have: it turns Ctrl-C into its own error and leaves SIGINT blocked."""
    if "keyboard interrupt" not in str(error).lower():
        raise error
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT) or signal.default_int_handler)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    raise KeyboardInterrupt from None
