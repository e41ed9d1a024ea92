"""Under default settings, no command costs the user a file."""

import gzip
import json
import shutil
import signal
from hashlib import sha256

import pytest
from support import AMBIGUOUS, SMALL, TESTS, json_lines, posix_only, run, start, wait_for

import shikaku_sat as s

MINE = "my own work"
# A 2x3 board has only eight puzzles that are no twins.
GIVES_UP = ["generate", "2x3", "--count", 50, "--distinct", "--seed", 1]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_conversion_that_falls_short_replaces_nothing(tmp_path):
    (tmp_path / "pack.jsonl.gz").write_text(MINE)
    for partial, good in (("pack.partial.jsonl.gz", SMALL), ("pack.partial-2.jsonl.gz", AMBIGUOUS)):
        done = run("convert", good, "nowhere", "-o", "pack.jsonl.gz", cwd=tmp_path)
        assert done.returncode == 2 and partial in done.stderr
        assert s.parse(json.loads(gzip.decompress((tmp_path / partial).read_bytes()))) == s.load(good)[0]
    assert (tmp_path / "pack.jsonl.gz").read_text() == MINE and len(contents(tmp_path)) == 3


def test_a_generator_that_gives_up_makes_a_new_file_but_replaces_no_old_one(tmp_path):
    assert run(*GIVES_UP, "-o", "pack.txt", cwd=tmp_path).returncode == 3
    assert list(contents(tmp_path)) == ["pack.txt"]
    (tmp_path / "pack.txt").write_text(MINE)
    assert run(*GIVES_UP, "-o", "pack.txt", cwd=tmp_path).returncode == 3
    assert (tmp_path / "pack.txt").read_text() == MINE and len(s.load(tmp_path / "pack.partial.txt")) == 8


@posix_only
@pytest.mark.parametrize(("stop", "options"), [("SIGINT", []), ("SIGTERM", ["--by-score"])])
def test_a_generator_that_is_stopped_replaces_nothing(stop, options, tmp_path):
    (tmp_path / "pack.txt").write_text(MINE)
    tell_once_made = (
        "from shikaku_sat.cli.commands import generate\n"
        "generate.with_progress = lambda puzzles, *_: (\n"
        "    open('made', 'w').close() or each if n > 2 else each for n, each in enumerate(puzzles))"
    )
    process = start("generate", "8x8", "--count", 10**6, *options, "-o", "pack.txt", cwd=tmp_path, setup=tell_once_made)
    wait_for((tmp_path / "made").exists)
    process.send_signal(getattr(signal, stop))
    assert "pack.partial.txt" in process.communicate(timeout=60)[1]
    assert (tmp_path / "pack.txt").read_text() == MINE and len(s.load(tmp_path / "pack.partial.txt")) > 2


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["solve", "--picture"], "all.svg"),
        (["explain", "--picture"], "all.svg"),
        (["convert", "--picture"], "all.svg"),
        (["export", "-o", "set/", "--manifest"], "all.json"),
        (["bench", "--backend", "dfs", "--csv"], "all.csv"),
    ],
)
def test_pictures_and_manifests_are_kept_likewise(arguments, name, tmp_path):
    (tmp_path / name).write_text(MINE)
    assert run(*arguments, name, SMALL, "nowhere", cwd=tmp_path).returncode == 2
    assert (tmp_path / name).read_text() == MINE and (tmp_path / name.replace(".", ".partial.")).stat().st_size


@pytest.mark.exhaustive
def test_a_folder_of_plots_is_kept_likewise(tmp_path):
    (tmp_path / "plots").mkdir()
    (tmp_path / "plots" / "old.svg").write_text(MINE)
    assert run("survey", SMALL, "nowhere", "--plots", "plots", cwd=tmp_path).returncode == 2
    assert list(contents(tmp_path / "plots")) == ["old.svg"] and contents(tmp_path / "plots.partial")


@pytest.mark.parametrize("name", ["formula.cnf", "proof.drat", "certificate.json"])
def test_a_certificate_replaces_no_file_of_the_user(name, tmp_path):
    (tmp_path / name).write_text(MINE)
    with pytest.raises(s.InputError, match=f"{name} is no part of an earlier certificate"):
        s.prove(s.load(SMALL)[0], tmp_path)
    assert contents(tmp_path) == {name: MINE.encode()}


