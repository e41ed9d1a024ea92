"""Writing for people. Rich is imported only for tables, as it would slow every start."""

import json
import os
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from shikaku_sat.cli.progress import clear_stage_line
from shikaku_sat.cli.streams import shows_boxes
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle

_STATUS_COLOURS = {"unique": 32, "solved": 32, "multiple": 33, "unsolvable": 31, "unknown": 35}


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


def say_status(name: str, status: str, detail: str = "") -> None:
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
    from shikaku_sat.drawing.terminal import backgrounds
    from shikaku_sat.formats import box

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
