"""The bench's plots."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median
from typing import TYPE_CHECKING

from shikaku_sat.bench.series import Series
from shikaku_sat.drawing.charts import as_text, new_chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart. Seven colours against six markers
# and four dashes keep 84 lines distinct.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666666")
_MARKERS = "osD^vP"
_DASHES = ("-", "--", "-.", ":")
_SHORTEST = 1e-5


def bench_charts(ranked: Sequence[Series], best: Sequence[Series]) -> dict[str, Figure]:
    charts = {"cactus": _cactus(ranked, best)}
    if len(ranked) > 1:
        charts["scatter"] = _scatter(*ranked[:2])
    if sized := [each for each in ranked if each.variables]:
        charts["sizes"] = _sizes(sized)
    return charts


def _cactus(ranked: Sequence[Series], best: Sequence[Series]) -> Figure:
    height = max(4.6, 1 + 0.21 * (len(ranked) + len(best)))
    figure, axes = new_chart("Instances solved within a time", "instances solved", "seconds", (10, height))
    for index, series in enumerate((*best, *ranked), -len(best)):
        times = sorted(max(s, _SHORTEST) for s in series.by_instance().values() if s < 2 * series.timeout)
        (line,) = axes.plot(range(1, len(times) + 1), times, label=as_text(f"{series.name} ({len(times)})"))
        if index < 0:
            line.set(color="black", linewidth=2.4, alpha=0.85, zorder=1, marker="." if len(times) == 1 else "")
        else:
            line.set(
                color=_COLOURS[index % len(_COLOURS)],
                linestyle=_DASHES[index // len(_COLOURS) % len(_DASHES)],
                linewidth=1.2,
                marker=_MARKERS[index % len(_MARKERS)],
                markersize=4,
                markevery=slice(len(times) - 1, None, -max(1, len(times) // 12)) if times else None,
            )
    axes.axhline(max(each.timeout for each in ranked), color="#999999", linewidth=0.8)
    axes.set_yscale("log")
    axes.locator_params(axis="x", integer=True)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", fontsize=8.5, frameon=False, handlelength=3, title="best PAR-2 first")
    return figure


def _scatter(first: Series, second: Series) -> Figure:
    title = "The best two, in seconds; unsolved runs lie on the grey lines"
    figure, axes = new_chart(title, first.name, second.name, (6, 6))
    xs, ys = first.by_instance(), second.by_instance()
    x, y = (
        [max(_SHORTEST, min(scores[each], series.timeout)) for each in xs if each in ys]
        for scores, series in ((xs, first), (ys, second))
    )
    span = min([*x, *y, first.timeout]) / 1.6, 1.6 * max(first.timeout, second.timeout)
    axes.plot(span, span, color="black", linewidth=0.8)
    axes.axvline(first.timeout, color="#999999", linewidth=0.8)
    axes.axhline(second.timeout, color="#999999", linewidth=0.8)
    axes.scatter(x, y, s=22, color=_COLOURS[0], alpha=0.7, linewidths=0)
    axes.set(xscale="log", yscale="log", xlim=span, ylim=span, aspect="equal")
    axes.title.set_fontsize(10)
    axes.grid(alpha=0.3)
    return figure


def _sizes(ranked: Sequence[Series]) -> Figure:
    size = 10, 1.8 + 0.27 * len(ranked)
    figure, axes = new_chart("Formula size: median and range over the runs", "count", "", size)
    for index, (column, shift) in enumerate((("variables", -0.16), ("constraints", 0.16))):
        counts = [[max(1, count) for count in getattr(each, column)] for each in ranked]
        places = [row + shift for row in range(len(ranked))]
        axes.hlines(places, list(map(min, counts)), list(map(max, counts)), color=_COLOURS[index], alpha=0.45)
        axes.plot(list(map(median, counts)), places, _MARKERS[index], color=_COLOURS[index], label=column, markersize=5)
    axes.set_yticks(range(len(ranked)), [as_text(each.name) for each in ranked], fontsize=9)
    axes.set(xscale="log", ylim=(len(ranked) - 0.4, -0.6))
    axes.grid(axis="x", alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False)
    return figure
