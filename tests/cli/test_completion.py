"""Completion, as real shells do it."""

import os
import subprocess
import sys

import pytest
from support import posix_only, program

pytestmark = [posix_only, pytest.mark.exhaustive]

CASES = [
    ("shikaku-sat exp", {"explain", "export"}),
    ("shikaku-sat solve --backend glucose", {"glucose", "glucose3", "glucose4", "glucose42"}),
    ("shikaku-sat bench --backend po", {"portfolio"}),
    ("shikaku-sat export --encoding re", {"reach", "regular"}),
    ("shikaku-sat generate --difficulty e", {"easy", "expert"}),
    ("shikaku-sat solve --max-s", {"--max-solutions"}),
]


def in_shell(name, script, home):
    environment = {"PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}", "HOME": str(home)}
    done = subprocess.run([program(name), "-c", script], env=environment, cwd=home, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_bash(tmp_path):
    # The second command keeps the shell from replacing itself with the first, which looks for its parent.
    in_shell("bash", "shikaku-sat --install-completion; exit", tmp_path)
    for line, expected in CASES:
        script = f"""
            source ~/.bashrc
            COMP_WORDS=({line}) COMP_CWORD={line.count(" ")}
            $(complete -p shikaku-sat | grep -o '_[a-z_]*completion') shikaku-sat
            echo "${{COMPREPLY[@]}}"
        """
        assert set(in_shell("bash", script, tmp_path).split()) == expected


def test_fish(tmp_path):
    in_shell("fish", "shikaku-sat --install-completion", tmp_path)
    for line, expected in CASES:
        offered = in_shell("fish", f"complete --do-complete '{line}'", tmp_path)
        assert {each.split("\t")[0] for each in offered.splitlines()} == expected
