"""A real server on loopback, for the tests and the load benchmark."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def serving(*options, tuned=None, **env):
    """Yields a client, with the server's process as `client.process`. `tuned` replaces constants of its settings.

    Once the server has stopped, `client.log` has the lines that it wrote.
    """
    tuning = f"from shikaku_sat.service import settings; vars(settings).update({tuned}); import shikaku_sat.__main__"
    command = [
        sys.executable,
        *(["-c", tuning] if tuned else ["-m", "shikaku_sat"]),
        "serve",
        "--port",
        "0",
        *map(str, options),
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | env) as process:
        try:
            url = process.stderr.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:"), url
            with httpx.Client(base_url=url, timeout=100, trust_env=False) as client:
                client.process, client.url = process, url
                yield client
        finally:
            process.terminate()
            errors = process.communicate(timeout=60)[1]
        assert "Traceback" not in errors, errors
        client.log = errors.splitlines()


def gauge(client, name):
    return float(client.get("/metrics").text.split(f"\nshikaku_{name} ")[1].split()[0])
