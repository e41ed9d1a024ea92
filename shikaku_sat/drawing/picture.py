"""Pictures of puzzles, solutions, results, certificates, explanations and hints, as SVG, PNG and PDF."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from shikaku_sat.drawing.charts import drawing_text
from shikaku_sat.drawing.scene import INK, Panel, Scene, compose, solution_panels
from shikaku_sat.errors import UsageError
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.model import Puzzle, Rectangle, require_puzzle
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.writing import replacing, write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PIXELS_PER_CELL = 36
# A PNG cannot be enlarged, so it gets more. A large board gets fewer, to keep the image within this many on a side.
_PNG_PIXELS_PER_CELL, _LONGEST_PNG_SIDE = 80, 8000
# From the middle of a digit down to its baseline, in font sizes.
_BASELINE = 0.36


@runtime_checkable
class WithSolutions(Protocol):
    """A result or a certificate."""

    @property
    def puzzle(self) -> Puzzle: ...
    @property
    def solutions(self) -> Sequence[Solution]: ...


@runtime_checkable
class Narration(Protocol):
    """An explanation or a hint."""

    def _panels(self) -> list[Panel]: ...


Drawable = Puzzle | Solution | WithSolutions | Narration
# Each step is a whole board, so a page of a PDF holds few.
_PANELS_PER_PAGE = 6


def save_picture(subjects: Drawable | Iterable[Drawable], path: StrPath) -> None:
    """Draw to a .svg, .png or .pdf file. Several subjects share a sheet, or get a page each in a PDF."""
    groups = []
    for panels in map(_panels, [subjects] if isinstance(subjects, Drawable) else subjects):
        groups += [panels[start : start + _PANELS_PER_PAGE] for start in range(0, len(panels), _PANELS_PER_PAGE)]
    if not groups:
        raise UsageError("there is nothing to draw")
    kind = picture_kind(path)
    if kind == "pdf":
        save_pages(path, map(compose, groups))
        return
    scene = compose([panel for group in groups for panel in group])
    if kind == "svg":
        write_file(path, [svg(scene)])
        return
    with replacing(path) as file:
        pixels_per_cell = min(_PNG_PIXELS_PER_CELL, _LONGEST_PNG_SIDE / max(scene.width, scene.height))
        _figure(scene).savefig(file, format="png", dpi=max(4, pixels_per_cell / scene.inches_per_unit))


def _panels(subject: Drawable) -> list[Panel]:
    if isinstance(subject, Narration):
        return subject._panels()
    if isinstance(subject, Solution):
        return solution_panels(subject.puzzle, [subject])
    if isinstance(subject, WithSolutions):
        panels = solution_panels(subject.puzzle, subject.solutions)
        return [panel._replace(weights=getattr(subject, "weights", None)) for panel in panels]
    require_puzzle(subject)
    return solution_panels(subject, [])


def picture_kind(path: StrPath) -> str:
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in ("svg", "png", "pdf"):
        raise UsageError(f"cannot tell what kind of picture {str(path)!r} is; end it in .svg, .png or .pdf")
    return kind


def save_pages(path: StrPath, scenes: Iterable[Scene], title: str | None = None) -> None:
    from matplotlib.backends.backend_pdf import PdfPages

    metadata = {"CreationDate": None, "Title": title}
    with replacing(path) as file, drawing_text(), PdfPages(file, metadata=metadata) as pages:  # type: ignore[no-untyped-call,unused-ignore]
        for scene in scenes:
            pages.savefig(_figure(scene))  # type: ignore[no-untyped-call,unused-ignore]


def missing_glyphs(text: str) -> str:
    from matplotlib.font_manager import FontProperties, findfont, get_font

    known = get_font(findfont(FontProperties())).get_charmap()
    return "".join(each for each in dict.fromkeys(text) if ord(each) not in known)


def solutions_svg(puzzle: Puzzle, solutions: Sequence[Sequence[Rectangle]]) -> str:
    return svg(compose(solution_panels(puzzle, solutions)))


def svg(scene: Scene) -> str:
    width, height = scene.width, scene.height
    title = escape(re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", scene.title))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {_at(width, height)}" '
        f'width="{_at(width)}" height="{_at(height)}"><title>{title}</title>',
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for x, y, across, down, colour in scene.patches:
        parts.append(f'<path d="M{_at(x, y)}h{_at(across)}v{_at(down)}h{_at(-across)}z" fill="{colour}"/>')
    for segments, thickness, colour in scene.strokes:
        path = "".join(f"M{_at(x0, y0)}L{_at(x1, y1)}" for x0, y0, x1, y1 in segments)
        parts.append(f'<path d="{path}" stroke="{colour}" stroke-width="{_at(thickness)}" stroke-linecap="square"/>')
    parts.append(f'<g font-family="Helvetica, Arial, sans-serif" text-anchor="middle" fill="{INK}">')
    for x, y, text, size, colour, _ in scene.labels:
        fill = "" if colour == INK else f' fill="{colour}"'
        parts.append(f'<text x="{_at(x)}" y="{_at(y + _BASELINE * size)}" font-size="{_at(size)}"{fill}>{text}</text>')
    for x, y, text, size, *_ in scene.captions:
        parts.append(
            f'<text x="{_at(x)}" y="{_at(y)}" font-size="{_at(size)}" text-anchor="start">{escape(text)}</text>'
        )
    return "\n".join([*parts, "</g></svg>\n"])


def _at(*lengths: float) -> str:
    return " ".join(f"{round(length * _PIXELS_PER_CELL, 1):g}" for length in lengths)


def _figure(scene: Scene) -> "Figure":
    from matplotlib.collections import LineCollection, PathCollection, PolyCollection
    from matplotlib.figure import Figure
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    figure = Figure(figsize=(scene.width * scene.inches_per_unit, scene.height * scene.inches_per_unit))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, scene.width), ylim=(scene.height, 0))
    axes.set_axis_off()
    outlines = [[(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h, _ in scene.patches]
    axes.add_collection(PolyCollection(outlines, facecolors=[p.colour for p in scene.patches], linewidths=0, zorder=0))
    for segments, thickness, colour in scene.strokes:
        lines = [[(x0, y0), (x1, y1)] for x0, y0, x1, y1 in segments]
        points = thickness * scene.inches_per_unit * 72
        axes.add_collection(LineCollection(lines, colors=colour, linewidths=points, capstyle="projecting"))
    # Outlines in one collection draw far faster than a text object for each clue.
    glyphs = {}
    for text, size, is_turned in {(label.text, label.size, label.is_turned) for label in scene.labels}:
        glyph = TextPath((0, 0), text, size=100)
        centred = Affine2D().translate(-glyph.get_extents().intervalx.mean(), -100 * _BASELINE)
        glyphs[text, size, is_turned] = glyph.transformed(
            centred.rotate_deg(90 if is_turned else 0).scale(size / 100, -size / 100)
        )
    paths = [
        glyphs[label.text, label.size, label.is_turned].transformed(Affine2D().translate(label.x, label.y))
        for label in scene.labels
    ]
    inks = [label.colour for label in scene.labels]
    axes.add_collection(PathCollection(paths, facecolors=inks, linewidths=0, zorder=3), autolim=False)
    for x, y, text, size, align, is_bold, is_turned in scene.captions:
        font = {"size": size * scene.inches_per_unit * 72, "weight": "bold" if is_bold else "normal"}
        axes.text(x, y, text, font, ha=align, rotation=90 if is_turned else 0, rotation_mode="anchor", parse_math=False)
    return figure
