"""A new export format needs only its own code and a line in a table."""

from types import SimpleNamespace

from support import AMBIGUOUS

import shikaku_sat as s
from shikaku_sat.formula.files import dimacs, syntaxes

(PUZZLE,) = s.load(AMBIGUOUS)


def test_a_format(monkeypatch):
    def write(*arguments):
        return (line.replace("c ", "% ", 1) if line.startswith("c ") else line for line in dimacs.write(*arguments))

    def mismatch(lines, values):
        return dimacs.mismatch([line for line in lines if not line.startswith("%")], values)

    percent = syntaxes.DIMACS._replace(
        name="percent",
        comment="%",
        write=write,
        reader=SimpleNamespace(mismatch=mismatch, variables_in=lambda lines: {1, 2, 3, 4}),
    )
    monkeypatch.setitem(syntaxes.SYNTAXES, "percent", percent)
    text = s.export(PUZZLE, "percent", encoding="cover")
    assert text.startswith("% ") and s.check(PUZZLE, s.decode(text, "s SATISFIABLE\nv 1 -2 3 -4 0").solutions[0])
