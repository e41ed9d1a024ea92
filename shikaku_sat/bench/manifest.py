"""What a set of exported formulas is: each file's hash and size, where it came from, and its known answer."""

import json
import os
from collections.abc import Mapping
from hashlib import file_digest
from pathlib import Path
from typing import Any

from shikaku_sat._version import __version__
from shikaku_sat.bench.instances import Instance
from shikaku_sat.exchange.export import Export
from shikaku_sat.runtime.writing import write_file
from shikaku_sat.solving.solve import solve

FORMAT_VERSION = 1


class Manifest:
    def __init__(self, path: str, how: Export, timeout: float | None) -> None:
        """`timeout` is for finding each answer."""
        self._path, self._timeout = path, timeout
        self._heading = {
            "format_version": FORMAT_VERSION,
            "generator": f"shikaku-sat {__version__}",
            "format": how.syntax.name,
            **how.recipe.choices(),
            "logic": how.file_options.logic,
            "seed": how.recipe.seed,
        }
        self._formulas: list[dict[str, Any]] = []

    def add(self, instance: Instance, file: Path, size: Mapping[str, int], blocked: int) -> None:
        """The formula in `file` excludes this many of the puzzle's solutions."""
        result = solve(instance.puzzle, max_solutions=blocked + 2, timeout=self._timeout)
        has_model = len(result.solutions) > blocked
        with file.open("rb") as stored:
            digest = file_digest(stored, "sha256").hexdigest()
        self._formulas.append(
            {
                "file": Path(os.path.relpath(file, os.path.dirname(self._path) or ".")).as_posix(),
                "sha256": digest,
                "bytes": file.stat().st_size,
                **size,
                "answer": "sat" if has_model else "unsat" if result.complete else "unknown",
                "status": result.status,
                **instance.description(),
            }
        )

    def save(self) -> None:
        write_file(self._path, [json.dumps(self._heading | {"formulas": self._formulas}, indent=1), "\n"])
