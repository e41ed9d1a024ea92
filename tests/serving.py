"""A real server on loopback, for the tests and the load benchmark."""

import os
import subprocess
import sys
from contextlib import contextmanager

import httpx


@contextmanager
def serving(*options, **env):
    """Yields a client, with the server's process as `client.process`."""
    command = [sys.executable, "-m", "shikaku_sat", "serve", "--port", "0", *map(str, options)]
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
