"""`repair`: making a puzzle unique."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

import shikaku_sat as library
from shikaku_sat.cli import options as o
from shikaku_sat.cli.io.batch import in_worker, line_on_failure, one_puzzle
from shikaku_sat.cli.io.puzzle_writer import PuzzleWriter
from shikaku_sat.cli.io.streams import Exit, exit_for
from shikaku_sat.cli.io.terminal import say, say_json, show_board, warn
from shikaku_sat.errors import UsageError
from shikaku_sat.formats.reading import ReadOptions
from shikaku_sat.generation.repair.mistakes import Move
from shikaku_sat.puzzle.model import Cell, Puzzle, name_cell, name_clue, plural
from shikaku_sat.runtime.limits import Limits


def repair(
    puzzle: o.OnePuzzle,
    choices: Annotated[int, Option(metavar="N", help="List up to this many repairs, the likeliest first.")] = 1,
    renumber: Annotated[bool, Option("--renumber", help="Change only numbers, as many as it takes.")] = False,
    pin: Annotated[
        list[str] | None, Option(metavar="ROW,COL", help="Leave this clue as it is. The first cell is 1,1. Repeatable.")
    ] = None,
    keep_symmetry: Annotated[
        bool, Option("--keep-symmetry/--no-keep-symmetry", help="Move more clues, if that keeps them symmetric.")
    ] = True,
    to: o.PuzzleFormat = None,
    output: o.Output = None,
    picture: o.Picture = None,
    timeout: o.Timeout = 60,
    memory: o.Memory = None,
    format: o.Format = None,
    layout: o.Layout = None,
    strict: o.Strict = False,
    as_json: o.Json = False,
) -> Exit:
    """Find the mistake in a typed puzzle, or move as few clues as will make a puzzle unique.

    Example: shikaku-sat repair instances/examples/ambiguous-2x2.txt -o repaired.txt
    """
    with line_on_failure(puzzle, library.Repair, as_json):
        subject = one_puzzle(puzzle, ReadOptions(format, layout, strict), timeout)
    writer = PuzzleWriter(to, False, output, picture, [puzzle], keeps_labels=True)
    piped = output == "-" or bool(to and not output)
    if piped and as_json:
        raise UsageError("--json and the puzzle cannot share standard output; add -o FILE")
    with in_worker():
        result = library.repair(
            subject,
            choices=choices,
            renumber=renumber,
            pinned=list(map(_cell, pin or ())),
            keep_symmetry=keep_symmetry,
            timeout=timeout,
            memory=memory,
        )
    tell = warn if piped else say
    if as_json:
        say_json(result.to_json())
    elif result.puzzle is None:
        tell(f"{subject.name}: not repaired: {result.reason}")
    elif choices > 1 and result.choices:
        more = "; there may be more" if len(result.choices) == choices else ""
        tell(f"{result.name}: {plural(len(result.choices), 'way')} to make it unique, the likeliest first{more}")
        for number, choice in enumerate(result.choices, 1):
            sentences = [_in_words(move)[1] for move in choice.moves]
            tell(" ".join([f"Choice {number}:", *sentences, *(_of_symmetry(result) if number == 1 else ())]))
            if not piped:
                _show(*choice)
    else:
        for line in _told(result):
            tell(line)
        if not piped:
            _show(result.puzzle, result.moves)
    if result.puzzle and (to or output or picture):
        writer.add(result.puzzle)
        writer.finish(Exit.DONE, Limits(timeout, memory))
    return exit_for(result.cause, no=result.puzzle is None)


def _cell(text: str) -> Cell:
    row, col = o.numbers_in(text, "give a pin as ROW,COL, counted from 1, such as 2,5", count=2)
    return row - 1, col - 1


def _show(puzzle: Puzzle, moves: list[Move]) -> None:
    show_board(puzzle, None, {clue[:2] for move in moves for clue in move if clue})
    if moves:
        say("* marks the cells that changed.")


def _in_words(move: Move) -> tuple[str, str]:
    """A word for its kind, and a sentence."""
    before, after = move
    if before is None:
        assert after
        return "adding", f"Added {name_clue(after)}."
    if after is None:
        return "removing", f"Removed {name_clue(before)}."
    if before.area != after.area:
        return "renumbering", f"Changed {name_clue(before)} to {after.area}."
    return "moving", f"Moved {name_clue(before)} to {name_cell(after.row, after.col)}."


def _told(result: library.Repair) -> list[str]:
    if not result.moves:
        return [f"{result.name}: already unique"]
    verbs, sentences = zip(*map(_in_words, result.moves), strict=True)
    lines = [f"{result.name}: unique after {verbs[0]} {plural(len(verbs), 'clue')}", *sentences, *_of_symmetry(result)]
    if result.status == "unsolvable" and len(result.moves) == 1:
        lines.append("That is the likeliest mistake. If it was not yours, --choices 5 lists any others.")
    return lines


def _of_symmetry(result: library.Repair) -> Iterator[str]:
    if result.symmetry_kept:
        yield f"The clues keep their {' and '.join(result.symmetry_kept)} symmetry."
    if result.symmetry_broken:
        broken = " and ".join(result.symmetry_broken)
        yield f"This broke the clues' {broken} symmetry; --renumber keeps it, if numbers can do the job."
