"""What `export` does about a whole set: it picks the instances, and lists them in a manifest and a table."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from shikaku_sat.bench.known_answers import known_answers
from shikaku_sat.bench.manifest import Known, Manifest
from shikaku_sat.cli.batch import Batch
from shikaku_sat.cli.exits import Exit
from shikaku_sat.cli.outputs import destination
from shikaku_sat.cli.terminal import warn
from shikaku_sat.errors import InputError, UsageError
from shikaku_sat.exchange.export import Export
from shikaku_sat.formats.sources import MANIFEST, is_our_manifest
from shikaku_sat.puzzle.identity import content_hash
from shikaku_sat.puzzle.model import Puzzle, plural
from shikaku_sat.runtime.limits import Limits, whole_number
from shikaku_sat.runtime.writing import starts_with, write_file

if TYPE_CHECKING:
    from shikaku_sat.bench.submission import Results

# It lies beside the manifest.
_TABLE = "table.tex"


class Choice(NamedTuple):
    """The options that take answers and times from a bench."""

    results: str | None
    pick: int | None
    seconds: str | None
    reference: str | None
    uniqueness: bool

    @property
    def picks(self) -> bool:
        return self.pick is not None or self.seconds is not None

    def check(self) -> None:
        if self.results is None and (self.picks or self.reference is not None):
            raise UsageError("--pick, --seconds and --reference go by the times of a bench; add --results FILE")
        if self.pick is not None:
            whole_number("pick", self.pick, 1)

    def manifest_path(self, named: str | None, folder: str | None) -> str | None:
        """What is taken from results is of use only in a manifest, so a folder then gets one unasked."""
        if named is None and self.results is None:
            return None
        if named is None and folder is None:
            raise UsageError("--results gives its answers to a manifest; add --manifest FILE")
        path = named or os.path.join(str(folder), MANIFEST)
        # A manifest of instances has their seeds and answers, and cannot be made again from them.
        is_precious = is_our_manifest(path) if named else os.path.isfile(path)
        if is_precious and not _lists_formulas(path):
            raise UsageError(f"{path} is no manifest of formulas; move it away, or name another file with --manifest")
        return path


class Listing:
    """Making one leaves only the picked puzzles in the batch."""

    def __init__(self, path: str, batch: Batch, how: Export, limits: Limits, choice: Choice) -> None:
        """`limits` are for finding each answer."""
        self._path, self._suffix, self.code = path, how.syntax.suffix, Exit.DONE
        self._table: str | None = None
        answers = known_answers((each for each in batch.entries if isinstance(each, Puzzle)), None, _note)
        known, reference = {puzzle_hash: Known(claim) for puzzle_hash, claim in answers.items()}, None
        if choice.results is not None:
            from shikaku_sat.bench.submission import Results

            results = Results(choice.results, answers, choice.reference, needs_times=choice.picks)
            known, reference = known | results.known, results.reference(how, choice.uniqueness)
            for disagreement in results.disagreements:
                warn(f"DISAGREEMENT: {disagreement}")
                self.code = Exit.NO
            if choice.picks:
                self._pick(batch, results, choice)
            for caveat in reference["caveats"] if reference else ():
                _note(caveat)
        self.manifest = Manifest(how, limits, known, reference)

    def _pick(self, batch: Batch, results: "Results", choice: Choice) -> None:
        from shikaku_sat.bench.submission import TABLE_START, Span, picked

        self._table = os.path.join(os.path.dirname(self._path), _TABLE)
        if os.path.exists(self._table) and not starts_with(self._table, TABLE_START):
            raise UsageError(f"{self._table} holds something else; move it away, or write to another folder")
        span = Span() if choice.seconds is None else Span.parse(choice.seconds)
        puzzles = {content_hash(each): each for each in reversed(batch.entries) if isinstance(each, Puzzle)}
        known = {puzzle_hash: results.known[puzzle_hash] for puzzle_hash in puzzles if puzzle_hash in results.known}
        chosen = picked(known, choice.pick, span, blocked=int(choice.uniqueness))
        times = sorted(each.seconds for each in known.values() if each.seconds is not None)
        if not times:
            raise InputError(f"{choice.results} has no time of the reference for any of these puzzles")
        theirs = f"of {plural(len(times), 'instance')}, whose times go from {times[0]:.3g} to {times[-1]:.3g} s"
        if not chosen:
            raise InputError(f"{theirs}, none can be picked")
        if choice.pick and len(chosen) < choice.pick:
            warn(f"note: {theirs}, only {len(chosen)} can be picked, and not {choice.pick}")
            self.code = Exit.NO
        kept = {id(puzzles[puzzle_hash]) for puzzle_hash in chosen}
        batch.entries = [each for each in batch.entries if id(each) in kept or not isinstance(each, Puzzle)]

    def save(self, moved: Mapping[Path, Path], code: Exit) -> None:
        if not self.manifest.formulas:
            return
        self.manifest.save(destination(self._path, code), moved)
        if unknown := sum(each["answer"] == "unknown" for each in self.manifest.formulas.values()):
            _note(f"the manifest has no answer for {plural(unknown, 'formula')}; a longer --timeout may find it")
        if self._table and self.manifest.reference:
            from shikaku_sat.bench.submission import table_lines

            lines = table_lines(self.manifest.entries(self._path, moved), self.manifest.reference)
            write_file(destination(self._table, code), (f"{line}\n" for line in lines))
            self._mention_leftovers({moved.get(file, file) for file in self.manifest.formulas})

    def _mention_leftovers(self, files: set[Path]) -> None:
        """They are not ours to delete, but a set is often handed in as its whole folder."""
        folder, suffix = min(files).parent, self._suffix
        if others := sorted(each.name for each in folder.iterdir() if suffix in each.suffixes and each not in files):
            _note(f"{folder} also holds {plural(len(others), 'formula')} that this set has not, such as {others[0]}")


def _note(text: str) -> None:
    warn(f"note: {text}")


def _lists_formulas(path: str) -> bool:
    with open(path, "rb") as file:
        start = file.read(1000)
    return b'"generator": "shikaku-sat' in start and b'"formulas": [' in start
