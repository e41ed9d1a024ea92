"""The results file: JSON Lines, only ever appended to. Its runs can be ranked by several measures."""

import hmac
import json
import os
import platform
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import cache, partial
from hashlib import blake2b
from io import BufferedIOBase
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from filelock import FileLock, Timeout

from shikaku_sat.bench.results.instances import origin_of
from shikaku_sat.errors import InputError, UsageError, located, unknown_name
from shikaku_sat.puzzle.identity import LINKS
from shikaku_sat.runtime.files import StrPath, inflating, reason_for, split_suffix, without_folders
from shikaku_sat.runtime.writing import check_suffix
from shikaku_sat.solving.result import Status

# Version 1 lacks `scramble` and a plugin's hash, which tell runs apart, and the independent `check`.
# Versions 1 and 2 count scrambling as encoding. They lack `trivial`, `per_term`, a program's name and any `recheck`.
FORMAT_VERSION = 3

Line = dict[str, Any]

_NUMBER, _NONE = (int, float), type(None)
_REQUIRED: dict[str, tuple[type, ...]] = {
    "instance": (str,),
    "hash": (str,),
    "backend": (str,),
    "encoding": (str,),
    "cardinality": (str, _NONE),
    "presolve": (bool,),
    "seed": (int,),
    "timeout": _NUMBER,
    "memory": (int,),
    "status": (str,),
    "cause": (str, _NONE),
    "solution": (str, _NONE),
    "seconds": _NUMBER,
    "variables": (int, _NONE),
    "constraints": (int, _NONE),
}
# A line of format version 1 may lack these. Each has its types, and the value that such a line stands for.
_OPTIONAL: dict[str, tuple[tuple[type, ...], Any]] = {
    "max_solutions": ((int,), 2),
    "encoder_version": ((int, _NONE), None),
    "options": ((dict,), {}),
    "parameters": ((dict,), {}),
    "versions": ((dict,), {}),
    "machine": ((dict,), {}),
    "label": ((str, _NONE), None),
    "set": ((str, _NONE), None),
    "rows": ((int, _NONE), None),
    "cols": ((int, _NONE), None),
    "clues": ((int, _NONE), None),
    "solver_seconds": ((*_NUMBER, _NONE), None),
    "cpu_seconds": ((*_NUMBER, _NONE), None),
    "conflicts": ((*_NUMBER, _NONE), None),
    "decisions": ((*_NUMBER, _NONE), None),
    "literals": ((int, _NONE), None),
    "scramble": ((bool,), False),
    "solutions": ((int, _NONE), None),
    "complete": ((bool,), False),
    "check": ((dict, _NONE), None),
    "recheck": ((bool,), False),
    "wrong": ((bool,), False),
    "verified": ((bool,), False),
    "trivial": ((dict, _NONE), None),
    "per_term": ((dict, _NONE), None),
}
_OF_A_CHECK = {"by": (str,), "solutions": (int,), "complete": (bool,), "solution": (str, _NONE)}
_START = b'{"format_version"'
# A line of ours is under 2 kB, unless its instance is a long link.
_LONGEST_LINE = 64 << 20

# Among a thousand machines, two share so many hex digits about once in ten thousand clusters.
_ID_DIGITS = 8
# It starts from a root or a drive, or it climbs.
_IS_FROM_OUTSIDE = re.compile(r"/|[A-Za-z]:/|\.\./")


def configuration_key(line: Mapping[str, Any]) -> str:
    """Equal for two lines just when they are of one solver, set up in one way."""
    choices = [line[key] for key in ("backend", "encoding", "cardinality", "presolve")]
    return ascii([choices, encoder_version(line), sorted(line["options"].items())])


def encoder_version(line: Mapping[str, Any]) -> int:
    """A line that records none stands for version 1."""
    return int(line["encoder_version"] or 1)


def code_version(line: Mapping[str, Any]) -> str:
    """Of the solver, and of any plugins."""
    solver, plugins = (line["versions"].get(key) for key in ("solver", "plugins"))
    return ", ".join(filter(None, [solver and str(solver), plugins and f"plugin {plugins}"]))


