"""Reading time against file size, and the size and memory of a large export."""

import json
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from timing import CORPUS, heading, in_turns, row, shown

import shikaku_sat as s
from shikaku_sat.formats.cells import cell_texts

_EXPORT = """
import atexit, sys
from shikaku_sat.cli.main import main
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
main()
"""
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
]


def read(text: str) -> None:
    with suppress(s.InputError):
        s.parse(text)


def texts(side: int) -> dict[str, str]:
    (puzzle,) = s.generate(side, side, family="dominoes")
    written = {to: s.convert(puzzle, to) for to in ("grid", "csv", "box", "json", "puzzlink", "pzprv3", "tatham")}
    return written | {"prolog": json.dumps(cell_texts(puzzle, "x")).replace('"', "")}


def main(folder: Path) -> None:
    heading("format", "1000x1000", "per byte, against 250x250")
    for (name, small), large in zip(texts(250).items(), texts(1000).values(), strict=True):
        short, long = in_turns([partial(read, small), partial(read, large)], 3)
        row(name, shown(long), f"{long / len(large) / (short / len(small)):.2f}")
    growth = {}
    for junk in _JUNK:
        short, long = in_turns([partial(read, junk * times + "2") for times in (5_000, 80_000)], 3)
        growth[junk] = long / short / 16
    worst = max(growth, key=growth.__getitem__)
    row(f"the worst of {len(_JUNK)} kinds of junk, {worst!r}", "", f"{growth[worst]:.2f}")

    source = CORPUS / "large" / "big-clues-200.txt"
    if not source.exists():
        (source := folder / "big.txt").write_text(s.convert(s.generate(200, 200, family="mixed", max_area=200, seed=0)))
    command = [sys.executable, "-c", _EXPORT, "export", source, "--encoding", "reach", "-o", folder / "big.cnf"]
    peak = int(subprocess.check_output(command)) / 1024
    with open(folder / "big.cnf") as file:
        clauses = int(next(line for line in file if line.startswith("p cnf")).split()[3])
    heading("export with reach", "clauses", "peak memory")
    row(source.stem, f"{clauses:,}", f"{peak:.0f} MiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
