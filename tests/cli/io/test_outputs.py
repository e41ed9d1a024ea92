"""Writing harms no file, and a stream that fails changes no verdict."""

import os
import re
import subprocess

import pytest
from support import COMMAND, SMALL, endless, exhaustive, posix_only, run, start

import shikaku_sat as s

ENDLESS = endless()
needs_a_full_disk = pytest.mark.skipif(os.name == "nt" or not os.path.exists("/dev/full"), reason="no /dev/full")


def test_solutions_stream_and_a_closed_pipe_is_quiet():
    dominoes = s.convert(next(s.generate(20, 20, family="dominoes")), "tatham").strip()
    process = start("solve", dominoes, "--max-solutions", 0)
    assert any(line.startswith("Solution 3") for line in process.stdout)
    process.stdout.close()
    assert process.stderr.read() == "" and process.wait() == 141


@needs_a_full_disk
@pytest.mark.parametrize(
    ("arguments", "code"),
    [(["generate", "3x3"], 0), (["solve", "nowhere"], 2), (["solve", "--nonsense"], 2), (["nonsense"], 2)],
)
@pytest.mark.exhaustive
def test_a_full_disk_under_stderr_changes_no_exit_code(arguments, code):
    with open("/dev/full", "w") as full:
        assert start(*arguments, stderr=full).wait() == code


@needs_a_full_disk
@pytest.mark.parametrize("arguments", [["solve", SMALL], ["export", SMALL], ["backends"], ["--help"]])
def test_a_full_disk_under_stdout_gets_one_message(arguments):
    with open("/dev/full", "w") as full:
        process = start(*arguments, stdout=full)
    assert re.fullmatch("error: .*standard output.*no space.*\n", process.communicate()[1])
    assert process.returncode == 2


@pytest.mark.parametrize("encoding", ["cp1252", *exhaustive("cp437", "ascii", "utf-8")])
def test_what_is_printed_reads_back_in_any_encoding(encoding, tmp_path):
    (source := tmp_path / "p.json").write_text(s.convert(s.parse("4s . 2\n. . .\n# ? ."), "json"))
    for command in (["convert", "--to", "box"], ["solve"]):
        printed = subprocess.check_output([*COMMAND, *command, source], env=os.environ | {"PYTHONIOENCODING": encoding})
        (tmp_path / "b.txt").write_bytes(printed)
        assert s.load(tmp_path / "b.txt") == s.load(source)


def test_a_printed_formula_has_the_bytes_of_a_written_one(tmp_path):
    (source := tmp_path / "四角.txt").write_text("2 .")
    run("export", source, "-o", tmp_path / "f.cnf")
    printed = subprocess.check_output([*COMMAND, "export", source], env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert printed == (tmp_path / "f.cnf").read_bytes()


@posix_only
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_writing_to_standard_output_by_name_appends(name, tmp_path):
    (tmp_path / "link").symlink_to("/dev/stdout")
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as appended:
        assert start("convert", SMALL, "-o", name, stdout=appended, cwd=tmp_path).wait() == 0
    assert log.read_text() == "earlier\n" + SMALL.read_text()


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o775])
def test_a_replaced_file_keeps_its_mode_and_its_links(mode, tmp_path):
    (real := tmp_path / "real").write_text("old")
    real.chmod(mode)
    (link := tmp_path / "link.svg").symlink_to(real)
    s.save_picture(s.load(SMALL), link)
    assert real.read_text().startswith("<svg") and real.stat().st_mode & 0o777 == mode and link.is_symlink()


@pytest.mark.parametrize(
    "arguments",
    [
        "solve p.svg --picture p.svg",
        "bench . --csv p.csv",
        "export p.cnf -o ./",
        "convert p.csv -o nowhere/../p.csv",
        *exhaustive(
            "explain p.svg --picture ./p.svg",
            "explain p.csv --answer p.svg --picture p.svg",
            "convert p.svg --picture p.svg",
            "repair p.svg --picture p.svg",
            "generate --mask p.svg --picture p.svg",
            "bench p.csv --html p.csv",
            "prove formula.cnf -o .",
        ),
    ],
)
def test_no_output_overwrites_an_input(arguments, tmp_path):
    for name in ("p.csv", "p.cnf", "p.svg", "formula.cnf"):
        (tmp_path / name).write_text("2,.\n")
    assert "is also an input" in run(*arguments.split(), cwd=tmp_path).stderr
    assert {path.read_text() for path in tmp_path.iterdir()} == {"2,.\n"}


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (f"solve {ENDLESS} --backend cadical --picture file/p.svg", "a folder is needed"),
        (f"prove {ENDLESS} -o file", "a folder is needed"),
        (f"bench {ENDLESS} --backend cadical --repeat 99 --html .", "it is a folder"),
        (f"bench {ENDLESS} --backend cadical --repeat 99 --plots file/plots", "a folder is needed"),
        (f"bench {ENDLESS} --backend cadical --repeat 99 -o r --csv ./r", "two outputs"),
        pytest.param("generate 4x4 -o /dev/fd/4", "not open", marks=posix_only),
        pytest.param(f"export {ENDLESS} -o /dev/fd/{10**20}", "not open", marks=posix_only),
        ("generate 30x30 --count 1000000 -o file/p.txt", "a folder is needed"),
    ],
    ids=lambda text: text.split()[-1],
)
@pytest.mark.exhaustive
def test_an_impossible_output_is_found_before_work_that_would_never_end(arguments, why, tmp_path):
    (tmp_path / "file").touch()
    done = run(*arguments.split(), cwd=tmp_path)
    assert done.returncode == 2 and why in done.stderr and os.listdir(tmp_path) == ["file"]
