"""Pictures of puzzles, solutions, results and certificates."""

from collections.abc import Iterable, Sequence
from typing import Protocol, runtime_checkable

from shikaku_sat.drawing.picture import save_panels
from shikaku_sat.drawing.scene import Panel, solution_panels
from shikaku_sat.errors import UsageError
from shikaku_sat.puzzle.model import Puzzle, Solution, require_puzzle
from shikaku_sat.runtime.files import StrPath


@runtime_checkable
class Finding(Protocol):
    """A result or a certificate."""

    @property
    def puzzle(self) -> Puzzle: ...
    @property
    def solutions(self) -> Sequence[Solution]: ...


Drawable = Puzzle | Solution | Finding


def save_picture(subjects: Drawable | Iterable[Drawable], path: StrPath) -> None:
    """Draw to a .svg, .png or .pdf file. Several subjects share a sheet, or get a page each in a PDF."""
    groups = list(map(_panels, [subjects] if isinstance(subjects, Drawable) else subjects))
    if not groups:
        raise UsageError("there is nothing to draw")
    save_panels(path, groups)


def _panels(subject: Drawable) -> list[Panel]:
    if isinstance(subject, Solution):
        return solution_panels(subject.puzzle, [subject])
    if isinstance(subject, Finding):
        panels = solution_panels(subject.puzzle, subject.solutions)
        return [panel._replace(weights=getattr(subject, "weights", None)) for panel in panels]
    require_puzzle(subject)
    return solution_panels(subject, [])
