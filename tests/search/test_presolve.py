from itertools import product

import pytest
from support import as_sets, brute_force, left_by, random_puzzle, varied_puzzles

import shikaku_sat as s
from shikaku_sat import Rectangle
from shikaku_sat.search.board import Board
from shikaku_sat.search.candidates import candidate_table, find_candidates
from shikaku_sat.search.depth_first import DepthFirst
from shikaku_sat.search.presolve import presolve, split
from shikaku_sat.search.table import reached_cells


def test_candidates_match_their_definition():
    for puzzle in (random_puzzle(seed, 7) for seed in range(150)):
        blocked = {clue[:2] for clue in puzzle.clues} | puzzle.holes
        every = [
            Rectangle(top, left, height, width)
            for top, left in product(range(puzzle.rows), range(puzzle.cols))
            for height, width in product(range(1, puzzle.rows - top + 1), range(1, puzzle.cols - left + 1))
        ]
        for clue, found in zip(puzzle.clues, find_candidates(puzzle), strict=True):
            wanted = [r for r in every if clue.area in (None, r.area) and blocked & set(r.cells()) == {clue[:2]}]
            assert sorted(found) == wanted


def test_the_presolve_equals_the_ladders_room_rules():
    large = [
        *s.generate(24, 230, family="mixed", max_area=40, seed=2),
        *s.generate(40, 31, family="mixed", max_area=90, seed=2),
    ]
    for puzzle in [*varied_puzzles(), *large]:
        presolved = presolve(puzzle)
        assert (presolved and list(map(set, presolved.candidates()))) == left_by(puzzle, "room"), s.convert(puzzle)


def test_pruning_spares_the_presolve_a_share_of_the_candidates():
    (puzzle,) = s.generate(30, 40, seed=1)
    assert candidate_table(puzzle, pruned=True).size < 0.9 * candidate_table(puzzle).size


def test_regions_share_no_cell_and_own_their_coordinates():
    (puzzle,) = s.generate(60, 73, family="mixed", seed=3)
    regions, taken = presolve(puzzle).regions, set()
    assert len(regions) > 3
    for region in regions:
        on_board = region.candidates_on_board()
        cells = reached_cells(rectangle for own in on_board.values() for rectangle in own)
        assert taken.isdisjoint(cells) and len(cells) == len(region.cells)
        taken |= cells
        assert [region.from_board(own) for own in on_board.values()] == region.candidates
        assert [part.indices for part in split(puzzle, on_board)] == [region.indices]
        assert all(
            set(own) <= set(all_) for own, all_ in zip(region.candidates, find_candidates(region.puzzle), strict=True)
        )


@pytest.mark.exhaustive
@pytest.mark.parametrize("by_corner", [False, True])
def test_the_search_lists_every_tiling_however_often_it_is_paused(by_corner):
    for puzzle in varied_puzzles():
        if puzzle.rows * puzzle.cols <= 48 and presolve(puzzle):
            search, found = DepthFirst(candidate_table(puzzle), by_corner=by_corner), []
            while not search.is_exhausted:
                if (tiling := search.next_tiling(1)) is not None:
                    found.append(tiling)
            assert as_sets(found) == brute_force(puzzle), s.convert(puzzle)


def test_the_search_turns_to_the_clues_at_which_it_met_dead_ends():
    works = []
    for puzzle in s.generate(18, 18, family="equal-area", area=6, count=20, seed=1):
        search = DepthFirst(candidate_table(puzzle))
        search.next_tiling(300_000)
        works.append(search.board.work)
    # Going by the number of candidates alone, it is over 1,300,000.
    assert sum(works) < 900_000


@pytest.mark.parametrize("anchor", ["left", "right"])
def test_a_long_chain_of_deductions_costs_work_in_proportion_to_its_length(anchor):
    def work(length):
        # Only the clue at one end starts with a single candidate, and each decides the next.
        board = Board(
            candidate_table(s.Puzzle(1, length, [(0, col, 2) for col in range(anchor == "right", length, 2)]))
        )
        assert board.start()
        return board.work

    assert 7 * work(1_000) < work(8_000) < 9 * work(1_000)