def test_weights_delete_only_the_evidence_of_an_earlier_certificate(tmp_path):
    (puzzle,) = s.load(SMALL)
    assert s.prove(puzzle, tmp_path) and s.prove(puzzle, tmp_path) and s.prove(puzzle, tmp_path, method="weights")
    assert list(contents(tmp_path)) == ["certificate.json"]
    (tmp_path / "formula.cnf").write_text(MINE)
    assert s.prove(puzzle, tmp_path, method="weights")
    with pytest.raises(s.InputError, match=r"formula\.cnf"):
        s.prove(puzzle, tmp_path)
    assert (tmp_path / "formula.cnf").read_text() == MINE


@pytest.mark.parametrize("name", ["formula.cnf", "proof.drat"])
def test_a_file_that_the_user_put_in_a_certificate_is_theirs(name, tmp_path):
    (puzzle,) = s.load(SMALL)
    s.prove(puzzle, tmp_path)
    mine = s.export(s.load(AMBIGUOUS)[0], "dimacs")
    (tmp_path / name).write_text(mine)
    assert s.prove(puzzle, tmp_path, method="weights") and (tmp_path / name).read_text() == mine


def test_a_certificate_with_no_hashes_is_replaced(tmp_path):
    shutil.copytree(TESTS / "frozen" / "certificate-1", tmp_path, dirs_exist_ok=True)
    assert s.prove(s.load(SMALL)[0], tmp_path) and s.verify(tmp_path, puzzle=s.load(SMALL)[0])


def is_true(manifest):
    listed = json.loads(manifest.read_text())["formulas"]
    return listed and all(
        sha256((manifest.parent / each["file"]).read_bytes()).hexdigest() == each["sha256"] for each in listed
    )


def test_an_export_replaces_its_formulas_only_if_it_succeeds(tmp_path):
    export = ["export", "-o", "set/", "--manifest", "set/manifest.json", SMALL]
    run(*export, cwd=tmp_path)
    before = contents(tmp_path / "set")
    assert "not replaced 1 file" in run(*export, "nowhere", "--encoding", "cover", cwd=tmp_path).stderr
    assert before.items() < contents(tmp_path / "set").items() and is_true(tmp_path / "set" / "manifest.partial.json")
    assert run(*export, "--encoding", "cover", cwd=tmp_path).returncode == 0
    after = contents(tmp_path / "set")
    assert after["small-5x5.cnf"] == after["small-5x5.partial.cnf"] != before["small-5x5.cnf"] and len(after) == 4
    assert is_true(tmp_path / "set" / "manifest.json")
    shutil.copy(SMALL, tmp_path / "set")
    assert s.load(tmp_path / "set") == s.load(SMALL)


def test_a_puzzle_with_notes_is_not_replaced_by_its_bare_grid(tmp_path):
    (tmp_path / SMALL.name).write_text(f"by me\n{SMALL.read_text()}")
    assert run("convert", SMALL, "-o", tmp_path).returncode == 0
    assert s.load(tmp_path / SMALL.name)[0].author == "me" and len(contents(tmp_path)) == 2


@posix_only
def test_a_file_on_standard_input_is_an_input(tmp_path):
    shutil.copy(SMALL, tmp_path / "p.txt")
    with open(tmp_path / "p.txt") as file:
        assert "also an input" in start("export", "-", "-o", "p.txt", stdin=file, cwd=tmp_path).communicate()[1]


