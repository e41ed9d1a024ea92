"""One measured run, as a line of the results file."""

import os
import platform
import re
import sys
import time
from collections.abc import Generator, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from statistics import median_low
from typing import Any, NamedTuple

from shikaku_sat._version import __version__
from shikaku_sat.backends.command import Command
from shikaku_sat.backends.programs import printed_version, program_name
from shikaku_sat.bench.results.lines import FORMAT_VERSION, TIMES, Line, code_version, configuration_key, machine_id
from shikaku_sat.bench.running.matrix import Task
from shikaku_sat.bench.running.referee import as_recheck, checked, hash_of
from shikaku_sat.errors import Cause, CutShortError, InternalError, WrongAnswerError, WrongModelError
from shikaku_sat.puzzle.checker import clue_sum_problem
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.arrays import BUILD_KIND
from shikaku_sat.runtime.files import without_folders
from shikaku_sat.runtime.limits import Limits
from shikaku_sat.runtime.schema import as_json
from shikaku_sat.runtime.workers.pool import assigned_worker, call, stream
from shikaku_sat.runtime.workers.worker import Worker
from shikaku_sat.solving.enumeration import Engine, search
from shikaku_sat.solving.plan import Plan
from shikaku_sat.solving.result import SCRAMBLING, OnEncoded, Run, Status, Update

_STATS = ("variables", "constraints", "literals", "encode_seconds", "scramble_seconds", "conflicts", "decisions")
_PARTS = ("load_seconds", "solver_seconds", "first_call_seconds", "check_seconds")
# It has several solutions, so a solver is called as often as on most puzzles.
_TRIVIAL = Puzzle(2, 3, [(0, 0, 2), (1, 1, 2), (0, 2, 2)])
# Blocks of 2x2, each of which follows from those above it and to its left, so it needs no search.
_LARGE_AND_TRIVIAL = Puzzle(24, 24, [(row, col, 4) for row in range(0, 24, 2) for col in range(0, 24, 2)])
# Enough runs for a steady median, unless the solver is slow to start, as one in Java is.
_TRIVIAL_RUNS, _TRIVIAL_SECONDS = 9, 1
# Whatever takes longer than this on the trivial puzzle has hung.
_TRIVIAL_TIMEOUT = 10
# Scrambling a formula at the limit on size takes a few minutes.
_LONGEST_SCRAMBLE = 600
_TIME_FIELDS = [each.field for each in TIMES.values()]
_warm: set[tuple[object, ...]] = set()
_versions: dict[tuple[str, str], str | None] = {}


class _Impression(NamedTuple):
    """Of a configuration, before its first run."""

    # Each kind of time on the trivial puzzle.
    trivial: dict[str, float] | None
    # For a solver program: what each term of a formula adds to those, and its name and version.
    per_term: dict[str, float] | None = None
    program: str | None = None


_first_impressions: dict[tuple[object, ...], _Impression] = {}


def purpose(task: Task) -> str:
    return f"bench {type(task.engine).__name__} {task.engine.backend.module}"


def run_once(task: Task) -> Line:
    if task.made:
        return as_recheck(checked(task, task.made))
    trivial, per_term, program = _first_impression(task)
    line = _line(task, _timed_run(task), _version(task.engine), _machine())
    line["versions"]["program"] = program
    return checked(task, line | {"trivial": trivial, "per_term": per_term})


