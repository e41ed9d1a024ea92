"""The worker's side: take a job from one pipe, and send what it yields down another."""

import gc
import os
import pickle
import signal
import sys
from functools import partial
from typing import IO, NoReturn

from shikaku_sat.errors import Cause, CutShortError, InternalError, ShikakuError, UsageError
from shikaku_sat.runtime.interrupts import STOP_SIGNALS
from shikaku_sat.runtime.stages import listening
from shikaku_sat.runtime.workers.scratch import work_within

# Jobs build millions of tuples and no cycles. At Python's 700, rescanning them is a third of the time.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class Message:
    """Plain numbers, since pickling an enum takes longer than sending a small solution."""

    STARTED, EVENT, NOTE, STAGE, FINISHED, FAILED = range(6)


def serve(requests_fd: int, replies_fd: int, scratch: str) -> NoReturn:
    try:
        requests, replies = os.fdopen(os.dup(requests_fd), "rb"), os.fdopen(os.dup(replies_fd), "wb")
        _isolate(scratch)
        while True:
            folder, sys.path[:], request = pickle.load(requests)
            try:
                _run(folder, request, replies)
            except Exception as error:
                _send(replies, Message.FAILED, as_our_error(error))
            else:
                _send(replies, Message.FINISHED)
    finally:
        os._exit(0)


def _send(replies: IO[bytes], message: int, payload: object = None) -> None:
    replies.write(pickle.dumps((message, payload), pickle.HIGHEST_PROTOCOL))
    replies.flush()


def _run(folder: str | None, request: bytes, replies: IO[bytes]) -> None:
    if folder:
        os.chdir(folder)
    try:
        job, arguments, warm_up, takes_notes, takes_stages = pickle.loads(request)
    except (AttributeError, ImportError) as error:
        raise not_importable(error) from None
    if takes_notes:
        job = partial(job, note=partial(_send, replies, Message.NOTE))
    if warm_up:
        warm_up()
    _send(replies, Message.STARTED)
    with listening(partial(_send, replies, Message.STAGE) if takes_stages else None):
        for event in job(*arguments):
            _send(replies, Message.EVENT, event)


def not_importable(error: Exception) -> UsageError:
    return UsageError(
        "a limit or a portfolio needs a worker process, and your own backend or encoder can go there only if it is "
        f"defined at the top level of a module other than __main__ ({error})"
    )


def as_our_error(error: Exception) -> ShikakuError:
    import traceback

    if isinstance(error, ShikakuError):
        return error
    if isinstance(error, MemoryError):
        return CutShortError("the machine ran out of memory", Cause.MEMORY)
    # The place tells a plugin's author whose bug it is.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    failure = InternalError(f"{type(error).__name__}: {error} ({frame.filename}, line {frame.lineno})")
    failure.add_note("".join(traceback.format_exception(error)))
    return failure


def collect_seldom() -> None:
    """Only for a process of our own, never for the library's caller."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _isolate(scratch: str) -> None:
    work_within(scratch)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    log = os.open(os.path.join(scratch, "log"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    # A fork has its parent's handlers. With none for Ctrl-C, which never comes here, no job spends time listening.
    for each in (signal.SIGINT, *STOP_SIGNALS):
        signal.signal(each, signal.SIG_DFL)
    collect_seldom()