def test_a_second_sweep_leaves_the_manifest_of_the_first_true(tmp_path):
    for share in (0.04, 0.05):
        sweep = f'[[sweep]]\nfamily = "punched"\nsizes = ["9x9"]\nshare = {share}\nseeds = 2\n'
        (tmp_path / "study.toml").write_text(sweep)
        done = run("export", "study.toml", "-o", "set/", "--manifest", f"{share}.json", cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
    listed = json.loads((tmp_path / "0.04.json").read_text())["formulas"]
    assert listed[0]["file"] == "set/punched-9x9-share0.04-seed1-1.cnf"
    assert is_true(tmp_path / "0.04.json")


def test_generated_puzzles_share_a_folder(tmp_path):
    for options in (["--max-area", 6], ["--max-area", 8], ["--max-area", 8, "--seed", 2]):
        done = run("generate", "6x6", "--hide-numbers", 0.3, "--seed", 1, *options, "-o", "set/", cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
    assert len(set(s.load(tmp_path / "set"))) == 3


@pytest.mark.parametrize("arguments", [["convert"], ["convert", "--to", "json"], ["export", "--compress", "xz"]])
def test_a_file_in_a_folder_is_replaced_only_by_the_same_puzzle(arguments, tmp_path):
    def write(source):
        return run(*arguments, "-", "-o", "set/", stdin=source.read_text(), cwd=tmp_path).stderr

    assert write(SMALL) == write(SMALL) == ""
    first = contents(tmp_path / "set")
    assert "holds something else" in write(AMBIGUOUS) and write(AMBIGUOUS)
    both = contents(tmp_path / "set")
    assert len(first) == 1 and len(both) == 2 and first.items() < both.items()


@pytest.mark.parametrize(
    "arguments",
    [
        ["generate", "4x4", "-o", "book.pdf"],
        ["generate", "4x4", "-o", "pack.XLSX"],
        ["convert", SMALL, "--to", "grid", "-o", "pack.json"],
        ["repair", AMBIGUOUS, "-o", "mended.svg"],
        ["export", SMALL, "-o", "x.wcnf"],
        ["export", SMALL, "--to", "smtlib", "-o", "x.cnf.gz"],
        ["export", SMALL, "-o", "x.cnf", "--manifest", "list.csv"],
        ["bench", SMALL, "--html", "report.pdf"],
    ],
    ids=lambda arguments: arguments[-1],
)
def test_a_suffix_of_another_format_is_refused(arguments, tmp_path):
    (tmp_path / arguments[-1]).write_text(MINE)
    done = run(*arguments, cwd=tmp_path)
    assert done.returncode == 2 and f"{arguments[-1]} would hold" in done.stderr
    assert contents(tmp_path) == {arguments[-1]: MINE.encode()}


def test_new_results_need_a_fitting_suffix_but_old_ones_resume(tmp_path):
    with pytest.raises(s.UsageError, match="jsonl"):
        s.run_bench(s.load(SMALL), tmp_path / "results.csv", backends=["dfs"])
    shutil.copy(TESTS / "frozen" / "results-2.jsonl", tmp_path / "results.csv")
    assert s.run_bench(s.load(SMALL), tmp_path / "results.csv", backends=["dfs"]).rows


def test_a_suffix_chooses_the_format(tmp_path):
    run("generate", "4x4", "--count", 2, "-o", "pack.jsonl", cwd=tmp_path)
    assert [line["rows"] for line in json_lines((tmp_path / "pack.jsonl").read_text())] == [4, 4]


@pytest.mark.parametrize("name", ["mended.txt", "mended.csv", "mended.json"])
@pytest.mark.parametrize("title", ["Sunday", "2 . 2", 'a "b", 3', "# 4x4"])
def test_a_repaired_puzzle_keeps_its_labels(name, title, tmp_path):
    labels = {"title": title, "author": "Me, myself", "id": "a7"}
    run("repair", "-", "-o", name, stdin=json.dumps(s.load(AMBIGUOUS)[0].to_json() | labels), cwd=tmp_path)
    (mended,) = s.load(tmp_path / name)
    assert s.solve(mended).status == "unique"
    assert (mended.title, mended.author, mended.id) == (title, "Me, myself", "a7")


def test_a_title_that_would_be_read_as_a_puzzle_is_not_written_above_a_grid(tmp_path):
    given = json.dumps(s.load(AMBIGUOUS)[0].to_json() | {"title": "after 2x1:2a"})
    done = run("repair", "-", "-o", "mended.txt", stdin=given, cwd=tmp_path)
    assert done.returncode == 2 and "--to json" in done.stderr and not contents(tmp_path)
