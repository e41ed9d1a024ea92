"""`export`: puzzles' formulas. For a set, it also picks the instances, and lists them in a manifest and a table."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Option

import shikaku_sat as library
from shikaku_sat.bench.results.instances import Instance, instance_of
from shikaku_sat.bench.results.manifest import Known, Manifest, known_answers
from shikaku_sat.bench.running.study import is_study, read_study
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import Batch, answer_text, in_worker
from shikaku_sat.cli.io.outputs import Folder, check_outputs, destination, emit, is_folder
from shikaku_sat.cli.io.progress import showing_stages
from shikaku_sat.cli.io.streams import Exit
from shikaku_sat.cli.io.terminal import complain, warn
from shikaku_sat.errors import CutShortError, InputError, UsageError, located, unknown_name
from shikaku_sat.exchange.export import Export, formula_text
from shikaku_sat.exchange.formula_file import puzzle_in
from shikaku_sat.formats.answers.reader import AnswerOptions, right_answers
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.formats.sources import MANIFEST, is_our_manifest
from shikaku_sat.formula.files.syntaxes import SYNTAXES
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.identity import content_hash
from shikaku_sat.puzzle.model import Puzzle, plural
from shikaku_sat.runtime.files import SUFFIXES, split_suffix
from shikaku_sat.runtime.limits import Limits, whole_number
from shikaku_sat.runtime.writing import format_named_by, starts_with, write_file
from shikaku_sat.solving.options import SolveOptions

if TYPE_CHECKING:
    from shikaku_sat.bench.report.submission import Results

# The time to find each answer for a manifest, unless --timeout is given.
_ANSWER_SECONDS = 10
_TIMEOUT_HELP = (
    f"The time limit for each formula. With --manifest it is for each answer, and {_ANSWER_SECONDS} s by default."
)

# It lies beside the manifest.
_TABLE = "table.tex"


@showing_stages
def export(
    puzzles: o.Puzzles,
    to: Annotated[
        str | None,
        o.one_of(
            "One of <formula formats>. By default the suffix of -o decides, or it is dimacs.", "--to", metavar="FORMAT"
        ),
    ] = None,
    output: o.Output = None,
    encoding: o.Encoding = None,
    cardinality: o.Cardinality = None,
    presolve: o.Presolve = None,
    logic: o.Logic = None,
    block: Annotated[
        str | None, Option(metavar="ANSWER", help="Check this answer, and add a clause that forbids it.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Shuffle the constraints as a bench run with this seed does.")] = 0,
    scramble: o.Scramble = False,
    annotate: Annotated[bool, Option("--annotate", help="Add comments that explain each variable and rule.")] = False,
    counting: Annotated[bool, Option("--counting", help="Add the lines that model counters read.")] = False,
    license: Annotated[
        str | None, Option("--license", "--licence", metavar="TEXT", help="Record this licence in each file.")
    ] = None,
    compress: Annotated[
        str | None, Option(metavar="KIND", help="Compress a folder's files with gz, xz or bz2.")
    ] = None,
    manifest: Annotated[
        str | None, Option(metavar="FILE", help="Also write a JSON list of the files, with their hashes and answers.")
    ] = None,
    uniqueness: Annotated[
        bool, Option("--uniqueness", help="Forbid each puzzle's first solution, to ask whether it has another.")
    ] = False,
    results: Annotated[
        str | None, Option(metavar="FILE", help="Take known answers and times from these results of a bench.")
    ] = None,
    pick: Annotated[
        int | None,
        Option(metavar="N", help="Pick N instances, half of them satisfiable if possible, spread over the times."),
    ] = None,
    seconds: Annotated[
        str | None, Option(metavar="LOW:HIGH", help="Pick only instances with times in this range, such as 60:.")
    ] = None,
    reference: Annotated[
        str | None, Option(metavar="LABEL", help="The configuration in the results whose times count.")
    ] = None,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help=_TIMEOUT_HELP)] = None,
    memory: o.Memory = None,
    format: o.Format = None,
    layout: o.Layout = None,
    answer_layout: o.AnswerLayout = None,
    strict: o.Strict = False,
) -> Exit:
    """Write the formulas of puzzles, or of a study's instances, for other solvers.

    Example: shikaku-sat export instances/examples/small-5x5.txt --to dimacs -o small.cnf
    """
    by_suffix = format_named_by(output)
    to = to or (by_suffix if by_suffix in SYNTAXES else "smtlib" if logic else "dimacs")
    options = SolveOptions(
        encoding=encoding, cardinality=cardinality, presolve=presolve, timeout=timeout, memory=memory, logic=logic
    )
    how = Export.of(to, options, seed=seed, scramble=scramble, annotate=annotate, counting=counting, license=license)
    choice = Choice(results, pick, seconds, reference, uniqueness)
    choice.check()
    if uniqueness and block is not None:
        raise UsageError("--uniqueness finds the solution to forbid by itself; leave out --block")
    limits = options.limits
    if manifest or results:
        how = how.with_facts(is_benchmark=True)
        # The timeout is then for the answers. A set with an unknown answer is of use, but not one that lacks a formula.
        limits = limits._replace(timeout=None)
    batch, of_studies = _with_studies(puzzles, ReadOptions(format, layout, strict), limits.timeout)
    if batch.many and block:
        raise UsageError("--block can be given only with one puzzle")
    if batch.many and output in (None, "-"):
        raise UsageError("many puzzles need a folder: add -o DIR")
    if (manifest or results) and output in (None, "-"):
        raise UsageError("a manifest lists files: add -o with a file or a folder")
    to_folder = batch.many or choice.picks or is_folder(output)
    manifest = choice.manifest_path(manifest, str(output) if to_folder else None)
    inputs = [*puzzles, *batch.files(), block, results]
    if to_folder:
        check_outputs(inputs, (manifest, "json"), folder=output)
    else:
        check_outputs(inputs, (manifest, "json"), (output, how.syntax.name))
    suffix = how.syntax.suffix + _compression_suffix(compress, output, to_folder)
    folder = Folder(str(output), suffix, batch.files()) if to_folder else None
    for_answers = options.limits._replace(timeout=options.limits.timeout or _ANSWER_SECONDS)
    listing = Listing(manifest, batch, how, for_answers, choice) if manifest else None

    def write(puzzle: Puzzle, pieces: Iterable[str]) -> Path:
        if folder:
            return folder.write(puzzle, pieces, may_replace=lambda path: puzzle_in(path) == puzzle)
        emit(output, pieces)
        return Path(str(output))

    def export_one(puzzle: Puzzle) -> Exit:
        instance = of_studies.get(puzzle) or instance_of(puzzle)
        try:
            if uniqueness:
                blocked = _first_solution(puzzle, options.limits)
            else:
                blocked = _blocked(puzzle, block, answer_layout, strict)
            verdict = listing and listing.manifest.verdict_on(instance, blocked)
            own = how.with_facts(answer=verdict.answer if verdict else "unknown", is_random=bool(instance.parameters))
            size, pieces = formula_text(puzzle, own, blocked, limits)
            with closing(pieces):
                file = write(puzzle, pieces)
        except CutShortError as error:
            return complain(error, puzzle.name)
        if listing and verdict:
            listing.manifest.add(instance, file, size, verdict)
        return Exit.DONE

    code = Exit.INTERRUPTED
    try:
        with in_worker():
            code = batch.each(export_one)
    finally:
        # A set with too few instances, or with answers in dispute, must not replace a good one.
        ending = Exit.CUT_SHORT if listing and listing.code is not Exit.DONE else code
        moved = folder.finish(ending) if folder else {}
        if listing:
            listing.save(moved, ending)
    return max(code, listing.code) if listing else code


def _with_studies(
    sources: list[str], reading: ReadOptions, timeout: float | None
) -> tuple[Batch, dict[Puzzle, Instance]]:
    """All the puzzles, and what is known of those that come from a study."""

    batch = Batch([source for source in sources if not is_study(source)], reading, timeout)
    of_studies: dict[Puzzle, Instance] = {}
    for study in filter(is_study, sources):
        for instance in read_study(study).instances(reading):
            of_studies.setdefault(instance.puzzle, instance)
    batch.entries += of_studies
    return batch, of_studies


def _compression_suffix(kind: str | None, output: str | None, to_folder: bool) -> str:
    if kind is None:
        return ""
    suffix = f".{kind.lstrip('.').lower()}"
    if suffix not in SUFFIXES:
        raise unknown_name("compression", kind, (each[1:] for each in SUFFIXES))
    if not to_folder and split_suffix(output or "")[1] != suffix:
        raise UsageError(f"--compress is for a folder; one file is compressed by its name, as in -o f.cnf{suffix}")
    return suffix


def _first_solution(puzzle: Puzzle, limits: Limits) -> list[Solution]:
    found = list(library.iter_solutions(puzzle, max_solutions=1, timeout=limits.timeout, memory=limits.memory))
    if not found:
        warn(f"note: {puzzle.name} has no solution, so its formula forbids none")
    return found


def _blocked(puzzle: Puzzle, answer_path: str | None, answer_layout: str | None, strict: bool) -> list[Solution]:
    if answer_path is None:
        return []
    answer = answer_text(answer_path)
    with located(answer_path):
        return right_answers(puzzle, answer, AnswerOptions.of(answer_layout, strict))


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
            from shikaku_sat.bench.report.submission import Results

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
        from shikaku_sat.bench.report.submission import TABLE_START, Span, picked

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
        answers = Counter(known[puzzle_hash].answer(int(choice.uniqueness)) for puzzle_hash in chosen)
        if choice.pick and min(answers["sat"], answers["unsat"]) < len(chosen) // 2:
            split = f"{answers['sat']} satisfiable and {answers['unsat']} unsatisfiable"
            _note(f"the set has {split} formulas; for half of each, widen --seconds or bench more instances")
        kept = {id(puzzles[puzzle_hash]) for puzzle_hash in chosen}
        batch.entries = [each for each in batch.entries if id(each) in kept or not isinstance(each, Puzzle)]

    def save(self, moved: Mapping[Path, Path], code: Exit) -> None:
        if not self.manifest.formulas:
            return
        self.manifest.save(destination(self._path, code), moved)
        if unknown := sum(each["answer"] == "unknown" for each in self.manifest.formulas.values()):
            _note(f"the manifest has no answer for {plural(unknown, 'formula')}; a longer --timeout may find it")
        if self._table and self.manifest.reference:
            from shikaku_sat.bench.report.submission import table_lines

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
