"""Each result's JSON is of the types that its schema declares."""

import json

import pytest
from support import AMBIGUOUS, SMALL

import shikaku_sat as s
from shikaku_sat.runtime.schema import HasSchema, blank_json, schema_of

pytest.importorskip("fastapi")


def results(folder):
    (unique,), (ambiguous,), stuck = s.load(SMALL), s.load(AMBIGUOUS), s.parse("3 . 1\n. 2 .")
    for puzzle in (unique, ambiguous, stuck):
        yield from (job(puzzle) for job in (s.solve, s.count, s.explain, s.hint, s.rate, s.repair))
        yield s.prove(puzzle, folder, method="weights")
    yield from (s.check(ambiguous, "a a\na a"), s.check(ambiguous, "a a\nb b"), s.hint(unique, [(0, 1, 1, 2)]))
    yield from s.explain(unique).steps
    yield s.survey([unique, ambiguous])
    yield s.run_bench([unique, ambiguous], folder / "results", backends=["glucose", "dfs"])


def test_each_result_is_as_its_schema_says(tmp_path):
    from shikaku_sat.service.openapi import _model

    seen = set()
    for result in results(tmp_path):
        kind, text = type(result), json.dumps(result.to_json())
        assert list(json.loads(text)) == [field.name for field in schema_of(kind)] == list(blank_json(kind))
        validated = _model(kind).model_validate_json(text, strict=True)
        # A puzzle's labels and shapes are optional, and its JSON leaves out those that it lacks.
        assert validated.model_dump(mode="json", exclude_unset=True) == json.loads(text)
        seen.add(kind)
    public = [getattr(s, name) for name in s.__all__]
    assert seen == {each for each in public if isinstance(each, type) and issubclass(each, HasSchema)}