def _timed_run(task: Task) -> Run:
    worker = assigned_worker()
    assert worker
    clock = _Clock(worker)

    def updates(on_note: OnEncoded) -> Iterable[Update]:
        arguments = task.puzzle, task.engine, task.heading["max_solutions"]
        warm_up, hear = partial(_warm_up, task.engine), partial(clock.hear, on_note)
        job = stream(_measured, *arguments, limits=task.limits, warm_up=warm_up, on_note=hear)
        # The first update says only that the warm-up is over.
        yield next(job)
        clock.started = time.perf_counter()
        yield from job

    run = Run(task.puzzle, task.engine.choices, updates)
    try:
        run.finish()
    except InternalError as error:
        kind = WrongModelError if isinstance(error, WrongAnswerError) else CutShortError
        run.cut_short(kind(str(error), Cause.CRASH))
    stats = run.result.stats
    if run.error:
        stats["seconds"] = time.perf_counter() - clock.started
        stats["cpu_seconds"] = max(0.0, worker.peak.cpu_seconds - stats.get("cpu_before", 0.0))
    for key in ("seconds", "cpu_seconds"):
        stats[key] = max(0.0, stats[key] - stats.get("scramble_seconds", 0.0))
    stats["peak_mb"] = max(stats.get("peak_mb", 0.0), worker.peak.megabytes)
    if not run.error and task.limits.memory and stats["peak_mb"] > task.limits.memory:
        return _failed_run(task, task.limits.out_of_memory(), stats)
    return run


class _Clock:
    """It keeps the time that scrambling takes out of a run's limit."""

    def __init__(self, worker: Worker) -> None:
        self.started = time.perf_counter()
        self._worker, self._granted = worker, 0.0

    def hear(self, pass_on: OnEncoded, note: dict[str, float]) -> None:
        if SCRAMBLING in note:
            self._grant(self._granted + _LONGEST_SCRAMBLE)
            return
        if "scramble_seconds" in note:
            self._grant(note["scramble_seconds"])
        pass_on(note)

    def _grant(self, seconds: float) -> None:
        self._worker.extend_clock(seconds - self._granted)
        self._granted = seconds


def _first_impression(task: Task) -> _Impression:
    heading, backend = task.heading, task.engine.backend
    key = configuration_key(heading), code_version(heading), heading["max_solutions"], task.limits
    if key not in _first_impressions:
        limits = task.limits._replace(timeout=min(heading["timeout"], _TRIVIAL_TIMEOUT))
        trial = task._replace(engine=task.engine.seeded(0), limits=limits)
        small = _median_run(trial._replace(puzzle=_TRIVIAL))
        impression = _Impression(small and {field: small[field] for field in _TIME_FIELDS})
        if isinstance(backend, Command):
            large = small and _median_run(trial._replace(puzzle=_LARGE_AND_TRIVIAL))
            per_term = _cost_per_term(small, large) if small and large else None
            impression = impression._replace(per_term=per_term, program=_program(backend, limits))
        _first_impressions[key] = impression
    return _first_impressions[key]


def _median_run(task: Task) -> Line | None:
    """None if it fails."""
    lines: list[Line] = []
    while len(lines) < _TRIVIAL_RUNS and sum(line["seconds"] for line in lines) < _TRIVIAL_SECONDS:
        if (run := _timed_run(task)).error:
            return None
        lines.append(_line(task, run, None, {}))
    return lines[0] | {field: median_low(line[field] for line in lines) for field in _TIME_FIELDS}


def _cost_per_term(small: Line, large: Line) -> dict[str, float]:
    terms = large["literals"] or large["constraints"] or 1
    return {field: round(max(0, large[field] - small[field]) / terms, 12) for field in _TIME_FIELDS}


def _program(backend: Command, limits: Limits) -> str:
    version = None
    with suppress(CutShortError):
        version = call(printed_version, backend.words, limits=limits)
    return " ".join(filter(None, [program_name(backend.words), version]))


def lost_run(task: Task, reason: str) -> Line:
    """For a run that took its machine down with it. Nothing is known of either. If it was only a check, that fails."""
    if task.made:
        return as_recheck(task.made)
    run = _failed_run(task, CutShortError(reason, Cause.CRASH), {"seconds": 0.0})
    return _line(task, run, task.heading["versions"]["solver"], machine={})


def _failed_run(task: Task, error: CutShortError, stats: dict[str, float]) -> Run:
    run = Run(task.puzzle, task.engine.choices, lambda _: [Update(stats)])
    run.finish()
    run.cut_short(error)
    return run


