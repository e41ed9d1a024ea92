"""Printing messages, boards, tables and results. Rich is imported only for tables, as it would slow every start."""

import json
import os
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from shikaku_sat.cli.io.progress import clear_stage_line
from shikaku_sat.cli.io.streams import Exit, shows_boxes
from shikaku_sat.errors import CutShortError, ImpossibleError, InputError, UsageError
from shikaku_sat.formats.rule import with_flags
from shikaku_sat.puzzle.checker import Solution
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, plural
from shikaku_sat.runtime.schema import json_without
from shikaku_sat.search.table import reached_cells
from shikaku_sat.solving.options import AUTO
from shikaku_sat.solving.result import SOLUTIONS, UNDER_CONSTRAINTS, Result, Status

_STATUS_COLOURS = {"unique": 32, "solved": 32, "multiple": 33, "unsolvable": 31, "unknown": 35}

# No text within the line can look like this, because its quotes would be escaped.
_NO_SOLUTIONS = f'"{SOLUTIONS.name}": []'


@cache
def uses_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def printable(text: str) -> str:
    """A user's text, unable to steer the terminal or forge a line."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(text: str = "") -> None:
    _print_line(printable(text))


def warn(text: str) -> None:
    clear_stage_line()
    print(printable(text), file=sys.stderr, flush=True)


def say_json(value: Mapping[str, Any]) -> None:
    _print_line(json.dumps(value))


def say_status(name: str, status: str, detail: str) -> None:
    shown = f"\x1b[1;{_STATUS_COLOURS[status]}m{status}\x1b[0m" if uses_colour() else status
    _print_line(f"{printable(name)}: {shown}{printable(detail)}")


def _print_line(line: str) -> None:
    clear_stage_line()
    print(line, flush=True)


def show_board(
    puzzle: Puzzle,
    rectangles: Sequence[Rectangle] | None = None,
    marked: Collection[Cell] = (),
    regions: Sequence[Collection[Cell]] = (),
) -> None:
    from shikaku_sat.drawing import box
    from shikaku_sat.drawing.colours import backgrounds

    columns = os.get_terminal_size(1).columns if os.isatty(1) else 0
    if 0 < columns < box.line_width(puzzle):
        say(f"(the drawing needs {box.line_width(puzzle)} columns; widen the window, or pipe it to `less -S`)")
        return
    colours = backgrounds(puzzle, rectangles or (), marked) if uses_colour() else None
    _print_line(
        box.draw(puzzle, rectangles, marked=marked, regions=regions, backgrounds=colours, ascii_only=not shows_boxes())
    )


def show_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="left" if index < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    if title:
        say(title)
    console = Console(width=None if sys.stdout.isatty() else 1000)
    clear_stage_line()
    console.print(table)
    say()


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"


def complain(error: Exception, about: str = "") -> Exit:
    """Print one message for an error, and give its exit code."""
    prefix = f"error: {about}: " if about else "error: "
    if isinstance(error, InputError | UsageError):
        warn(f"{prefix}{with_flags(str(error))}")
        return Exit.BAD_INPUT
    if isinstance(error, ImpossibleError):
        warn(f"{about}: {error}" if about else str(error))
        return Exit.NO
    if isinstance(error, CutShortError | MemoryError):
        warn(f"{prefix}{str(error) or 'the machine ran out of memory'}")
        return Exit.CUT_SHORT
    if isinstance(error, OSError):
        warn(f"{prefix}{error}")
        return Exit.BAD_INPUT
    warn(f"{prefix}this is a bug in shikaku-sat or in a plugin: {error!r}; set SHIKAKU_SAT_DEBUG=1 for the traceback")
    if os.environ.get("SHIKAKU_SAT_DEBUG"):
        import traceback

        traceback.print_exception(error)
    return Exit.BUG


def show_solutions(solutions: Sequence[Solution]) -> None:
    """One solution, or two with each one's differences marked."""
    if len(solutions) == 1:
        show_board(solutions[0].puzzle, solutions[0])
        return
    for number, solution in enumerate(solutions, 1):
        show_numbered(number, solution, solutions[number - 2])


def show_numbered(number: int, solution: Solution, other: Solution | None) -> None:
    say(f"Solution {number}" + (" (* marks the rectangles that differ)" if other else ""))
    show_board(solution.puzzle, solution, differing_cells(solution, other) if other else ())


def say_verdict(result: Result) -> None:
    found, status = len(result.solutions), result.status
    notes = []
    if status is Status.MULTIPLE:
        notes.append(f"{'exactly' if result.complete else 'at least'} {plural(found, 'solution')}")
    elif status is Status.SOLVED:
        notes.append("uniqueness not settled")
    if result.reason:
        notes.append(result.reason)
    if not result.verified:
        notes.append("not verified")
    facts = [f"{result.puzzle.rows}x{result.puzzle.cols}", result.backend]
    if result.winner:
        facts.append(f"won by {result.winner}")
    if result.backend != AUTO and result.encoding != AUTO:
        facts.append(result.encoding)
    if "seconds" in result.stats and not result.cause:
        facts.append(duration(result.stats["seconds"]))
    detail = f", {'; '.join(notes)}" if notes else ""
    scope = f" {UNDER_CONSTRAINTS}" if result.constrained else ""
    say_status(result.puzzle.name, status, f"{scope}{detail} ({', '.join(filter(None, facts))})")


def differing_cells(rectangles: Sequence[Rectangle], other: Sequence[Rectangle]) -> set[Cell]:
    """The cells of the rectangles that two solutions do not share."""
    return reached_cells(ours for ours, theirs in zip(rectangles, other, strict=True) if ours != theirs)


def say_result(result: Result) -> None:
    """The text of `say_json(result.to_json())`, in pieces, since many solutions would take gigabytes as dicts."""
    before, _, after = json.dumps(json_without(result, SOLUTIONS)).partition(_NO_SOLUTIONS)
    clear_stage_line()
    write = sys.stdout.write
    write(before + _NO_SOLUTIONS[:-1])
    for number, solution in enumerate(result.solutions):
        write(f"{', ' if number else ''}[{', '.join(map(_as_json_text, solution))}]")
    print(f"]{after}", flush=True)


@lru_cache(maxsize=16_384)
def _as_json_text(rectangle: Rectangle) -> str:
    top, left, height, width = rectangle
    return f'{{"top": {top}, "left": {left}, "height": {height}, "width": {width}}}'
