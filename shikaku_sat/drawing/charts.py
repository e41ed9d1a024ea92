"""What the charts of the survey and the bench share. Matplotlib is slow to load, so each function imports it."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.writing import replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def new_chart(title: str, x: str, y: str, size: tuple[float, float] = (6.4, 4.2)) -> tuple[Figure, Axes]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=size, layout="constrained")
    axes = figure.add_subplot(title=title, xlabel=as_text(x), ylabel=as_text(y))
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return figure, axes


def as_text(label: str) -> str:
    """A user's name, short and safe from Matplotlib's maths syntax."""
    printable = "".join(each if each.isprintable() else " " for each in label)
    return (printable if len(printable) <= 70 else f"{printable[:34]}…{printable[-35:]}").replace("$", r"\$")


@contextmanager
def drawing_text() -> Iterator[None]:
    from matplotlib import rc_context

    # Publishers refuse the Type 3 fonts that Matplotlib embeds by default.
    with rc_context({"pdf.fonttype": 42}), warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box, which needs no warning from deep inside Matplotlib.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def save_charts(charts: Mapping[str, Figure], folder: StrPath) -> None:
    for name, figure in charts.items():
        for kind in ("png", "svg", "pdf"):
            with replacing(Path(folder, f"{name}.{kind}")) as file, drawing_text():
                figure.savefig(file, format=kind, dpi=150)


def inline_svg(figure: Figure) -> str:
    text = io.StringIO()
    with drawing_text():
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return text.getvalue()[text.getvalue().index("<svg") :]
