"""export and decode."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.batch import Batch, line_on_failure
from shikaku_sat.cli.exits import Exit, exit_for
from shikaku_sat.cli.failures import complain
from shikaku_sat.cli.folder import Folder
from shikaku_sat.cli.inputs import answer_text, text_of
from shikaku_sat.cli.outputs import check_outputs, emit, is_folder
from shikaku_sat.cli.progress import showing_stages
from shikaku_sat.cli.terminal import say_json, warn
from shikaku_sat.cli.verdicts import say_verdict, show_solutions
from shikaku_sat.cli.workers import in_worker
from shikaku_sat.errors import CutShortError, UsageError, located, unknown_name
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.puzzle.model import Puzzle, Solution
from shikaku_sat.runtime.compression import SUFFIXES, split_suffix
from shikaku_sat.runtime.limits import Limits
from shikaku_sat.runtime.suffixes import format_named_by
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.result import Result, Status

if TYPE_CHECKING:
    from shikaku_sat.bench.instances import Instance

# The time to find each answer for a manifest, unless --timeout is given.
_ANSWER_SECONDS = 10
_TIMEOUT_HELP = (
    f"The time limit for each formula. With --manifest it is for each answer, and {_ANSWER_SECONDS} s by default."
)


@showing_stages
def export(
    puzzles: o.Puzzles,
    to: Annotated[
        str | None,
        Option(
            "--to",
            metavar="FORMAT",
            help="One of <formula formats>. By default the suffix of -o decides, or it is dimacs.",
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
        int | None, Option(metavar="N", help="Pick N instances, half of them satisfiable, spread over the times.")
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
    from shikaku_sat.bench.instances import instance_of
    from shikaku_sat.cli.listing import Choice, Listing
    from shikaku_sat.exchange.export import Export, formula_text
    from shikaku_sat.exchange.formula_file import puzzle_in
    from shikaku_sat.formula.syntaxes import SYNTAXES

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
        # Scripts give a manifest a short time for its answers, and still expect every formula to be written.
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
            blocked = _first_solution(puzzle, options.limits) if uniqueness else _blocked(puzzle, block, answer_layout)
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
        moved = folder.finish(code) if folder else {}
        if listing:
            listing.save(moved, code)
    return max(code, listing.code) if listing else code


def _with_studies(
    sources: list[str], reading: ReadOptions, timeout: float | None
) -> tuple[Batch, dict[Puzzle, "Instance"]]:
    """All the puzzles, and what is known of those that come from a study."""
    from shikaku_sat.bench.study import is_study, read_study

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


def _blocked(puzzle: Puzzle, answer_path: str | None, answer_layout: str | None) -> list[Solution]:
    from shikaku_sat.formats.answers import AnswerOptions, right_answers

    if answer_path is None:
        return []
    answer = answer_text(answer_path)
    with located(answer_path):
        return right_answers(puzzle, answer, AnswerOptions.of(answer_layout))


def decode(
    formula: Annotated[str, Argument(metavar="FORMULA", help="A file that `export` wrote.")],
    output: Annotated[str, Argument(metavar="OUTPUT", help="What a solver printed for it; - for standard input.")],
    as_json: o.Json = False,
) -> Exit:
    """Turn another solver's output into a checked solution.

    Example: cadical -q small.cnf | shikaku-sat decode small.cnf -
    """
    from shikaku_sat.exchange.decode import decode_named

    with line_on_failure(formula, Result, as_json):
        result = decode_named(text_of(formula), formula, text_of(output), output)
    if as_json:
        say_json(result.to_json())
    else:
        show_solutions(result.solutions)
        say_verdict(result)
    return exit_for(result.cause, no=result.status is Status.UNSOLVABLE)
