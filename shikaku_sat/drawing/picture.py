"""Pictures of puzzles, solutions, results, certificates, explanations and hints, as SVG, PNG and PDF."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from html import escape
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from shikaku_sat.drawing.charts import drawing_text
from shikaku_sat.drawing.scene import INK, MAX_PICTURE_CELLS, Panel, Scene, compose, solution_panels
from shikaku_sat.errors import CutShortError, InputError, UsageError
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.model import Puzzle, Rectangle, require_puzzle
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.limits import Limits, checked_limits
from shikaku_sat.runtime.stages import announce
from shikaku_sat.runtime.workers.pool import call
from shikaku_sat.runtime.writing import replacing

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

    def _panels(self) -> Iterable[Panel]: ...


Drawable = Puzzle | Solution | WithSolutions | Narration
# Each step is a whole board, so a page of a PDF holds few.
_PANELS_PER_PAGE = 6
# Either takes about a minute to draw.
_MAX_PAGES, _MAX_CELLS_IN_A_PDF = 2_000, 1_000_000


def save_picture(
    subjects: Drawable | Iterable[Drawable], path: StrPath, *, timeout: float | None = None, memory: int | None = None
) -> None:
    """Draw to a .svg, .png or .pdf file. Several subjects share a sheet, or get a page each in a PDF.

    `timeout` is for each subject. Raises CutShortError.
    """
    limits, kind = checked_limits(timeout, memory), picture_kind(path)
    subjects = [subjects] if isinstance(subjects, Drawable) else list(subjects)
    if not subjects:
        raise UsageError("there is nothing to draw")
    save_drawing(path, partial(_picture, _pages(subjects, kind), kind), limits.for_all(len(subjects)))


def _pages(subjects: Sequence[Drawable], kind: str) -> list[list[Panel]]:
    """Too many are refused before they are all made."""
    whole, most_cells = ("a PDF", _MAX_CELLS_IN_A_PDF) if kind == "pdf" else ("a picture", MAX_PICTURE_CELLS)
    pages: list[list[Panel]] = []
    cells = 0
    for subject in subjects:
        for index, panel in enumerate(_panels(subject)):
            if index % _PANELS_PER_PAGE == 0:
                pages.append([])
            pages[-1].append(panel)
            cells += panel.puzzle.rows * panel.puzzle.cols
            if cells > most_cells:
                raise InputError(f"{panel.puzzle.name}: {whole} holds at most {most_cells:,} cells, in all its boards")
            if kind == "pdf" and len(pages) > _MAX_PAGES:
                raise InputError(f"{panel.puzzle.name}: a PDF holds at most {_MAX_PAGES:,} pages")
    return pages


def save_drawing(path: StrPath, draw: Callable[[], bytes], limits: Limits) -> None:
    """Only this process writes, so a limit leaves no file half made."""
    try:
        drawn = call(draw, limits=limits, warm_up=None if picture_kind(path) == "svg" else _load_matplotlib)
    except CutShortError as error:
        raise CutShortError(f"{path} was not drawn: {error}", error.cause) from None
    with replacing(path) as file:
        file.write(drawn)


def _load_matplotlib() -> None:
    """The first time, this also lists the machine's fonts, which can take many seconds."""
    import_module("matplotlib.backends.backend_pdf")


def _picture(pages: Sequence[Sequence[Panel]], kind: str) -> bytes:
    if kind == "pdf":
        return pdf(map(compose, pages))
    announce("drawing")
    scene = compose([panel for page in pages for panel in page])
    if kind == "svg":
        return svg(scene).encode(errors="replace")
    file = BytesIO()
    pixels_per_cell = min(_PNG_PIXELS_PER_CELL, _LONGEST_PNG_SIDE / max(scene.width, scene.height))
    _figure(scene).savefig(file, format="png", dpi=max(4, pixels_per_cell / scene.inches_per_unit))
    return file.getvalue()


def _panels(subject: Drawable) -> Iterable[Panel]:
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


def pdf(scenes: Iterable[Scene], title: str | None = None) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages

    announce("drawing the pages")
    file, metadata = BytesIO(), {"CreationDate": None, "Title": title}
    with drawing_text(), PdfPages(file, metadata=metadata) as pages:  # type: ignore[no-untyped-call,unused-ignore]
        for scene in scenes:
            pages.savefig(_figure(scene))  # type: ignore[no-untyped-call,unused-ignore]
    return file.getvalue()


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
