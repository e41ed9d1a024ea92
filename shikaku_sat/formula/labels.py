"""What a formula's variables mean, and which rule made each run of its constraints."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from shikaku_sat.runtime.arrays import enlarged, ints, room_after

# Words, or a function that gives them. A function is called only when someone reads the label.
Text: TypeAlias = "str | Callable[[Any], Any] | None"


class Label(NamedTuple):
    # None if the encoder did not say.
    text: str | None
    # What the encoder said it is about, such as a clue or a tuple of them. For an auxiliary, it is the rule's label.
    about: object = None


class Runs:
    """Labels for a sequence of things. Each holds from its start up to the start of the next."""

    def __init__(self) -> None:
        self.starts = ints(64)
        self.texts: list[Text] = [None]
        self.subjects: list[object] = [None]

    def begin(self, start: int, text: Text, about: object) -> None:
        """It replaces any runs from `start` on, such as one that turned out to be empty."""
        count = len(self.texts)
        while self.starts[count - 1] > start:
            self.texts.pop()
            self.subjects.pop()
            count -= 1
        if self.starts[count - 1] == start:
            self.texts[count - 1], self.subjects[count - 1] = text, about
            return
        if count == len(self.starts):
            self.starts = enlarged(self.starts, room_after(count))
        self.starts[count] = start
        self.texts.append(text)
        self.subjects.append(about)

    def begin_like(self, start: int, other: "Runs", run: int) -> None:
        """Begin a run with the label that this run of the other has."""
        self.begin(start, other.texts[run], other.subjects[run])

    def name_group(self, group: range, name: Text, about: object) -> None:
        """Label these positions, and none after them."""
        self.begin(group.start, name, about)
        self.begin(group.stop, None, None)

    def copy(self) -> "Runs":
        copied = Runs()
        copied.starts = enlarged(self.starts, len(self.starts))
        copied.texts, copied.subjects = self.texts.copy(), self.subjects.copy()
        return copied

    def latest(self) -> tuple[Text, object]:
        """The text and the subject that hold for what comes next."""
        last = len(self.texts) - 1
        return self.texts[last], self.subjects[last]

    def reword(self, wording: Callable[[Label], str]) -> None:
        """Replace each rule by plain words."""
        for run in range(len(self.texts)):
            self.texts[run], self.subjects[run] = wording(self.rule(run)), None

    def __reduce__(self) -> tuple[Any, ...]:
        """Only plain words are kept, since a function or a subject may not pickle."""
        return _unpickled, (self.words(),)

    def words(self) -> list[tuple[int, str | None]]:
        """Each run's start, and its text if that is plain words."""
        return [(self.starts[run], text if isinstance(text, str) else None) for run, text in enumerate(self.texts)]

    def run_at(self, position: int) -> int:
        return bisect_right(self.starts, position, 0, len(self.texts)) - 1

    def end_of(self, run: int, length: int) -> int:
        """Where the run ends, in a sequence of this length."""
        return min(self.starts[run + 1], length) if run + 1 < len(self.texts) else length

    def spans(self, length: int) -> Iterator[tuple[int, range]]:
        """Each run that is not empty, with its positions."""
        for run in range(len(self.texts)):
            if positions := range(self.starts[run], self.end_of(run, length)):
                yield run, positions

    def about(self, run: int) -> object:
        return self.subjects[run]

    def rule(self, run: int) -> Label:
        """The label of a run of constraints. A function is given what the rule is about."""
        text, about = self.texts[run], self.subjects[run]
        return Label(text(about) if callable(text) else text, about)

    def meaning(self, position: int) -> Label:
        """The label of a variable. A function is given its place in its group, and gives words or a whole label."""
        run = self.run_at(position)
        text = self.texts[run]
        said = text(position - self.starts[run]) if callable(text) else text
        return said if isinstance(said, Label) else Label(said, self.subjects[run])


def _unpickled(words: list[tuple[int, str | None]]) -> Runs:
    runs = Runs()
    for start, text in words:
        runs.begin(start, text, None)
    return runs


def shuffled_order(length: int, seed: int, runs: Runs) -> tuple[list[int], Runs]:
    """Positions in a random order, and their labels in that order."""
    from random import Random

    order, moved = Random(seed).sample(range(length), length), Runs()
    run_of = ints(length)
    for run, positions in runs.spans(length):
        for position in positions:
            run_of[position] = run
    for position, before in enumerate(order):
        moved.begin_like(position, runs, run_of[before])
    return order, moved
