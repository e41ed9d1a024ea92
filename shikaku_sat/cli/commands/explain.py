"""`explain`: steps, grades and hints."""

from collections import Counter
from functools import partial
from typing import Annotated, Any

from typer import Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import Batch, Work, answer_text, one_by_one
from shikaku_sat.cli.io.outputs import check_outputs, destination
from shikaku_sat.cli.io.progress import showing_stages
from shikaku_sat.cli.io.streams import Exit, exit_for
from shikaku_sat.cli.io.terminal import say, say_json, say_status, show_board, warn
from shikaku_sat.errors import UsageError, located
from shikaku_sat.explaining.pictures import clipped
from shikaku_sat.formats.answers.reader import AnswerOptions, partial_answer
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.puzzle.model import Puzzle, name_cell, name_clue, name_rectangle, plural
from shikaku_sat.solving.result import Status

# A summary starts with this many steps, which is enough to show how the puzzle opens.
_OPENING_STEPS = 3


@showing_stages
def explain(
    puzzles: o.Puzzles,
    steps: Annotated[bool, Option("--steps", help="Print every step, not a summary.")] = False,
    hint: Annotated[bool, Option("--hint", help="Give only the fewest steps to one more rectangle.")] = False,
    pointer: Annotated[
        bool, Option("--pointer", help="Give a smaller hint: the clue to look at, without its rectangle.")
    ] = False,
    answer: Annotated[str | None, Option(metavar="FILE", help="A partial answer for the hint to start from.")] = None,
    picture: Annotated[
        str | None, Option(metavar="FILE", help="Also draw each step to a .svg, .png or .pdf file.")
    ] = None,
    jobs: o.Jobs = 1,
    timeout: o.Timeout = None,
    memory: o.Memory = None,
    format: o.Format = None,
    layout: o.Layout = None,
    answer_layout: o.AnswerLayout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Show how a puzzle is solved and how hard it is, or why it has no single solution.

    Example: shikaku-sat explain instances/examples/small-5x5.txt --steps
    """
    to_picture: list[library.Explanation | library.Hint] = []
    batch = Batch(puzzles, ReadOptions(format, layout, strict), timeout)
    check_outputs([*batch.files(), answer], picture=picture)
    if answer and batch.many:
        raise UsageError("--answer can be given only with one puzzle")
    given = answer_text(answer) if answer else ""

    def hint_one(puzzle: Puzzle) -> library.Hint:
        with located(answer):
            drawn = partial_answer(puzzle, given, AnswerOptions.of(answer_layout, strict))
        return library.hint(puzzle, drawn, pointer=pointer, timeout=timeout, memory=memory)

    def show(result: library.Explanation | library.Hint) -> Exit:
        if picture:
            to_picture.append(result)
        if as_json:
            say_json(result.to_json())
        elif isinstance(result, library.Hint):
            _show_hint(result, batch.many)
        else:
            _show(result, every_step=steps, brief=batch.many and not steps)
        has_a_mistake = isinstance(result, library.Hint) and result.mistake is not None
        return exit_for(result.cause, no=result.status is Status.UNSOLVABLE or has_a_mistake)

    wants_a_hint = hint or pointer or answer is not None
    work: Work[Any] = one_by_one(hint_one if wants_a_hint else partial(library.explain, timeout=timeout, memory=memory))
    kind = library.Hint if wants_a_hint else library.Explanation
    code = batch.run_in_workers(work, show, kind if as_json else None, jobs)
    if picture and to_picture:
        library.save_picture(to_picture, destination(picture, code), timeout=timeout, memory=memory)
    return code


def _show_hint(hint: library.Hint, named: bool) -> None:
    prefix = f"{hint.name}: " if named else ""
    if hint.status is Status.MULTIPLE:
        warn(f"note: {hint.name} has more than one solution")
    if hint.mistakes:
        wrong = [clipped(each.rectangle, hint.puzzle) for each in hint.mistakes]
        regions = [list(each.cells()) for each in wrong]
        show_board(hint.puzzle, hint.drawn, {cell for cells in regions for cell in cells}, regions)
        for _, reason in hint.mistakes:
            say(f"{hint.name}: {reason}")
    elif hint.leads_to:
        say(f"{prefix}The next rectangle to draw is at {name_rectangle(hint.leads_to)}:")
        for number, step in enumerate(hint.steps, 1):
            _say_step(number, step)
    elif hint.steps:
        say(prefix + hint.steps[0].text)
    else:
        say(f"{hint.name}: {hint.reason}")


def _show(result: library.Explanation, *, every_step: bool, brief: bool) -> None:
    uses = Counter(step.rule for step in result.steps)
    tally = ", ".join(f"{rule} {times}" for rule, times in uses.items())
    graded = f"{result.grade} ({plural(uses.total(), 'step')}: {tally}), score {result.score}"
    say_status(result.puzzle.name, result.status, f", {result.reason or graded}")
    if brief:
        return
    if not result.grade:
        _show_marked(result)
    if every_step or result.grade:
        _show_steps(result.steps, every_step)
    # It comes last, so as not to give the steps away.
    if result.grade:
        show_board(result.puzzle, result.solutions[0])


def _show_marked(result: library.Explanation) -> None:
    puzzle, conflict = result.puzzle, result.conflict
    if conflict and conflict.weights:
        width = max(len(f"{weight:+}") for row in conflict.weights for weight in row)
        for row in conflict.weights:
            say(" ".join((f"{weight:+}" if weight else ".").rjust(width) for weight in row))
    elif conflict and (conflict.clues or conflict.cells):
        show_board(puzzle, None, {*conflict.cells, *(clue[:2] for clue in conflict.clues)})
        if conflict.clues:
            say(f"Clues involved: {'; '.join(map(name_clue, conflict.clues))}.")
        if conflict.cells:
            say("* marks the cells involved.")
    elif result.free_regions is not None:
        show_board(
            puzzle, result.common, {cell for region in result.free_regions for cell in region}, result.free_regions
        )
        say("The rectangles drawn are in every solution; each outlined part with * varies by itself.")
        for number, cells in enumerate(result.free_regions, 1):
            say(f"Region {number}: {len(cells)} cells, from {name_cell(*cells[0])} to {name_cell(*cells[-1])}.")
    elif result.solutions:
        show_board(puzzle, result.solutions[0])


def _show_steps(steps: list[library.Step], every_step: bool) -> None:
    """The summary has the opening, and the first use of each rule."""
    left_out, rules_seen = 0, set()
    for number, step in enumerate(steps, 1):
        if every_step or number <= _OPENING_STEPS or step.rule not in rules_seen:
            _say_step(number, step)
        else:
            left_out += 1
        rules_seen.add(step.rule)
    if left_out:
        say(f"     ... and {left_out} more; --steps prints them all.")


def _say_step(number: int, step: library.Step) -> None:
    say(f"{number:>3}. [{step.rule}] {step.text}")
    for link, later in enumerate(step.chain, 1):
        say(f"     {number}.{link} {later.text}")
