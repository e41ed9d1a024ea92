"""Clients that go quiet, hoard, or come from a foreign page; and the manual's nginx in front."""

import json
import socket
import subprocess
from contextlib import ExitStack, suppress

import psutil
import pytest
from support import ROOT, doc_blocks, endless, program, wait_for

import shikaku_sat as s

pytest.importorskip("fastapi")
httpx = pytest.importorskip("httpx")
from serving import free_port, serving  # noqa: E402

# Its formula is some 15 MB, far more than the kernel buffers.
LARGE = {"puzzle": s.convert(next(s.generate(150, 150, family="dominoes")), "tatham"), "annotate": True}
TINY = {"puzzle": "2 ."}


def connected(client, sends=b""):
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60)
    with suppress(ConnectionError):
        connection.sendall(sends)
    return connection


def head(route, length):
    headers = f"Host: x\r\nContent-Type: application/json\r\nContent-Length: {length}"
    return f"POST /v1/{route} HTTP/1.1\r\n{headers}\r\n\r\n".encode()


def received_until_closed(connection):
    data = b""
    with suppress(ConnectionError):
        while more := connection.recv(1 << 20):
            data += more
    return data


def not_reading(client):
    body = json.dumps(LARGE).encode()
    connection = connected(client, head("export", len(body)) + body)
    assert connection.recv(12) == b"HTTP/1.1 200"
    return connection


@pytest.mark.exhaustive
def test_a_client_that_stops_reading_cannot_hold_up_sigterm():
    with serving("--jobs", 1, tuned={"READING_SECONDS_WHEN_STOPPING": 1}) as client, not_reading(client):
        client.process.terminate()
        assert client.process.wait(timeout=30) == 0


@pytest.mark.exhaustive
def test_unread_answers_are_dropped_beyond_a_budget():
    with serving(tuned={"MAX_UNREAD_BYTES": 1 << 20}) as client, not_reading(client) as connection:
        server = psutil.Process(client.process.pid)
        wait_for(lambda: all(each.status != psutil.CONN_ESTABLISHED for each in server.net_connections()))
        assert not received_until_closed(connection).endswith(b"}")


@pytest.mark.exhaustive
def test_silent_connections_are_closed_and_cannot_lock_others_out():
    with serving("--jobs", 1, tuned={"SILENT_SECONDS": 1, "MAX_CONNECTIONS": 20}) as client, ExitStack() as stack:
        starts = [b"", b"POST /v1/solve HTTP/1.1\r\nHo", b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\nGET /"]
        silent = [stack.enter_context(connected(client, start)) for start in starts * 10]
        hard = {"puzzle": endless(), "backend": "cadical"}
        # A job is no silence, however long it takes.
        assert client.post("/v1/solve", json=hard | {"timeout": 1.5}).json()["cause"] == "timeout"
        assert [len(received_until_closed(each)) for each in silent[:2] + silent[-3:-1]] == [0] * 4
        assert received_until_closed(silent[-1]).startswith(b"HTTP/1.1 200")


@pytest.mark.exhaustive
def test_unfinished_bodies_are_refused_beyond_a_budget():
    with serving("--jobs", 1, "--max-body", 100_000) as client, ExitStack() as stack:
        hoarders = [stack.enter_context(connected(client, head("solve", 100_000) + b" " * 99_999)) for _ in range(60)]
        assert hoarders[-1].recv(12) == b"HTTP/1.1 503"
        assert client.post("/v1/solve", json=TINY).status_code == 200
        stack.close()
        wait_for(lambda: client.post("/v1/solve", json={"puzzle": "2 ." + " " * 90_000}).is_success)


@pytest.mark.exhaustive
def test_foreign_pages_are_refused_and_programs_are_not():
    browser = {"User-Agent": "Mozilla/5.0", "Accept-Language": "en"}
    cases = [
        ({"Host": "evil.example:8000", "Origin": "http://evil.example:8000"}, 403),
        ({"Host": "shikaku", "Origin": "http://evil.example:8000"}, 403),
        ({"Host": "evil.example", **browser}, 403),
        ({"Host": "127.0.0.1.evil.example", **browser}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "evil.example"}, 200),
        ({"Host": "api.example", "User-Agent": "Mozilla/5.0 PowerShell/7.4"}, 200),
        ({"Host": "shikaku", "Origin": "http://127.0.0.1:8000", **browser}, 200),
        ({"Host": "[::1]:8000", "Origin": "http://[::1]:8000"}, 200),
        ({"Host": "localhost:8000", **browser}, 200),
        ({"Host": "Mine.example:8000", "Origin": "https://mine.example"}, 200),
        ({"Host": "api.example", "Origin": "https://friend.example"}, 200),
    ]
    with serving("--jobs", 1, "--allow-host", "mine.example:8000", "--cors-origin", "https://friend.example") as client:
        for headers, status in cases:
            assert client.post("/v1/solve", json=TINY, headers=headers).status_code == status, headers
        assert "--allow-host" in client.get("/", headers=cases[2][0]).json()["error"]["message"]


@pytest.mark.exhaustive
def test_the_manual_s_nginx_with_one_replica_stopped(tmp_path, page):
    from playwright.sync_api import expect

    with serving() as first, serving() as second:
        (site,), port = doc_blocks(ROOT / "docs" / "service.md", "nginx"), free_port()
        for written, actual in ((8000, port), (8001, first.base_url.port), (8002, second.base_url.port)):
            site = site.replace(f"127.0.0.1:{written};", f"127.0.0.1:{actual};")
        folders = "".join(f"{kind}_temp_path {kind}; " for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        settings = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {folders} {site} }}"
        (tmp_path / "nginx.conf").write_text(settings)
        with subprocess.Popen([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "errors"]) as nginx:
            try:
                wait_for((tmp_path / "pid").exists)
                with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as proxy:
                    assert all(proxy.post("/v1/solve", json=TINY).is_success for _ in range(4))
                    assert all('route="/v1/solve"' in each.get("/metrics").text for each in (first, second))
                    first.process.terminate()
                    assert all(proxy.post("/v1/solve", json=TINY).json()["status"] == "unique" for _ in range(60))
                page.goto(f"http://127.0.0.1:{port}")
                expect(page.locator("#verdict")).to_contain_text("Unique")
                page.may_fail = True
                second.process.terminate()
                second.process.wait()
                page.get_by_role("button", name="Solve").click()
                expect(page.get_by_role("alert")).to_contain_text("status 502")
            finally:
                nginx.terminate()
