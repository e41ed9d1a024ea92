"""The worker's side: take a job from one pipe, and send what it yields down another."""

import os
import pickle
import signal
import sys
import tempfile
from enum import Enum, auto
from typing import IO, Any, NoReturn

from shikaku_sat.errors import Cause, CutShortError, InternalError, ShikakuError, UsageError


class Message(Enum):
    STARTED = auto()
    EVENT = auto()
    NOTE = auto()
    FINISHED = auto()
    FAILED = auto()


_replies: IO[bytes] | None = None


def note(event: object) -> None:
    """In a worker, send a note from deep inside a job, so that it survives a kill. Elsewhere, nothing."""
    if _replies:
        _send(Message.NOTE, event)


def _send(message: Message, payload: object = None) -> None:
    assert _replies
    _replies.write(pickle.dumps((message, payload), pickle.HIGHEST_PROTOCOL))
    _replies.flush()


def serve(requests_fd: int, replies_fd: int, lifeline_fd: int, scratch: str) -> NoReturn:
    global _replies
    try:
        requests, _replies = os.fdopen(os.dup(requests_fd), "rb"), os.fdopen(os.dup(replies_fd), "wb")
        _isolate(lifeline_fd, scratch)
        while True:
            folder, sys.path[:], request = pickle.load(requests)
            try:
                _run(folder, request)
            except Exception as error:
                _send(Message.FAILED, as_our_error(error))
            else:
                _send(Message.FINISHED)
    finally:
        os._exit(0)


def _run(folder: str | None, request: bytes) -> None:
    if folder:
        os.chdir(folder)
    try:
        job, arguments, warm_up = pickle.loads(request)
    except (AttributeError, ImportError) as error:
        raise not_importable(error) from None
    if warm_up:
        warm_up()
    _send(Message.STARTED)
    for event in job(*arguments):
        _send(Message.EVENT, event)


def not_importable(error: Exception) -> UsageError:
    return UsageError(
        "a limit needs a worker process, and your own backend or encoder can go there only if it is "
        f"defined at the top level of a module other than __main__ ({error})"
    )


def as_our_error(error: Exception) -> ShikakuError:
    import traceback

    if isinstance(error, ShikakuError):
        return error
    if isinstance(error, MemoryError):
        return CutShortError("the machine ran out of memory", Cause.MEMORY)
    failure = InternalError(f"{type(error).__name__}: {error}")
    failure.add_note("".join(traceback.format_exception(error)))
    return failure


def _isolate(lifeline_fd: int, scratch: str) -> None:
    # The parent removes the scratch folder, so files made there are cleaned up even after a kill.
    tempfile.tempdir = scratch
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    log = os.open(os.path.join(scratch, "log"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform == "linux":
        import fcntl

        # A solver that holds the GIL cannot notice its parent's death. So the kernel is asked to kill
        # this process group, outside solvers included, when the parent's end of this pipe closes.
        settings: list[tuple[int, Any]] = [
            (fcntl.F_SETOWN, -os.getpid()),
            (fcntl.F_SETSIG, signal.SIGKILL),
            (fcntl.F_SETFL, os.O_ASYNC),
        ]
        for setting, value in settings:
            fcntl.fcntl(lifeline_fd, setting, value)
