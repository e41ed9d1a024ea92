"""Summing up a results file."""

import os
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from shikaku_sat.bench.results import Line, read_results
from shikaku_sat.bench.series import OVERALL, Outcome, Row, Series, virtual_best
from shikaku_sat.bench.verdicts import Verdicts
from shikaku_sat.errors import Cause, InputError
from shikaku_sat.runtime.files import StrPath


@dataclass(frozen=True)
class Report:
    """`rows` come overall and then by folder, each best first and closed by the virtual best solver."""

    rows: list[Row]
    disagreements: list[str]
    warnings: list[str]
    _ranked: list[Series] = field(repr=False)
    _best: list[Series] = field(repr=False)
    _setups: list[str] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        rows = [row._asdict() for row in self.rows]
        return {"rows": rows, "disagreements": self.disagreements, "warnings": self.warnings}

    def save_csv(self, path: StrPath) -> None:
        from shikaku_sat.bench.tables import save_csv

        save_csv(self.rows, path)

    def save_html(self, path: StrPath) -> None:
        """One self-contained page."""
        from shikaku_sat.bench.charts import bench_charts
        from shikaku_sat.bench.page import save_page

        charts = bench_charts(self._ranked, self._best)
        save_page(self.rows, self.disagreements, self.warnings, charts, self._setups, path)

    def save_plots(self, folder: StrPath) -> None:
        """Each plot as PNG, SVG and PDF."""
        from shikaku_sat.bench.charts import bench_charts
        from shikaku_sat.drawing.charts import save_charts

        save_charts(bench_charts(self._ranked, self._best), folder)


def report(results: StrPath) -> Report:
    """Sum up a bench's results file."""
    series: dict[tuple[str, float, int], Series] = {}
    instances: dict[tuple[str, str], int] = {}
    seeds: dict[int, int] = {}
    machines: dict[str, None] = {}
    versions: dict[str, None] = {}
    verdicts = Verdicts()
    for line in read_results(results):
        key = _label(line), line["timeout"], line["memory"]
        own = series.get(key) or series.setdefault(key, Series(*key))
        instance = instances.setdefault((line["instance"], line["hash"]), len(instances))
        outcome = _outcome(line)
        score = line["seconds"] if outcome is Outcome.SOLVED else 2 * own.timeout
        own.add(instance, seeds.setdefault(line["seed"], len(seeds)), outcome, score)
        if line["variables"] is not None and line["constraints"] is not None:
            own.variables.append(line["variables"])
            own.constraints.append(line["constraints"])
        verdicts.add(line, own.name)
        machines[_described(line.get("machine"))] = versions[_described(line.get("versions"))] = None
    if not series:
        raise InputError(f"{results}: it holds no results")
    limits = list(dict.fromkeys(each.limits for each in series.values()))
    best = [virtual_best([each for each in series.values() if each.limits == pair]) for pair in limits]
    if len(limits) > 1:
        for each in (*series.values(), *best):
            each.name += f" [{each.timeout:g} s, {each.limits[1]} MiB]"
    folder_of = [_folder(name) for name, _ in instances]
    rows = sorted((row for each in series.values() for row in each.rows(folder_of)), key=lambda row: row.par2)
    rows += [row for each in best for row in each.rows(folder_of)]
    rows.sort(key=lambda row: (row.folder != OVERALL, row.folder))
    doubts = {
        "the runs were made under different limits, and are shown apart": len(limits) > 1,
        "configurations have different numbers of runs, so their scores do not compare": (
            len({len(each.scores) for each in series.values()}) > 1
        ),
        "an instance changed between runs; each version counts as an instance": (
            len({name for name, _ in instances}) < len(instances)
        ),
        f"the runs come from {len(machines)} machines": len(machines) > 1,
    }
    ranked = sorted(series.values(), key=lambda each: fmean(each.scores))
    setups = [f"limits: {timeout:g} s, {memory} MiB" for timeout, memory in limits] + [*machines, *versions]
    return Report(rows, verdicts.disagreements(), [text for text, so in doubts.items() if so], ranked, best, setups)


def _label(line: Line) -> str:
    if line["encoding"] == "auto":
        return str(line["backend"])
    parts = (line["backend"], line["encoding"], line["cardinality"], "presolve" if line["presolve"] else None)
    return " / ".join(filter(None, parts))


def _outcome(line: Line) -> Outcome:
    if line["cause"] is None:
        return Outcome.SOLVED
    return {Cause.TIMEOUT: Outcome.TIMEOUT, Cause.MEMORY: Outcome.MEMORY}.get(line["cause"], Outcome.ERROR)


def _folder(name: str) -> str:
    return "links/" if "://" in name else os.path.join(os.path.dirname(name) or ".", "")


def _described(facts: object) -> str:
    return ", ".join(f"{key}: {value}" for key, value in facts.items() if value) if isinstance(facts, dict) else ""
