"""The bench's plots."""

import re
from collections.abc import Mapping, Sequence
from math import ceil, floor, log10
from statistics import median
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter

from shikaku_sat.bench.report.curves import SIZE, Curve, Transition
from shikaku_sat.bench.report.series import Series
from shikaku_sat.bench.report.statistics import par2_by_seed, spread
from shikaku_sat.bench.results.lines import Measure
from shikaku_sat.drawing.charts import as_text, new_chart

# Okabe and Ito's palette, which colour-blind readers can tell apart. Seven colours against six markers
# and four dashes keep 84 lines distinct.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666666")
_MARKERS = "osD^vP"
_DASHES = ("-", "--", "-.", ":")
# More panels than this on one figure could not be read. The JSON has every curve.
_MAX_PANELS = 12
_PANELS_ACROSS = 3
# The quartiles of more lines than this run together into one grey blot.
_MAX_BANDS = 4
# In a legend.
_INCHES_FOR_A_LINE, _INCHES_PER_LETTER = 0.7, 0.075

Style = dict[str, Any]


def bench_charts(
    ranked: Sequence[Series],
    best: Sequence[Series],
    pair: Sequence[Series],
    curves: Sequence[Curve],
    transitions: Sequence[Transition],
    measure: Measure,
) -> dict[str, Figure]:
    if not ranked:
        return {}
    charts = {"cactus": _cactus(ranked, best, measure)}
    if pair:
        charts["scatter"] = _scatter(pair[0], pair[1], measure)
    for parameter in dict.fromkeys(curve.parameter for curve in curves):
        name = "scaling" if parameter == SIZE else f"hardness-{_for_a_file(parameter)}"
        charts[name] = _curves([each for each in curves if each.parameter == parameter], ranked, measure)
    for parameter in dict.fromkeys(each.parameter for each in transitions):
        own = [each for each in transitions if each.parameter == parameter]
        charts[f"transition-{_for_a_file(parameter)}"] = _transitions(own, curves, ranked, measure)
    if any(len(set(each.column("seed"))) > 1 for each in ranked):
        charts["seeds"] = _seeds(ranked, measure)
    if sized := [each for each in ranked if max(each.column("variables")) >= 0]:
        charts["sizes"] = _sizes(sized)
    return charts


def _for_a_file(parameter: str) -> str:
    return re.sub(r"[^a-zA-Z0-9]+", "-", parameter)[:40]


