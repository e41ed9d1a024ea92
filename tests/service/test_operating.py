"""What an operator relies on: the log, the probes, settings from the environment, and the files in deploy/."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from inspect import signature

import pytest
from clock import LIMIT
from support import ROOT, endless, program, run, start, wait_for

pytest.importorskip("fastapi")
httpx = pytest.importorskip("httpx")
from serving import free_port, gauge, serving  # noqa: E402

from shikaku_sat.cli.commands.serve import serve  # noqa: E402

ENDLESS = {"puzzle": endless(), "backend": "cadical"}


@pytest.mark.exhaustive
def test_each_request_has_one_line_in_the_log_and_no_secret():
    token, odd_id = {"Authorization": "Bearer sesame"}, 'a "b" \\n %s {c}'
    with serving("--jobs", 1, SHIKAKU_SAT_TOKEN="sesame") as client:
        replies = [
            client.post("/v1/solve?key=sesame", json={"puzzle": "2 . 4\n. . ."}, headers=token),
            client.post("/v1/solve", json={"puzzle": "private"}, headers=token | {"X-Request-ID": odd_id}),
            client.post("/v1/check", json={"puzzle": "2 .", "answer": "a b"}, headers=token),
            client.post("/v1/batch", json={"puzzles": ["2 .", "2 .", "3 ."]}, headers=token),
            client.post("/v1/count", json={"puzzle": "2 ."}, headers={"X-Request-ID": "x" * 129}),
            client.request("SESAME", "/private%0Aline", headers={"X-Request-ID": b"\xe9\x1b[2J"}),
        ]
    lines = list(map(json.loads, client.log))
    assert [(line["method"], line["route"], line["status"], line["verdict"]) for line in lines] == [
        ("POST", "/v1/solve", 200, "unique"),
        ("POST", "/v1/solve", 422, None),
        ("POST", "/v1/check", 200, "invalid"),
        ("POST", "/v1/batch", 200, "2 unique, 1 unsolvable"),
        ("POST", "/v1/count", 401, None),
        ("other", "other", 404, None),
    ]
    ids = [line["id"] for line in lines]
    assert ids == [reply.headers["X-Request-ID"] for reply in replies] and len(set(ids)) == len(ids)
    assert ids.pop(1) == odd_id and all(re.fullmatch("[0-9a-f]{32}", each) for each in ids)
    assert all(0 <= line["seconds"] < 60 for line in lines)
    assert not re.search(r"sesame|private|2 \.", "".join(client.log), re.IGNORECASE)


@pytest.mark.exhaustive
def test_a_log_that_nobody_reads_does_not_stop_the_server():
    # A pipe holds 64 KiB, and these lines are four times that.
    with serving("--jobs", 1) as client:
        assert all(client.get("/healthz", headers={"X-Request-ID": "x" * 128}).is_success for _ in range(1000))
    assert len(client.log) == 1000
    with serving("--jobs", 1, SHIKAKU_SAT_REQUEST_LOG="false") as client:
        client.get("/healthz")
    assert client.log == []


@pytest.mark.exhaustive
def test_settings_from_the_environment_and_head():
    origins = "https://one.example, https://two.example"
    variables = {"SHIKAKU_SAT_MAX_CELLS": "77", "SHIKAKU_SAT_TIMEOUT": "4", "SHIKAKU_SAT_CORS_ORIGIN": origins}
    with serving("--jobs", 1, "--timeout", 5, **variables) as client:
        limits = client.get("/v1/limits", headers={"Origin": "https://two.example"})
        assert (limits.json()["max_cells"], limits.json()["timeout"]) == (77, 5)
        assert limits.headers["Access-Control-Allow-Origin"] == "https://two.example"
        for path in ("/", "/page.js", "/docs", "/openapi.json", "/healthz", "/readyz", "/v1/backends", "/v1/limits"):
            head, whole = client.head(path), client.get(path)
            assert (head.status_code, head.content) == (200, b"")
            assert int(head.headers["Content-Length"]) == len(whole.content) > 0
        assert client.head("/v1/solve").status_code == 405


@pytest.mark.exhaustive
def test_every_option_has_a_variable_and_a_bad_value_names_it():
    shown = "".join(run("serve", "--help").stdout.split())
    for option in signature(serve).parameters.keys() - {"context"}:
        assert f"SHIKAKU_SAT_{option.upper()}" in shown
    for name, value in (("PORT", "tcp://10.0.0.1:80"), ("JOBS", "0"), ("TIMEOUT", "nan"), ("REQUEST_LOG", "perhaps")):
        done = run("serve", env={f"SHIKAKU_SAT_{name}": value})
        assert done.returncode == 2 and f"SHIKAKU_SAT_{name}" in done.stderr
    assert "SHIKAKU_SAT_TIMEOUT" not in run("serve", "--timeout", "nan").stderr


@pytest.mark.exhaustive
def test_it_is_ready_only_when_it_can_take_work(clock):
    port = free_port()
    with (
        start("serve", "--port", port, "--jobs", 1, "--queue", 0, "--timeout", LIMIT, setup=clock.setup) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
        ThreadPoolExecutor(1) as threads,
    ):

        def why_not_ready():
            with suppress(httpx.ConnectError):
                reply = client.get("/readyz")
                return "ready" if reply.is_success else reply.json()["error"]["message"]

        try:
            assert "starting" in wait_for(why_not_ready)
            wait_for(lambda: why_not_ready() == "ready")
            running = threads.submit(client.post, "/v1/solve", json=ENDLESS)
            wait_for(lambda: gauge(client, "workers_busy"))
            assert "full" in why_not_ready()
            server.send_signal(signal.SIGTERM)
            wait_for(lambda: "last requests" in why_not_ready())
            assert client.get("/healthz").is_success
            assert client.post("/v1/solve", json={"puzzle": "2 ."}).status_code == 503
            clock.run_out_once_busy(server.pid)
            assert running.result().json()["cause"] == "timeout" and server.wait(30) == 0
        finally:
            server.kill()


@pytest.mark.exhaustive
def test_systemd_accepts_the_unit(tmp_path):
    unit = (ROOT / "deploy" / "shikaku-sat.service").read_text()
    (path := tmp_path / "shikaku-sat.service").write_text(
        unit.replace("/opt/shikaku-sat/bin", os.path.dirname(sys.executable))
    )
    done = subprocess.run([program("systemd-analyze"), "verify", path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_health_check_of_the_container_takes_no_proxy():
    check = json.loads(
        re.search(r"^HEALTHCHECK CMD (.*)", (ROOT / "deploy" / "Dockerfile").read_text(), re.MULTILINE)[1]
    )

    def passes(port, proxy):
        settings = {
            "SHIKAKU_SAT_PORT": str(port),
            "http_proxy": proxy,
            "HTTP_PROXY": proxy,
            "no_proxy": "",
            "NO_PROXY": "",
        }
        return not subprocess.run(
            [sys.executable, *check[1:]], env=os.environ | settings, capture_output=True
        ).returncode

    # It never listens, so nothing can be reached through it.
    with socket.socket() as deaf, serving("--jobs", 1) as client:
        deaf.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert passes(client.base_url.port, proxy) and not passes(deaf.getsockname()[1], proxy)


def test_the_histogram_of_times_goes_past_the_time_limit():
    with serving("--jobs", 1, "--timeout", 500) as client:
        client.get("/v1/limits")
        bounds = re.findall(r'shikaku_request_seconds_bucket\{le="([0-9.]+)"', client.get("/metrics").text)
    assert 1000 < max(map(float, bounds)) < 5000


def test_a_player_gets_neither_the_whole_solution_nor_the_seed():
    with serving("--jobs", 1) as client:

        def post(route, **body):
            return client.post(f"/v1/{route}", json=body).json()

        pack = post("generate", rows=5, cols=5, count=2)
        assert pack["seed_text"] == str(pack["seed"]) and pack["seed_text"] not in json.dumps(pack["puzzles"])
        for seed in (pack["seed"], pack["seed_text"]):
            assert post("generate", rows=5, cols=5, count=2, seed=seed) == pack
        hints = [post("explain", puzzle=pack["puzzles"][0], answer=answer) for answer in (None, [], "")]
    assert hints[0] == hints[1] == hints[2] and "solutions" not in hints[0]
