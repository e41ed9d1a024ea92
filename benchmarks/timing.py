"""What the benchmarks share."""

import gc
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[1]
CORPUS = ROOT.parent / "shared" / "corpus"

# A process starts with its parent's peak memory, so the measuring is left to a small one in between.
_LAUNCHER = """
import resource, subprocess, sys
done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(done.returncode, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run_command(arguments: list[str], package_root: Path = ROOT, exit_code: int = 0) -> float:
    """Runs the command from the package in that folder. Gives the peak MiB of its largest process."""
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, "-m", "shikaku_sat", *arguments]
    code, kibibytes = map(int, subprocess.check_output(command, cwd=package_root).split())
    assert code == exit_code, f"shikaku-sat {' '.join(arguments)} exited with {code}"
    return kibibytes / 1024


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def in_turns(rivals: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """Each one's median time. They take turns, so that a slow spell on the machine hits all alike."""
    times = [[seconds(work) for work in rivals] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def shown(time_taken: float) -> str:
    return f"{time_taken:.2f} s" if time_taken >= 1 else f"{1000 * time_taken:.3g} ms"
