"""The service on loopback: latency against a bare FastAPI route, and 5,000 mixed requests from 32 clients."""

import asyncio
import json
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from statistics import median
from typing import Any

import psutil
from timing import heading, in_turns, row, seconds, shown

import shikaku_sat as s

REQUESTS, CLIENTS, BATCH = 5_000, 32, 1_000
Json = dict[str, Any]


def serve_echo() -> None:
    """The baseline: the same body to a worker process and back."""
    import socket

    import uvicorn
    from fastapi import FastAPI

    app, pool = FastAPI(), ProcessPoolExecutor(1)
    pool.submit(dict).result()

    @app.post("/v1/solve")
    async def echo(body: Json) -> Json:
        return await asyncio.get_running_loop().run_in_executor(pool, dict, body)

    listener = socket.socket(proto=socket.IPPROTO_TCP)
    listener.bind(("127.0.0.1", 0))
    listener.listen()
    print(f"127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


@contextmanager
def started(*arguments: str) -> Iterator[tuple[psutil.Process, int]]:
    with subprocess.Popen([sys.executable, *arguments], stderr=subprocess.PIPE, text=True) as server:
        process = psutil.Process(server.pid)
        try:
            port = int(server.stderr.readline().rpartition(":")[2])
            # The log is read, as it would be in use.
            threading.Thread(target=server.stderr.read, daemon=True).start()
            yield process, port
        finally:
            for member in (*process.children(), process):
                member.terminate()


def post(connection: HTTPConnection, route: str, body: Json) -> Json:
    connection.request("POST", f"/v1/{route}", json.dumps(body).encode(), {"Content-Type": "application/json"})
    return json.loads(connection.getresponse().read())


def latency(port: int) -> None:
    bodies = [{"puzzle": s.convert(puzzle)} for puzzle in s.generate(10, 10, count=50, seed=0)] * 20
    with started(__file__, "echo") as (_, echo_port):
        connections = [HTTPConnection("127.0.0.1", each) for each in (echo_port, port)]
        times: list[list[float]] = [[], []]
        for body in bodies:
            for connection, taken in zip(connections, times, strict=True):
                before = time.perf_counter()
                post(connection, "solve", body)
                taken.append(time.perf_counter() - before)
    bare, ours = map(median, times)
    row("median latency, 10x10", f"{shown(ours)}, {ours / bare:.2f} x the echo's {shown(bare)}")


def batch(port: int) -> None:
    texts = [s.convert(puzzle) for puzzle in s.generate(10, 10, count=BATCH, seed=1)]
    connection = HTTPConnection("127.0.0.1", port)

    def one_call_each() -> None:
        assert all(post(connection, "solve", {"puzzle": text})["status"] == "unique" for text in texts)

    def one_batch() -> None:
        results = post(connection, "batch", {"puzzles": texts})["results"]
        assert [each["status"] for each in results] == ["unique"] * BATCH

    singly, together = in_turns([one_call_each, one_batch], 5)
    row(f"a batch of {BATCH:,}, 10x10", f"{shown(together)}, {singly / together:.1f} x as fast as one call each")


def mixed_requests() -> list[tuple[str, Json, Json]]:
    """Each with the fields that its answer must have."""
    requests = []
    for puzzle in s.generate(10, 12, family="mixed", count=28, seed=0):
        body, result = {"puzzle": s.convert(puzzle)}, s.solve(puzzle, backend="dfs")
        requests += [
            ("solve", body, {"status": result.status}),
            ("solve", body | {"backend": "glucose"}, {"status": result.status}),
            ("count", body, {"count": str(s.count(puzzle).count)}),
            ("explain", body, {"status": result.status}),
            ("check", body | {"answer": result.solutions[0].to_json()}, {"valid": True}),
            ("convert", body | {"to": "tatham"}, {"text": s.convert(puzzle, "tatham")}),
            ("export", body, {"text": s.export(s.parse(body["puzzle"]))}),
        ]
    endless = s.convert(s.generate(30, 62, family="bottleneck", seed=0))
    requests += [
        ("generate", {"rows": 8, "cols": 8, "seed": 3}, {"text": s.convert(s.generate(8, 8, seed=3))}),
        ("solve", {"puzzle": "3 ."}, {"status": "unsolvable"}),
        *[("solve", {"puzzle": endless, "backend": "cadical", "timeout": 0.2}, {"cause": "timeout"})] * 2,
    ]
    return requests * (REQUESTS // len(requests))


def load(server: psutil.Process, port: int) -> None:
    requests, outcomes = mixed_requests(), []
    health, memory, finished = [], [], threading.Event()

    def client(first: int) -> None:
        connection = HTTPConnection("127.0.0.1", port, timeout=120)
        for index in range(first, len(requests), CLIENTS):
            route, body, wanted = requests[index]
            if index == len(requests) // 2:
                max(server.children(), key=lambda child: child.cpu_times().user).kill()
            answer = post(connection, route, body)
            right = answer.items() >= wanted.items()
            outcomes.append("right" if right else "crash reported" if answer.get("cause") == "crash" else "WRONG")

    def watch() -> None:
        connection = HTTPConnection("127.0.0.1", port, timeout=10)
        while not finished.wait(0.1):
            before = time.perf_counter()
            connection.request("GET", "/healthz")
            assert json.load(connection.getresponse()) == {"status": "ok"}
            health.append(time.perf_counter() - before)
            memory.append(server.memory_info().rss / 2**20)

    with ThreadPoolExecutor(CLIENTS + 1) as threads:
        watcher = threads.submit(watch)
        try:
            taken = seconds(partial(list, threads.map(client, range(CLIENTS))))
        finally:
            finished.set()
        watcher.result()
    tally = Counter(outcomes)
    row(f"{len(requests):,} requests, {CLIENTS} clients, one worker killed", f"{dict(tally)} in {shown(taken)}")
    row("/healthz meanwhile", f"{len(health)} answers, median {shown(median(health))}, worst {shown(max(health))}")
    row("server memory at a quarter and at the end", f"{memory[len(memory) // 4]:.1f} and {memory[-1]:.1f} MiB")
    assert tally["right"] >= len(requests) - 1 and not tally["WRONG"]


if __name__ == "__main__":
    if sys.argv[1:] == ["echo"]:
        serve_echo()
    else:
        with started("-m", "shikaku_sat", "serve", "--port", "0", "--jobs", "2") as (process, service_port):
            heading("measure", "figure")
            latency(service_port)
            batch(service_port)
            load(process, service_port)
