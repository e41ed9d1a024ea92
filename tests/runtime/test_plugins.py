import json
import shutil
from itertools import product

import pytest
from support import PLUGINS, SMALL, exhaustive, json_lines, run

FILE = PLUGINS / "my_plugins.py"
ENTRY_POINTS = """
[shikaku_sat.encoders]
conflicts = my_plugins:CONFLICTS
torn = no_such_module:ENCODER
[shikaku_sat.cardinality]
subsets = my_plugins:SUBSETS
[shikaku_sat.backends]
mine = my_plugins:Mine
quitter = quitter:BACKEND
glucose = my_plugins:Mine
"""


@pytest.fixture
def installed(tmp_path):
    """The environment of a machine with a package of plugins, some of them broken."""
    (info := tmp_path / "site" / "my_plugins-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: my-plugins\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    (info.parent / "quitter.py").write_text("raise SystemExit('no licence\\nfound')")
    shutil.copy(FILE, info.parent)
    return {"PYTHONPATH": str(info.parent)}


@pytest.mark.parametrize("way", ["file", "entry point", "module", "module here"])
@pytest.mark.exhaustive
def test_a_plugin_works_in_every_command(way, installed, tmp_path):
    source = FILE if way == "file" else "my_plugins"
    encoding, backend = ("conflicts", "mine") if way == "entry point" else (f"{source}:CONFLICTS", f"{source}:Mine")
    where = {"env": installed if way in ("entry point", "module") else {}, "cwd": PLUGINS if "here" in way else None}
    both = ["--encoding", encoding, "--backend", backend, "--timeout", 30, "--memory", 500]
    (line,) = json_lines(run("solve", SMALL, *both, "--json", **where).stdout)
    assert (line["status"], line["backend"], line["encoding"]) == ("unique", "mine", "conflicts")
    assert '"encoding": "conflicts"' in run("export", SMALL, "--encoding", encoding, **where).stdout
    assert run("bench", SMALL, "-o", tmp_path / "r", *both, **where).returncode == 0
    assert json.loads((tmp_path / "r").read_text()).items() >= {"status": "unique", "backend": "mine"}.items()
    assert run("prove", SMALL, "-o", tmp_path / "c", "--encoding", encoding, **where).returncode == 0
    assert run("verify", tmp_path / "c", **where).returncode == (0 if where["env"] else 2)
    assert run("verify", tmp_path / "c", "--encoding", encoding, **where).returncode == 0


@pytest.mark.parametrize("method", [f"{FILE}:SUBSETS", *exhaustive("subsets")], ids=["file", "entry point"])
@pytest.mark.exhaustive
def test_so_does_a_cardinality_method(method, installed, tmp_path):
    env, chosen = installed if method == "subsets" else {}, ["--encoding", "cover", "--cardinality", method]
    (line,) = json_lines(
        run("solve", SMALL, "--backend", "glucose", *chosen, "--timeout", 30, "--json", env=env).stdout
    )
    assert (line["status"], line["cardinality"]) == ("unique", "subsets")
    assert run("bench", SMALL, "-o", tmp_path / "r", "--backend", "glucose", *chosen, env=env).returncode == 0
    assert json.loads((tmp_path / "r").read_text())["cardinality"] == "subsets"
    assert run("prove", SMALL, "-o", tmp_path / "c", *chosen, env=env).returncode == 0
    assert run("verify", tmp_path / "c", env=env).returncode == (0 if env else 2)
    assert run("verify", tmp_path / "c", "--cardinality", method, env=env).returncode == 0


def test_a_file_may_import_its_neighbour(tmp_path):
    shutil.copy(FILE, tmp_path / "neighbour.py")
    (tmp_path / "lab.py").write_text("from neighbour import Mine\nclass Ours(Mine): pass")
    assert "unique" in run("solve", SMALL, "--backend", f"{tmp_path}/lab.py:Ours").stdout


@pytest.mark.exhaustive
def test_lists_show_what_is_there_and_a_broken_plugin_gets_one_line(installed):
    done = run("backends", "--json", env=installed)
    backends = {each["name"]: each for each in json_lines(done.stdout)}
    assert backends["mine"]["available"] and "conflicts" in backends["glucose4"]["encodings"]
    assert backends["quitter"]["missing"].endswith("SystemExit: no licence found")
    assert "a built-in one has that name" in backends["glucose"]["missing"]
    assert done.returncode == 0 and done.stderr.count("\n") == 1 and "torn" in done.stderr
    shown = run("solve", "--help", env=installed).stdout
    assert "conflicts" in shown and "mine" in shown and "conflicts" not in run("solve", "--help").stdout
    refused = run("solve", SMALL, "--backend", "quitter", env=installed)
    assert refused.returncode == 2 and refused.stderr.count("\n") == 1


def test_start_up_does_not_look_for_plugins(installed):
    done = run("solve", SMALL, "--backend", "glucose", env=installed | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0 and "my_plugins" not in done.stderr
    # A Typer newer than the pinned one imports pydantic, which looks for plugins of its own.
    if "pydantic.plugin" not in done.stderr:
        assert "importlib.metadata" not in done.stderr


@pytest.mark.parametrize(
    ("reference", "code", "why"),
    [
        ("nowhere.py:X", 2, "No such file"),
        ("nowhere:X", 2, "No module named"),
        (f"{FILE}:MISSING", 2, "my_plugins.py has no MISSING"),
        (str(FILE), 2, "my_plugins.py:NAME"),
        (f"{FILE}:encode", 2, "not Encoder"),
        (f"{FILE}:NAMESAKE", 2, "'cover' is taken"),
        (f"{FILE}:BUGGY", 4, "my_plugins.py, line"),
    ],
)
@pytest.mark.exhaustive
def test_a_bad_reference_gets_one_line(reference, code, why):
    done = run("solve", SMALL, "--backend", "glucose", "--encoding", reference)
    assert done.returncode == code and why in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.exhaustive
def test_no_stored_file_or_request_can_load_code(tmp_path):
    pytest.importorskip("fastapi")
    from serving import serving

    (trap := tmp_path / "t.py").write_text(f"open({str(tmp_path / 'sprung')!r}, 'w')")
    run("prove", SMALL, "-o", tmp_path / "c")
    run("bench", SMALL, "-o", tmp_path / "r", "--backend", "glucose")
    for path in (tmp_path / "c" / "formula.cnf", tmp_path / "r"):
        path.write_text(path.read_text().replace('"reach"', '"t.py:X"').replace('"glucose4"', '"t:X"'))
    assert run("verify", "c", cwd=tmp_path).returncode == 2
    run("prove", SMALL, "-o", tmp_path / "m")
    (path := tmp_path / "m" / "formula.cnf").write_text(path.read_text().replace('"adaptive"', '"t.py:X"'))
    assert run("verify", "m", cwd=tmp_path).returncode == 2
    assert run("decode", "c/formula.cnf", "-", stdin="UNSAT", cwd=tmp_path).returncode == 0
    assert run("bench", SMALL, "-o", "r", "--backend", "dfs", cwd=tmp_path).returncode == 0
    with serving(PYTHONPATH=str(tmp_path)) as api:
        for route, field in ("solve", "backend"), *product(["solve", "export"], ["encoding", "cardinality"]):
            assert api.post(f"/v1/{route}", json={"puzzle": "2 .", field: "t:X"}).status_code == 422
    assert not (tmp_path / "sprung").exists()
    assert run("solve", SMALL, "--encoding", f"{trap}:X").returncode == 2 and (tmp_path / "sprung").exists()
