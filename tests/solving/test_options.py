"""The library, the commands, studies and the service all take their options through one record."""

import json

import pytest
from support import SMALL, json_lines, run

import shikaku_sat as s

WRONG = [
    {"backend": "glucos"},
    {"backend": "glucose", "encoding": "raech"},
    {"backend": "z3", "encoding": "placement", "cardinality": "bogus"},
    {"backend": "glucose", "encoding": "area", "cardinality": "ladder"},
    {"backend": "glucose", "max_solutions": -1},
    {"backend": "glucose", "timeout": -2.0},
    {"backend": "glucose", "memory": 0},
]
OF_A_WHOLE_STUDY = ("max_solutions", "timeout", "memory")


def library_message(options):
    with pytest.raises(s.UsageError) as caught:
        s.solve(*s.load(SMALL), **options)
    return str(caught.value)


@pytest.mark.parametrize("options", WRONG, ids=lambda options: list(options)[-1])
@pytest.mark.exhaustive
def test_a_wrong_option_gets_one_message_everywhere(options, tmp_path):
    message, results = library_message(options), tmp_path / "results.jsonl"
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    for command in (["solve"], ["bench", "-o", results]):
        done = run(*command, SMALL, *flags)
        assert (done.returncode, done.stderr) == (2, f"error: {message}\n")
    lines = {name: f"{name} = {json.dumps(value)}\n" for name, value in options.items()}
    top = "".join(lines.pop(name, "") for name in OF_A_WHOLE_STUDY)
    study = tmp_path / "study.toml"
    study.write_text(f"{top}[[instances]]\npaths = '{SMALL}'\n[[configuration]]\n{''.join(lines.values())}")
    with pytest.raises(s.UsageError) as caught:
        s.run_study(study, results)
    assert str(caught.value).endswith(message) and not results.exists()


@pytest.mark.exhaustive
def test_the_service_gives_those_messages_too():
    pytest.importorskip("fastapi")
    with pytest.importorskip("serving").serving("--jobs", 1) as api:
        for options in WRONG:
            reply = api.post("/v1/solve", json={"puzzle": SMALL.read_text(), **options})
            assert (reply.status_code, reply.json()["error"]["message"]) == (422, library_message(options))


def test_a_second_backend_wins_with_a_warning():
    done = run("solve", SMALL, "--backend", "z3", "--backend=glucose", "--json")
    assert json_lines(done.stdout)[0]["backend"] == "glucose4" and done.returncode == 0
    assert "only the last --backend" in done.stderr and "shikaku-sat bench" in done.stderr
    assert run("solve", SMALL, "--backend", "glucose").stderr == ""
