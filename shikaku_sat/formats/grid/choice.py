"""The one place that chooses among a text's readings, or refuses to.

Elsewhere the reader only lists what the text could mean. The evidence is the clue sum: under a wrong
reading, the clues almost never add up to the board.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import PuzzleOrError, Row, adds_up
from shikaku_sat.puzzle.model import Puzzle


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


def choose(readings: Sequence[Reading], *, literal: bool, if_tied: str | None = None) -> Reading:
    """The reading whose clues add up, or else the likely one. The plainest comes first in `readings`.

    `literal` says that the user vouches for a plain grid, which settles every tie and doubt.
    """
    sound = [reading for reading in readings if reading.adds_up]
    if len(sound) > 1 and if_tied and not literal:
        return Reading([MayBeGridError(if_tied)])
    likely = [reading for reading in readings if reading.likely]
    chosen = [*sound, *likely, *readings][0]
    if chosen.doubt and not literal:
        return Reading([chosen.doubt])
    return chosen
