"""This checkout against another commit, to show what a change gained or lost.

python benchmarks/against.py main             # on the corpus
python benchmarks/against.py main --fresh 7   # on instances generated from seed 7
"""

import argparse
import compileall
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from speed import corpus_sets, fresh_sets
from timing import ROOT, heading, in_turns, row, run_command, shown

import shikaku_sat as s

# It runs in a folder whose package it should import, and prints the seconds that the solving took.
SOLVING = """
import gc, sys, time, shikaku_sat as s
puzzles, backend = s.load(sys.argv[1]), sys.argv[2]
gc.freeze()
s.solve(puzzles[0], backend=backend)
started = time.perf_counter()
for puzzle in puzzles:
    s.solve(puzzle, backend=backend)
print(time.perf_counter() - started)
"""
COMPILED_ROWS = [
    *(("janko", backend, 7) for backend in ("glucose", "cadical", "minicard", "auto")),
    ("mixed-100", "auto", 7),
    ("big-clues-200", "auto", 7),
    ("equal", "auto", 1),
]


def check_out(commit: str, folder: Path) -> Path:
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    subprocess.run([sys.executable, "setup.py", "-q", "build_ext", "--inplace"], cwd=folder, check=True)
    compileall.compile_dir(folder / "shikaku_sat", quiet=1)
    return folder


def without_compiler(root: Path, folder: Path) -> Path:
    shutil.copytree(root / "shikaku_sat", folder / "shikaku_sat", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    return folder


def compare_solving(name: str, path: Path, backend: str, roots: list[Path], rounds: int) -> None:
    command = [sys.executable, "-c", SOLVING, path, backend]
    times = [[float(subprocess.check_output(command, cwd=root)) for root in roots] for _ in range(rounds)]
    theirs, ours = map(median, zip(*times, strict=True))
    row(f"{name} on {backend}", shown(theirs), shown(ours), f"{ours / theirs:.2f}")


def compare_export(path: Path, roots: list[Path]) -> None:
    exports = [partial(run_command, ["export", str(path), "-o", f"{path}.cnf"], root) for root in roots]
    theirs, ours = in_turns(exports, 5)
    row("export of big-clues-200", shown(theirs), shown(ours), f"{ours / theirs:.2f}")
    theirs, ours = (export() for export in exports)
    row("its memory", f"{theirs:.0f} MiB", f"{ours:.0f} MiB", f"{ours / theirs:.2f}")


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--fresh", type=int, metavar="SEED")
    options = parser.parse_args()
    for name, puzzles in (corpus_sets() if options.fresh is None else fresh_sets(options.fresh)).items():
        (scratch / name).write_text(s.convert(puzzles))
    compileall.compile_dir(ROOT / "shikaku_sat", quiet=1)
    roots = [check_out(options.commit, scratch / "theirs"), ROOT]
    heading("work", options.commit, "this checkout", "ratio")
    for name, backend, rounds in COMPILED_ROWS:
        compare_solving(name, scratch / name, backend, roots, rounds)
    interpreted = [without_compiler(root, scratch / f"interpreted-{index}") for index, root in enumerate(roots)]
    compare_solving("with no compiler, janko", scratch / "janko", "glucose", interpreted, 5)
    compare_export(scratch / "big-clues-200", roots)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
