"""What a user would write instead: the `cover` model on CP-SAT, then a blocking clause and a second solve."""

from ortools.sat.python import cp_model
from yardstick_candidates import find_candidates

from shikaku_sat.puzzle.model import Puzzle


def yardstick(puzzle: Puzzle, timeout: float = 60) -> str:
    """The puzzle's status. Its candidate generator is a quick one, so that it is not a straw man."""
    model = cp_model.CpModel()
    choices = []
    cols = puzzle.cols
    covering: list[list[cp_model.IntVar]] = [[] for _ in range(puzzle.rows * cols)]
    for rectangles in find_candidates(puzzle):
        for top, left, height, width in rectangles:
            choice = model.new_bool_var("")
            choices.append(choice)
            for start in range(top * cols + left, (top + height) * cols, cols):
                for variables in covering[start : start + width]:
                    variables.append(choice)
    for cell, variables in enumerate(covering):
        if not puzzle.holes or divmod(cell, cols) not in puzzle.holes:
            model.add_exactly_one(variables)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = timeout
    for verdict in ("unsolvable", "unique"):
        status = solver.solve(model)
        if status == cp_model.INFEASIBLE:
            return verdict
        if status == cp_model.UNKNOWN:
            return "unknown"
        if verdict == "unsolvable":
            model.add_bool_or([~choice for choice in choices if solver.boolean_value(choice)])
    return "multiple"
