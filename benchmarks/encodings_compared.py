"""Every encoding by size, by the strength of unit propagation, and by time on Glucose.

python benchmarks/encodings_compared.py                       # on the corpus
python benchmarks/encodings_compared.py --fresh 7             # on instances generated from seed 7
python benchmarks/encodings_compared.py --encoding mine.py:X  # with an encoder of your own beside them
"""

import argparse
from functools import partial
from statistics import mean

from pysat.formula import CNF
from speed import fresh_sets
from timing import CORPUS, heading, in_turns, row, shown

import shikaku_sat as s

ENCODINGS = ("cover", "reach", "reach@1", "area", "regular", "walls", "placement", "packing")
# Only the encodings with integers ever need so long for a published puzzle.
SECONDS_PER_PUZZLE = 5


def size_and_propagation(puzzle: s.Puzzle, encoding: str) -> tuple[int, int, float]:
    """The variables, the clauses, and the share of the rectangles that propagation places."""
    cnf = CNF(from_string=s.export(puzzle, encoding=encoding))
    return cnf.nv, len(cnf.clauses), len(s.encode(puzzle, encoding=encoding).propagate() or ()) / len(puzzle.clues)


def solve_all(puzzles: list[s.Puzzle], encoding: str, unfinished: dict[str, int]) -> None:
    results = [s.solve(each, backend="glucose", encoding=encoding, timeout=SECONDS_PER_PUZZLE) for each in puzzles]
    unfinished[encoding] = sum(result.cause is not None for result in results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fresh", type=int, metavar="SEED")
    parser.add_argument("--encoding", action="append", default=[])
    options = parser.parse_args()
    if options.fresh is None:
        many, few = s.load(CORPUS / "janko"), s.load(CORPUS / "simonis")
    else:
        many, few = fresh_sets(options.fresh)["janko"], list(s.generate(14, 24, count=20, seed=options.fresh))
    encodings, unfinished = [*ENCODINGS, *options.encoding], {}
    times = in_turns([partial(solve_all, many, encoding, unfinished) for encoding in encodings], 1)
    placed = "rectangles placed", f"of {len(many)} solved", f"of {len(few)} solved"
    heading("encoding", "variables", "clauses", *placed, "time", "against reach", "unfinished")
    for encoding, seconds in zip(encodings, times, strict=True):
        variables, clauses, shares = zip(*(size_and_propagation(each, encoding) for each in many), strict=True)
        few_solved = sum(size_and_propagation(each, encoding)[2] == 1 for each in few)
        size = f"{mean(variables):,.0f}", f"{mean(clauses):,.0f}"
        propagation = f"{mean(shares):.0%}", str(shares.count(1)), str(few_solved)
        ratio = seconds / times[encodings.index("reach")]
        row(encoding, *size, *propagation, shown(seconds), f"{ratio:.1f}", str(unfinished[encoding]))


if __name__ == "__main__":
    main()
