"""How our own encoders say what they are stating, for `export --annotate`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from shikaku_sat.encoders.base import Encoder, Encoding
from shikaku_sat.formula.legend import Legend
from shikaku_sat.formula.model import Formula
from shikaku_sat.puzzle.model import Cell, Clue, name_cell, name_clue

# Says which rule the constraints that were just added state.
Note = Callable[[str], None]


@dataclass(frozen=True)
class AnnotatingEncoder(Encoder):
    """One of our own. Its `encode` also takes a legend to fill in."""

    encode: Callable[..., Encoding] = field()
    shapes: bool = True


def _no_note(rule: str) -> None:
    pass


def notes_on(clue: Clue, formula: Formula, legend: Legend | None) -> Note:
    if legend is None:
        return _no_note
    return lambda rule: legend.note(formula, f"for {name_clue(clue)}: {rule}")


def ownership_names(clue: Clue, variable_of: Mapping[Cell, int]) -> dict[int, str]:
    return {variable: f"{name_clue(clue)} owns {name_cell(*cell)}" for cell, variable in variable_of.items()}
