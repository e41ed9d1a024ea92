"""Running a bench."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.command import Command
from shikaku_sat.bench.report.gather import View
from shikaku_sat.bench.report.summary import Report, report_on
from shikaku_sat.bench.results.instances import Instance, instance_of, names_in_results, without_copies
from shikaku_sat.bench.results.lines import ResultsFile, configuration_key
from shikaku_sat.bench.results.manifest import known_answers
from shikaku_sat.bench.running.matrix import Configuration, Matrix, Task, combinations, without_idle_methods
from shikaku_sat.bench.running.measure import purpose, run_once
from shikaku_sat.bench.running.referee import doubts_in, seconds_given_to_check
from shikaku_sat.bench.running.study import read_study
from shikaku_sat.encoders.support.base import Encoder
from shikaku_sat.errors import UsageError, require_extra
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.formula.cardinality.methods import CardinalityMethod
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.limits import LONGEST_TIMEOUT, checked_limits, whole_number
from shikaku_sat.runtime.workers.parallel import as_finished
from shikaku_sat.solving.options import PORTFOLIO, SolveOptions


class Settings(NamedTuple):
    """What is asked of every run."""

    timeout: float = 60
    memory: int = 4096
    repeat: int = 1
    seed: int = 0
    max_solutions: int = 2
    scramble: bool = False
    # With None, a check has as long as a run.
    check_timeout: float | None = None


class _Runner(NamedTuple):
    results: StrPath
    manifest: StrPath | None
    jobs: int
    scheduler: str | None
    on_progress: Callable[[int, int], None]
    on_notice: Callable[[str], None]


def run_bench(
    puzzles: Iterable[Puzzle],
    results: StrPath,
    *,
    backends: Sequence[str | Backend] = (),
    encodings: Sequence[str | Encoder] = (),
    cardinalities: Sequence[str | CardinalityMethod] = (),
    solver_commands: Sequence[str] = (),
    solver_formats: Sequence[str] = (),
    presolve: bool | None = None,
    timeout: float = 60,
    memory: int = 4096,
    repeat: int = 1,
    seed: int = 0,
    max_solutions: int = 2,
    scramble: bool = False,
    check_timeout: float | None = None,
    manifest: StrPath | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    on_notice: Callable[[str], None] = lambda message: None,
) -> Report:
    """Make each run that the file `results` does not hold yet, append it, and report on the whole file.

    Verdicts are compared with those of `manifest`, or of a manifest.json beside the puzzles, or else with our own.
    That check has `check_timeout` seconds. If an earlier one ran out of less time, it is made again.
    """
    configurations, skipped = combinations(
        backends, encodings, cardinalities, solver_commands, solver_formats, presolve
    )
    _mention_skipped(skipped, on_notice)
    settings = Settings(timeout, memory, repeat, seed, max_solutions, bool(scramble), check_timeout)
    runner = _Runner(results, manifest, jobs, scheduler, on_progress, on_notice)
    return _run(map(instance_of, puzzles), configurations, settings, runner)


def run_study(
    study: StrPath,
    results: StrPath,
    *,
    timeout: float | None = None,
    memory: int | None = None,
    repeat: int | None = None,
    seed: int | None = None,
    max_solutions: int | None = None,
    scramble: bool | None = None,
    check_timeout: float | None = None,
    layout: str | None = None,
    strict: bool = False,
    manifest: StrPath | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    on_notice: Callable[[str], None] = lambda message: None,
) -> Report:
    """`run_bench` on what the TOML file `study` describes. A setting given here overrides the file's."""
    described = read_study(study)
    given = zip(Settings._fields, (timeout, memory, repeat, seed, max_solutions, scramble, check_timeout), strict=True)
    overrides: dict[str, Any] = {name: value for name, value in given if value is not None}
    settings = Settings(**described.settings | overrides)
    runner = _Runner(results, manifest, jobs, scheduler, on_progress, on_notice)
    configurations, skipped = described.configurations()
    _mention_skipped(skipped, on_notice)
    instances = described.instances(ReadOptions(None, layout, strict))
    return _run(instances, configurations, settings, runner, described.pairs(configurations))


