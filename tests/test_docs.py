"""The docs' examples run, their links lead somewhere, and the instances have the verdicts given for them."""

import os
import re
import shutil
import subprocess
import sys

import pytest
import result_fields
from support import ROOT, doc_blocks, lines_of, program

import shikaku_sat as s
from shikaku_sat import interfaces

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return "".join(doc_blocks(page, language))


def without_times(text):
    return re.sub(r"[\d.]+ m?s\)", ")", text)


def is_slow(page, language):
    return page.name == "extending.md" or (language == "sh" and page.name != "tutorial.md")


@pytest.mark.parametrize(
    ("page", "language"),
    [
        pytest.param(page, language, marks=[pytest.mark.exhaustive] * is_slow(page, language))
        for page in PAGES
        for language in ("python", "sh")
        if blocks(page, language)
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_examples_run(page, language, tmp_path):
    code = blocks(page, language)
    if language == "sh" and "cadical" in code:
        program("cadical"), program("minisat"), program("clasp"), program("cvc5")
    shutil.copytree(ROOT / "instances", tmp_path / "instances")
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    command = [sys.executable, "-c", code] if language == "python" else ["bash", "-ec", code]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    if page.name in ("tutorial.md", "README.md") and language == "sh":
        printed = iter(without_times(done.stdout).splitlines())
        assert [line for line in without_times(blocks(page, "text")).splitlines() if line not in printed] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text()):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)$", (page.parent / target).read_text().lower(), re.MULTILINE)
            assert anchor in [heading.replace(" ", "-") for heading in headings]


def test_the_manual_lists_the_fields_that_results_declare():
    assert result_fields.PAGE.read_text(encoding="utf-8") == result_fields.page_text(), "run tests/result_fields.py"
    kinds = [each for name in s.__all__ if hasattr(each := getattr(s, name), "_schema")]
    listed = [fields for _, _, fields in result_fields.SECTIONS]
    assert kinds and [kind for kind in kinds if kind._schema not in listed] == []


def test_the_architecture_names_every_package_and_only_files_that_exist():
    package, text = ROOT / "shikaku_sat", (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert {path.parent.name for path in package.glob("*/__init__.py")} <= first_column("architecture.md")
    named = re.findall(r"`(\w+/[\w/]+\.py)`", text)
    assert named and [path for path in named if not (package / path).exists()] == []


def first_column(page):
    """The names that the page's tables define: those in code in a row's first cell."""
    cells = re.findall(r"^\| (.+?) \|", (ROOT / "docs" / page).read_text(), re.MULTILINE)
    return {name for cell in cells for name in re.findall(r"`(\w+)", cell)}


def test_each_public_name_has_a_row_in_the_manual():
    assert set(s.__all__) - first_column("library.md") == set()
    assert set(interfaces.__all__) - first_column("extending.md") == set()


@pytest.mark.parametrize("kind", [interfaces.Backend, interfaces.Session, interfaces.Encoder])
def test_each_attribute_of_a_plugin_has_a_row_in_the_manual(kind):
    attributes = {name for name in [*vars(kind), *getattr(kind, "__annotations__", ())] if not name.startswith("_")}
    assert attributes and attributes - first_column("extending.md") == set()


@pytest.mark.exhaustive
def test_one_command_rebuilds_the_instances(tmp_path):
    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    copy = shutil.copytree(ROOT / "instances", tmp_path / "instances")
    for path in copy.glob("*/*.txt"):
        if path.parent.name != "examples":
            path.unlink()
    subprocess.run([sys.executable, copy / "rebuild.py"], check=True)
    assert contents(copy) == contents(ROOT / "instances")


def test_the_punched_set_agrees_with_its_manifest(tmp_path):
    easiest = [puzzle for puzzle in s.load(ROOT / "instances" / "punched") if puzzle.name.endswith("-1.txt")]
    assert s.run_bench(easiest, tmp_path / "r", backends=["cadical"]).disagreements == []
    checks = {line["status"]: line["check"]["by"] for line in lines_of(tmp_path / "r")}
    assert checks == {"multiple": "the manifest", "unsolvable": "the manifest"}


@pytest.mark.exhaustive
def test_the_instances_have_their_verdicts():
    listed = re.findall(r"^\| `(.+)` \| (\w+) \|", (ROOT / "instances" / "README.md").read_text(), re.MULTILINE)
    verdicts = [
        (s.solve(puzzle).status, verdict) for path, verdict in listed for puzzle in s.load(ROOT / "instances" / path)
    ]
    assert len(verdicts) == len(s.load(ROOT / "instances")) - 10 and all(ours == given for ours, given in verdicts)
    for grade in s.Grade:
        assert s.explain(*s.load(ROOT / "instances" / "unique" / f"{grade}.txt")).grade == grade
