"""What can be known of a solver command from outside: the files that it runs, and its program's name and version."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path

from shikaku_sat.runtime.workers.scratch import Scratch

# Other files that a command names may be its logs, which change with every run.
_SCRIPT_SUFFIXES = (".py", ".sh", ".jar", ".pl", ".rb", ".js")
# A wrapper is a few lines. Anything longer is a program in its own right.
_LONGEST_WRAPPER = 1 << 16
# In a script: a path anywhere, and in a shell's script also the first word of each command.
_PATH = re.compile(r"[\w.~+-]*(?:/[\w.+-]+)+")
_FIRST_WORD = re.compile(
    r"(?:^|[;&|(`])[ \t]*(?:(?:exec|time|then|else|do|env|nice|timeout +\S+) +)*([A-Za-z][\w.+-]*)(?=\s|$)", re.M
)
_SHELL = re.compile(r"#!.*\b(?:ba|da|k|z)?sh\b")
# These differ from one machine of a cluster to the next, and an update of one should not make a bench run again.
_EVERYDAY = re.compile(
    r"awk|basename|cat|cp|cut|date|dirname|echo|env|grep|head|mkdir|mktemp|mv|nice|printf|pwd|readlink|realpath|rm|sed"
    r"|sleep|sort|tail|tee|test|timeout|touch|tr|true|false|wc"
)
# A dotted number, or else a first line that is one word with a digit in it, such as PicoSAT's "965".
_VERSION = re.compile(r"(?<![\w.])v?(\d+(?:\.\d+)+[\w+-]{0,20})|\A\s*([\w-]{0,20}\d[\w-]{0,20})[ \t\r]*$", re.MULTILINE)


def files_run_by(words: Sequence[str]) -> list[str]:
    """Each program and script in a command, since the first may be only `python` or `taskset`.

    After those come the further ones that the scripts name, as far as their text shows.
    """
    found = [path for word in words if (path := _runnable(word))]
    # A word with spaces may be the script of `sh -c`.
    found += [path for word in words if " " in word for path in _named_in(word, "", is_shell=True)]
    for path in found:
        # This list grows as it is read, so a script that another one calls is followed too.
        found += [each for each in dict.fromkeys(_called_by(path)) if each not in found]
    return found


def _runnable(word: str) -> str | None:
    path = word if word.endswith(_SCRIPT_SUFFIXES) and os.path.isfile(word) else shutil.which(word)
    return path and os.path.abspath(path)


def _called_by(path: str) -> Iterator[str]:
    with suppress(OSError):
        if os.path.getsize(path) <= _LONGEST_WRAPPER and b"\0" not in (data := Path(path).read_bytes()):
            text = data.decode(errors="replace")
            is_shell = path.endswith(".sh") or _SHELL.match(text) is not None
            yield from _named_in(re.sub(r"(?m)^\s*#.*", "", text), os.path.dirname(path), is_shell)


def _named_in(script: str, folder: str, is_shell: bool) -> Iterator[str]:
    for word in _PATH.findall(script):
        # Scripts find their own folder in many ways, such as "$(dirname "$0")/solver" and "$HERE/solver".
        places = os.path.expanduser(word), os.path.join(folder, word.partition("/")[2])
        yield from filter(None, map(_runnable, places))
    if is_shell:
        yield from filter(None, map(_runnable, filterfalse(_EVERYDAY.fullmatch, _FIRST_WORD.findall(script))))


def digest(path: str) -> str:
    status = os.stat(path)
    return _digest_as_of(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache
def _digest_as_of(path: str, *stamps: int) -> str:
    """A bench asks at every run, and a solver's binary can be tens of megabytes."""
    from hashlib import sha256

    try:
        return sha256(Path(path).read_bytes()).hexdigest()[:16]
    except OSError:
        return "unreadable"


def program_name(words: Sequence[str]) -> str:
    """That of the last program or script in the command, as in `taskset -c 0 cadical {}`."""
    name = os.path.basename(_up_to_the_program(words)[-1])
    return name.removesuffix(".exe")


def printed_version(words: Sequence[str]) -> str | None:
    """What the program says to `--version`, if it knows that option. It may hang, so call this under a limit."""
    command = [_runnable(word) or word for word in _up_to_the_program(words)]
    # A script may take the option for a file's name, and write beside that.
    with closing(Scratch.kept()) as scratch, suppress(OSError):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run([*command, "--version"], cwd=scratch.folder, check=False, **pipes)  # type: ignore[call-overload]
        said = done.stdout[:300].decode(errors="replace")
        # A script may have passed the option on to a tool such as grep.
        is_its_own = done.returncode == 0 and not _EVERYDAY.fullmatch(said.partition(" ")[0])
        if is_its_own and (found := _VERSION.search(said)):
            return str(found[1] or found[2])
    return None


def _up_to_the_program(words: Sequence[str]) -> Sequence[str]:
    before_the_files = next((place for place, word in enumerate(words) if place and "{" in word), len(words))
    last = max((place for place in range(before_the_files) if _runnable(words[place])), default=0)
    return words[: last + 1]
