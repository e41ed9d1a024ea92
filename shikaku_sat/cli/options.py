"""Arguments and options that mean the same in every command."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Any

from typer import Argument, Option

from shikaku_sat.errors import UsageError

# In an option's help, a mark such as <backends> stands for a list of names.
_MARK = re.compile(r"<[a-z ]+>")


def one_of(help: str, *flags: str, metavar: str = "NAME", panel: str | None = None) -> Any:
    """An option whose help has a mark. A shell completes its value from that list."""
    (mark,) = _MARK.findall(help)
    return Option(
        *flags, metavar=metavar, help=help, rich_help_panel=panel, autocompletion=lambda: list(_names_for(mark))
    )


def with_lists(help: str) -> str:
    return _MARK.sub(lambda mark: ", ".join(_names_for(mark[0])), help)


def _names_for(mark: str) -> Iterable[str]:
    """The lists are made only for the help or for a shell, since finding plugins is slow."""
    from shikaku_sat.backends.registry import BACKENDS
    from shikaku_sat.encoders.registry import ENCODERS
    from shikaku_sat.explaining.rating import Grade
    from shikaku_sat.formats.registry import READERS, WRITERS
    from shikaku_sat.formula.cardinality.methods import KNOWN_METHODS
    from shikaku_sat.formula.files.syntaxes import SYNTAXES
    from shikaku_sat.generation.families import FAMILIES
    from shikaku_sat.generation.request import SYMMETRIES
    from shikaku_sat.solving.options import ENGINES

    lists: dict[str, Iterable[str]] = {
        "<backends>": [*ENGINES, *BACKENDS.names()],
        "<encodings>": ENCODERS.names(),
        "<methods>": KNOWN_METHODS.names(),
        "<formula formats>": SYNTAXES,
        "<families>": FAMILIES.names(),
        "<readers>": READERS,
        "<writers>": WRITERS,
        "<grades>": list(map(str, Grade)),
        "<symmetries>": SYMMETRIES,
    }
    return lists[mark]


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
Format = Annotated[
    str | None, one_of("The format of the input, if it should not be detected. One of <readers>.", "--format")
]
Layout = Annotated[
    str | None,
    Option(metavar="WORDS", help="What the numbers in a list of clues are, such as x,y,area or 'row,col,area from 1'."),
]
AnswerLayout = Annotated[
    str | None,
    Option(
        metavar="WORDS", help="What the numbers in a list of rectangles are, such as 'top,left,bottom,right from 1'."
    ),
]
Strict = Annotated[bool, Option("--strict", help="Refuse a puzzle whose reading would need a note.")]
Json = Annotated[bool, Option("--json", help="Print JSON, with one object on each line.")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="The time limit for each puzzle.")]
Memory = Annotated[int | None, Option(metavar="MIB", help="The memory limit for each puzzle.")]
Jobs = Annotated[int, Option("--jobs", "-j", metavar="N", help="How many puzzles to work on at a time.")]
Picture = Annotated[str | None, Option(metavar="FILE", help="Also draw to a .svg, .png or .pdf file.")]
Plots = Annotated[str | None, Option(metavar="DIR", help="Write the plots here as PNG, SVG and PDF.")]

Html = Annotated[str | None, Option(metavar="FILE", help="Write one self-contained page with tables and plots.")]
Manifest = Annotated[str | None, Option(metavar="FILE", help="A file of known answers, to check the verdicts against.")]
Csv = Annotated[str | None, Option(metavar="FILE", help="Write the table as CSV, and the effects beside it.")]
Latex = Annotated[str | None, Option(metavar="FILE", help="Write the table for LaTeX, with booktabs.")]
Output = Annotated[
    str | None,
    Option(
        "--output",
        "-o",
        metavar="PATH",
        help="Write to this file, or a file for each puzzle if it is a folder or ends in /.",
    ),
]
PuzzleFormat = Annotated[
    str | None, one_of("The format to write. One of <writers>. The first is the default.", "--to", metavar="FORMAT")
]

_OWN = "Give your own as module:NAME or file.py:NAME."
BACKEND_HELP = f"The solver. One of <backends>. {_OWN}"
ENCODING_HELP = f"How the puzzle becomes a formula. One of <encodings>. NAME@VERSION selects a version. {_OWN}"
CARDINALITY_HELP = f"How a constraint such as 'exactly one' becomes clauses. One of <methods>. {_OWN}"
COMMAND_HELP = "Use a solver program, such as 'cadical -q {}' or 'minisat {} {out}'. {} stands for the formula's file."
SOLVER_FORMAT_HELP = "What the solver command reads. One of <formula formats>. The first is the default."
_LOGIC_HELP = "How z3 and SMT-LIB files get integers. QF_LIA, the default, keeps them, and QF_BV uses bit-vectors."
MAX_SOLUTIONS_HELP = "Stop after this many solutions. 2 tests uniqueness, 1 skips that test, and 0 lists them all."

Encoding = Annotated[str | None, one_of(ENCODING_HELP)]
Cardinality = Annotated[str | None, one_of(CARDINALITY_HELP)]
Logic = Annotated[str | None, Option(metavar="NAME", help=_LOGIC_HELP)]
Scramble = Annotated[
    bool, Option("--scramble", help="Rename the variables, flip their signs and shuffle the clauses, by the seed.")
]
Presolve = Annotated[
    bool | None,
    Option(
        "--presolve/--no-presolve",
        help="Apply easy deductions before encoding. By default only the auto backend does.",
        show_default=False,
    ),
]
ALL_THAT_CAN_GO = "all"
# A share has a point or a percent sign, and the size of a board never has.
_SHARE = re.compile(r"-?[0-9]*(\.[0-9]*%?|%)")


def with_default_share(words: list[str]) -> list[str]:
    """Typer has no option whose value may be left out, so a --hide-numbers with no share after it is given one."""
    # A whole number may be the side of a square board, unless the size is given elsewhere.
    has_size = any(re.fullmatch(r"[0-9]+[xX×][0-9]+", word) for word in words)
    filled = []
    for word, after in pairwise([*words, ""]):
        is_a_share = _SHARE.fullmatch(after) or (has_size and after.isdecimal())
        filled.append(f"{word}={ALL_THAT_CAN_GO}" if word == "--hide-numbers" and not is_a_share else word)
    return filled


def numbers_in(text: str, advice: str, count: int | None = None) -> list[int]:
    """From an option such as `2,3,5`."""
    if not re.fullmatch(r"[0-9]{1,9}(?: ?, ?[0-9]{1,9})*", text) or count not in (None, text.count(",") + 1):
        raise UsageError(f"{advice}; not {text!r}")
    return list(map(int, text.split(",")))
