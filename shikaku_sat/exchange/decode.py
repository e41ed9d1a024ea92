"""Another solver's output, as a checked solution."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from shikaku_sat.errors import Cause, CutShortError, InputError, InternalError, UsageError, located
from shikaku_sat.exchange import formula_file
from shikaku_sat.formula.files.solver_output import SolverSays, read_solver_output, why_it_stopped
from shikaku_sat.puzzle.checker import Solution, checked_solution
from shikaku_sat.solving.result import OnEncoded, Result, Run, Update


def decode(formula: str, output: str) -> Result:
    """Read `output`, the text a solver printed, against `formula`, the text that `export` gave it."""
    for text in (formula, output):
        if not isinstance(text, str):
            raise UsageError(f"decode() takes two texts, not a {type(text).__name__}; read the files first")
    if "\n" not in formula and os.path.isfile(formula):
        raise UsageError(f"decode() takes the formula's text, not its file's name; read {formula} first")
    return decode_named(formula, "the formula", output, "the solver's output")


def decode_named(formula: str, formula_name: str, output: str, output_name: str) -> Result:
    unreadable = f"{output_name}: we could not read this output"
    with located(formula_name):
        file = formula_file.read(formula)
    with located(unreadable):
        claim, model = read_solver_output(output)
    values, reader = model.values if model else {}, file.syntax.reader
    # This also shows whether the formula is whole, which matters as much when there is no model.
    with located(formula_name):
        mismatch = reader.mismatch(file.lines, values)
    if model:
        with located(unreadable):
            model.require_whole(partial(reader.variables_in, file.lines), mismatch)
        if mismatch:
            raise InputError(
                f"{output_name}: the solver's model breaks the formula, or is a model of another formula: {mismatch}"
            )

    def updates(_: OnEncoded) -> Iterator[Update]:
        yield from (Update({}, solution.rectangles) for solution in file.blocked)
        if claim is SolverSays.UNKNOWN:
            raise CutShortError("the other solver gave no answer", why_it_stopped(output) or Cause.TIMEOUT)
        if claim is SolverSays.UNSATISFIABLE:
            reason = f"the other solver says there is no {'other ' if file.blocked else ''}solution"
            reason += " that meets the added constraints" if file.options.constrained else ""
            yield Update({}, complete=True, reason=reason, verified=False)
        else:
            with located(formula_name):
                solution = _new_solution(file, values, most_variables=len(formula))
            yield Update({}, solution.rectangles)

    return Run(file.puzzle, file.options._asdict(), updates).finish()


def _new_solution(file: formula_file.FormulaFile, values: dict[int, int], most_variables: int) -> Solution:
    model = [values.get(variable, 0) for variable in range(1, max(values, default=0) + 1)]
    model += [0] * (min(max(file.projection.variables(), default=0), most_variables) - len(model))
    with suppress(InternalError, IndexError):
        solution = checked_solution(file.puzzle, file.projection.decode(model))
        if solution not in file.blocked:
            return solution
    raise InputError("it has been altered: a model of it is not a new solution")
