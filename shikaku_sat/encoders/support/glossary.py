"""A formula's labels, put into words."""

from functools import cached_property

from shikaku_sat.encoders.support.base import Boxes, Choices, Encoding, Ownership
from shikaku_sat.encoders.support.boxes import do_not_overlap, name_part
from shikaku_sat.encoders.support.variables import name_choice, name_ownership
from shikaku_sat.formula.integer import Box
from shikaku_sat.formula.labels import Label, Text
from shikaku_sat.formula.model import meaning_of, name_variable, rule_runs
from shikaku_sat.puzzle.model import Clue, Puzzle, Rectangle, name_clue


def rule_in_words(rule: Label) -> str:
    text = "constraints that the encoder does not name" if rule.text is None else str(rule.text)
    return f"for {name_clue(rule.about)}: {text}" if isinstance(rule.about, Clue) else text


def is_about(subject: object, clue: Clue) -> bool:
    """The subject of a label can be a tuple of several."""
    return clue == subject or (type(subject) is tuple and clue in subject)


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

    def rule_for_boxes(self, one: Box, other: Box) -> tuple[Text, object]:
        """That they do not overlap. A box belongs to whatever its top is about, if that is a clue or a hole."""
        owners = self.meaning(one[0]).about, self.meaning(other[0]).about
        if all(isinstance(owner, Clue) or (type(owner) is tuple and owner in self._puzzle.holes) for owner in owners):
            return do_not_overlap, owners
        return f"the boxes whose tops are the integers {one[0]} and {other[0]} do not overlap", owners

    def spell_out(self) -> None:
        """Turn the formula's labels into plain words, which are all that reaches a worker process."""
        meanings = [self.meaning(variable) for variable in range(1, self._formula.variables + 1)]
        for variable, meaning in enumerate(meanings, 1):
            # What the projection names keeps its subject that way.
            is_known = meaning == self._solution_meanings.get(variable)
            name_variable(self._formula, variable, None if is_known else meaning.text)
        for runs in rule_runs(self._formula):
            runs.reword(rule_in_words)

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
                    meanings[variable] = Label(name_ownership(clue, cell), clue)
            elif isinstance(projection, Boxes):
                for part, variable in zip(Rectangle._fields, projection.boxes[index], strict=True):
                    meanings[variable] = Label(name_part(clue, part), clue)
        return meanings
