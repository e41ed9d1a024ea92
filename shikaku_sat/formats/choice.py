"""Choosing among the readings of a puzzle or an answer, and saying so.

For a puzzle the evidence is the clue sum, since under a wrong reading the clues almost never add up to the board. For
an answer it is that the answer is right. That evidence can also hide a mistake. So each such choice leaves a warning,
and strict reading makes none. Most readers list what a text could mean, and call `choose`. Where the readings are too
many to list, as are the ways to join blocks of lines, the reader searches for one and passes it through `guessed`.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter

from shikaku_sat.errors import InputError, InputWarning
from shikaku_sat.formats.cells import PuzzleOrError, Row, adds_up, warnings_of, with_warning
from shikaku_sat.puzzle.model import Cell, Puzzle, cell_count, relabelled
from shikaku_sat.puzzle.rules import Answer, first_violation, placement_violation

_ADVICE = "--strict turns such guesses off"


class Guess(str):
    """The warning that the clue sum chose a reading. Strict reading refuses the puzzle, unless the reading is plain."""

    how: str
    is_plain: bool


class MayBeGridError(InputError):
    """A text is refused because it is in doubt. Naming its format settles that, and each front end says how."""

    def advising(self, way: str) -> str:
        return f"{self.args[0]}. But if it is a grid as it stands, {way}"

    def __str__(self) -> str:
        return self.advising("use --format grid")


@dataclass
class Reading:
    """One thing that some lines could mean: puzzles, or what would be wrong with them."""

    found: list[PuzzleOrError]
    # Whether the layout speaks for it, so that it stands even if its clues do not add up.
    likely: bool = False
    # For any but the plainest: what it does, in words that can follow "it was read".
    how: str | None = None
    # A sign that it is a misreading, as the error with which to refuse it.
    doubt: InputError | None = None
    # For one grid: its rows of tokens, and the index of the line after it.
    rows: Sequence[Row] = field(default=(), repr=False)
    end: int = 0

    @property
    def puzzles(self) -> list[Puzzle]:
        return [each for each in self.found if isinstance(each, Puzzle)]

    @property
    def is_readable(self) -> bool:
        return len(self.puzzles) == len(self.found)

    @cached_property
    def adds_up(self) -> bool:
        return self.is_readable and all(map(adds_up, self.puzzles))

    def guessed(self, how: str) -> "Reading":
        return replace(self, found=[guessed(each, how) if isinstance(each, Puzzle) else each for each in self.found])

    def only_puzzle(self) -> Puzzle:
        """Raises the error if there is one."""
        (found,) = self.found
        if isinstance(found, InputError):
            raise found
        return found


def trying(read: Callable[..., Reading], *arguments: object) -> Reading:
    """A reading that fails is still a reading: it may be the likeliest, and then its error is the message."""
    try:
        return read(*arguments)
    except InputError as error:
        return Reading([error])


def choose(
    readings: Sequence[Reading], *, literal: bool = False, if_tied: str | None = None, is_close: bool = False
) -> Reading:
    """The reading whose clues add up, or else the likely one. The plainest comes first in `readings`.

    `literal` says that the user vouches for a plain grid, which settles every tie and doubt. `is_close` says that the
    layout hardly favours the likely reading, so that even to take that one is a guess.
    """
    sound = [reading for reading in readings if reading.adds_up]
    if len(sound) > 1 and if_tied and not literal:
        return Reading([MayBeGridError(if_tied)])
    by_layout = next((reading for reading in readings if reading.likely), readings[0])
    chosen = sound[0] if sound else by_layout
    if chosen.doubt and not literal:
        return Reading([chosen.doubt])
    if sound and chosen.how and (is_close or chosen is not by_layout):
        return chosen.guessed(chosen.how)
    if chosen is not by_layout and by_layout.how and by_layout.is_readable and not literal:
        return chosen.guessed(f"as it stands, rather than {by_layout.how}")
    return chosen


def guessed(puzzle: Puzzle, how: str, *, is_plain: bool = False) -> Puzzle:
    guess = Guess(f"it was read {how}, because the clues then add up; {_ADVICE}")
    guess.how, guess.is_plain = how, is_plain
    return with_warning(puzzle, guess)


def without_guesses(found: PuzzleOrError) -> PuzzleOrError:
    """What strict reading makes of a puzzle."""
    if isinstance(found, InputError) or not warnings_of(found):
        return found
    for guess in warnings_of(found):
        if isinstance(guess, Guess) and not guess.is_plain:
            return InputError(f"its clues add up if it is read {guess.how}, but strict reading does not guess")
    return relabelled(found, _warnings=tuple(each for each in warnings_of(found) if not isinstance(each, Guess)))


def choose_answer(readings: Iterable[Answer], puzzle: Puzzle, *, strict: bool) -> Answer:
    """Of the readings of bare numbers, with our own first.

    It is one that is a solution; or else our own, unless far more rectangles keep the rules under another.
    """
    scored: list[tuple[int, Answer]] = []
    for answer in readings:
        if strict:
            return answer
        covered: set[Cell] = set()
        legal = sum(placement_violation(puzzle, each, covered) is None for each in answer.rectangles)
        if legal == len(answer.rectangles) and len(covered) == cell_count(puzzle):
            return (
                _guessed_answer(answer, f"each rectangle as {answer.reading}", "it is then right") if scored else answer
            )
        scored.append((legal, answer))
    (ours_legal, ours), (best_legal, best) = scored[0], max(scored, key=itemgetter(0))
    # One rectangle can be legal by chance, so one wrong rectangle must not change the reading.
    if best_legal >= ours_legal + 2 and 2 * best_legal > len(ours.rectangles):
        return _guessed_answer(best, f"each rectangle as {best.reading}", "more of it is then right")
    return ours


def table_or_labels(table: Answer, read_labels: Callable[[], Answer], puzzle: Puzzle, *, strict: bool) -> Answer:
    """For numbers in the board's own shape. Plainly they are rectangles if there is a row for each clue."""
    is_plainly_a_table = len(table.rectangles) == len(puzzle.clues)
    if strict:
        return table if is_plainly_a_table else read_labels()
    if first_violation(puzzle, table) is None:
        return table
    if is_plainly_a_table:
        return _guessed_answer(read_labels(), "its numbers as labels", "as rectangles it is wrong")
    return read_labels()


def _guessed_answer(answer: Answer, how: str, why: str) -> Answer:
    return replace(answer, guess=f"the answer was read with {how}, because {why}; {_ADVICE}")


def split_guesses(answers: Sequence[Answer]) -> tuple[list[str], list[Answer]]:
    """Each guess once, and the answers without them, so that nobody is told twice."""
    guesses = dict.fromkeys(answer.guess for answer in answers if answer.guess)
    return list(guesses), [replace(answer, guess=None) for answer in answers]


def with_guesses_told(answers: Sequence[Answer]) -> list[Answer]:
    """Warns the library's caller of each guess."""
    guesses, told = split_guesses(answers)
    for guess in guesses:
        warnings.warn(guess, InputWarning, stacklevel=4)
    return told
