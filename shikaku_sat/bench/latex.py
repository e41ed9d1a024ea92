"""The report's ranking as a booktabs table, which needs no other package."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import floor, log10

from shikaku_sat.bench.series import OVERALL
from shikaku_sat.bench.tables import Entry, Findings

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


def latex_lines(findings: Findings, notes: Sequence[str]) -> Iterator[str]:
    unit, sizes = findings.unit, ["Variables", "Clauses", "Literals"] if findings.shows_sizes else []
    headings = ["Configuration", "Runs", "Solved", f"Median ({unit})", f"PAR-2 ({unit})", r"95\% interval"]
    headings += [*sizes, "$p$"]
    yield r"% Needs \usepackage{booktabs}. p: a paired permutation test, Holm-corrected."
    yield "% It is for each pair below the ranking." if findings.are_pairs_named else "% It is against the next row."
    yield from (f"% {ascii(note)[1:-1].replace('^', ' ')}" for note in notes)
    yield rf"\begin{{tabular}}{{lrrrrc{'r' * len(sizes)}r}}"
    yield r"\toprule"
    yield _row(headings)
    p_of = {} if findings.are_pairs_named else {each.better: each.p_holm for each in findings.comparisons}
    has_sets = any(entry.row.folder != OVERALL for entry in findings.entries)
    for folder, own in groupby(findings.entries, lambda entry: entry.row.folder):
        yield r"\midrule"
        if has_sets:
            yield _row([_across(len(headings), rf"\emph{{{as_latex(folder)}}}")])
        for entry in own:
            p = p_of.get(entry.row.configuration) if folder == OVERALL else None
            yield _row([*_cells(entry, findings.shows_sizes), _p_value(p)])
        if folder == OVERALL and findings.are_pairs_named:
            yield r"\midrule"
            for each in findings.comparisons:
                pair = f"{as_latex(each.better)} against {as_latex(each.worse)}"
                yield _row([_across(len(headings) - 1, pair), _p_value(each.p_holm)])
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _cells(entry: Entry, shows_sizes: bool) -> list[str]:
    row, spread, sizes = entry
    interval = "--" if spread.par2_low is None else f"{_number(spread.par2_low)}--{_number(spread.par2_high)}"
    scores = _number(row.median), _number(row.par2)
    shown_sizes = ["--" if size is None else str(size) for size in sizes if shows_sizes]
    return [as_latex(row.configuration), str(row.runs), str(row.solved), *scores, interval, *shown_sizes]


def _p_value(p: float | None) -> str:
    if p is None:
        return ""
    return "$<$0.001" if p < 0.001 else f"{p:.3f}"


def _across(columns: int, text: str) -> str:
    return rf"\multicolumn{{{columns}}}{{l}}{{{text}}}"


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
