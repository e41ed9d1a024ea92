"""Pictures of puzzles, solutions, results and certificates."""

from collections.abc import Iterable

from shikaku_sat.errors import UsageError
from shikaku_sat.exchange.certificate import Certificate
from shikaku_sat.formats.files import StrPath
from shikaku_sat.formats.picture import save_panels
from shikaku_sat.formats.scene import Panel, solution_panels
from shikaku_sat.puzzle.model import Puzzle, Solution, require_puzzle
from shikaku_sat.solving.result import Result

Drawable = Puzzle | Solution | Result | Certificate


def save_picture(subjects: Drawable | Iterable[Drawable], path: StrPath) -> None:
    """Draw to a .svg, .png or .pdf file. Several subjects share a sheet, or get a page each in a PDF."""
    groups = list(map(_panels, [subjects] if isinstance(subjects, Drawable) else subjects))
    if not groups:
        raise UsageError("there is nothing to draw")
    save_panels(path, groups)


def _panels(subject: Drawable) -> list[Panel]:
    if isinstance(subject, Certificate) and subject.weights:
        return [Panel(subject.puzzle, subject.solutions[0] if subject.solutions else (), weights=subject.weights)]
    if isinstance(subject, Result | Certificate):
        return solution_panels(subject.puzzle, subject.solutions)
    if isinstance(subject, Solution):
        return solution_panels(subject.puzzle, [subject])
    require_puzzle(subject)
    return solution_panels(subject, [])
