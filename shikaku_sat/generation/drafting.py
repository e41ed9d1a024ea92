"""A first draft for a request: a random tiling with the right number of rectangles, and a clue in each."""

from random import Random

from shikaku_sat.generation.draft import Draft, DraftError
from shikaku_sat.generation.request import Request
from shikaku_sat.generation.tiler import Sizes, Tiler

# About one re-tiling in ten moves the number of rectangles the right way, until the sizes allow no more.
_RETILINGS_IN_VAIN = 300


def random_draft(request: Request, sizes: Sizes, rng: Random) -> Draft:
    tiler = Tiler(request.rows, request.cols, request.holes, sizes, rng)
    if not tiler.scatter():
        if not tiler.lay_regular():
            raise DraftError("no tiling of the board by the allowed rectangles was found")
        tiler.shuffle(passes=3)
    _bring_within(request.clue_counts, tiler)
    return Draft(tiler, request.symmetry, shaped=bool(request.shapes), clue_counts=request.clue_counts)


def _bring_within(counts: range, tiler: Tiler) -> None:
    def clues_off(count: int) -> int:
        return max(0, counts[0] - count, count - counts[-1])

    rng, count, in_vain = tiler.rng, len(tiler.rectangles()), 0
    while count not in counts:
        in_vain += 1
        if in_vain > _RETILINGS_IN_VAIN:
            raise DraftError("no tiling had the number of clues that was asked for")
        changed = tiler.retile((rng.randrange(tiler.rows), rng.randrange(tiler.cols)), rng.randint(1, 2))
        if changed is None:
            continue
        old, new = changed
        new_count = count + len(new) - len(old)
        if clues_off(new_count) > clues_off(count):
            tiler.lay(old)
            continue
        if clues_off(new_count) < clues_off(count):
            in_vain = 0
        count = new_count
