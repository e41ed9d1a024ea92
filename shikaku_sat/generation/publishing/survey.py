"""Statistics of a set of puzzles, such as whether their clues lean to one side, and plots of those."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import ceil, erfc, sqrt
from statistics import StatisticsError, correlation, fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from shikaku_sat.drawing.charts import new_chart, save_charts
from shikaku_sat.errors import CutShortError, UsageError
from shikaku_sat.explaining.rating import Grade, grade_of
from shikaku_sat.puzzle.identity import twin_groups
from shikaku_sat.puzzle.model import Puzzle, cell_count, require_puzzle
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.limits import Limits, checked_limits, whole_number
from shikaku_sat.runtime.schema import Field, Outcome
from shikaku_sat.runtime.workers.parallel import in_order
from shikaku_sat.runtime.workers.pool import call
from shikaku_sat.solving.count import count

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# For all the axes together, so each is tested at a quarter of it.
SIGNIFICANCE = 0.01

# How far a point (down, right), each from -1 to 1, lies along an axis; and the axis' two ends.
_AXES: dict[str, tuple[Callable[[float, float], float], str, str]] = {
    "left-right": (lambda down, right: right, "left", "right"),
    "top-bottom": (lambda down, right: down, "top", "bottom"),
    "diagonal": (lambda down, right: (right - down) / 2, "bottom left", "top right"),
    "anti-diagonal": (lambda down, right: (right + down) / 2, "top left", "bottom right"),
}

_HEAT_MAP_SIDE = 10
_BANDS = 4
_SIZES_SHOWN = 20

_BLUE = "#0072b2"


class Lean(NamedTuple):
    axis: str
    towards: str
    # The clues' mean distance from the middle, where the edge is 1.
    offset: float
    z: float
    p: float
    biased: bool


def leans(puzzles: Sequence[Puzzle]) -> list[Lean]:
    """A sign-flip test for each axis.

    Clues within a puzzle depend on each other, so each puzzle gives one number: the offset of its
    clues' centre. With no bias, a puzzle is as likely as its mirror image, whose offset has the other sign.
    """
    centres = [_centre(puzzle) for puzzle in puzzles if puzzle.clues]
    found = []
    for axis, (along, low_end, high_end) in _AXES.items():
        offsets = [along(*centre) for centre in centres]
        spread = sqrt(sum(offset * offset for offset in offsets))
        z = sum(offsets) / spread if spread > 1e-9 else 0.0
        p = erfc(abs(z) / sqrt(2))
        mean = sum(offsets) / max(1, len(offsets))
        found.append(Lean(axis, high_end if z > 0 else low_end, mean, z, p, p < SIGNIFICANCE / len(_AXES)))
    return found


def _centre(puzzle: Puzzle) -> tuple[float, float]:
    """Measured from the centre of the open cells, so that a lopsided board is not a bias."""
    rows, cols, holes = puzzle.rows, puzzle.cols, puzzle.holes
    offsets = []
    for axis, side in enumerate((rows, cols)):
        board = (rows * cols * (side - 1) / 2 - sum(hole[axis] for hole in holes)) / (rows * cols - len(holes))
        clues = sum(clue[:2][axis] for clue in puzzle.clues) / len(puzzle.clues)
        offsets.append(2 * (clues - board) / side)
    return offsets[0], offsets[1]


class _Examined(NamedTuple):
    puzzle: Puzzle
    # None where a limit ran out.
    solutions: int | None
    # Also None for a puzzle with no solution.
    ambiguous: bool | None
    # None for a puzzle that is not unique, and where a limit ran out.
    grade: Grade | None


@dataclass(frozen=True)
class Survey(Outcome):
    puzzles: int
    solution_counts: dict[str, int]
    grades: dict[str, int]
    clue_sizes: dict[str, int]
    density: float
    heat_map: list[list[float]]
    bias: list[Lean]
    ambiguity: dict[str, dict[str, Any]]
    twins: list[list[str]]

    _to_test = "its `.solution_counts`"
    _schema = (
        Field("puzzles", int, "How many puzzles there are."),
        Field("solution_counts", dict[str, int], "How many puzzles have each number of solutions."),
        Field("grades", dict[str, int], "How many have each grade. It is `unknown` where a limit ran out."),
        Field("clue_sizes", dict[str, int], "How many clues have each number."),
        Field("density", float, "Clues per cell."),
        Field("heat_map", list[list[float]], "The density across the board, with every puzzle stretched to one size."),
        Field("bias", list[Lean], "Whether the clues lean to one side, along each axis."),
        Field("ambiguity", dict[str, Any], "How being ambiguous goes with `mean_clue` and with `density`."),
        Field("twins", list[list[str]], "The names of puzzles that are the same but for rotation and mirroring."),
    )

    def save_plots(self, folder: StrPath) -> None:
        """Each plot as PNG, SVG and PDF."""
        charts = {
            "solution-counts": _bars("Solutions per puzzle", "solutions", "puzzles", self.solution_counts),
            "grades": _bars("Grades of the unique puzzles", "grade", "puzzles", self.grades),
            "clue-sizes": _bars("Clue sizes", "area", "clues", common_sizes(self.clue_sizes)),
            "heat-map": _heat_map_chart(self),
            "ambiguity-by-clue-size": _bands("mean clue size", self.ambiguity["mean_clue"]),
            "ambiguity-by-density": _bands("clues per cell", self.ambiguity["density"]),
        }
        save_charts(charts, folder)


def survey(
    puzzles: Iterable[Puzzle], *, jobs: int = 1, timeout: float | None = None, memory: int | None = None
) -> Survey:
    """Count and grade each puzzle, within the limits for each, and sum up the set."""
    jobs = whole_number("jobs", jobs, 1)
    findings = list(in_order(partial(_examine, checked_limits(timeout, memory)), puzzles, jobs))
    if not findings:
        raise UsageError("there are no puzzles to survey")
    boards = [finding.puzzle for finding in findings]
    fewest_first = sorted(findings, key=lambda each: (each.solutions is None, each.solutions))
    counts = Counter(_count_band(each.solutions) for each in fewest_first)
    grades = Counter(finding.grade for finding in findings if finding.solutions == 1)
    sizes = Counter(area for puzzle in boards for _, _, area in puzzle.clues)
    return Survey(
        puzzles=len(findings),
        solution_counts=dict(counts),
        grades={grade.value: grades[grade] for grade in Grade} | ({"unknown": grades[None]} if grades[None] else {}),
        clue_sizes={str(area or "?"): sizes[area] for area in sorted(sizes, key=lambda a: (a is None, a))},
        density=sizes.total() / max(1, sum(map(cell_count, boards))),
        heat_map=_heat_map(boards),
        bias=leans(boards),
        ambiguity={"mean_clue": _relation(findings, _mean_clue), "density": _relation(findings, _density)},
        twins=twin_groups(boards),
    )


def common_sizes(clue_sizes: Mapping[str, int]) -> dict[str, int]:
    """The smallest sizes one by one, and the long tail together."""
    shown = [size for size in clue_sizes if size != "?"][:_SIZES_SHOWN]
    lumped: Counter[str] = Counter()
    for size, clues in clue_sizes.items():
        lumped[size if size == "?" or size in shown else f">{shown[-1]}"] += clues
    return lumped


def _examine(limits: Limits, puzzle: Puzzle) -> _Examined:
    require_puzzle(puzzle)
    counted, grade = count(puzzle, timeout=limits.timeout, memory=limits.memory), None
    if counted.count == 1:
        with suppress(CutShortError):
            grade = call(grade_of, puzzle, limits=limits)
    is_settled = counted.lower_bound > 1 or counted.count == 1
    return _Examined(puzzle, counted.count, counted.lower_bound > 1 if is_settled else None, grade)


def _count_band(solutions: int | None) -> str:
    if solutions is None:
        return "unknown"
    if solutions < 10:
        return str(solutions)
    if solutions < 100:
        return "10-99"
    return "100-999" if solutions < 1000 else "1000+"


def _mean_clue(puzzle: Puzzle) -> float:
    return cell_count(puzzle) / len(puzzle.clues)


def _density(puzzle: Puzzle) -> float:
    return len(puzzle.clues) / cell_count(puzzle)


def _heat_map(puzzles: Sequence[Puzzle]) -> list[list[float]]:
    import numpy as np

    rows = min(_HEAT_MAP_SIDE, max(puzzle.rows for puzzle in puzzles))
    cols = min(_HEAT_MAP_SIDE, max(puzzle.cols for puzzle in puzzles))

    def shares(cells: int, bins: int) -> Any:
        """How much of each cell falls in each bin. Whole cells to the nearest bin would be lopsided."""
        edges = np.linspace(0, cells, bins + 1)[:, None]
        return np.diff(np.clip(edges - np.arange(cells), 0, 1), axis=0)

    clues, room = np.zeros((rows, cols)), np.zeros((rows, cols))
    for puzzle in puzzles:
        down, across = shares(puzzle.rows, rows), shares(puzzle.cols, cols)
        clues += down[:, [c.row for c in puzzle.clues]] @ across[:, [c.col for c in puzzle.clues]].T
        room += np.outer(down.sum(axis=1), across.sum(axis=1))
        room -= down[:, [y for y, _ in puzzle.holes]] @ across[:, [x for _, x in puzzle.holes]].T
    return list(np.round(clues / np.maximum(room, 1e-9), 4).tolist())


def _relation(findings: Sequence[_Examined], measure: Callable[[Puzzle], float]) -> dict[str, Any]:
    pairs = sorted((measure(f.puzzle), f.ambiguous) for f in findings if f.ambiguous is not None and f.puzzle.clues)
    values = [value for value, _ in pairs]
    try:
        strength: float | None = correlation(values, [float(ambiguous) for _, ambiguous in pairs])
    except StatisticsError:
        strength = None
    # Bands hold about as many puzzles each, and equal values stay together.
    ends = [ceil(len(values) * band / _BANDS) for band in range(1, _BANDS + 1)]
    tops = sorted({values[end - 1] for end in ends if end})
    bands = []
    for low, high in zip([0.0, *tops], tops, strict=False):
        inside = [pair for pair in pairs if low < pair[0] <= high]
        share = fmean(ambiguous for _, ambiguous in inside)
        bands.append({"from": inside[0][0], "to": high, "puzzles": len(inside), "ambiguous": share})
    return {"correlation": strength, "bands": bands}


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


def _heat_map_chart(survey: Survey) -> Figure:
    leaning = ", ".join(lean.towards for lean in survey.bias if lean.biased)
    verdict = f"biased to the {leaning}" if leaning else "no bias found"
    figure, axes = new_chart(f"Clue positions: {verdict}", "left to right", "bottom to top", (6.4, 5))
    axes.set(xticks=[], yticks=[])
    figure.colorbar(axes.imshow(survey.heat_map, cmap="viridis"), label="clues per cell")
    return figure
