"""What the benchmarks share."""

import gc
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"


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
