"""A survey's plots."""

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure

from shikaku_sat.drawing.charts import new_chart

_BLUE = "#0072b2"


def survey_charts(survey: Mapping[str, Any], clue_sizes: Mapping[str, int]) -> dict[str, Figure]:
    """From a survey's JSON."""
    return {
        "solution-counts": _bars("Solutions per puzzle", "solutions", "puzzles", survey["solution_counts"]),
        "grades": _bars("Grades of the unique puzzles", "grade", "puzzles", survey["grades"]),
        "clue-sizes": _bars("Clue sizes", "area", "clues", clue_sizes),
        "heat-map": _heat_map(survey),
        "ambiguity-by-clue-size": _bands("mean clue size", survey["ambiguity"]["mean_clue"]),
        "ambiguity-by-density": _bands("clues per cell", survey["ambiguity"]["density"]),
    }


def _bars(title: str, x: str, y: str, heights: Mapping[str, float]) -> Figure:
    figure, axes = new_chart(title, x, y)
    axes.bar(range(len(heights)), list(heights.values()), color=_BLUE)
    axes.set_xticks(range(len(heights)), list(heights), fontsize=8 if len(heights) > 12 else 10)
    axes.grid(axis="y", alpha=0.3)
    return figure


def _bands(measure: str, relation: Mapping[str, Any]) -> Figure:
    shares = {
        f"{band['from']:.3g} to {band['to']:.3g}\n(n = {band['puzzles']})": 100 * band["ambiguous"]
        for band in relation["bands"]
    }
    return _bars(f"Ambiguity by {measure}", measure, "ambiguous puzzles (%)", shares)


def _heat_map(survey: Mapping[str, Any]) -> Figure:
    leaning = ", ".join(lean["towards"] for lean in survey["bias"] if lean["biased"])
    verdict = f"biased to the {leaning}" if leaning else "no bias found"
    figure, axes = new_chart(f"Clue positions: {verdict}", "left to right", "bottom to top", (6.4, 5))
    axes.set(xticks=[], yticks=[])
    figure.colorbar(axes.imshow(survey["heat_map"], cmap="viridis"), label="clues per cell")
    return figure
