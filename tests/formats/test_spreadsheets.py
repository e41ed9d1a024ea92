"""A spreadsheet holds whatever a CSV file can."""

from xml.sax.saxutils import escape
from zipfile import ZipFile

import pytest
from samples import PUZZLE
from support import TESTS, run

import shikaku_sat as s

SHEETS = TESTS / "formats" / "sheets"


def saved(path, text):
    """A copy of a real workbook, with these cells in place of its own."""

    def cell(row, col, value):
        content = f"><v>{value}</v>" if value.isdecimal() else f' t="inlineStr"><is><t>{escape(value)}</t></is>'
        content = f' t="e"><v>{value}</v>' if value == "#N/A" else content
        return f'<c r="{chr(ord("A") + col)}{row}"{content}</c>' if value else ""

    rows = (
        f'<row r="{row}">{"".join(cell(row, col, value) for col, value in enumerate(line.split(",")))}</row>'
        for row, line in enumerate(text.splitlines(), 1)
    )
    with ZipFile(SHEETS / "grid.xlsx") as real, ZipFile(path, "w") as copy:
        for name in real.namelist():
            is_sheet = name.endswith("sheet1.xml")
            copy.writestr(
                name, f"<worksheet><sheetData>{''.join(rows)}</sheetData></worksheet>" if is_sheet else real.read(name)
            )
    return path


def test_a_row_of_errors_is_not_taken_for_a_margin(tmp_path):
    with pytest.raises(s.InputError, match="only errors"):
        s.load(saved(tmp_path / "p.xlsx", "2,.\n2,.\n#N/A,#N/A"))


def test_files_that_spreadsheet_libraries_wrote():
    assert s.load(SHEETS, strict=True) == [s.parse(". 4 . . 2 .\n3 . . . . .\n6 . . . 4 .\n. . . 3 . 2")] * 3


@pytest.mark.parametrize(
    "text",
    [
        ",6,,3\n\n3",
        "Monday\n,6,,3\n\n3",
        "A long title\n\n\n,,.,6,.,3\n,,.,.,.,.\n,,3,.,.,.",
        "3,4\nrow,col,area\n0,1,6\n0,3,3\n2,0,3",
    ],
)
def test_grids_and_triples(text, tmp_path):
    assert s.load(saved(tmp_path / "P.XLSX", text), strict=True) == [PUZZLE]


@pytest.mark.parametrize("text", ["2,2", "2,?\n1", "2x2\n2,2"])
def test_an_edge_that_may_be_missing_is_named(text, tmp_path):
    with pytest.raises(s.InputError, match="keeps no empty rows or columns at its edges"):
        s.load(saved(tmp_path / "p.xlsx", text))


def test_a_dot_keeps_an_edge(tmp_path):
    assert s.load(saved(tmp_path / "p.xlsx", "2,?\n.")) == [s.parse("2 ?\n. .")]


def test_a_message_gives_the_sheet_s_own_row(tmp_path):
    with pytest.raises(s.InputError, match="line 4: '1O' in column 2"):
        s.load(saved(tmp_path / "p.xlsx", "\n\n2,.\n.,1O"))


@pytest.mark.parametrize(
    "text", ["a,a,a,b\na,a,a,b\nc,c,c,b", "name,x,y,width,height\nA,0,0,3,2\nB,3,0,1,3\n\nC,0,2,3,1"]
)
def test_answers(text, tmp_path):
    done = run("check", s.convert(PUZZLE, "tatham").strip(), saved(tmp_path / "a.xlsx", text))
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", ["p.xlsx", "p.ods", "p.xls"])
def test_a_damaged_file(name, tmp_path):
    (tmp_path / name).write_bytes((SHEETS / "grid.xlsx").read_bytes()[:900])
    with pytest.raises(s.InputError, match="cannot be read as a spreadsheet"):
        s.load(tmp_path / name)
