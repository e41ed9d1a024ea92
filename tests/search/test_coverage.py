from random import Random

from support import random_puzzle

from shikaku_sat.search.candidates import candidate_table
from shikaku_sat.search.coverage import Coverage


def test_it_agrees_with_sets_of_cells_as_candidates_go_and_come_back():
    for seed in range(150):
        rng, puzzle = Random(seed), random_puzzle(seed, 7)
        table = candidate_table(puzzle)
        coverage, everything = Coverage(table), set(range(table.size))
        cells_of = [{row * puzzle.cols + col for row, col in table.rectangle(each).cells()} for each in everything]
        gone = rng.sample(sorted(everything), table.size // 2)
        assert sorted(coverage.remove(gone)) == sorted(set().union(*(cells_of[each] for each in gone)))
        for _ in range(len(gone) // 2):
            coverage.restore(gone.pop())
        left = everything.difference(gone)
        for cell in range(puzzle.rows * puzzle.cols):
            ever = {each for each in everything if cell in cells_of[each]}
            assert coverage.on_cells([cell], ever=True) == ever and coverage.on_cells([cell]) == ever & left
            assert coverage.count(cell) == len(ever & left)
            assert set(coverage.clues_on(cell)) == set(map(table.clue_of, ever & left))
        for index in everything:
            assert coverage.overlapping(index) == {each for each in left - {index} if cells_of[each] & cells_of[index]}
