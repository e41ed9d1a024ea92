"""Running a bench."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing

from shikaku_sat.backends.base import Backend
from shikaku_sat.bench.matrix import Matrix, configurations
from shikaku_sat.bench.measure import purpose, run_once
from shikaku_sat.bench.report import Report, report
from shikaku_sat.bench.results import ResultsFile, run_key
from shikaku_sat.encoders.base import Encoder
from shikaku_sat.errors import UsageError, require_extra
from shikaku_sat.puzzle.model import Puzzle, require_puzzle
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.limits import LONGEST_TIMEOUT, checked_limits, require_whole
from shikaku_sat.runtime.parallel import as_finished


def run_bench(
    puzzles: Iterable[Puzzle],
    results: StrPath,
    *,
    backends: Sequence[str | Backend] = (),
    encodings: Sequence[str | Encoder] = (),
    cardinalities: Sequence[str] = (),
    solver_commands: Sequence[str] = (),
    presolve: bool | None = None,
    timeout: float = 60,
    memory: int = 4096,
    repeat: int = 1,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    on_notice: Callable[[str], None] = lambda message: None,
) -> Report:
    """Make each run that the file `results` does not hold yet, append it, and report on the whole file."""
    for option, value, least in (("repeat", repeat, 1), ("seed", seed, 0), ("jobs", jobs, 1), ("memory", memory, 1)):
        require_whole(option, value, least)
    limits = checked_limits(timeout, memory)
    if timeout is None or timeout >= LONGEST_TIMEOUT:
        raise UsageError("a bench needs a finite timeout, since PAR-2 is reckoned from it")
    if scheduler is not None:
        require_extra("distributed", "cluster", "a scheduler")
    engines, skipped = configurations(backends, encodings, cardinalities, solver_commands, presolve)
    if skipped:
        on_notice(f"skipping impossible combinations: {', '.join(skipped)}")
    instances = list(puzzles)
    for puzzle in instances:
        require_puzzle(puzzle)
    matrix = Matrix(instances, engines, range(seed, seed + repeat), limits)
    with ResultsFile(results) as file:
        finished = sum(run_key(task.identity) in file.done for task in matrix) if file.done else 0
        if finished:
            on_notice(f"{finished:,} of {len(matrix):,} runs are already in {results}")
        on_progress(finished, len(matrix))
        to_do = (task for task in matrix if run_key(task.identity) not in file.done)
        if scheduler is None or finished == len(matrix):
            lines = as_finished(run_once, to_do, jobs, purpose)
        else:
            from shikaku_sat.bench.cluster import on_cluster

            lines = on_cluster(to_do, scheduler, on_notice)
        with closing(lines):
            for done, line in enumerate(lines, finished + 1):
                file.append(line)
                on_progress(done, len(matrix))
    return report(results)
