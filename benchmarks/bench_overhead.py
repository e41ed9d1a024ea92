"""What `bench` itself costs: time a run, scaling with jobs, and memory as the runs grow."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import heading, row, seconds, shown

import shikaku_sat as s

_MEASURE_MEMORY = """
import sys, shikaku_sat as s
s.run_bench(s.generate(4, 4, count=100, seed=0), sys.argv[1], backends=["dfs"], repeat=int(sys.argv[2]), jobs=2)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def main(folder: Path) -> None:
    heading("measure", "figure")
    easy = list(s.generate(10, 10, count=100, seed=0))
    s.run_bench(easy[:1], folder / "warm", backends=["glucose"])
    taken = seconds(lambda: s.run_bench(easy, folder / "easy", backends=["glucose"], repeat=10))
    inside = sum(json.loads(line)["seconds"] for line in (folder / "easy").read_text().splitlines())
    row("overhead a run, 10x10 on glucose", shown((taken - inside) / 1000))

    hard = list(s.generate(36, 36, family="equal-area", area=12, count=32, seed=0))
    one, two = (
        seconds(lambda n=n: s.run_bench(hard, folder / f"hard{n}", backends=["glucose"], jobs=n)) for n in (1, 2)
    )
    row("throughput of 2 jobs against 1, 36x36 equal-area", f"{one / two:.2f}")

    few, many = (
        int(subprocess.check_output([sys.executable, "-c", _MEASURE_MEMORY, folder / repeat, repeat])) / 1024
        for repeat in ("100", "1000")
    )
    row("peak memory at 10,000 and 100,000 runs, report included", f"{few:.0f} and {many:.0f} MiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
