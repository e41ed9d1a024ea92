"""Solving many puzzles for one request.

A batch takes its worker for a short turn, and then goes to the back of the queue. So it delays another request no
longer than one of its puzzles would if it had been sent alone.
"""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import replace
from time import monotonic
from typing import Any, NamedTuple

from shikaku_sat.errors import Cause, CutShortError, InputError, UsageError
from shikaku_sat.formats.cells import notes_of
from shikaku_sat.runtime.json_text import as_text
from shikaku_sat.runtime.limits import Limits
from shikaku_sat.runtime.workers.child import as_our_error
from shikaku_sat.runtime.workers.pool import assigned_worker, stream
from shikaku_sat.service.bodies import BatchBody
from shikaku_sat.service.handlers import capped_limits, capped_solutions, racing_places, read_puzzle, refuse_above
from shikaku_sat.service.replies import as_json_text
from shikaku_sat.service.settings import MAX_TEXT_CHARACTERS, Settings
from shikaku_sat.solving.enumeration import Engine, start_run
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.result import Result, failure_json
from shikaku_sat.solving.solve import make_engine

# No further puzzle is begun after this long. A turn costs about a millisecond, and people do not notice this wait.
_TURN_SECONDS = 0.025
# About as many of the smallest puzzles as fit in a turn. Sending more to the worker would be wasted.
_PUZZLES_PER_TURN = 250
# A limit or a crash ends the worker, and the batch is charged about the time that starting another takes.
_RESTART_SECONDS = 0.5


class _Outcome(NamedTuple):
    status: str
    cause: str | None
    # The worker writes the JSON, since text crosses to the server far faster than objects do.
    text: str


class Batch:
    def __init__(self, body: BatchBody, settings: Settings) -> None:
        refuse_above(len(body.puzzles), settings.max_batch, "puzzles in a batch")
        refuse_above(body.max_solutions, settings.max_solutions, "solutions")
        body.read_options()
        self._puzzles, self._body = body.puzzles, body.model_copy(update={"puzzles": []})
        # Workers have no need of the secret.
        self._settings = settings._replace(token=None)
        self._each_limits = capped_limits(body, settings)
        self._outcomes: list[_Outcome] = []
        self._characters = 0
        self._seconds_left = settings.timeout

    @property
    def is_done(self) -> bool:
        return len(self._outcomes) == len(self._puzzles)

    def take_turn(self) -> None:
        """Call it with a worker assigned. Raises UsageError if the options do not go together."""
        deadline = monotonic() + self._seconds_left
        with racing_places(self._body.backend) as jobs:
            self._solve_some(replace(self._body.solve_options(), jobs=jobs), deadline)
        self._seconds_left = min(self._seconds_left, deadline - monotonic())
        if self._seconds_left <= 0:
            reason = f"the batch used up its {self._settings.timeout:g} s before this puzzle's turn; send it again"
            self._give_up_on_the_rest(CutShortError(reason, Cause.TIMEOUT))
        elif self._characters > MAX_TEXT_CHARACTERS:
            reason = f"the reply reached {MAX_TEXT_CHARACTERS:,} characters before this puzzle's turn; send it again"
            self._give_up_on_the_rest(CutShortError(reason, Cause.MEMORY))

    def _solve_some(self, options: SolveOptions, deadline: float) -> None:
        worker, first = assigned_worker(), len(self._outcomes)
        assert worker
        engine = make_engine(options)
        arguments = self._puzzles[first : first + _PUZZLES_PER_TURN], engine, options, self._body, self._settings
        is_turn_over = False
        try:
            for outcome, is_turn_over in stream(  # noqa: B007 (the handler below reads it)
                _solve_each, *arguments, limits=self._next_limits(deadline), warm_up=engine.load
            ):
                self._keep(outcome)
                worker.restart_clock(self._next_limits(deadline))
        except (CutShortError, OSError) as error:
            self._seconds_left = deadline - monotonic() - _RESTART_SECONDS
            if not is_turn_over:
                self._keep(_failure(error))

    def _next_limits(self, deadline: float) -> Limits:
        """One hard puzzle must not use up the time of those that follow it."""
        is_last = len(self._outcomes) >= len(self._puzzles) - 1
        share = (deadline - monotonic()) / (1 if is_last else 2)
        timeout, memory = self._each_limits
        assert timeout
        # A limit that is the same as the last one does not wake the worker's watchdog, so it has only two digits.
        return Limits(min(timeout, max(0.001, float(f"{share:.2g}"))), memory)

    def _keep(self, outcome: _Outcome) -> None:
        self._outcomes.append(outcome)
        self._characters += len(outcome.text)

    def _give_up_on_the_rest(self, error: CutShortError) -> None:
        self._outcomes += [_failure(error)] * (len(self._puzzles) - len(self._outcomes))

    def reply_text(self) -> str:
        return f'{{"results":[{",".join(outcome.text for outcome in self._outcomes)}]}}'

    def statuses(self) -> Counter[str]:
        return Counter(outcome.status for outcome in self._outcomes)

    def causes(self) -> list[str]:
        """Of the puzzles that a limit or a crash cut short."""
        return [outcome.cause for outcome in self._outcomes if outcome.cause not in (None, Cause.INPUT)]


def _solve_each(
    puzzles: Sequence[object], engine: Engine, options: SolveOptions, body: BatchBody, settings: Settings
) -> Generator[tuple[_Outcome, bool], None, None]:
    """Each outcome, and whether it is the last of this turn."""
    turn_ends = monotonic() + _TURN_SECONDS
    for number, given in enumerate(puzzles, 1):
        try:
            outcome = _outcome(_solved(given, engine, options, body, settings))
        except Exception as error:
            outcome = _failure(as_our_error(error))
        is_last = number == len(puzzles) or monotonic() > turn_ends
        yield outcome, is_last
        if is_last:
            return


def _solved(
    given: object, engine: Engine, options: SolveOptions, body: BatchBody, settings: Settings
) -> dict[str, Any]:
    puzzle = read_puzzle(as_text(given), body.read_options(), settings.max_cells)
    most = capped_solutions(body.max_solutions, puzzle, settings)
    own_options = options if most == options.max_solutions else replace(options, max_solutions=most)
    result = start_run(puzzle, engine, own_options).finish().to_json()
    if warnings := notes_of(puzzle):
        result["warnings"] = warnings
    return result


def _failure(error: Exception) -> _Outcome:
    # Here a refusal is about one puzzle, such as its size, and no longer about the request.
    if isinstance(error, InputError | UsageError):
        error = InputError(str(error))
    return _outcome(failure_json("puzzle", Result, error))


def _outcome(result: dict[str, Any]) -> _Outcome:
    return _Outcome(result["status"], result["cause"], as_json_text(result))
