"""Writing the puzzles that a command makes or converts."""

import json
from collections.abc import Callable, Sequence

from shikaku_sat.cli.outputs import Folder, check_outputs, emit, format_suffix, is_folder
from shikaku_sat.cli.streams import shows_boxes
from shikaku_sat.cli.terminal import warn
from shikaku_sat.errors import UsageError
from shikaku_sat.exchange.convert import convert
from shikaku_sat.formats import box
from shikaku_sat.formats.cells import adds_up
from shikaku_sat.puzzle.model import Puzzle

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
    ) -> None:
        """It `streams` puzzles that are slow to make: they are printed as they come."""
        if as_json and to not in (None, "json"):
            raise UsageError(f"--json does not go with --to {to}")
        by_suffix = {suffix: name for name, suffix in _SUFFIXES.items()}.get(format_suffix(output))
        self._to = "json" if as_json else to or by_suffix or "grid"
        self._output, self._picture = None if output == "-" else output, picture
        self._silent = bool(picture) and not (to or as_json or output)
        self._streaming = streams and not (self._output or self._silent)
        convert([], self._to)
        if format_suffix(output) in (".svg", ".png", ".pdf"):
            warn(f"warning: {output} will hold text; for a picture, use --picture")
        if format_suffix(output) == ".jsonl" and not (to or as_json):
            warn(f"warning: {output} will hold grids; for JSON, add --json")
        if is_folder(output):
            check_outputs(sources, picture=picture, folder=output)
        else:
            check_outputs(sources, output, picture=picture)
        suffix = _SUFFIXES.get(self._to, ".txt")
        self._folder = Folder(str(output), suffix, sources) if is_folder(output) else None
        self._puzzles: list[Puzzle] = []
        self._texts: list[str] = []

    def add(self, puzzle: Puzzle, as_json: Callable[[Puzzle], object] | None = None) -> None:
        """`as_json` gives more than the puzzle's own JSON."""
        text = json.dumps(as_json(puzzle)) + "\n" if as_json and self._to == "json" else self._text([puzzle])
        gap = "\n" if self._puzzles and self._to in _PARTED_BY_BLANK_LINES else ""
        if self._folder:
            self._folder.write(puzzle.name, [text])
        elif self._streaming:
            emit(None, [gap + text])
        elif not self._silent:
            self._texts.append(gap + text)
        self._puzzles.append(puzzle)

    def _text(self, puzzles: Sequence[Puzzle]) -> str:
        if self._to == "box" and not self._output and not shows_boxes():
            return box.write(puzzles, ascii_only=True)
        return convert(puzzles, self._to)

    def finish(self) -> None:
        if self._texts:
            # Neighbours whose clues do not add up might read back as one grid, unless written together.
            emit(self._output, self._texts if all(map(adds_up, self._puzzles)) else [self._text(self._puzzles)])
        if self._picture and self._puzzles:
            from shikaku_sat import save_picture

            save_picture(self._puzzles, self._picture)
