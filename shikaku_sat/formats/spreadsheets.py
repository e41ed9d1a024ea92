"""A spreadsheet's cells as CSV, so that it can hold whatever such a text can."""

import csv
import io
import re
from typing import Any

from shikaku_sat.errors import InputError
from shikaku_sat.formats.cells import EMPTY_MARKS, PuzzleOrError
from shikaku_sat.puzzle.checker import clue_sum_problem
from shikaku_sat.puzzle.model import MAX_CELLS, MAX_SIDE, has_unknowns, spare_cells
from shikaku_sat.runtime.files import read_file, read_stored_bytes

_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_NO_EDGES = "A spreadsheet keeps no empty rows or columns at its edges, so write . in the empty cells of the board"


class SheetText(str):
    """It has no mark for an empty cell, and so may lack the empty rows and columns at a board's edges."""


def read_text_or_sheets(path: str) -> str:
    if not path.lower().endswith(_SUFFIXES):
        return read_file(path)
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_stored_bytes(path)))
        shown = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
        names = [each.name for each in book.sheets_metadata if (each.typ, each.visible) == shown]
        text = "\n".join(_as_csv(book.get_sheet_by_name(name)) for name in names)
    except CalamineError as error:
        raise InputError(f"it cannot be read as a spreadsheet: {str(error)[:100].lower()}") from None
    return SheetText(text) if EMPTY_MARKS.isdisjoint(re.split("[,\n]", text)) else text


def unless_lacking_edges(found: PuzzleOrError) -> PuzzleOrError:
    """With a ? the clues cannot show that an edge is missing."""
    if isinstance(found, InputError):
        return InputError(f"{found}. {_NO_EDGES}") if "size" in str(found) else found
    if spare_cells(found) >= 0 and not has_unknowns(found):
        return found
    doubt = clue_sum_problem(found) or f"its filled cells span {found.rows}x{found.cols}, but a ? may need more"
    return InputError(f"{doubt}. {_NO_EDGES}")


def _as_csv(sheet: Any) -> str:
    if not sheet.start:
        return ""
    # Twice a board's cells leave room for a title and a size.
    if sheet.height * sheet.width > 2 * MAX_CELLS or sheet.width > MAX_SIDE:
        raise InputError(f"the sheet {sheet.name[:40]!r} is over the limit of {2 * MAX_CELLS:,} cells")
    rows = sheet.to_python()
    # Only cells with something in them widen a sheet, but one with an error comes as empty.
    if any(set(edge) == {""} for edge in (rows[0], rows[-1], [row[0] for row in rows], [row[-1] for row in rows])):
        raise InputError(f"the sheet {sheet.name[:40]!r} has an edge with only errors or empty texts; clear them")
    text = io.StringIO()
    # A message then gives the row's own number, at least on the first sheet.
    text.write("\n" * sheet.start[0])
    csv.writer(text, lineterminator="\n").writerows(list(map(_as_shown, row)) for row in rows)
    return text.getvalue()


def _as_shown(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else " ".join(str(value).split())
