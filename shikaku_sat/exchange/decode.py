"""Another solver's output, as a checked solution."""

from shikaku_sat.errors import Cause, InputError, InternalError, located
from shikaku_sat.exchange import formula_file
from shikaku_sat.formula.solver_output import Claim, read_solver_output
from shikaku_sat.puzzle.rules import checked_solution
from shikaku_sat.solving.result import Result


def decode(formula: str, output: str) -> Result:
    """Read `output`, the text a solver printed, against `formula`, the text that `export` gave it."""
    return decode_named(formula, "the formula", output, "the solver's output")


def decode_named(formula: str, formula_name: str, output: str, output_name: str) -> Result:
    with located(formula_name):
        file = formula_file.read(formula)
    with located(output_name):
        claim, values = read_solver_output(output)
    with located(formula_name):
        mismatch = file.syntax.mismatch(file.lines, values)
    encoding, cardinality, presolve, version = file.options
    result = Result(
        puzzle=file.puzzle,
        solutions=list(file.blocked),
        encoding=encoding,
        encoder_version=version,
        cardinality=cardinality,
        presolve=presolve,
    )
    if claim is Claim.UNKNOWN:
        result.cause, result.reason = Cause.TIMEOUT, "the other solver stopped without an answer"
    elif claim is Claim.UNSATISFIABLE:
        result.complete, result.verified = True, False
        result.reason = f"the other solver says there is no {'other ' if file.blocked else ''}solution"
    elif mismatch:
        raise InputError(f"{output_name}: this is cut short, or is a model of another formula: {mismatch}")
    else:
        model = [values.get(variable, 0) for variable in range(1, max(values, default=0) + 1)]
        model += [0] * (min(max(file.projection.variables(), default=0), len(formula)) - len(model))
        try:
            solution = checked_solution(file.puzzle, file.projection.decode(model))
        except (InternalError, IndexError):
            solution = None
        if solution is None or solution in file.blocked:
            raise InputError(f"{formula_name}: it has been altered: a model of it is not a new solution")
        result.solutions.append(solution)
    return result
