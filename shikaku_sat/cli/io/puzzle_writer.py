"""Writing the puzzles that a command makes or converts."""

import json
from collections.abc import Callable, Sequence

from shikaku_sat.cli.io.outputs import Folder, check_outputs, destination, emit, is_folder
from shikaku_sat.cli.io.streams import Exit, shows_boxes
from shikaku_sat.drawing import box
from shikaku_sat.errors import InputError, UsageError
from shikaku_sat.exchange.convert import convert
from shikaku_sat.formats.cells import adds_up, attempt
from shikaku_sat.formats.reading import read_text
from shikaku_sat.formats.registry import WRITERS
from shikaku_sat.puzzle.model import Puzzle
from shikaku_sat.runtime.files import read_file
from shikaku_sat.runtime.limits import NO_LIMITS, Limits
from shikaku_sat.runtime.writing import format_named_by

_SUFFIXES = {"csv": ".csv", "json": ".json"}
_PARTED_BY_BLANK_LINES = ("grid", "csv", "box")


class PuzzleWriter:
    """Takes puzzles one by one. `finish` keeps those taken so far, however the job ended."""

    def __init__(
        self,
        to: str | None,
        as_json: bool,
        output: str | None,
        picture: str | None,
        sources: Sequence[str],
        streams: bool = False,
        keeps_labels: bool = False,
    ) -> None:
        """It `streams` puzzles that are slow to make: they are printed as they come.

        If it `keeps_labels`, a grid has its title, author and id above it.
        """
        if as_json and to not in (None, "json"):
            raise UsageError(f"--json does not go with --to {to}")
        by_suffix = format_named_by(output)
        self._to = "json" if as_json else to or (by_suffix if by_suffix in WRITERS else "grid")
        self._output, self._picture = None if output == "-" else output, picture
        self._keeps_labels = keeps_labels and self._to in ("grid", "csv")
        self._silent = bool(picture) and not (to or as_json or output)
        self._streaming = streams and not (self._output or self._silent)
        convert([], self._to)
        if is_folder(output):
            check_outputs(sources, picture=picture, folder=output)
        else:
            check_outputs(sources, (output, self._to), picture=picture)
        suffix = _SUFFIXES.get(self._to, ".txt")
        self._folder = Folder(str(output), suffix, sources) if is_folder(output) else None
        self._puzzles: list[Puzzle] = []
        self._texts: list[str] = []

    def add(self, puzzle: Puzzle, as_json: Callable[[Puzzle], object] | None = None, prefix: str = "") -> None:
        """`as_json` gives more than the puzzle's own JSON. In a folder, its file's name starts with the `prefix`."""
        text = json.dumps(as_json(puzzle)) + "\n" if as_json and self._to == "json" else self._text([puzzle])
        if self._keeps_labels:
            text = _labelled(text, puzzle, is_csv=self._to == "csv")
        gap = "\n" if self._puzzles and self._to in _PARTED_BY_BLANK_LINES else ""
        if self._folder:
            # Even a file of the same board may have more in it, such as notes or a solution.
            self._folder.write(puzzle, [text], lambda path: attempt(read_file, path) == text, prefix)
        elif self._streaming:
            emit(None, [gap + text])
        elif not self._silent:
            self._texts.append(gap + text)
        self._puzzles.append(puzzle)

    def _text(self, puzzles: Sequence[Puzzle]) -> str:
        if self._to == "box" and not self._output and not shows_boxes():
            return box.write(puzzles, ascii_only=True)
        return convert(puzzles, self._to)

    def finish(self, code: Exit, limits: Limits = NO_LIMITS) -> None:
        """`code` says how the job ended. The limits are for the picture."""
        if self._folder:
            self._folder.finish(code)
        if self._texts:
            # Neighbours whose clues do not add up might read back as one grid, unless written together.
            may_run_together = self._to in _PARTED_BY_BLANK_LINES and not all(map(adds_up, self._puzzles))
            texts = [self._text(self._puzzles)] if may_run_together else self._texts
            emit(self._output and destination(self._output, code), texts)
        if self._picture and self._puzzles:
            from shikaku_sat import save_picture

            save_picture(self._puzzles, destination(self._picture, code), timeout=limits.timeout, memory=limits.memory)


def _labelled(grid: str, puzzle: Puzzle, is_csv: bool) -> str:
    labels = {"Title": puzzle.title, "Author": puzzle.author, "ID": puzzle.id}
    lines = [f"{word}: {' '.join(str(text).split())}" for word, text in labels.items() if text not in (None, "")]
    if is_csv:
        lines = ['"' + line.replace('"', '""') + '"' for line in lines]
    text = "\n".join([*lines, "", grid]) if lines else grid
    if list(read_text(text)) != [puzzle]:
        raise InputError(f"{puzzle.name}: its title or author would be misread above a grid; add --to json")
    return text