def _mention_skipped(skipped: Sequence[str], on_notice: Callable[[str], None]) -> None:
    if skipped:
        on_notice(f"skipping impossible combinations: {', '.join(skipped)}")


def _run(
    instances: Iterable[Instance],
    configurations: Sequence[Configuration],
    settings: Settings,
    runner: _Runner,
    pairs: Sequence[tuple[str, str]] = (),
) -> Report:
    # A memory of None, which would be no limit, is refused.
    memory = whole_number("memory", settings.memory, 1)
    options = SolveOptions(max_solutions=settings.max_solutions, timeout=settings.timeout, memory=memory)
    first_seed, repeat = whole_number("seed", settings.seed, 0), whole_number("repeat", settings.repeat, 1)
    whole_number("jobs", runner.jobs, 1)
    if options.limits.timeout in (None, LONGEST_TIMEOUT):
        raise UsageError("a bench needs a finite timeout, since PAR-2 is reckoned from it")
    check_timeout = checked_limits(settings.check_timeout, None).timeout or options.limits.timeout
    assert check_timeout
    if runner.scheduler is not None:
        require_extra("distributed", "cluster", "a scheduler")
    if runner.jobs > 1 and any(each.engine.choices["backend"] == PORTFOLIO for each in configurations):
        runner.on_notice("each run of a portfolio uses up to four cores, so several jobs may slow each other")
    distinct, notice = without_copies(instances)
    names = names_in_results([each.puzzle for each in distinct])
    distinct = [each._replace(name=name) for each, name in zip(distinct, names, strict=True)]
    if notice:
        runner.on_notice(notice)
    seeds = range(first_seed, first_seed + repeat)
    known = known_answers((each.puzzle for each in distinct), runner.manifest, runner.on_notice)
    to_run = without_idle_methods(configurations, distinct, options.limits, runner.on_notice)
    if idle := {label for pair in pairs for label in pair} - {each.label for each in to_run}:
        raise UsageError(f"{idle.pop()!r} is to be compared, but its method makes no difference, so it would not run")
    _make_missing_runs(Matrix(distinct, to_run, seeds, options, settings.scramble, known, check_timeout), runner)
    # A label may have changed since the runs were made.
    labels = {configuration_key(each.identity()): each.label for each in configurations if each.label}
    return report_on([runner.results], View(labels=labels, compare=pairs, known=known))


def _mention_resuming(matrix: Matrix, made: int, to_check: int, runner: _Runner) -> None:
    if not made:
        return
    again = f"; checking {to_check:,} of their verdicts again" if to_check else ""
    runner.on_notice(f"{made:,} of {len(matrix):,} runs are already in {runner.results}{again}")
    backends = (each.engine.backend for each in matrix.configurations)
    if files := [path for backend in backends if isinstance(backend, Command) for path in backend.files()]:
        runner.on_notice(
            f"a solver command runs again only if one of these files changes: {', '.join(dict.fromkeys(files))}; "
            "if you have changed any other, use a new results file"
        )


def _make_missing_runs(matrix: Matrix, runner: _Runner) -> None:
    with ResultsFile(runner.results) as file:
        news, unsettled = doubts_in(runner.results, matrix.known)
        for line in news:
            file.append(line)

        def tasks() -> Iterator[Task]:
            for task in matrix:
                key = file.key_of(task.heading)
                if key is None:
                    yield task
                elif key in unsettled and seconds_given_to_check(unsettled[key]) < task.check_timeout:
                    yield task._replace(made=unsettled[key])

        is_a_check = [task.made is not None for task in tasks()]
        to_check, to_run = is_a_check.count(True), is_a_check.count(False)
        _mention_resuming(matrix, len(matrix) - to_run, to_check, runner)
        finished, to_do = len(matrix) - to_run - to_check, tasks()
        runner.on_progress(finished, len(matrix))
        if runner.scheduler is None or finished == len(matrix):
            lines = as_finished(run_once, to_do, runner.jobs, purpose)
        else:
            from shikaku_sat.bench.running.cluster import on_cluster

            lines = on_cluster(to_do, runner.scheduler, runner.on_notice)
        with closing(lines):
            for done, line in enumerate(lines, finished + 1):
                file.append(line)
                runner.on_progress(done, len(matrix))
