"""The bench's plots."""

import re
from collections.abc import Sequence
from math import ceil
from statistics import median
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from shikaku_sat.bench.curves import SIZE, Curve
from shikaku_sat.bench.series import Series
from shikaku_sat.bench.uncertainty import par2_by_seed, spread
from shikaku_sat.drawing.charts import as_text, new_chart

# Okabe and Ito's palette, which colour-blind readers can tell apart. Seven colours against six markers
# and four dashes keep 84 lines distinct.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666666")
_MARKERS = "osD^vP"
_DASHES = ("-", "--", "-.", ":")
_SHORTEST = 1e-5
# More panels than this on one figure could not be read. The JSON has every curve.
_MAX_PANELS = 12
_PANELS_ACROSS = 3


def bench_charts(
    ranked: Sequence[Series], best: Sequence[Series], pair: Sequence[Series], curves: Sequence[Curve], seconds: str
) -> dict[str, Figure]:
    """`seconds` says which time this is."""
    if not ranked:
        return {}
    charts = {"cactus": _cactus(ranked, best, seconds)}
    if pair:
        charts["scatter"] = _scatter(pair[0], pair[1], seconds)
    for parameter in dict.fromkeys(curve.parameter for curve in curves):
        name = "scaling" if parameter == SIZE else "hardness-" + re.sub(r"[^a-zA-Z0-9]+", "-", parameter)[:40]
        charts[name] = _curves([each for each in curves if each.parameter == parameter], ranked, seconds)
    if any(len(set(each.column("seed"))) > 1 for each in ranked):
        charts["seeds"] = _seeds(ranked, seconds)
    if sized := [each for each in ranked if max(each.column("variables")) >= 0]:
        charts["sizes"] = _sizes(sized)
    return charts


