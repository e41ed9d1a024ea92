"""The report's ranking as a booktabs table, which needs no other package."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import floor, log10

from shikaku_sat.bench.report.series import OVERALL
from shikaku_sat.bench.report.tables import Entry, Findings, name_in_table, percentage

_INTERVAL = r"95\% interval"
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
    headings = list(_cells(findings.entries[0], findings)) if findings.entries else ["Configuration"]
    width = len(headings) + 1
    yield r"% Needs \usepackage{booktabs}. p: a paired permutation test, Holm-corrected."
    yield "% It is for each pair below the ranking." if findings.are_pairs_named else "% It is against the next row."
    yield from map(comment, notes)
    yield rf"\begin{{tabular}}{{l{'r' * (width - 1)}}}"
    yield r"\toprule"
    yield row([*headings, "$p$"])
    p_of = {} if findings.are_pairs_named else {each.better: each.p_holm for each in findings.comparisons}
    has_sets = any(entry.row.folder != OVERALL for entry in findings.entries)
    for folder, own in groupby(findings.entries, lambda entry: entry.row.folder):
        yield r"\midrule"
        if has_sets:
            yield row([_across(width, rf"\emph{{{as_latex(folder)}}}")])
        for entry in own:
            p = p_of.get(entry.row.configuration) if folder == OVERALL else None
            yield row([*_cells(entry, findings).values(), _p_value(p)])
        if folder == OVERALL and findings.are_pairs_named:
            yield r"\midrule"
            for each in findings.comparisons:
                pair = f"{as_latex(each.better)} against {as_latex(each.worse)}"
                yield row([_across(width - 1, pair), _p_value(each.p_holm)])
    if findings.entries:
        yield from _sections(findings, headings.index(_INTERVAL), width)
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _sections(findings: Findings, interval_column: int, width: int) -> Iterator[str]:
    """The effects and the parts of the time. Their figures stand under PAR-2, its interval and p."""

    def line(words: str, first: str, second: str, p: str = "") -> str:
        return row([_across(interval_column - 1, words), first, second, *[""] * (width - interval_column - 2), p])

    if findings.effects:
        yield r"\midrule"
        yield line(r"\emph{The effect of each factor}", "Ratio", _INTERVAL, "$p$")
    for each in findings.effects:
        words = as_latex(f"{each.factor}: {each.level} against {each.against}")
        yield line(words, f"{each.ratio:.2f}", _span(each.low, each.high), _p_value(each.p_holm))
    if timed := findings.with_parts_of_time():
        yield r"\midrule"
        yield line(r"\emph{Where the time goes}", "Trivial (s)", "Solver's share")
    for own in timed:
        yield line(as_latex(own.configuration), number(own.trivial), as_latex(percentage(own.solver_share)))


def _cells(entry: Entry, findings: Findings) -> dict[str, str]:
    """By the heading of each column."""
    (counts, spread, sizes), unit = entry, findings.unit
    cells = {
        "Configuration": as_latex(name_in_table(counts)),
        **{name.title(): str(getattr(counts, name)) for name in ("runs", "solved", "wrong", "unconfirmed")},
        f"Median ({unit})": number(counts.median),
        f"PAR-2 ({unit})": number(counts.par2),
        _INTERVAL: _span(spread.par2_low, spread.par2_high),
    }
    if findings.shows_sizes:
        cells |= {name.title(): "--" if size is None else str(size) for name, size in sizes._asdict().items()}
    return cells


def _span(low: float | None, high: float | None) -> str:
    return "--" if low is None else f"{number(low)}--{number(high)}"


def comment(text: str) -> str:
    return f"% {ascii(text)[1:-1].replace('^', ' ')}"


def _p_value(p: float | None) -> str:
    if p is None:
        return ""
    return "$<$0.001" if p < 0.001 else f"{p:.3f}"


def _across(columns: int, text: str) -> str:
    return rf"\multicolumn{{{columns}}}{{l}}{{{text}}}"


def row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def number(value: float | None) -> str:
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
