import json
import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from clock import LIMIT
from support import HARD, SMALL, endless, is_gone, json_lines, run, wait_for, workers_of

import shikaku_sat as s

pytest.importorskip("fastapi")
pytest.importorskip("httpx")
from serving import gauge, serving

TEXT = SMALL.read_text()
ENDLESS = {"puzzle": endless(), "backend": "cadical"}


@pytest.fixture(scope="module")
def api():
    with serving("--max-body", 50_000, "--max-cells", 5_000, "--timeout", LIMIT) as client:
        yield client


@pytest.mark.exhaustive
def test_answers_are_what_json_prints(api):
    for route in ("solve", "count", "explain"):
        (printed,) = json_lines(run(route, SMALL, "--json").stdout)
        served = api.post(f"/v1/{route}", json={"puzzle": TEXT}).json()
        assert served | {"name": 0, "stats": 0} == printed | {"name": 0, "stats": 0}
    assert api.get("/v1/backends").json() == json_lines(run("backends", "--json").stdout)


def test_each_route(api):
    def post(route, **body):
        response = api.post(f"/v1/{route}", json=body)
        assert response.status_code == 200, response.text
        return response.json()

    as_json = json.loads(post("convert", puzzle=TEXT, to="json")["text"])
    solved = post("solve", puzzle=as_json, backend="z3", encoding="placement")
    assert (solved["status"], solved["backend"]) == ("unique", "z3")
    assert post("check", puzzle=TEXT, answer=solved["solutions"][0])["valid"]
    assert post("check", puzzle=TEXT, answer=solved["solutions"][0][1:])["rule"] == "gap"
    assert len(post("explain", puzzle=TEXT, answer=solved["solutions"][0][1:])["steps"]) == 1
    assert s.decode(post("export", puzzle=TEXT, block=solved["solutions"][0])["text"], "UNSAT").status == "unique"
    assert post("generate", rows=6, cols=7, seed=0, count=2)["text"] == s.convert(s.generate(6, 7, seed=0, count=2))
    assert post("generate", pattern="? . 4\n. . .", seed=0)["text"] == "2 . 4\n. . .\n"
    assert post("generate", pattern="? .\n. ?").items() >= {"status": "unsolvable", "puzzles": []}.items()
    assert len(post("repair", puzzle="2 . 2\n. . .", choices=3)["choices"]) == 3
    assert len(post("repair", puzzle="2 . 2\n. . .", choices=10**9)["choices"]) > 3
    assert post("repair", puzzle="2 .\n. 2", pinned=[[0, 0]])["moves"][0]["before"] == {"row": 1, "col": 1, "area": 2}
    assert "rule" in post("count", puzzle={"size": 1, "clues": [{"r": 0, "c": 0, "v": 1, "rule": 2}]})["warnings"][0]
    excerpt = post("clue", puzzle="2 .\n. 2", row=0, col=0, encoding="cover")
    assert len(excerpt["candidates"]) == 2 and excerpt["rules"][0] == {
        "text": "row 1, column 1 is covered exactly once",
        "clauses": [[1, 2], [-1, -2]],
    }
    capped = post("solve", puzzle=s.convert(next(s.generate(8, 8, family="dominoes"))), max_solutions=0)
    assert (len(capped["solutions"]), capped["complete"]) == (100, False)
    assert post("solve", **ENDLESS, timeout=0.2).items() >= {"status": "unknown", "cause": "timeout"}.items()
    assert post("solve", **ENDLESS, memory=1).items() >= {"status": "unknown", "cause": "memory"}.items()
    assert 'shikaku_requests_total{code="200",route="/v1/solve"}' in api.get("/metrics").text


