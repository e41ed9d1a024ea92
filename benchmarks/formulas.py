"""The two versions of `reach` on hard boards, and how soon a formula that is over the limit is refused.

python benchmarks/formulas.py            # on boards generated from seed 0
python benchmarks/formulas.py --seed 7
"""

import argparse
import tempfile
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from statistics import geometric_mean

from timing import heading, in_turns, row, run_command, shown

import shikaku_sat as s

# One board's conflicts vary tenfold with the order of its clauses, so it takes many boards to see a fifth.
BOARDS_PER_FAMILY = 60
FAMILIES = {
    "equal-area 36x42, areas of 6": {"rows": 36, "cols": 42, "family": "equal-area", "area": 6},
    "equal-area 36x36, areas of 12": {"rows": 36, "cols": 36, "family": "equal-area", "area": 12},
    "bottleneck 10x22": {"rows": 10, "cols": 22, "family": "bottleneck", "variation": 1},
    "trominoes 14x14": {"rows": 14, "cols": 14, "family": "trominoes", "solvable": False, "variation": 1},
}
VERSIONS = ("reach@1", "reach")


def conflicts(seed: int) -> None:
    heading("family", "backend", *VERSIONS, "ratio")
    for (name, options), backend in product(FAMILIES.items(), ("glucose", "cadical")):
        puzzles = list(s.generate(**options, count=BOARDS_PER_FAMILY, seed=seed))
        means = []
        for encoding in VERSIONS:
            results = (s.solve(puzzle, backend=backend, encoding=encoding) for puzzle in puzzles)
            # The 1 keeps a board with no conflict from making the mean 0.
            means.append(geometric_mean(1 + result.stats["conflicts"] for result in results))
        row(name, backend, *(f"{mean:,.0f}" for mean in means), f"{means[1] / means[0]:.2f}")


def refusals(seed: int, folder: Path) -> None:
    rng = Random(seed)
    corners = product(range(0, 1200, 60), repeat=2)
    blocks = s.Puzzle(1200, 1200, [(top + rng.randrange(60), left + rng.randrange(60), 3600) for top, left in corners])
    one_clue = s.Puzzle(2500, 2500, [(rng.randrange(2500), rng.randrange(2500), 2500 * 2500)])
    heading("board", "encoding", "the whole command", "after reading", "memory")
    for name, puzzle, exit_code in ("1200x1200, refused", blocks, 3), ("2500x2500, one clue, written", one_clue, 0):
        (path := folder / "board.json").write_text(s.convert(puzzle, "json"))
        for encoding in ("reach", "cover"):
            export = partial(run_command, ["export", str(path), "--encoding", encoding], exit_code=exit_code)
            read = partial(run_command, ["convert", str(path), "--to", "json"])
            whole, reading = in_turns([export, read], 3)
            row(name, encoding, shown(whole), shown(whole - reading), f"{export():.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    conflicts(seed)
    with tempfile.TemporaryDirectory() as scratch:
        refusals(seed, Path(scratch))


if __name__ == "__main__":
    main()
