"""A small program that clears up after a process that was killed outright.

A worker cannot do that itself: inside a solver it holds the GIL, and notices nothing. So this waits for the end of
its standard input, which only the parent holds open. Then it kills the worker's process group and removes the folder.
It runs as a script and imports nothing of ours, so that it starts fast and stays small.
"""

import os
import sys

# Windows refuses to remove a file until every dying process has let go of it.
_ATTEMPTS, _PAUSE_SECONDS = 50, 0.1


def remove_folder(folder: str) -> None:
    import shutil
    import time

    for _ in range(_ATTEMPTS):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            return
        time.sleep(_PAUSE_SECONDS)


def _keep(folder: str, group: int) -> None:
    os.read(0, 1)
    try:
        # On Windows the system has done it, as the parent's job object closed.
        if group and sys.platform != "win32":
            import signal

            os.killpg(group, signal.SIGKILL)
    finally:
        remove_folder(folder)


if __name__ == "__main__":
    _keep(sys.argv[1], int(sys.argv[2]))