@pytest.mark.parametrize(
    ("route", "body", "status", "why"),
    [
        ("solve", {"puzzle": "2 .\n. . 2\n. . 2"}, 422, "line 1: ragged"),
        ("solve", {"puzzle": "0 0 2\n1 1 2"}, 422, 'set the format to "grid"'),
        ("clue", {"puzzle": "2 .", "row": 0, "col": 1}, 422, "no clue"),
        ("solve", {"puzzle": str(SMALL)}, 422, "line 1"),
        ("solve", {"puzzle": "http://127.0.0.1/p.txt"}, 422, "never fetched"),
        ("solve", {"puzzle": "2 .", "solver_command": "true"}, 422, "solver_command"),
        ("solve", {"puzzle": "2 .", "backend": "command:true"}, 422, "unknown backend"),
        ("solve", {"puzzle": "2 .", "timeout": "soon"}, 422, "timeout"),
        ("solve", {"puzzle": "2 .\n\n2 ."}, 422, "2 puzzles"),
        ("solve", {"puzzle": "\ud800"}, 422, ""),
        ("solve", {}, 422, "puzzle"),
        ("solve", {"puzzle": "2 .", "max_solutions": 101}, 413, "100 solutions"),
        ("solve", {"puzzle": ". " * 3000 + "\n" + ". " * 3000}, 413, "5,000 cells"),
        ("solve", {"puzzle": "." * 50_001}, 413, "50,000 bytes"),
        ("generate", {"rows": 100, "cols": 100}, 413, "cells"),
        ("solve", '{"puzzle": ', 400, "not valid JSON"),
        ("solve", "[" * 20_000, 400, ""),
        ("nothing", {}, 404, ""),
        ("backends", {}, 405, ""),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_requests_get_one_error_shape(api, route, body, status, why):
    content = body if isinstance(body, str) else json.dumps(body)
    response = api.post(f"/v1/{route}", content=content, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert response.json()["error"].keys() == {"code", "message"} and why in response.json()["error"]["message"]


def test_a_chunked_body_is_limited_too(api):
    response = api.post("/v1/solve", content=iter([b" " * 30_000] * 2), headers={"Content-Type": "application/json"})
    assert response.status_code == 413 and "content-length" not in response.request.headers
    assert api.post("/v1/solve", data={"puzzle": "2 ."}).status_code == 415


@pytest.mark.exhaustive
def test_crashes_disconnects_and_a_full_queue():
    with serving("--jobs", 1, "--queue", 1, "--timeout", 90) as client, ThreadPoolExecutor(2) as threads:
        doomed = threads.submit(client.post, "/v1/solve", json=ENDLESS)
        wait_for(lambda: gauge(client, "workers_busy"))
        waiting = threads.submit(client.post, "/v1/solve", json={"puzzle": TEXT})
        wait_for(lambda: gauge(client, "queue_length"))
        refused = client.post("/v1/solve", json={"puzzle": TEXT})
        assert refused.status_code == 503 and refused.headers["Retry-After"] and client.get("/healthz").is_success
        (worker,) = workers_of(client.process.pid)
        before = worker.cpu_times().user
        wait_for(lambda: worker.cpu_times().user > before + 0.2)
        worker.kill()
        assert doomed.result().json()["cause"] == "crash" and waiting.result().json()["status"] == "unique"

        (worker,) = workers_of(client.process.pid)
        body = json.dumps(ENDLESS)
        with socket.create_connection(("127.0.0.1", client.base_url.port)) as leaver:
            head = (
                f"POST /v1/solve HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
            )
            leaver.sendall(f"{head}\r\n\r\n{body}".encode())
            before = worker.cpu_times().user
            wait_for(lambda: worker.cpu_times().user > before + 0.2)
        wait_for(lambda: is_gone(worker))
        assert client.post("/v1/solve", json={"puzzle": TEXT}).json()["status"] == "unique"


@pytest.mark.exhaustive
def test_a_portfolio_races_only_in_the_places_of_idle_workers(clock):
    with serving("--jobs", 3, "--timeout", LIMIT, clock=clock) as client, ThreadPoolExecutor(3) as threads:
        other = threads.submit(client.post, "/v1/solve", json=ENDLESS)
        wait_for(lambda: gauge(client, "workers_busy") == 1)
        race = threads.submit(client.post, "/v1/solve", json={"puzzle": HARD.read_text(), "backend": "portfolio"})

        def members():
            return [member for worker in workers_of(client.process.pid) for member in workers_of(worker.pid)]

        wait_for(lambda: len(members()) == 2)
        late = threads.submit(client.post, "/v1/solve", json={"puzzle": TEXT, "backend": "portfolio"})
        wait_for(lambda: gauge(client, "queue_length") == 1)
        assert gauge(client, "workers_busy") == 3 and len(members()) == 2
        clock.run_out()
        assert race.result().json()["cause"] == other.result().json()["cause"] == "timeout"
        assert late.result().json()["winner"] == "auto"
        wait_for(lambda: gauge(client, "workers_busy") == 0)


@pytest.mark.exhaustive
def test_sigterm_finishes_what_is_running(clock):
    with serving("--timeout", LIMIT, clock=clock) as client, ThreadPoolExecutor(1) as threads:
        running = threads.submit(client.post, "/v1/solve", json=ENDLESS | {"timeout": 1000})
        wait_for(lambda: gauge(client, "workers_busy"))
        family = psutil.Process(client.process.pid).children()
        client.process.terminate()
        clock.run_out_once_busy(client.process.pid)
        assert running.result().json()["reason"] == f"the time limit of {LIMIT} s ran out"
        assert client.process.wait(timeout=30) == 0 and all(map(is_gone, family))


@pytest.mark.exhaustive
def test_token_and_cors(api):
    origin = {"Origin": "https://example.org"}
    assert "access-control-allow-origin" not in api.get("/v1/backends", headers=origin).headers
    with serving("--cors-origin", origin["Origin"], SHIKAKU_SAT_TOKEN="sesame") as client:
        for header, status in (("", 401), ("Bearer wrong", 401), ("Bearer sesame", 200)):
            response = client.post("/v1/count", json={"puzzle": TEXT}, headers=origin | {"Authorization": header})
            assert response.status_code == status and response.headers["access-control-allow-origin"]
        assert [client.get(path).status_code for path in ("/", "/healthz", "/metrics")] == [200, 200, 401]


@pytest.mark.exhaustive
def test_binding_beyond_loopback_is_refused_without_a_token():
    done = run("serve", "--host", "0.0.0.0", "--port", 0, env={"SHIKAKU_SAT_TOKEN": ""})
    assert done.returncode == 2 and "--allow-unauthenticated" in done.stderr


@pytest.mark.exhaustive
def test_schemathesis_finds_no_server_error(tmp_path):
    pytest.importorskip("schemathesis")
    command = [shutil.which("schemathesis", path=os.path.dirname(sys.executable)), "run"]
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    options = ["--checks", checks, "--seed", "1", "--max-examples", "25", "--phases", "examples,fuzzing"]
    with serving("--timeout", 1, "--max-cells", 2_500) as client:
        done = subprocess.run(
            [*command, f"{client.url}/openapi.json", *options], cwd=tmp_path, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout[-3000:]


def test_a_link_with_no_answer_check_comes_with_a_warning(api):
    (warning,) = api.post("/v1/convert", json={"puzzle": "2 .\n. 2", "to": "penpa"}).json()["warnings"]
    assert "no answer check" in warning


def test_every_route_that_reads_a_list_has_its_layout_and_names_no_flag(api):
    def post(route, **body):
        return api.post(f"/v1/{route}", json=body)

    area_first, advice = "2 4\n4 0 0\n4 1 3", 'set the layout to "area,row,col"'
    routes = [(route, {"puzzle": area_first}) for route in ("solve", "count", "explain", "repair", "export", "convert")]
    routes += [("clue", {"puzzle": area_first, "row": 0, "col": 0}), ("generate", {"pattern": area_first})]
    for route, body in routes:
        assert advice in post(route, **body).json()["warnings"][0]
        assert advice in post(route, **body, strict=True).json()["error"]["message"]
        assert "warnings" not in post(route, **body, strict=True, layout="area,row,col").raise_for_status().json()
    (result,) = post("batch", puzzles=[area_first], strict=True, layout="area,row,col").json()["results"]
    assert result["status"] == "multiple"
    assert post("batch", puzzles=[area_first], layout="area").status_code == 422

    tall, flat, advice = "2 2\n. .", [[0, 0, 1, 2], [1, 0, 1, 2]], 'set the answer layout to "left,top,width,height"'
    checked, hinted = (post(route, puzzle=tall, answer=flat).json() for route in ("check", "explain"))
    assert not checked["valid"] and hinted["mistakes"] and advice in checked["warnings"][0]
    assert "warnings" not in post("check", puzzle=tall, answer=flat, strict=True).json()
    assert post("check", puzzle=tall, answer=flat, answer_layout="x,y,w,h").json()["valid"]
    assert not post("explain", puzzle=tall, answer=flat, answer_layout="x,y,w,h").json()["mistakes"]
    for route, body in ("export", {"block": flat}), ("convert", {"answer": flat, "to": "svg"}):
        assert advice in post(route, puzzle=tall, **body).json()["error"]["message"]
        assert post(route, puzzle=tall, answer_layout="x,y,w,h", **body).json()["text"]
