"""Makes every instance but the examples again, from the seeds that are recorded here.

python instances/rebuild.py            # a few seconds
python instances/rebuild.py --confirm  # also finds each answer of the punched set again, which takes many minutes
"""

import argparse
import json
from pathlib import Path
from typing import Any

import shikaku_sat as s
from shikaku_sat.puzzle.identity import content_hash

HERE = Path(__file__).parent
# Side, share of 1s and seed. They were picked by CaDiCaL's time, from a tenth of a second to about a minute.
PUNCHED = {
    "solvable": [(30, 0.025, 3), (33, 0.025, 3), (33, 0.025, 11), (39, 0.025, 6), (39, 0.025, 22)],
    "unsolvable": [(27, 0.025, 3), (30, 0.025, 9), (33, 0.025, 10), (27, 0.025, 9), (39, 0.025, 4)],
}
# An answer is recorded only if both give it. They share neither a solver nor an encoding.
ROUTES = [{"backend": "cadical", "encoding": "reach"}, {"backend": "kissat", "encoding": "cover"}]


def recipes() -> dict[str, dict[str, Any]]:
    """For each file, the arguments of `generate`."""
    files = {f"unique/{grade}": board(15, 15, difficulty=grade) for grade in s.Grade}
    files |= {f"mixed/{side}x{side}": board(side, side, family="mixed") for side in (40, 80)}
    files |= {f"dominoes/{side}x{side}": board(side, side, family="dominoes") for side in (8, 12)}
    for area in 6, 12, 24:
        for side in 24, 36, 48:
            files[f"equal-area/{area}-{side}x{side}"] = board(side, side, family="equal-area", area=area)
    for rows in 8, 10, 12, 14, 16:
        files[f"bottleneck/{rows}x{2 * rows + 2}"] = board(rows, 2 * rows + 2, family="bottleneck")
    for verdict, boards in PUNCHED.items():
        for grade, (side, share, seed) in enumerate(boards, 1):
            files[f"punched/{verdict}-{grade}"] = board(side, side, family="punched", share=share, seed=seed)
    return {f"{name}.txt": arguments for name, arguments in files.items()}


def board(rows: int, cols: int, **options: Any) -> dict[str, Any]:
    return {"rows": rows, "cols": cols, "seed": 1, **options}


def confirmed_answer(puzzle: s.Puzzle) -> dict[str, Any]:
    results = [s.solve(puzzle, **route) for route in ROUTES]
    if len({result.status for result in results}) > 1 or any(result.cause for result in results):
        raise SystemExit(f"{puzzle.name}: the routes do not agree: {results}")
    by = [
        {"backend": each.backend, "encoding": each.encoding, "seconds": round(each.stats["seconds"], 2)}
        for each in results
    ]
    return {"status": results[0].status, "confirmed_by": by}


def rebuild(folder: Path, confirm: bool = False) -> None:
    path = folder / "punched" / "manifest.json"
    recorded = [] if confirm or not path.exists() else json.loads(path.read_text())["instances"]
    answers = {entry["hash"]: {key: entry[key] for key in ("status", "confirmed_by")} for entry in recorded}
    entries = []
    for name, arguments in recipes().items():
        (puzzle,) = s.generate(**arguments)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(s.convert(puzzle), newline="\n")
        if arguments.get("family") == "punched":
            digest = content_hash(puzzle)
            answer = answers.get(digest) or confirmed_answer(puzzle)
            entries.append({"file": Path(name).name, "hash": digest, "parameters": arguments, **answer})
    path.write_text(json.dumps({"format_version": 2, "instances": entries}, indent=1) + "\n", newline="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--confirm", action="store_true")
    rebuild(HERE, parser.parse_args().confirm)