def _style(rank: int) -> dict[str, Any]:
    """A configuration looks the same in every plot."""
    return {
        "color": _COLOURS[rank % len(_COLOURS)],
        "linestyle": _DASHES[rank // len(_COLOURS) % len(_DASHES)],
        "linewidth": 1.2,
        "marker": _MARKERS[rank % len(_MARKERS)],
        "markersize": 4,
    }


def _legend(figure: Figure, lines: Sequence[Line2D], names: Sequence[str], **placing: Any) -> None:
    # Matplotlib would leave out a name that starts with an underscore, unless it is set afterwards.
    legend = figure.legend(lines, ["-"] * len(lines), fontsize=8.5, frameon=False, handlelength=3, **placing)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(as_text(name))


def _cactus(ranked: Sequence[Series], best: Sequence[Series], seconds: str) -> Figure:
    height = max(4.6, 1 + 0.21 * (len(ranked) + len(best)))
    figure, axes = new_chart("Instances solved within a time", "instances solved", seconds, (10, height))
    lines, names = [], []
    for rank, series in enumerate((*best, *ranked), -len(best)):
        times = sorted(max(s, _SHORTEST) for s in series.by_instance().values() if s < 2 * series.timeout)
        (line,) = axes.plot(range(1, len(times) + 1), times)
        if rank < 0:
            line.set(color="black", linewidth=2.4, alpha=0.85, zorder=1, marker="." if len(times) == 1 else "")
        else:
            marked = slice(len(times) - 1, None, -max(1, len(times) // 12)) if times else None
            line.set(**_style(rank), markevery=marked)
        lines.append(line)
        names.append(f"{series.name} ({len(times)})")
    axes.axhline(max(each.timeout for each in ranked), color="#999999", linewidth=0.8)
    axes.set_yscale("log")
    axes.locator_params(axis="x", integer=True)
    axes.grid(alpha=0.3)
    _legend(figure, lines, names, loc="outside right upper", title="best PAR-2 first")
    return figure


def _scatter(first: Series, second: Series, seconds: str) -> Figure:
    title = f"Each instance's {seconds}; unsolved ones lie on the grey lines"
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


def _curves(curves: Sequence[Curve], ranked: Sequence[Series], seconds: str) -> Figure:
    kinds = list(dict.fromkeys(curve.instances for curve in curves))
    shown = kinds[:_MAX_PANELS]
    across = 2 if len(shown) == 4 else min(len(shown), _PANELS_ACROSS)
    down, legend_columns = ceil(len(shown) / across), across
    height = 0.6 + 3 * down + 0.2 * ceil(len(ranked) / legend_columns)
    figure = Figure(figsize=(max(6, 3.8 * across), height), layout="constrained")
    omitted = f"; {len(shown)} of {len(kinds)} panels" if len(shown) < len(kinds) else ""
    figure.suptitle(f"Median and quartiles; unsolved runs count as the time limit{omitted}", fontsize=10)
    rank_of = {each.name: rank for rank, each in enumerate(ranked)}
    lines: dict[int, Line2D] = {}
    for index, kind in enumerate(shown):
        axes = figure.add_subplot(down, across, index + 1, yscale="log", ylabel="" if index % across else seconds)
        own = [curve for curve in curves if curve.instances == kind]
        for curve in own:
            rank = rank_of[curve.configuration]
            lines[rank] = _draw_curve(axes, curve, ranked[rank].timeout, _style(rank))
        _label_panel(axes, kind, own)
    ranks = sorted(lines)
    names = [ranked[rank].name for rank in ranks]
    _legend(figure, [lines[rank] for rank in ranks], names, loc="outside lower center", ncols=legend_columns)
    return figure


def _draw_curve(axes: Axes, curve: Curve, timeout: float, style: dict[str, Any]) -> Line2D:
    xs = [point.x for point in curve.points]
    lower, middle, upper = (
        [max(_SHORTEST, min(getattr(point, quartile), timeout)) for point in curve.points]
        for quartile in ("lower", "median", "upper")
    )
    if max(upper) >= timeout:
        axes.axhline(timeout, color="#999999", linewidth=0.8, zorder=0)
    axes.fill_between(xs, lower, upper, color=style["color"], alpha=0.13, linewidth=0)
    return axes.plot(xs, middle, **style)[0]


def _label_panel(axes: Axes, kind: str, curves: Sequence[Curve]) -> None:
    axes.set_title(as_text(kind), fontsize=10)
    axes.set_xlabel(as_text(curves[0].parameter))
    axes.locator_params(axis="x", integer=True, nbins=6)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)


def _seeds(ranked: Sequence[Series], seconds: str) -> Figure:
    title = "PAR-2: its 95% interval over instances (bar), and its value under each seed (dots)"
    figure, axes = new_chart(title, seconds, "", (10, 1.8 + 0.3 * len(ranked)))
    for rank, series in enumerate(ranked):
        low, high, *_ = spread(series)
        colour, by_seed = _style(rank)["color"], par2_by_seed(series)
        if low is not None and high is not None:
            axes.hlines(rank, low, high, color=colour, linewidth=7, alpha=0.25)
        axes.plot(by_seed, [rank] * len(by_seed), "o", color=colour, markersize=4)
    axes.set_yticks(range(len(ranked)), [as_text(each.name) for each in ranked], fontsize=9)
    axes.set(xscale="log", ylim=(len(ranked) - 0.4, -0.6))
    axes.title.set_fontsize(10)
    axes.grid(axis="x", which="both", alpha=0.3)
    return figure


def _sizes(ranked: Sequence[Series]) -> Figure:
    size = 10, 1.8 + 0.27 * len(ranked)
    figure, axes = new_chart("Formula size: median and range over the runs", "count", "", size)
    for index, (column, shift) in enumerate((("variables", -0.16), ("constraints", 0.16))):
        counts = [[max(1, count) for count in each.column(column) if count >= 0] for each in ranked]
        places = [row + shift for row in range(len(ranked))]
        axes.hlines(places, list(map(min, counts)), list(map(max, counts)), color=_COLOURS[index], alpha=0.45)
        axes.plot(list(map(median, counts)), places, _MARKERS[index], color=_COLOURS[index], label=column, markersize=5)
    axes.set_yticks(range(len(ranked)), [as_text(each.name) for each in ranked], fontsize=9)
    axes.set(xscale="log", ylim=(len(ranked) - 0.4, -0.6))
    axes.grid(axis="x", alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False)
    return figure