def run_key(line: Mapping[str, Any]) -> int:
    """Equal for two lines just when they are the same run, on the same content, under the same limits."""
    limits = float(line["timeout"]), line["memory"], line["max_solutions"]
    identity = [line["hash"], configuration_key(line), code_version(line), line["seed"], line["scramble"], limits]
    return int.from_bytes(blake2b(ascii(identity).encode(), digest_size=11).digest())


def read_results(path: StrPath) -> Iterator[Line]:
    """Every whole line of a file, which may be compressed. A last line torn by a kill is passed over."""
    try:
        with open(path, "rb") as file, located(path), inflating(file, split_suffix(path)[1]) as plain:
            yield from (line for line, _ in _scan(plain) if line)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {reason_for(error)}") from None


def _scan(file: IO[bytes] | BufferedIOBase) -> Iterator[tuple[Line | None, bytes]]:
    for number, raw in enumerate(iter(partial(file.readline, _LONGEST_LINE), b""), 1):
        line = None
        try:
            line = json.loads(raw) if raw.strip() else None
        except (ValueError, RecursionError):
            if not raw.endswith(b"\n") and raw.rstrip(b"\0")[: len(_START)] == _START[: len(raw.rstrip(b"\0"))]:
                return
            raise InputError(f"line {number} is not a bench result: it is not JSON") from None
        if raw.strip() and (fault := _fault(line)):
            raise InputError(f"line {number} {fault}")
        if line:
            remove_private_parts(line)
        yield line, raw


def _fault(line: Any) -> str | None:
    if not isinstance(line, dict) or "format_version" not in line:
        return "is not a bench result"
    if line["format_version"] not in range(1, FORMAT_VERSION + 1):
        return f"has format_version {line['format_version']!r:.20}, and this release reads 1 to {FORMAT_VERSION}"
    for key, types in _REQUIRED.items():
        if not isinstance(line.get(key, ...), types):
            return f'is not a bench result: "{key}" is missing or of the wrong type'
    for key, (types, default) in _OPTIONAL.items():
        if not isinstance(line.setdefault(key, default), types):
            return f'is not a bench result: "{key}" is of the wrong type'
    if line["check"] and not all(isinstance(line["check"].get(key, ...), types) for key, types in _OF_A_CHECK.items()):
        return 'is not a bench result: its "check" is damaged'
    times = [
        *(line["trivial"] or {}).values(),
        *(line["per_term"] or {}).values(),
        (line["check"] or {}).get("timeout", 0),
    ]
    if not all(isinstance(each, _NUMBER) and 0 <= each < 1e12 for each in times):
        return 'is not a bench result: a time in its "trivial", "per_term" or "check" is damaged'
    if line["status"] not in list(Status) or not (0 <= line["seconds"] < 1e12 and 0 < line["timeout"] < 1e12):
        return "is not a bench result: its status or a time is out of range"
    return None


@cache
def machine_id(host: str | None = None) -> str:
    """A host's name is easy to guess, so it is hashed with a key that stays on this machine."""
    key = os.fsencode(os.path.expanduser("~"))
    # On Windows this path would mean another file on each drive.
    if os.name == "posix":
        with suppress(OSError):
            key = Path("/etc/machine-id").read_bytes() or key
    return hmac.new(key, (host or platform.node()).encode(errors="replace"), "sha256").hexdigest()[:_ID_DIGITS]


def remove_private_parts(line: dict[str, Any]) -> None:
    """A line with no `origin` may have them, and a report on it must not."""
    if "origin" in line:
        return
    line["origin"], backend = origin_of(line["instance"]), without_folders(line["backend"])
    # A study that lists several commands puts each into its label.
    if line["label"] and backend != line["backend"]:
        line["label"] = without_folders(line["label"])
    line["backend"] = backend
    if "://" in line["instance"]:
        line["instance"] = f"{LINKS}/{line['hash'][:8]}"
    elif _IS_FROM_OUTSIDE.match(path := line["instance"].replace("\\", "/")):
        line["instance"] = "/".join(path.split("/")[-2:])
    if "host" in line["machine"]:
        others = {key: value for key, value in line["machine"].items() if key != "host"}
        line["machine"] = {"id": machine_id(str(line["machine"]["host"])), **others}


