"""A real server on loopback, for the tests and the load benchmark."""

import os
import socket
import subprocess
from contextlib import contextmanager

import httpx
from support import command


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def serving(*options, tuned=None, clock=None, **env):
    """Yields a client, with the server's process as `client.process`. `tuned` replaces constants of `server.py`.

    Once the server has stopped, `client.log` has the lines that it wrote.
    """
    setup = f"from shikaku_sat.service import server; vars(server).update({tuned})\n" if tuned else ""
    arguments = command("serve", "--port", 0, *options, setup=setup + (clock.server_setup if clock else ""))
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, env=os.environ | env) as process:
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
