"""NAME@VERSION."""

import pytest
from support import PLUGINS, SMALL, json_lines, run

import shikaku_sat as s

(PUZZLE,) = s.load(SMALL)


def test_a_version_is_selected_by_its_number_and_reported():
    results = [s.solve(PUZZLE, backend="glucose", encoding=name) for name in (None, "reach@2", "REACH@1")]
    assert [(each.encoding, each.encoder_version) for each in results] == [("reach", 2), ("reach", 2), ("reach", 1)]
    assert results[0].stats["constraints"] == results[1].stats["constraints"] < results[2].stats["constraints"]
    plugin = s.solve(PUZZLE, backend="glucose", encoding=f"{PLUGINS}/my_plugins.py:CONFLICTS@1")
    assert (plugin.encoding, plugin.status) == ("conflicts", "unique")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("reach@3", "no version 3; choose from reach@1, reach@2"),
        ("cover@0", "no version 0; choose from cover@1"),
        *((name, "unknown encoding") for name in ("reach@", "reach@one", "@1", "raech@1", "reach@" + "1" * 5000)),
    ],
    ids=lambda text: text[:12],
)
def test_a_wrong_version_is_refused(name, why):
    with pytest.raises(s.UsageError, match=why):
        s.solve(PUZZLE, backend="glucose", encoding=name)


def test_a_certificate_is_verified_by_the_version_that_made_it(tmp_path):
    s.prove(PUZZLE, tmp_path, encoding="reach@1")
    assert '"encoder_version": 1' in (tmp_path / "formula.cnf").read_text() and s.verify(tmp_path).verified


@pytest.mark.exhaustive
def test_a_bench_keeps_versions_apart(tmp_path):
    arguments = ["--backend", "glucose", "--encoding", "reach", "--encoding", "reach@1", "-o", tmp_path / "r.jsonl"]
    report = run("bench", SMALL, *arguments).stdout
    assert sorted(line["encoder_version"] for line in json_lines((tmp_path / "r.jsonl").read_text())) == [1, 2]
    assert "reach@1" in report and "reach@2" in report
