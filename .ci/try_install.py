"""Use an installed shikaku-sat away from the checkout, on any system. The argument is the core that it should have."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.resources import files
from pathlib import Path

EXPECTED_OUTPUT = {
    "--version": f"core: {sys.argv[1]}",
    "solve puzzle.txt": "unique",
    "solve puzzle.txt --backend glucose --timeout 60": "unique",
    "solve puzzle.txt --backend z3": "unique",
    "prove puzzle.txt --method weights -o certificate": "verified",
    "export puzzle.txt": "p cnf",
    "bench puzzle.txt -o results.jsonl --html report.html": "virtual best",
    "solve puzzle.txt --backend cpsat": "install the cpsat extra",
    "serve": "install the service extra",
}

command = shutil.which("shikaku-sat", path=sysconfig.get_path("scripts"))
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "puzzle.txt").write_text("4 . 2\n. . .\n")
    for arguments, expected in EXPECTED_OUTPUT.items():
        done = subprocess.run([command, *arguments.split()], cwd=folder, capture_output=True, timeout=300)
        if expected.encode() not in done.stdout + done.stderr:
            sys.exit(f"shikaku-sat {arguments} did not say {expected!r}: {done}")
for data in ("service/static/index.html", "service/static/board/view.js", "backends/pysat/options.json"):
    if not files("shikaku_sat").joinpath(data).is_file():
        sys.exit(f"{data} was not installed")
print(f"the {sys.argv[1]} install works")
