"""Requests for a unique puzzle that no puzzle meets, where that can be proven quickly."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, product
from math import ceil, inf, lgamma, log

from shikaku_sat.errors import UsageError
from shikaku_sat.explaining.rating import Grade
from shikaku_sat.generation.numbering import numbered, unknown_clues
from shikaku_sat.generation.request import QUARTER_TURN, Request, orbit, symmetries_of
from shikaku_sat.generation.sizes import allowed_sizes, areas_of
from shikaku_sat.generation.tiler import Sizes
from shikaku_sat.generation.unique.goal import Goal, hideable, with_hidden
from shikaku_sat.puzzle.model import Cell, Puzzle, Rectangle, Tiling, open_cells, plural
from shikaku_sat.solving.solve import iter_solutions

# Puzzles are listed until they have this many cells in all; about a second.
_CELLS_TO_LIST = 200_000
# A larger board has far too many puzzles, and a search for its tilings could be lost in dead ends.
_LARGEST_TO_LIST = 36


def refuse_if_impossible(request: Request, goal: Goal) -> None:
    """Raises UsageError for what arithmetic rules out."""
    counts = _clue_counts(request)
    if goal.grade not in (None, Grade.EASY) and (kind := _kind_that_is_easy(request, counts)):
        raise UsageError(f"no such puzzle is {goal.grade}: {kind} is always easy")
    # Each rectangle scores 1, and so does the best first round.
    if goal.highest < counts[0] + 1:
        raise UsageError(
            f"no such puzzle scores as little as {goal.highest:g}: "
            f"it has at least {plural(counts[0], 'clue')}, and so scores at least {counts[0] + 1}"
        )
    if goal.grade is Grade.EASY or _kind_that_is_easy(request, counts):
        # At worst each round places one of n clues, for log2(n + 1). The sum of those is log2((n + 1)!).
        most = round(counts[-1] + lgamma(counts[-1] + 2) / log(2), 1)
        if goal.lowest > most:
            raise UsageError(
                f"no such puzzle scores as much as {goal.lowest:g}: "
                f"an easy one with at most {plural(counts[-1], 'clue')} scores at most {most:g}"
            )


def _clue_counts(request: Request) -> Sequence[int]:
    """Those that are left by the bounds, the areas and the symmetry."""
    if request.pattern:
        return [len(request.pattern.clues)]
    areas, asked = areas_of(allowed_sizes(request)), request.clue_counts
    fewest, most = ceil(request.cells / max(areas)), request.cells // min(areas)
    counts = range(max(fewest, asked[0]), min(most, asked[-1]) + 1)
    if not counts:
        raise UsageError(
            f"with areas from {min(areas)} to {max(areas)}, the {request.cells} cells of this board take "
            f"from {fewest} to {most} clues, and the bounds on the clues allow none of those"
        )
    return _symmetric_counts(counts, request.symmetry, request) if request.symmetry else counts


def _symmetric_counts(counts: range, symmetry: str, request: Request) -> list[int]:
    rows, cols = request.rows, request.cols
    group = 4 if symmetry == QUARTER_TURN else 2
    # A clue that is its own image stands alone. Only the middle row and column have such cells.
    middle = {*product([rows // 2], range(cols)), *product(range(rows), [cols // 2])} - request.holes
    singles = sum(len(orbit(cell, [symmetry], rows, cols)) == 1 for cell in middle)
    symmetric = [count for count in counts if count % group <= singles]
    if not symmetric:
        wanted = f"{counts[0]}" if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
        raise UsageError(f"{symmetry} symmetry puts the clues in groups of {group}, so there cannot be {wanted}")
    return symmetric


def _kind_that_is_easy(request: Request, counts: Sequence[int]) -> str | None:
    """In words, if every puzzle that the request allows is easy."""
    # A ? has candidates of many areas, so none of the arguments below holds for it.
    if request.hide_numbers:
        return None
    if counts[-1] == 1:
        return "a puzzle with one clue"
    if min(request.rows, request.cols) == 1:
        # The first cell has one candidate, and then so has the first cell after it.
        return "a board of one row or column"
    if not request.pattern and max(areas_of(allowed_sizes(request))) <= 2:
        # A solution matches clues to cells, and a bipartite graph with just one such matching has a leaf.
        if (request.max_area or inf) > 2 and max(request.areas or [inf]) > 2 and request.max_side != 1:
            return f"a {request.rows}x{request.cols} board is too small for the numbers above 2, and a puzzle with none"
        return "a puzzle with no number above 2"
    return None


def all_that_meet(request: Request, goal: Goal) -> list[Puzzle] | None:
    """Every puzzle that meets the request, or None if there are too many to try."""
    if not request.pattern and request.cells > _LARGEST_TO_LIST:
        return None
    most = _CELLS_TO_LIST // (request.rows * request.cols)
    listed = list(islice(_every_puzzle(request, goal), most + 1))
    if len(listed) > most:
        return None
    profiles = (goal.profile(puzzle) for puzzle in listed if puzzle)
    return [profile.puzzle for profile in profiles if goal.is_met(profile) and profile.is_unique()]


def _every_puzzle(request: Request, goal: Goal) -> Iterator[Puzzle | None]:
    """Some have several solutions. None stands for one that the request does not allow, so that it counts as work."""
    for puzzle in _fillings(request.pattern, request) if request.pattern else _placings(request):
        if puzzle is None:
            yield None
            continue
        choices = (combinations(hideable(puzzle, goal), count) for count in goal.hidden_counts(puzzle))
        yield from (with_hidden(puzzle, hidden) for hidden in chain.from_iterable(choices))


def _fillings(pattern: Puzzle, request: Request) -> Iterator[Puzzle | None]:
    free = unknown_clues(pattern)
    for tiling in iter_solutions(pattern):
        is_allowed = all(request.allows(tiling[index]) for index in free)
        yield numbered(pattern, free, tiling, shaped=bool(request.shapes)) if is_allowed else None


def _placings(request: Request) -> Iterator[Puzzle | None]:
    board = Puzzle(request.rows, request.cols, (), request.holes)
    for tiling in _tilings(frozenset(open_cells(board)), allowed_sizes(request)):
        if len(tiling) not in request.clue_counts:
            yield None
            continue
        for cells in product(*(rectangle.cells() for rectangle in tiling)):
            pattern = Puzzle(board.rows, board.cols, [(*cell, None) for cell in cells], board.holes)
            if request.symmetry and request.symmetry not in symmetries_of(pattern):
                yield None
                continue
            in_clue_order = [rectangle for _, rectangle in sorted(zip(cells, tiling, strict=True))]
            yield numbered(pattern, range(len(cells)), in_clue_order, shaped=bool(request.shapes))


def _tilings(free: frozenset[Cell], sizes: Sizes) -> Iterator[Tiling]:
    if not free:
        yield []
        return
    for size in sizes:
        first = Rectangle(*min(free), *size)
        if free.issuperset(first.cells()):
            yield from ([first, *rest] for rest in _tilings(free.difference(first.cells()), sizes))
