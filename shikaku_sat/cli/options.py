"""Arguments and options that mean the same in every command."""

import re
from typing import Annotated

from typer import Argument, Option

from shikaku_sat.errors import UsageError

Puzzles = Annotated[
    list[str],
    Argument(
        metavar="PUZZLE...",
        help="Files, folders, - for standard input, puzz.link, Penpa+ or share links, or Tatham game IDs.",
        show_default=False,
    ),
]
OnePuzzle = Annotated[
    str,
    Argument(
        metavar="PUZZLE", help="A file, - for standard input, a puzz.link, Penpa+ or share link, or a Tatham game ID."
    ),
]
Format = Annotated[str | None, Option("--format", metavar="NAME", help="Instead of detecting it: <readers>.")]
Strict = Annotated[
    bool, Option("--strict", help="Never choose a reading because it makes the clues add up, or an answer right.")
]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="Time limit for each puzzle or run.")]
Memory = Annotated[int | None, Option(metavar="MIB", help="Memory limit for each puzzle or run.")]
Jobs = Annotated[int, Option("--jobs", "-j", metavar="N", help="How many to work on at a time.")]
Picture = Annotated[str | None, Option(metavar="FILE", help="Also draw to a .svg, .png or .pdf file.")]
Plots = Annotated[str | None, Option(metavar="DIR", help="Write the plots here as PNG, SVG and PDF.")]
Output = Annotated[
    str | None,
    Option(
        "--output",
        "-o",
        metavar="PATH",
        help="Write to this file, or a file for each puzzle if it is a folder or ends in /.",
    ),
]
PuzzleFormat = Annotated[str | None, Option("--to", metavar="FORMAT", help="<writers>. The first is the default.")]

# help.py fills in the lists.
BACKEND_HELP = "auto, portfolio, <backends>; or your own, as module:NAME or file.py:NAME."
ENCODING_HELP = "<encodings>; or your own, as module:NAME or file.py:NAME. NAME@VERSION gives an earlier version."
CARDINALITY_HELP = "<methods>; or your own, as module:NAME or file.py:NAME."
COMMAND_HELP = "Any solver program as the backend, such as 'cadical -q {}' or 'minisat {} {out}'."
SOLVER_FORMAT_HELP = "What the solver command reads: <formula formats>. The first is the default."
_LOGIC_HELP = "For z3 and SMT-LIB: QF_LIA, the default, uses integers, and QF_BV uses bit-vectors."
MAX_SOLUTIONS_HELP = "2 tests uniqueness, 1 skips that, 0 lists all."

Encoding = Annotated[str | None, Option(metavar="NAME", help=ENCODING_HELP)]
Cardinality = Annotated[str | None, Option(metavar="NAME", help=CARDINALITY_HELP)]
Logic = Annotated[str | None, Option(metavar="NAME", help=_LOGIC_HELP)]
Scramble = Annotated[
    bool, Option("--scramble", help="Rename the variables, flip their signs and shuffle the clauses, by the seed.")
]
Presolve = Annotated[
    bool | None,
    Option(
        "--presolve/--no-presolve",
        help="Deduce before encoding. On by default only for the auto backend.",
        show_default=False,
    ),
]


def numbers_in(text: str, advice: str, count: int | None = None) -> list[int]:
    """From an option such as `2,3,5`."""
    if not re.fullmatch(r"[0-9]{1,9}(?: ?, ?[0-9]{1,9})*", text) or count not in (None, text.count(",") + 1):
        raise UsageError(f"{advice}; not {text!r}")
    return list(map(int, text.split(",")))
