"""A book of puzzles, as a PDF."""

import warnings
from collections.abc import Iterable
from functools import partial

from shikaku_sat.drawing.book_pages import PAPERS, Entry, Layout
from shikaku_sat.drawing.picture import missing_glyphs, pdf, save_drawing
from shikaku_sat.errors import CutShortError, InputError, InputWarning, UsageError, unknown_name
from shikaku_sat.explaining.rating import Grade, rate
from shikaku_sat.puzzle.identity import twin_groups
from shikaku_sat.puzzle.model import Puzzle, cell_count, require_puzzle
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.limits import checked_limits, whole_number
from shikaku_sat.runtime.writing import check_file_writable

# In millimetres. A pencil needs about this much to draw between the numbers.
_SMALLEST_USABLE_CELL = 3.5
_MOST_PER_PAGE = 24


def save_book(
    puzzles: Iterable[Puzzle],
    path: StrPath,
    *,
    per_page: int | None = None,
    paper: str = "a4",
    title: str = "Shikaku",
    by_score: bool = False,
    by_grade: bool = False,
    timeout: float | None = None,
    memory: int | None = None,
) -> int:
    """The rules, the puzzles and their solutions, in vector graphics and grey alone. Gives the number of pages.

    Every puzzle must have exactly one solution, and no twin in the book. By default a page has as many as leave room to
    write in. `by_grade` makes a chapter for each grade, which rises by size and then by score.
    """
    if not str(path).lower().endswith(".pdf"):
        raise UsageError(f"a book is a PDF; end {str(path)!r} in .pdf")
    if str(paper).lower() not in PAPERS:
        raise unknown_name("paper", str(paper), PAPERS)
    if per_page is not None:
        per_page = whole_number("per_page", per_page, 1)
        if per_page > _MOST_PER_PAGE:
            raise UsageError(f"a page holds at most {_MOST_PER_PAGE} puzzles, not {per_page}")
    check_file_writable(path)
    entries = [_entry(puzzle, timeout, memory) for puzzle in _without_twins(puzzles)]
    if not entries:
        raise UsageError("there are no puzzles for the book")
    if by_grade:
        entries.sort(key=lambda entry: (list(Grade).index(Grade(entry.grade)), cell_count(entry.puzzle), entry.score))
    elif by_score:
        entries.sort(key=lambda entry: entry.score)
    layout = Layout(PAPERS[paper.lower()], title, per_page)
    pages = layout.pages(entries, has_chapters=by_grade)
    if layout.smallest_cell < _SMALLEST_USABLE_CELL:
        advice = "; put fewer on a page" if per_page and per_page > 1 else ""
        warnings.warn(f"the smallest cells are only {layout.smallest_cell:.1f} mm wide{advice}", InputWarning, 2)
    if lacking := missing_glyphs("".join(caption.text for page in pages for caption in page.captions)):
        warnings.warn(f"the book's font lacks {lacking[:20]}, which will print as boxes", InputWarning, 2)
    save_drawing(path, partial(pdf, pages, title), checked_limits(timeout, memory).for_all(len(entries)))
    return len(pages)


def _without_twins(given: Iterable[Puzzle]) -> list[Puzzle]:
    puzzles: list[Puzzle] = [given] if isinstance(given, Puzzle) else list(given)
    for puzzle in puzzles:
        require_puzzle(puzzle)
    if groups := twin_groups(puzzles):
        more = f"; `survey` lists all {len(groups)} such groups" if len(groups) > 1 else ""
        raise InputError(
            f"{' and '.join(groups[0])} are the same puzzle, or twins by a turn or a mirror; keep one{more}"
        )
    return puzzles


def _entry(puzzle: Puzzle, timeout: float | None, memory: int | None) -> Entry:
    rating = rate(puzzle, timeout=timeout, memory=memory)
    if rating.cause:
        raise CutShortError(f"{puzzle.name}: {rating.reason}", rating.cause)
    if rating.grade is None or rating.score is None or rating.solution is None:
        raise InputError(f"{puzzle.name}: a book needs one solution, and the verdict is {rating.status}; try `repair`")
    return Entry(rating.solution, str(rating.grade), rating.score)
