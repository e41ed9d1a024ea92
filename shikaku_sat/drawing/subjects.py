"""Pictures of puzzles, solutions, results, certificates, explanations and hints."""

from collections.abc import Iterable, Sequence
from typing import Protocol, runtime_checkable

from shikaku_sat.drawing.picture import save_panels
from shikaku_sat.drawing.scene import Panel, solution_panels
from shikaku_sat.errors import UsageError
from shikaku_sat.puzzle.model import Puzzle, Solution, require_puzzle
from shikaku_sat.runtime.files import StrPath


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
    save_panels(path, groups)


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
