"""`book`: puzzles as a PDF."""

from typing import Annotated

from typer import Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import Batch, in_worker
from shikaku_sat.cli.io.outputs import check_outputs
from shikaku_sat.cli.io.streams import Exit
from shikaku_sat.cli.io.terminal import say
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.puzzle.model import plural


def book(
    puzzles: o.Puzzles,
    output: Annotated[str, Option("--output", "-o", metavar="FILE.pdf", help="Where to write it.")],
    per_page: Annotated[
        int | None, Option(metavar="N", help="Puzzles on a page. By default, as many as leave room to write in.")
    ] = None,
    paper: Annotated[str, Option(metavar="SIZE", help="The paper, which is a4 or letter.")] = "a4",
    title: Annotated[str, Option(metavar="TEXT", help="The title on the first page.")] = "Shikaku",
    by_score: Annotated[bool, Option("--by-score", help="Put the puzzles in rising order of score.")] = False,
    by_grade: Annotated[
        bool, Option("--by-grade", help="Make a chapter for each grade, rising by size and then by score.")
    ] = False,
    timeout: o.Timeout = 60,
    memory: o.Memory = None,
    format: o.Format = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
) -> Exit:
    """Lay puzzles out as a printable book, with the rules, grades and solutions.

    Example: shikaku-sat book instances/unique -o book.pdf --per-page 2 --paper a4
    """
    batch = Batch(puzzles, ReadOptions(format, layout, strict), timeout)
    check_outputs(batch.files(), (output, None))
    subjects, code = batch.readable()
    # A book that lacked one would be numbered wrongly.
    if code is not Exit.DONE:
        return code
    with in_worker():
        pages = library.save_book(
            subjects,
            output,
            per_page=per_page,
            paper=paper,
            title=title,
            by_score=by_score,
            by_grade=by_grade,
            timeout=timeout,
            memory=memory,
        )
    say(f"{output}: {plural(len(subjects), 'puzzle')} on {plural(pages, 'page')}")
    return Exit.DONE
