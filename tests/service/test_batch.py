"""POST /v1/batch."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from clock import LIMIT
from support import endless, random_puzzle, wait_for, workers_of

import shikaku_sat as s

pytest.importorskip("fastapi")
pytest.importorskip("httpx")
from serving import gauge, serving


@pytest.fixture(scope="module")
def api():
    with serving("--jobs", 1, "--max-cells", 5_000, "--max-batch", 700, "--timeout", 60) as client:
        yield client


def results_of(client, puzzles, **options):
    reply = client.post("/v1/batch", json={"puzzles": puzzles, **options})
    assert reply.status_code == 200, reply.text
    return reply.json()["results"]


@pytest.mark.exhaustive
def test_each_puzzle_gets_what_it_would_get_alone_and_in_order(api):
    puzzles = [random_puzzle(seed) for seed in range(600)]
    results = results_of(api, [puzzle.to_json() for puzzle in puzzles])
    for puzzle, result in zip(puzzles, results, strict=True):
        alone = s.solve(puzzle).to_json()
        assert (result["status"], result["solutions"]) == (alone["status"], alone["solutions"])
    text = "* 12* * * * 2\n* * * * * * *"
    (batched,) = results_of(api, [text], backend="glucose")
    alone = api.post("/v1/solve", json={"puzzle": text, "backend": "glucose"}).json()
    assert batched | {"stats": 0} == alone | {"stats": 0} and batched["warnings"]


def test_a_bad_puzzle_fails_alone(api):
    too_large = ". " * 3000 + "\n" + ". " * 3000
    first, ragged, number, large, last = results_of(api, ["2 .", "2 .\n. . 2\n. . 2", 7, too_large, "3 ."])
    assert (first["status"], last["status"]) == ("unique", "unsolvable")
    assert [(each["status"], each["cause"]) for each in (ragged, number, large)] == [("error", "input")] * 3
    assert "ragged" in ragged["reason"] and "5,000 cells" in large["reason"]


def test_a_fault_of_the_request_fails_it_whole(api):
    assert results_of(api, []) == []
    for body, status, why in (
        ({"puzzles": ["2 ."] * 701}, 413, "700 puzzles"),
        ({"puzzles": ["2 ."], "backend": "nothing"}, 422, "unknown backend"),
        ({"puzzles": ["2 ."], "format": "nothing"}, 422, "format"),
        ({"puzzles": "2 ."}, 422, "puzzles"),
    ):
        reply = api.post("/v1/batch", json=body)
        assert reply.status_code == status and why in reply.json()["error"]["message"]


@pytest.mark.exhaustive
def test_other_clients_are_served_between_its_puzzles(clock):
    with serving("--jobs", 1, "--timeout", 10 * LIMIT, clock=clock) as client, ThreadPoolExecutor(2) as threads:
        batch = threads.submit(results_of, client, [endless(), endless(), "2 ."], backend="cadical", timeout=LIMIT)
        wait_for(lambda: gauge(client, "workers_busy"))
        other = threads.submit(client.post, "/v1/solve", json={"puzzle": "2 ."})
        wait_for(lambda: gauge(client, "queue_length"))
        clock.run_out_once_busy(client.process.pid)
        assert other.result().json()["status"] == "unique" and not batch.done()
        clock.run_out_once_busy(client.process.pid)
        assert [each["cause"] for each in batch.result()] == ["timeout", "timeout", None]


@pytest.mark.exhaustive
def test_a_crash_costs_one_puzzle(api):
    api.post("/v1/solve", json={"puzzle": "2 ."})
    (worker,) = workers_of(api.process.pid)
    before = worker.cpu_times().user
    with ThreadPoolExecutor(1) as threads:
        batch = threads.submit(results_of, api, ["2 .", endless(), "3 ."], backend="cadical")
        wait_for(lambda: worker.cpu_times().user > before + 1)
        worker.kill()
        assert [each["cause"] or each["status"] for each in batch.result()] == ["unique", "crash", "unsolvable"]


@pytest.mark.exhaustive
def test_the_server_s_time_limit_is_for_the_whole_batch_and_one_puzzle_cannot_use_it_up(clock):
    def results_after(seconds, puzzles):
        batch = threads.submit(results_of, client, puzzles, backend="cadical")
        wait_for(lambda: gauge(client, "workers_busy"))
        clock.run_out_once_busy(client.process.pid, seconds)
        return batch.result()

    with serving("--jobs", 1, "--timeout", LIMIT, clock=clock) as client, ThreadPoolExecutor(1) as threads:
        assert [each["status"] for each in results_after(LIMIT // 2, [endless(), "2 ."])] == ["unknown", "unique"]
        results = results_after(LIMIT, [endless()] * 20)
        assert {each["cause"] for each in results} == {"timeout"} and "send it again" in results[-1]["reason"]


def test_a_pack_with_every_option_is_the_library_s(api):
    earlier = list(s.generate(6, 7, count=2, seed=1, score=(12, None), hide_numbers=0.3, max_clues=9))
    asked = {"count": 4, "seed": 1, "score": [12, None], "hide_numbers": 0.3, "max_clues": 9, "by_score": True}
    body = asked | {"rows": 6, "cols": 7, "exclude": [each.to_json() for each in earlier]}
    levels = api.post("/v1/generate", json=body).json()["puzzles"]
    assert list(map(s.parse, levels)) == list(s.generate(6, 7, exclude=earlier, **asked))
    for wrong, advice in [
        ({"score": "10:20"}, "such as [40, 60]"),
        ({"hide_numbers": "30%"}, "such as 0.3"),
        ({"exclude": "2 ."}, "one puzzle in each item"),
        ({"exclude": ["2 .", "2 x y"]}, "exclude.1"),
    ]:
        assert advice in api.post("/v1/generate", json=body | wrong).json()["error"]["message"]
