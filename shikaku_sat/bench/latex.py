"""The report's ranking as a booktabs table, which needs no other package."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import floor, log10

from shikaku_sat.bench.series import OVERALL
from shikaku_sat.bench.tables import Entry
from shikaku_sat.bench.uncertainty import Comparison

_HEADINGS = ("Configuration", "Runs", "Solved", "Median (s)", "PAR-2 (s)", r"95\% interval", "$p$")
_ESCAPES = {
    **{character: rf"\{character}" for character in "#$%&_{}"},
    # In braces, these cannot be taken for an argument of the line break before, or join into a dash or a quote.
    **{character: f"{{{character}}}" for character in "[]*-`'"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "×": r"$\times$",
    "–": "--",
    "—": "---",
}
# The combining marks that every font encoding has an accent for.
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def latex_lines(entries: Sequence[Entry], comparisons: Sequence[Comparison], notes: Sequence[str]) -> Iterator[str]:
    yield r"% Needs \usepackage{booktabs}. p: a paired permutation test against the next row, Holm-corrected."
    yield from (f"% {ascii(note)[1:-1].replace('^', ' ')}" for note in notes)
    yield r"\begin{tabular}{lrrrrcr}"
    yield r"\toprule"
    yield _row(_HEADINGS)
    p_of = {each.better: each.p_holm for each in comparisons}
    has_sets = any(entry.row.folder != OVERALL for entry in entries)
    for folder, own in groupby(entries, lambda entry: entry.row.folder):
        yield r"\midrule"
        if has_sets:
            yield _row([rf"\multicolumn{{{len(_HEADINGS)}}}{{l}}{{\emph{{{as_latex(folder)}}}}}"])
        for entry in own:
            yield _row(_cells(entry, p_of.get(entry.row.configuration) if folder == OVERALL else None))
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _cells(entry: Entry, p: float | None) -> list[str]:
    row, spread = entry
    interval = "--" if spread.par2_low is None else f"{_number(spread.par2_low)}--{_number(spread.par2_high)}"
    shown_p = "" if p is None else "$<$0.001" if p < 0.001 else f"{p:.3f}"
    times = _number(row.median), _number(row.par2)
    return [as_latex(row.configuration), str(row.runs), str(row.solved), *times, interval, shown_p]


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _number(value: float | None) -> str:
    """To three significant digits."""
    if value is None:
        return "--"
    return f"{value:.{max(0, 2 - floor(log10(value)))}f}" if value > 0 else "0"


def as_latex(text: str) -> str:
    """A user's text in ASCII, as pdfLaTeX prints it with no package. What it has no glyph for shows as a code."""
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isascii():
        return character if character.isprintable() else " "
    parts = unicodedata.normalize("NFD", character)
    letter, mark = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and mark in _ACCENTS:
        return rf"\{_ACCENTS[mark]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"
