"""A formula's labels, put into words."""

from functools import cached_property

from shikaku_sat.encoders.base import Encoding
from shikaku_sat.encoders.boxes import name_part
from shikaku_sat.encoders.choices import name_choice
from shikaku_sat.encoders.projections import Boxes, Choices, Ownership
from shikaku_sat.formula.labels import Label
from shikaku_sat.formula.model import meaning_of
from shikaku_sat.puzzle.model import Clue, Puzzle, Rectangle, name_cell, name_clue


def rule_in_words(rule: Label) -> str:
    text = "constraints that the encoder does not name" if rule.text is None else str(rule.text)
    return f"for {name_clue(rule.about)}: {text}" if isinstance(rule.about, Clue) else text


class Glossary:
    """What each variable means."""

    def __init__(self, puzzle: Puzzle, encoding: Encoding) -> None:
        self._puzzle = puzzle
        self._formula, self._projection = encoding

    def meaning(self, variable: int) -> Label:
        """It always has a text."""
        text, about = meaning_of(self._formula, variable)
        if text is not None:
            return Label(str(text), about)
        if isinstance(about, Label):
            return Label(f"an auxiliary for the rule: {rule_in_words(about)}", about.about)
        return self._solution_meanings.get(variable) or Label("an auxiliary that the encoder does not name", about)

    @cached_property
    def _solution_meanings(self) -> dict[int, Label]:
        """A plugin need not name the variables that its projection explains."""
        projection, meanings = self._projection, {}
        for index, clue in enumerate(self._puzzle.clues):
            if isinstance(projection, Choices):
                for rectangle, variable in projection.variable_of[index].items():
                    meanings[variable] = Label(name_choice(clue, rectangle), clue)
            elif isinstance(projection, Ownership):
                for cell, variable in projection.variable_of[index].items():
                    meanings[variable] = Label(f"{name_clue(clue)} owns {name_cell(*cell)}", clue)
            elif isinstance(projection, Boxes):
                for part, variable in zip(Rectangle._fields, projection.boxes[index], strict=True):
                    meanings[variable] = Label(name_part(clue, part), clue)
        return meanings
