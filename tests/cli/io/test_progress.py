"""Long work says what it is doing on a terminal and nowhere else, and a full temporary folder is named."""

import json
import re
import shlex
import subprocess

import pytest
from clock import LIMIT
from support import (
    COMMAND,
    FAIRLY_HARD,
    HARD,
    PLUGINS,
    SMALL,
    on_a_terminal,
    posix_only,
    program,
    run,
)

import shikaku_sat as s
from shikaku_sat.runtime.stages import listening

pytestmark = posix_only
STAGE = r"looking for a solution\.\.\. \d+ s"


def quiet_for(seconds):
    return f"from shikaku_sat.cli.io import progress; progress._QUIET_SECONDS = {seconds}\n"


def until_it_shows(stage, clock, *arguments, **options):
    """The terminal of a command whose time runs out once it has shown this stage."""

    def watch(shown):
        if re.search(stage, shown):
            clock.run_out()

    setup = clock.setup + quiet_for(0)
    return on_a_terminal(*arguments, "--timeout", LIMIT, exit_code=3, setup=setup, watch=watch, **options)


@pytest.mark.parametrize("command", ["solve", "count", "explain", "prove"])
@pytest.mark.exhaustive
def test_a_terminal_sees_the_stage_and_then_the_result_in_its_place(command, tmp_path, clock):
    options = ["-o", tmp_path] if command == "prove" else []
    seen = until_it_shows(STAGE, clock, command, HARD, *options)
    assert re.search(STAGE, seen)
    after_erasing = seen.rpartition("\x1b[2K")[2]
    assert "time limit" in after_erasing and not re.search(STAGE, after_erasing)


@pytest.mark.exhaustive
def test_export_shows_its_stage(tmp_path, clock):
    stage, slow = "building the formula", f"{PLUGINS / 'slow.py'}:ENCODER"
    assert stage in until_it_shows(stage, clock, "export", SMALL, "--encoding", slow, "-o", tmp_path / "f.cnf")


@pytest.mark.exhaustive
def test_among_many_puzzles_the_stage_stands_beside_the_bar(clock):
    beside = rf"1/2[^\r\n]*{STAGE}"
    assert re.search(beside, until_it_shows(beside, clock, "solve", SMALL, HARD, COLUMNS="150"))


@pytest.mark.exhaustive
def test_pipes_and_json_stay_clean(tmp_path, clock):
    briefly = "solve", HARD, "--timeout", 0.5
    assert run(*briefly, setup=quiet_for(0)).stderr == ""
    assert json.loads(on_a_terminal(*briefly, "--json", exit_code=3, setup=quiet_for(0)))["cause"] == "timeout"
    with open(tmp_path / "out", "w") as file:
        assert re.search(STAGE, until_it_shows(STAGE, clock, "solve", HARD, "--json", stdout=file))
    assert json.loads((tmp_path / "out").read_text())["cause"] == "timeout"


def test_work_that_ends_within_the_quiet_time_shows_no_stage():
    assert "looking" not in on_a_terminal("solve", SMALL, setup=quiet_for(LIMIT))


def test_each_job_names_its_stages_from_a_worker(tmp_path):
    def stages(job, *arguments, **options):
        heard = []
        with listening(heard.append):
            job(s.load(SMALL)[0], *arguments, timeout=60, **options)
        return heard

    assert stages(s.solve, backend="glucose")[-4:] == [
        "looking for a solution",
        "loading the formula",
        "looking for a solution",
        "looking for a second solution",
    ]
    assert stages(s.prove, tmp_path)[-3:] == ["looking for a proof", "checking the proof", "writing the certificate"]
    assert stages(s.export)[::2] == ["building the formula", "writing the formula"]
    assert stages(s.explain)[-2:] == ["grading", "finding the steps"]


def with_small_disk(folder, options, *arguments):
    """Runs the command with its temporary folder on a file system of its own, which only it sees."""
    mounting = f"mount -t tmpfs -o {options} none {shlex.quote(str(folder))}"
    private = [program("unshare"), "--map-root-user", "--mount", "sh", "-c"]
    if subprocess.run([*private, mounting], capture_output=True).returncode:
        pytest.skip("this system lets no user mount a file system")
    command = shlex.join(["env", f"TMPDIR={folder}", *COMMAND, *map(str, arguments)])
    # Whatever it leaves behind is listed after its output.
    script = f"{mounting} && {command}; code=$?; ls {folder}; exit $code"
    return subprocess.run([*private, script], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("disk", "arguments"),
    [
        # There is no room for the formula, for python-sat's proof, or for an outside solver's proof.
        ("size=32k", ["solve", FAIRLY_HARD, FAIRLY_HARD, "--solver-command", "cadical -q {}"]),
        ("size=64k", ["prove", FAIRLY_HARD.with_stem("unsolvable-1"), "-o", "OUT"]),
        pytest.param(
            "size=1m",
            ["prove", FAIRLY_HARD, "-o", "OUT", "--solver-command", "cadical -q {} {proof}"],
            marks=pytest.mark.exhaustive,
        ),
        pytest.param(
            "size=32k",
            ["bench", FAIRLY_HARD, "-o", "OUT", "--solver-command", "cadical -q {}"],
            marks=pytest.mark.exhaustive,
        ),
    ],
)
def test_a_full_temporary_folder_is_one_message_that_names_it(disk, arguments, tmp_path):
    program("cadical")
    (folder := tmp_path / "small").mkdir()
    done = with_small_disk(folder, disk, *(tmp_path / "out" if each == "OUT" else each for each in arguments))
    assert (done.returncode, done.stdout) == (2, "")
    assert re.fullmatch(f"error: .*temporary folder {re.escape(str(folder))}: no space.*TMPDIR.*\n", done.stderr)
