"""What a set of exported formulas is: each file's hash and size, where it came from, and its known answer."""

import json
import os
from collections.abc import Mapping
from hashlib import file_digest
from pathlib import Path
from typing import Any, NamedTuple

from shikaku_sat._version import __version__
from shikaku_sat.bench.instances import Instance
from shikaku_sat.exchange.export import Export
from shikaku_sat.formula.file_options import Answer
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.writing import write_file
from shikaku_sat.solving.result import StatusName
from shikaku_sat.solving.solve import solve

# Version 1 lacks `logic` and `scramble`, and cannot list instances in place of formulas.
FORMAT_VERSION = 2


class Verdict(NamedTuple):
    # Of the formula, and of the puzzle.
    answer: Answer
    status: StatusName


class Manifest:
    def __init__(self, how: Export, timeout: float | None) -> None:
        """`timeout` is for finding each answer."""
        self._timeout = timeout
        self._heading = {
            "format_version": FORMAT_VERSION,
            "generator": f"shikaku-sat {__version__}",
            "format": how.syntax.name,
            **how.recipe.choices(),
            "logic": how.file_options.logic,
            "seed": how.recipe.seed,
            "scramble": how.recipe.scramble,
        }
        self.formulas: dict[Path, dict[str, Any]] = {}

    def verdict_on(self, puzzle: Puzzle, blocked: int) -> Verdict:
        """For a formula that excludes this many of the puzzle's solutions."""
        result = solve(puzzle, max_solutions=blocked + 2, timeout=self._timeout)
        if len(result.solutions) > blocked:
            return Verdict("sat", result.status)
        return Verdict("unsat" if result.complete else "unknown", result.status)

    def add(self, instance: Instance, file: Path, size: Mapping[str, int], verdict: Verdict) -> None:
        with file.open("rb") as stored:
            digest = file_digest(stored, "sha256").hexdigest()
        stored_as = {"sha256": digest, "bytes": file.stat().st_size}
        self.formulas[file] = {**stored_as, **size, **verdict._asdict(), **instance.description()}

    def save(self, path: str, moved: Mapping[Path, Path]) -> None:
        """`moved` has the new name of any file that has moved since it was added."""
        formulas = []
        for file, facts in self.formulas.items():
            relative = os.path.relpath(moved.get(file, file), os.path.dirname(path) or ".")
            formulas.append({"file": Path(relative).as_posix(), **facts})
        write_file(path, [json.dumps(self._heading | {"formulas": formulas}, indent=1), "\n"])