def _line(task: Task, run: Run, solver_version: str | None, machine: dict[str, Any]) -> Line:
    result, stats, wrong = run.result, run.result.stats, isinstance(run.error, WrongModelError)
    measures = {
        "seconds": stats["seconds"],
        "solve_seconds": stats["seconds"] - stats.get("encode_seconds", stats["seconds"] if run.error else 0),
        "cpu_seconds": stats.get("cpu_seconds"),
        "peak_mb": stats.get("peak_mb") or None,
        **{key: stats.get(key) for key in _STATS},
        **(dict.fromkeys(_PARTS) if run.error else _parts(task.engine, stats)),
    }
    return {
        "format_version": FORMAT_VERSION,
        **task.heading,
        "status": as_json(Status.UNKNOWN if wrong else result.status),
        "cause": as_json(result.cause),
        "reason": without_folders(str(result.reason)) if run.error else None,
        "wrong": wrong,
        "winner": result.winner,
        "solver_ran": clue_sum_problem(task.puzzle) is None,
        "solution": hash_of(result.solutions[0].rectangles) if result.solutions else None,
        "solutions": int(stats.get("solutions", 0)),
        "complete": result.complete,
        "verified": result.verified,
        "check": None,
        "recheck": False,
        "trivial": None,
        "per_term": None,
        **{key: value and round(value, 6) for key, value in measures.items()},
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {
            "shikaku-sat": __version__,
            "core": BUILD_KIND,
            "python": platform.python_version(),
            "solver": solver_version,
            "program": None,
            "plugins": task.heading["versions"]["plugins"],
        },
        "machine": machine,
    }


def _parts(engine: Engine, stats: dict[str, Any]) -> dict[str, float | None]:
    """Where the time after encoding went. All the time of `auto` and `portfolio` is the solver's."""
    if not isinstance(engine, Plan):
        return dict.fromkeys(_PARTS) | {"solver_seconds": stats["seconds"]}
    load, solver = stats.get("load_seconds", 0.0), stats.get("solver_seconds", 0.0)
    return {
        "load_seconds": load,
        "solver_seconds": solver,
        "first_call_seconds": stats.get("first_call_seconds", solver),
        "check_seconds": stats["seconds"] - stats.get("encode_seconds", 0.0) - load - solver,
    }


def _warm_up(engine: Engine) -> None:
    """Pay for imports and first calls before the clock starts."""
    key = tuple(engine.choices.values())
    if key not in _warm:
        _warm.add(key)
        engine.load(everything=True)
        if engine.backend.distribution:
            list(search(_TRIVIAL, engine.tilings, 2))


def _measured(puzzle: Puzzle, engine: Engine, max_solutions: int, note: OnEncoded) -> Generator[Update, None, None]:
    if sys.platform == "linux":
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # Resets the record of the peak.
    cpu_before = _cpu_seconds()
    yield Update({"cpu_before": cpu_before})
    for number, update in enumerate(search(puzzle, engine.tilings, max_solutions, note), 1):
        update.stats["cpu_seconds"] = _cpu_seconds() - cpu_before
        update.stats["solutions"] = number - 1 if update.complete else number
        if number == 1 and "solver_seconds" in update.stats:
            update.stats["first_call_seconds"] = update.stats["solver_seconds"]
        # Two solutions settle the status. Sending more would only add to the time that is measured.
        yield update if number <= 2 else update._replace(found=None)
    # The time of a portfolio's members is known only once they have ended.
    note({"peak_mb": _peak_megabytes(), "cpu_seconds": _cpu_seconds() - cpu_before})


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
    key = engine.choices["backend"], engine.backend.name
    if engine.backend.outside or key not in _versions:
        _versions[key] = engine.version()
    return _versions[key]


@cache
def _machine() -> dict[str, Any]:
    match = re.search(r"model name\s*: (.*)", _from_linux("/proc/cpuinfo"))
    processor = match[1] if match else platform.machine()
    return {"id": machine_id(), "system": platform.system(), "processor": processor, "cpus": os.cpu_count()}


def _from_linux(path: str) -> str:
    with suppress(OSError):
        return Path(path).read_text() if sys.platform == "linux" else ""
    return ""
