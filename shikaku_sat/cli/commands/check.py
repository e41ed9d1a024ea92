"""`check`: whether an answer is right."""

from typing import Annotated

from typer import Argument

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import answer_text, line_on_failure
from shikaku_sat.cli.io.streams import Exit, exit_for
from shikaku_sat.cli.io.terminal import say, say_json
from shikaku_sat.errors import located
from shikaku_sat.formats.answers.reader import AnswerOptions, read_answers, with_warnings_told


def check(
    puzzle: o.OnePuzzle,
    answer: Annotated[
        str,
        Argument(
            metavar="ANSWER", help="Rectangles, a drawn grid, a grid of region labels, a pzprv3 file or a Penpa+ link."
        ),
    ],
    format: o.Format = None,
    layout: o.Layout = None,
    answer_layout: o.AnswerLayout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Say whether an answer is right, and if not, which rule breaks where.

    Example: shikaku-sat check puzzle.txt answer.txt
    """
    options = AnswerOptions.of(answer_layout, strict)
    with line_on_failure(puzzle, library.Verdict, as_json):
        puzzles = library.load(puzzle, format=format, layout=layout, strict=strict)
        text = answer_text(answer)
        with located(answer):
            answers = with_warnings_told(read_answers(text, puzzles, options))
    verdicts = [library.check(puzzles[index % len(puzzles)], each) for index, each in enumerate(answers)]
    for number, verdict in enumerate(verdicts, 1):
        name = answer if number == 1 else f"{answer}#{number}"
        if as_json:
            say_json(verdict.to_json())
        elif verdict:
            say(f"{name}: right")
        else:
            say(f"{name}: wrong: {verdict.reason}")
    return exit_for(None, no=not all(verdicts))
