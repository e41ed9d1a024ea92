"""Reading time against file size, and the size and memory of a large export."""

import json
import tempfile
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch

from timing import CORPUS, heading, in_turns, row, run_command, seconds, shown

import shikaku_sat as s
from shikaku_sat.formats.registry import write
from shikaku_sat.puzzle.model import cell_texts

# Repeated, each of these could make a careless reader look back over all that came before.
_JUNK = [
    "[",
    "[[1],",
    "1",
    "1x",
    "#\n",
    "a\n\n",
    "1 1\n1\n",
    "+-",
    "shikaku/1",
    '"',
    "/*",
    "\n",
    " ",
    "2x2:",
    "pzprv3/",
    "((1),",
    "p(a,1,1,[",
    "p(a,1,1,[(1,1,1)]).\n",
    "a=[|1|",
    "a1",
    "a1\n",
    "m=edit&p=",
    "```\n",
    "1.\n",
    "2 .\n\n3 .\n\n",
    ". .\n# 1\n",
    "12*",
    ",\n",
    '{"a":[{}]}\n',
    "[[0,1]]\n",
    "word ",
    "2:",
]


def read(text: str) -> None:
    with suppress(s.InputError), warnings.catch_warnings(action="ignore"):
        s.parse(text)


def texts(side: int) -> dict[str, str]:
    (puzzle,) = s.generate(side, side, family="dominoes")
    written = {to: s.convert(puzzle, to) for to in ("grid", "csv", "box", "json", "puzzlink", "pzprv3", "tatham")}
    # Penpa+ opens no such board, and we write none, but a link to one can still be given to us.
    with patch("shikaku_sat.formats.links.penpa._MAX_SIDE", side):
        written["penpa"] = write([puzzle], "penpa")
    from_one = [(row + 1, col + 1, area) for row, col, area in puzzle.clues]
    triples = "|".join(f"{row},{col},{area}" for row, col, area in from_one)
    return written | {
        "json, other keys": json.dumps({"size": side, "clues": [{"r": r, "c": c, "v": v} for r, c, v in puzzle.clues]}),
        "prolog": json.dumps(cell_texts(puzzle, "x")).replace('"', ""),
        "prolog facts": f"problem(a, {side}, {side}, {from_one}).",
        "python": repr(cell_texts(puzzle, " ")),
        "minizinc": f"size_x = {side}; size_y = {side}; given = [|{triples}|];",
        "triples": "\n".join([f"{side} {side}", *(f"{row} {col} {area}" for row, col, area in puzzle.clues)]),
        "task": written["tatham"].partition(":")[2],
    }


def main(folder: Path) -> None:
    heading("format", "1000x1000", "per cell, against 250x250")
    for (name, small), large in zip(texts(250).items(), texts(1000).values(), strict=True):
        short, long = in_turns([partial(read, small), partial(read, large)], 3)
        row(name, shown(long), f"{long / short / 16:.2f}")
    growth = {}
    for junk in _JUNK:
        short, long = in_turns([partial(read, junk * times + "2") for times in (5_000, 80_000)], 3)
        growth[junk] = long / short / 16
    worst = max(growth, key=growth.__getitem__)
    row(f"the worst of {len(_JUNK)} kinds of junk, {worst!r}", "", f"{growth[worst]:.2f}")

    for to in ("grid", "json", "tatham"):
        too_many = (s.convert(s.parse("2 ."), to) + "\n" * (to == "grid")) * 1_000_001
        row(f"refusing 1,000,001 puzzles in {to}", shown(seconds(partial(read, too_many))), "")

    source = CORPUS / "large" / "big-clues-200.txt"
    if not source.exists():
        (source := folder / "big.txt").write_text(s.convert(s.generate(200, 200, family="mixed", max_area=200, seed=0)))
    peak = run_command(["export", str(source), "--encoding", "reach", "-o", str(folder / "big.cnf")])
    with open(folder / "big.cnf") as file:
        clauses = int(next(line for line in file if line.startswith("p cnf")).split()[3])
    heading("export with reach", "clauses", "peak memory")
    row(source.stem, f"{clauses:,}", f"{peak:.0f} MiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
