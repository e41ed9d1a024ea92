"""An encoding with its legend, from any encoder."""

from shikaku_sat.encoders.base import Encoder, Encoding
from shikaku_sat.encoders.notes import AnnotatingEncoder, ownership_names
from shikaku_sat.encoders.projections import Boxes, Choices, Ownership, Projection
from shikaku_sat.formula.legend import Legend
from shikaku_sat.puzzle.candidates import Candidates
from shikaku_sat.puzzle.model import Puzzle, Rectangle, name_clue, name_rectangle


def encode_annotated(encoder: Encoder, puzzle: Puzzle, candidates: Candidates, legend: Legend) -> Encoding:
    """Afterwards every variable has a name and every constraint a rule. Of a plugin, only the projection is known."""
    if isinstance(encoder, AnnotatingEncoder):
        encoding = encoder.encode(puzzle, candidates, legend)
    else:
        encoding = encoder.encode(puzzle, candidates)
    legend.names |= _solution_names(puzzle, encoding.projection)
    for variable in range(1, encoding.formula.variables + 1):
        legend.names.setdefault(variable, "an auxiliary that the encoder does not name")
    legend.note(encoding.formula, "constraints that the encoder does not name")
    return encoding


def _solution_names(puzzle: Puzzle, projection: Projection) -> dict[int, str]:
    names = {}
    for index, clue in enumerate(puzzle.clues):
        if isinstance(projection, Choices):
            for rectangle, variable in projection.variable_of[index].items():
                names[variable] = f"{name_clue(clue)} takes {name_rectangle(rectangle)}"
        elif isinstance(projection, Ownership):
            names |= ownership_names(clue, projection.variable_of[index])
        elif isinstance(projection, Boxes):
            for part, variable in zip(Rectangle._fields, projection.boxes[index], strict=True):
                names[variable] = f"the {part} of the box of {name_clue(clue)}"
    return names