def _styles(ranked: Sequence[Series]) -> list[Style]:
    """A configuration looks the same in every plot. If they can, colours tell backends apart, and dashes the rest."""
    backends = [each.levels["backend"] for each in ranked]
    formulas = [(each.levels["encoding"], each.levels["presolve"]) for each in ranked]
    colours, dashes = (list(map(list(dict.fromkeys(names)).index, names)) for names in (backends, formulas))
    are_distinct = len(set(zip(colours, dashes, strict=True))) == len(ranked)
    if are_distinct and max(dashes) > 0 and 0 < max(colours) < len(_COLOURS) and max(dashes) < len(_MARKERS):
        return [_style(colour, dash, dash) for colour, dash in zip(colours, dashes, strict=True)]
    return [_style(rank, rank // len(_COLOURS), rank) for rank in range(len(ranked))]


def _style(colour: int, dash: int, marker: int) -> Style:
    return {
        "color": _COLOURS[colour % len(_COLOURS)],
        "linestyle": _DASHES[dash % len(_DASHES)],
        "linewidth": 1.2,
        "marker": _MARKERS[marker % len(_MARKERS)],
        "markersize": 4,
    }


def _legend_below(figure: Figure, lines: Mapping[int, Line2D], ranked: Sequence[Series]) -> None:
    """For the lines with these ranks. It takes as many columns as fit, and the figure grows to hold it."""
    ranks, (width, height) = sorted(lines), figure.get_size_inches()
    names = [ranked[rank].name for rank in ranks]
    column_inches = _INCHES_FOR_A_LINE + _INCHES_PER_LETTER * max(map(len, map(as_text, names)), default=0)
    columns = max(1, int(width // column_inches))
    figure.set_size_inches(max(width, column_inches), height + 0.2 * ceil(len(names) / columns))
    _legend(figure, [lines[rank] for rank in ranks], names, loc="outside lower center", ncols=columns)


def _legend(figure: Figure, lines: Sequence[Line2D], names: Sequence[str], **placing: Any) -> None:
    # Matplotlib would leave out a name that starts with an underscore, unless it is set afterwards.
    legend = figure.legend(lines, ["-"] * len(lines), fontsize=8.5, frameon=False, handlelength=3, **placing)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(as_text(name))


def _cactus(ranked: Sequence[Series], best: Sequence[Series], measure: Measure) -> Figure:
    height = max(4.6, 1 + 0.21 * (len(ranked) + len(best)))
    figure, axes = new_chart(
        f"Instances solved within a {'time' if measure.is_time else f'number of {measure.words}'}",
        "instances solved",
        measure.words,
        (10, height),
    )
    lines, names, styles = [], [], _styles(ranked)
    for rank, series in enumerate((*best, *ranked), -len(best)):
        times = sorted(max(s, measure.least) for s in series.by_instance().values() if s < 2 * series.limit)
        (line,) = axes.plot(range(1, len(times) + 1), times)
        if rank < 0:
            line.set(color="black", linewidth=2.4, alpha=0.85, zorder=1, marker="." if len(times) == 1 else "")
        else:
            marked = slice(len(times) - 1, None, -max(1, len(times) // 12)) if times else None
            line.set(**styles[rank], markevery=marked)
        lines.append(line)
        names.append(f"{series.name} ({len(times)})")
    axes.axhline(max(each.limit for each in ranked), color="#999999", linewidth=0.8)
    axes.set_yscale("log")
    axes.locator_params(axis="x", integer=True)
    axes.grid(alpha=0.3)
    _legend(figure, lines, names, loc="outside right upper", title="best PAR-2 first")
    return figure


def _scatter(first: Series, second: Series, measure: Measure) -> Figure:
    title = f"Each instance's {measure.words}; unsolved ones lie on the grey lines"
    figure, axes = new_chart(title, first.name, second.name, (6, 6))
    xs, ys = first.by_instance(), second.by_instance()
    x, y = (
        [max(measure.least, min(scores[each], series.limit)) for each in xs if each in ys]
        for scores, series in ((xs, first), (ys, second))
    )
    span = min([*x, *y, first.limit]) / 1.6, 1.6 * max(first.limit, second.limit)
    axes.plot(span, span, color="black", linewidth=0.8)
    axes.axvline(first.limit, color="#999999", linewidth=0.8)
    axes.axhline(second.limit, color="#999999", linewidth=0.8)
    axes.scatter(x, y, s=22, color=_COLOURS[0], alpha=0.7, linewidths=0)
    axes.set(xscale="log", yscale="log", xlim=span, ylim=span, aspect="equal")
    axes.title.set_fontsize(10)
    axes.grid(alpha=0.3)
    return figure


def _curves(curves: Sequence[Curve], ranked: Sequence[Series], measure: Measure) -> Figure:
    kinds = list(dict.fromkeys(curve.instances for curve in curves))
    shown = kinds[:_MAX_PANELS]
    across = 2 if len(shown) == 4 else min(len(shown), _PANELS_ACROSS)
    down = ceil(len(shown) / across)
    figure = Figure(figsize=(max(6, 3.8 * across), 0.6 + 3 * down), layout="constrained")
    omitted = f"; {len(shown)} of {len(kinds)} panels" if len(shown) < len(kinds) else ""
    what = "Median and quartiles" if len(ranked) <= _MAX_BANDS else "Median"
    figure.suptitle(f"{what}; unsolved runs count as the limit{omitted}", fontsize=10)
    lines: dict[int, Line2D] = {}
    for index, kind in enumerate(shown):
        axes = figure.add_subplot(down, across, index + 1, yscale="log", ylabel="" if index % across else measure.words)
        own = [curve for curve in curves if curve.instances == kind]
        for curve in own:
            lines |= _draw_curve(axes, curve, ranked, measure)
        _label_panel(axes, kind, own[0].parameter, own[0].points[0].x)
    _legend_below(figure, lines, ranked)
    return figure


def _transitions(
    transitions: Sequence[Transition], curves: Sequence[Curve], ranked: Sequence[Series], measure: Measure
) -> Figure:
    """For each kind of instance, the share that is solvable, above the effort that it takes to find out."""
    shown = transitions[:_PANELS_ACROSS]
    figure = Figure(figsize=(max(6, 3.8 * len(shown)), 5.6), layout="constrained")
    omitted = f"; {len(shown)} of {len(transitions)} panels" if len(shown) < len(transitions) else ""
    figure.suptitle(f"The share solvable, with the undecided shaded, and the median effort{omitted}", fontsize=10)
    lines: dict[int, Line2D] = {}
    columns = figure.subplots(2, len(shown), sharex="col", squeeze=False).T
    for transition, (above, below) in zip(shown, columns, strict=True):
        _draw_shares(above, transition)
        below.set(yscale="log", ylabel=measure.words)
        own = [curve for curve in curves if curve[:2] == transition[:2]]
        for curve in own:
            lines |= _draw_curve(below, curve, ranked, measure)
        _label_panel(below, "", transition.parameter, transition.points[0].x)
    _legend_below(figure, lines, ranked)
    return figure


def _draw_shares(axes: Axes, transition: Transition) -> None:
    xs = [point.x for point in transition.points]
    at_least = [point.solvable / point.instances for point in transition.points]
    at_most = [1 - point.unsolvable / point.instances for point in transition.points]
    axes.fill_between(xs, at_least, at_most, color="black", alpha=0.13, linewidth=0)
    axes.plot(xs, at_least, color="black", marker="o", markersize=4, linewidth=1.2)
    axes.set(ylabel="share solvable", ylim=(-0.04, 1.04))
    _label_panel(axes, transition.instances, "", xs[0])


def _draw_curve(axes: Axes, curve: Curve, ranked: Sequence[Series], measure: Measure) -> dict[int, Line2D]:
    """This gives its line, under its configuration's rank."""
    rank = [each.name for each in ranked].index(curve.configuration)
    least, limit, style = measure.least, ranked[rank].limit, _styles(ranked)[rank]
    xs = [point.x for point in curve.points]
    lower, middle, upper = (
        [max(least, min(getattr(point, quartile), limit)) for point in curve.points]
        for quartile in ("lower", "median", "upper")
    )
    if max(upper) >= limit:
        axes.axhline(limit, color="#999999", linewidth=0.8, zorder=0)
    if len(ranked) <= _MAX_BANDS:
        axes.fill_between(xs, lower, upper, color=style["color"], alpha=0.13, linewidth=0)
    return {rank: axes.plot(xs, middle, **style)[0]}


def _label_panel(axes: Axes, kind: str, parameter: str, an_x: float) -> None:
    axes.set_title(as_text(kind), fontsize=10)
    axes.set_xlabel(as_text(parameter))
    axes.locator_params(axis="x", integer=isinstance(an_x, int), nbins=6)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)


def _seeds(ranked: Sequence[Series], measure: Measure) -> Figure:
    title = "PAR-2: its 95% interval over instances (bar), and its value under each seed (dots)"
    figure, axes = new_chart(title, measure.words, "", (10, 1.8 + 0.3 * len(ranked)))
    for rank, (series, style) in enumerate(zip(ranked, _styles(ranked), strict=True)):
        low, high, *_ = spread(series)
        colour, by_seed = style["color"], par2_by_seed(series)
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
    # Within less than two powers of ten, the labels between them would run into each other.
    low, high = axes.get_xlim()
    axes.set_xlim(10 ** floor(log10(low)), 10 ** ceil(log10(high)))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="x", alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False)
    return figure
