"""Ctrl-C inside python-sat's C code."""

import signal
from typing import NoReturn


def reraise_interrupt(error: Exception) -> NoReturn:
    """Raise what python-sat should have: it turns Ctrl-C into its own error and leaves SIGINT blocked."""
    if "keyboard interrupt" not in str(error).lower():
        raise error
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT) or signal.default_int_handler)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    raise KeyboardInterrupt from None