def _remove(lock: Path) -> None:
    # Windows refuses while the lock is held, and there filelock removes it.
    with suppress(OSError):
        lock.unlink()


class ResultsFile:
    """Open for appending, and locked against a second bench."""

    def __init__(self, path: StrPath) -> None:
        if split_suffix(path)[1] and not Path(path).exists():
            raise UsageError(f"{path}: results are appended as plain text; compress the file afterwards for `report`")
        if not Path(path).exists():
            check_suffix(path, "json")
        self._path = path
        self._done: set[int] = set()
        self._of_version_1: set[int] = set()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            try:
                self._open(stack)
            except Timeout:
                raise InputError(f"{self._path}: another bench is writing to it") from None
            except OSError as error:
                raise self._cannot_write(error) from None
            with located(self._path):
                self._resume()
            self._closing = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def _open(self, stack: ExitStack) -> None:
        path = Path(os.path.realpath(self._path))
        if path.exists() and not path.is_file():
            raise OSError(0, "it is not a plain file")
        path.parent.mkdir(parents=True, exist_ok=True)
        # A kill leaves the lock's file behind. With its dot, that is not taken for a puzzle.
        lock = path.with_name(f".{path.name[:200]}.lock")
        stack.enter_context(FileLock(lock, timeout=0))
        stack.callback(_remove, lock)
        self._file = stack.enter_context(open(path, "a+b"))  # noqa: SIM115

    def _resume(self) -> None:
        self._file.seek(0)
        whole, raw = 0, b"\n"
        for line, raw in _scan(self._file):
            whole += len(raw)
            if line:
                self._done.add(run_key(line))
            if line and line["format_version"] == 1:
                self._of_version_1.add(run_key(line))
        # A torn line is no result, and the next one would run into it.
        self._file.truncate(whole)
        if not raw.endswith(b"\n"):
            self._write(b"\n")

    def key_of(self, heading: Line) -> int | None:
        """The `run_key` of this run's line, if it has been made."""
        if not self._done:
            return None
        # A line of format version 1 may have the hash of only a command's first word.
        versions = heading["versions"]
        as_in_version_1 = heading | {"versions": versions | {"solver": (versions["solver"] or "").partition(" + ")[0]}}
        if (key := run_key(heading)) in self._done:
            return key
        return key if (key := run_key(as_in_version_1)) in self._of_version_1 else None

    def append(self, line: Line) -> None:
        self._write(json.dumps(line).encode() + b"\n")

    def _write(self, data: bytes) -> None:
        try:
            while data:
                data = data[os.write(self._file.fileno(), data) :]
        except OSError as error:
            raise self._cannot_write(error) from None

    def _cannot_write(self, error: OSError) -> InputError:
        return InputError(f"cannot write {self._path}: {reason_for(error)}")


class Measure(NamedTuple):
    # The field of a line that holds it.
    field: str
    # For an axis, and for a table's heading.
    words: str
    unit: str
    description: str

    @property
    def is_time(self) -> bool:
        return self.unit == "s"

    @property
    def least(self) -> float:
        """It stands in for anything smaller, wherever a logarithm is taken."""
        return 1e-5 if self.is_time else 1


TOTAL, TIME = "total", "time"
TIMES = {
    TOTAL: Measure("seconds", "seconds", "s", "times: encoding, loading, solving and checking"),
    "solver": Measure("solver_seconds", "solver's seconds", "s", "times: the solver's own"),
    "cpu": Measure("cpu_seconds", "CPU seconds", "s", "times: the CPU time of the whole run"),
}
_COUNTS = {
    name: Measure(name, name, name, f"scores: {name}; an unsolved run counts as twice the most of any solved run")
    for name in ("conflicts", "decisions")
}


def find_measure(time: str, by: str) -> Measure:
    if not isinstance(time, str) or time not in TIMES:
        raise unknown_name("time", str(time), TIMES)
    if by == TIME:
        return TIMES[time]
    if not isinstance(by, str) or by not in _COUNTS:
        raise unknown_name("measure", str(by), [TIME, *_COUNTS])
    if time != TOTAL:
        raise UsageError(f"rank either by {by} or by {time} time, not both")
    return _COUNTS[by]
