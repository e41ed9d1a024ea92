"""One measured run, as a line of the results file."""

import os
import platform
import re
import sys
import time
from collections.abc import Generator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from shikaku_sat._version import __version__
from shikaku_sat.bench.matrix import Task
from shikaku_sat.bench.results import FORMAT_VERSION, Line
from shikaku_sat.errors import Cause, CutShortError, InternalError, WrongAnswerError, WrongModelError
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.puzzle.rules import clue_sum_problem
from shikaku_sat.runtime.arrays import BUILD_KIND
from shikaku_sat.runtime.jobs import stream
from shikaku_sat.runtime.pool import assigned_worker
from shikaku_sat.solving.auto import AutoEngine
from shikaku_sat.solving.blocking import OnEncoded
from shikaku_sat.solving.engine import Engine
from shikaku_sat.solving.result import Status, status_of
from shikaku_sat.solving.solve import search

Failure = CutShortError | InternalError

_STATS = ("variables", "constraints", "encode_seconds", "conflicts", "decisions")
_PARTS = ("load_seconds", "solver_seconds", "first_call_seconds", "check_seconds")
_warm: set[tuple[object, ...]] = set()
_versions: dict[str, str | None] = {}


def purpose(task: Task) -> str:
    return f"bench {type(task.engine).__name__} {task.engine.backend.module}"


def run_once(task: Task) -> Line:
    worker = assigned_worker()
    assert worker
    seen: dict[str, Any] = {"found": 0, "complete": False}
    failure: Failure | None = None
    started = time.perf_counter()
    try:
        for event in stream(
            _measured,
            task.puzzle,
            task.engine,
            task.heading["max_solutions"],
            limits=task.limits,
            warm_up=partial(_warm_up, task.engine),
            on_note=seen.update,
        ):
            seen |= event
            if "cpu_before" in event:
                started = time.perf_counter()
    except (CutShortError, InternalError) as error:
        failure = error
        seen["seconds"] = time.perf_counter() - started
        seen["cpu_seconds"] = max(0.0, worker.peak.cpu_seconds - seen.get("cpu_before", 0.0)) or None
    peak = max(seen.get("peak_mb") or 0.0, worker.peak.megabytes)
    if not failure and peak > (task.limits.memory or peak):
        failure, seen["complete"], seen["found"] = task.limits.out_of_memory(), False, 0
    seen |= {"peak_mb": peak or None, "solver": _version(task.engine)}
    return _line(task, seen, failure, _machine())


def lost_run(task: Task, reason: str) -> Line:
    """For a run that took its machine down with it. Nothing is known of either."""
    seen = {"found": 0, "complete": False, "seconds": 0.0, "solver": task.heading["versions"]["solver"]}
    return _line(task, seen, CutShortError(reason, Cause.CRASH), machine={})


def _line(task: Task, seen: dict[str, Any], failure: Failure | None, machine: dict[str, Any]) -> Line:
    wrong = isinstance(failure, WrongAnswerError | WrongModelError)
    measures = {
        "seconds": seen["seconds"],
        "solve_seconds": seen["seconds"] - seen.get("encode_seconds", seen["seconds"] if failure else 0),
        **{key: seen.get(key) for key in ("cpu_seconds", "peak_mb", *_STATS)},
        **(dict.fromkeys(_PARTS) if failure else _parts(task.engine, seen)),
    }
    return {
        "format_version": FORMAT_VERSION,
        **task.heading,
        "status": (Status.UNKNOWN if wrong else status_of(seen["found"], seen["complete"])).value,
        "cause": failure and getattr(failure, "cause", Cause.CRASH).value,
        "reason": failure and str(failure),
        "wrong": wrong,
        "solver_ran": clue_sum_problem(task.puzzle) is None,
        "solution": seen.get("solution"),
        **{key: value and round(value, 6) for key, value in measures.items()},
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {
            "shikaku-sat": __version__,
            "core": BUILD_KIND,
            "python": platform.python_version(),
            "solver": seen["solver"],
        },
        "machine": machine,
    }


def _parts(engine: Engine, seen: dict[str, Any]) -> dict[str, float | None]:
    """Where the time after encoding went. `auto` is a solver of its own, so all its time is the solver's."""
    if isinstance(engine, AutoEngine):
        return dict.fromkeys(_PARTS) | {"solver_seconds": seen["seconds"]}
    load, solver = seen.get("load_seconds", 0.0), seen.get("solver_seconds", 0.0)
    return {
        "load_seconds": load,
        "solver_seconds": solver,
        "first_call_seconds": seen.get("first_call_seconds", solver),
        "check_seconds": seen["seconds"] - seen.get("encode_seconds", 0.0) - load - solver,
    }


def _warm_up(engine: Engine) -> None:
    """Pay for imports and first calls before the clock starts."""
    key = tuple(engine.choices.values())
    if key not in _warm:
        _warm.add(key)
        engine.load_everything()
        if engine.backend.distribution:
            list(search(Puzzle(2, 3, [(0, 0, 2), (1, 1, 2), (0, 2, 2)]), engine, 2))


def _measured(
    puzzle: Puzzle, engine: Engine, max_solutions: int, note: OnEncoded
) -> Generator[dict[str, Any], None, None]:
    if sys.platform == "linux":
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # Resets the record of the peak.
    yield {"cpu_before": (before := _cpu_seconds())}
    found = 0
    for stats, rectangles, complete, *_ in search(puzzle, engine, max_solutions, note):
        event: dict[str, Any] = stats | {"cpu_seconds": _cpu_seconds() - before, "complete": complete}
        if rectangles is not None:
            event["found"] = found = found + 1
            if found == 1:
                event["first_call_seconds"] = stats.get("solver_seconds")
                event["solution"] = sha256(repr(list(map(tuple, rectangles))).encode()).hexdigest()[:16]
        yield event
    yield {"peak_mb": _peak_megabytes()}


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _peak_megabytes() -> float:
    if match := re.search(r"VmHWM:\s*(\d+)", _from_linux("/proc/self/status")):
        return int(match[1]) / 1024
    import psutil

    return psutil.Process().memory_info().rss / (1 << 20)


def _version(engine: Engine) -> str | None:
    """A program can be replaced in the middle of a bench. A library, once it is imported, cannot."""
    if engine.backend.outside or engine.backend.name not in _versions:
        _versions[engine.backend.name] = engine.backend.version()
    return _versions[engine.backend.name]


@cache
def _machine() -> dict[str, Any]:
    match = re.search(r"model name\s*: (.*)", _from_linux("/proc/cpuinfo"))
    processor = match[1] if match else platform.machine()
    return {"host": platform.node(), "system": platform.system(), "processor": processor, "cpus": os.cpu_count()}


def _from_linux(path: str) -> str:
    with suppress(OSError):
        return Path(path).read_text() if sys.platform == "linux" else ""
    return ""
