"""The OpenAPI document, held against real replies, a generated client and a browser."""

import json
import shutil
import subprocess

import pytest
from support import SMALL, TESTS, endless, program, tool_file, trominoes

import shikaku_sat as s

pytest.importorskip("fastapi")
jsonschema = pytest.importorskip("jsonschema_rs")
from serving import serving  # noqa: E402

TEXT = SMALL.read_text()
TOKEN = {"Authorization": "Bearer sesame"}


@pytest.fixture(scope="module")
def api():
    with serving(SHIKAKU_SAT_TOKEN="sesame") as client:
        yield client


def closed(schema):
    """The same schema, but one that refuses any field that it does not name."""
    if isinstance(schema, list):
        return list(map(closed, schema))
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return inner | {"additionalProperties": False} if "properties" in schema else inner


def calls():
    expert = s.convert(s.generate(8, 8, difficulty="expert", seed=1))
    labelled = {"rows": 1, "cols": 3, "holes": [[0, 2]], "title": "T", "id": 7}
    labelled["clues"] = [{"row": 0, "col": 0, "area": None, "shape": "wide"}]
    for puzzle in (TEXT, expert, labelled, "2 .\n. 2", "3 .", "2,,\n2,,", s.convert(trominoes(8)), "nonsense"):
        for route in ("solve", "count", "explain", "export", "convert"):
            yield route, {"puzzle": puzzle}
        yield "explain", {"puzzle": puzzle, "hint": True}
        yield "explain", {"puzzle": puzzle, "pointer": True}
    for answer in ("a a\nb b", "a b\nb a", [[0, 0, 2, 2]]):
        yield "check", {"puzzle": "2 .\n. 2", "answer": answer}
        yield "explain", {"puzzle": "2 2\n. .", "answer": answer}
    for puzzle in ("2 .\n. 2", "3 .", "2 . 2\n. . .", "4 . 7 .", "5 . 5", labelled):
        yield "repair", {"puzzle": puzzle, "choices": 5}
    for route in ("solve", "count", "explain", "repair", "export"):
        yield route, {"puzzle": endless(), "timeout": 0.001}
    yield "solve", {"puzzle": TEXT, "backend": "glucose"}
    yield "clue", {"puzzle": "2 .\n. 2", "row": 0, "col": 0}
    yield "batch", {"puzzles": [TEXT, "3 .", "nonsense", 7, "2,,\n2,,"]}
    yield "generate", {"rows": 5, "cols": 6, "shapes": True, "hide_numbers": True, "holes": [[0, 0]]}
    yield "generate", {"rows": 4, "cols": 6, "family": "dominoes"}
    yield "generate", {"pattern": "? .\n. ?"}
    yield "generate", {"rows": 1000, "cols": 1000}


@pytest.mark.exhaustive
def test_each_reply_has_just_the_fields_that_the_document_gives_it(api):
    document = closed(api.get("/openapi.json").json())
    replies = [api.post(f"/v1/{route}", json=body, headers=TOKEN) for route, body in calls()]
    replies += [api.get(path, headers=TOKEN) for path in ("/v1/backends", "/v1/limits", "/healthz", "/readyz")]
    replies += [api.get("/v1/queue?request_id=none", headers=TOKEN)]
    replies += [api.get("/metrics"), api.post("/v1/solve", content="{", headers=TOKEN)]
    for reply in replies:
        operation = document["paths"][reply.url.path][reply.request.method.lower()]
        schema = operation["responses"][str(reply.status_code)]["content"]["application/json"]["schema"]
        jsonschema.validate(schema | {"components": document["components"]}, reply.json())
    assert {reply.url.path for reply in replies} == document["paths"].keys()
    assert {reply.status_code for reply in replies} == {200, 401, 413, 415, 422}


@pytest.mark.exhaustive
def test_the_document_says_which_routes_need_the_token(api):
    document = api.get("/openapi.json").json()
    assert document["components"]["securitySchemes"]["bearer"]["scheme"] == "bearer"
    for path, operations in document["paths"].items():
        ((method, operation),) = operations.items()
        assert (api.request(method, path).status_code == 401) == (operation["security"] == [{"bearer": []}])


@pytest.mark.exhaustive
def test_a_generated_typescript_client(api, tmp_path):
    modules = tool_file("typescript/node_modules")
    (tmp_path / "node_modules").symlink_to(modules)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "openapi.json").write_text(api.get("/openapi.json").text)
    shutil.copy(TESTS / "service" / "typescript" / "client.ts", tmp_path)

    def output_of(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    output_of(modules / ".bin" / "openapi-typescript", "openapi.json", "-o", "api.ts")
    output_of(modules / ".bin" / "tsc", "--strict", "--module", "nodenext", "--target", "es2022", "client.ts")
    script = f"import {{play}} from './client.js'; console.log(JSON.stringify(await play('{api.url}', 'sesame')))"
    assert json.loads(output_of(program("node"), "--input-type=module", "-e", script)) == {
        "grade": "medium",
        "cells": 42,
        "misspelt": False,
        "valid": True,
        "pointsAtAClue": True,
        "statuses": ["unique", "unique", "error"],
        "errors": ["bad_input", "unauthorized"],
    }


@pytest.mark.exhaustive
def test_the_docs_page_works_with_nothing_from_another_host(api, page):
    from playwright.sync_api import expect

    foreign = []
    page.route(
        lambda url: not url.startswith(api.url), lambda route: foreign.append(route.request.url) or route.abort()
    )
    page.goto(f"{api.url}/docs")
    page.get_by_role("button", name="Authorize").first.click()
    page.locator(".modal-ux input").fill("sesame")
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".modal-ux .btn-done").click()
    page.locator("[data-path='/v1/solve']").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"unique"')
    assert foreign == []
