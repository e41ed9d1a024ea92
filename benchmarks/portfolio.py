"""A portfolio of two against the better of its members, as whole commands on fresh punched boards.

python benchmarks/portfolio.py --seed 1 --boards 30
"""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from cliffs import punched_boards
from timing import heading, in_turns, row, shown

import shikaku_sat as s

# It should take at most this many times the better member's time, plus this many seconds.
FACTOR, ALLOWANCE = 1.3, 0.3
BACKENDS = ["auto"], ["cadical"], ["portfolio", "--jobs", "2"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--boards", type=int, default=30)
    parser.add_argument("--timeout", type=float, default=6)
    options = parser.parse_args()
    ratios, over, totals = [], 0, [0.0] * len(BACKENDS)
    heading("board", "auto", "cadical", "portfolio", "over the better")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "board.txt")
        solve = [sys.executable, "-m", "shikaku_sat", "solve", path, "--timeout", str(options.timeout), "--backend"]
        sides = [partial(subprocess.run, [*solve, *backend], stdout=subprocess.DEVNULL) for backend in BACKENDS]
        for name, puzzle in punched_boards(options.seed, options.boards):
            path.write_text(s.convert(puzzle))
            *members, portfolio = times = in_turns(sides, 1)
            if min(members) < options.timeout:
                ratios.append(portfolio / min(members))
                over += portfolio > FACTOR * min(members) + ALLOWANCE
                totals = [total + taken for total, taken in zip(totals, times, strict=True)]
                row(name, *map(shown, times), f"{ratios[-1]:.2f}")
    row("all", *map(shown, totals), f"median {median(ratios):.2f}")
    print(f"\n{over} of {len(ratios)} took over {FACTOR} times the better member's time plus {ALLOWANCE} s")


if __name__ == "__main__":
    main()
