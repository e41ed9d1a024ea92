"""An independent verdict for each run that says there is no other solution. It is no part of the run's time."""

from collections.abc import Generator
from dataclasses import replace
from functools import cache, lru_cache
from hashlib import sha256
from threading import Lock
from typing import Any

from shikaku_sat.bench.matrix import Task
from shikaku_sat.bench.verdicts import BY_MANIFEST, Claim
from shikaku_sat.errors import Cause, CutShortError, ShikakuError
from shikaku_sat.puzzle.model import Puzzle, Tiling
from shikaku_sat.runtime.jobs import stream
from shikaku_sat.runtime.pool import another_worker
from shikaku_sat.solving.auto import AUTO_ENGINE
from shikaku_sat.solving.choosing import make_engine
from shikaku_sat.solving.engine import Engine
from shikaku_sat.solving.options import AUTO, SolveOptions
from shikaku_sat.solving.searching import search
from shikaku_sat.solving.strategies.backtracking import Backtracking
from shikaku_sat.solving.strategies.learning import Learning
from shikaku_sat.solving.strategies.refuting import ByFlow, ByWeights

# A route shares neither the presolve nor the formula with the run that it checks. `auto` uses version 2 of `reach`.
_WITHOUT_PRESOLVE = "cadical153 on reach@1"
_WITHOUT_REACH_2 = "auto on reach@1"
# Each seed goes through all the instances, so a verdict is wanted again only after all the others. One takes 1 kB.
_REMEMBERED = 50_000


def hash_of(solution: Tiling) -> str:
    return sha256(repr(list(map(tuple, solution))).encode()).hexdigest()[:16]


def check_of(task: Task, claim: Claim) -> dict[str, Any] | None:
    """For the run's line. Solutions speak for themselves, so a run that has only found some needs no search."""
    known = task.known
    if known and (not claim.complete or known.complete or known.solutions > claim.solutions):
        return {"by": BY_MANIFEST, **known._asdict()}
    if not claim.complete:
        return None
    route = _route_for(task.engine.choices)
    verdict = _shared_verdict(task.heading["hash"], route, claim.solutions + 1, task.limits)
    # Runs on one puzzle end at about the same time, and one search serves them all.
    with verdict.lock:
        found = verdict.claim
        if found is None:
            found, is_final = _searched(task, route, claim.solutions + 1)
            verdict.claim = found if is_final else None
    return {"by": route, **found._asdict()}


class _CachedClaim:
    def __init__(self) -> None:
        self.lock = Lock()
        self.claim: Claim | None = None


@lru_cache(_REMEMBERED)
def _shared_verdict(*question: object) -> _CachedClaim:
    return _CachedClaim()


def _route_for(choices: dict[str, Any]) -> str:
    if choices["presolve"]:
        return _WITHOUT_PRESOLVE
    return _WITHOUT_REACH_2 if (choices["encoding"], choices["encoder_version"]) == ("reach", 2) else AUTO


@cache
def _engine(route: str) -> Engine:
    if route == AUTO:
        return AUTO_ENGINE
    on_reach_1 = make_engine(SolveOptions("cadical153", "reach@1"))
    if route == _WITHOUT_PRESOLVE:
        return on_reach_1
    return replace(AUTO_ENGINE, strategies=[Backtracking(), ByFlow(), Learning(on_reach_1.plan), ByWeights()])


def _searched(task: Task, route: str, max_solutions: int) -> tuple[Claim, bool]:
    """As much as the route finds within the run's own limits, and whether another try would end in the same way."""
    claim, engine = Claim(0, False), _engine(route)
    try:
        with another_worker("referee"):
            arguments = task.puzzle, engine, max_solutions
            for later in stream(_claims, *arguments, limits=task.limits, warm_up=engine.load_everything):
                claim = later
    except ShikakuError as error:
        return claim, isinstance(error, CutShortError) and error.cause != Cause.CRASH
    return claim, True


def _claims(puzzle: Puzzle, engine: Engine, max_solutions: int) -> Generator[Claim, None, None]:
    solutions, first = 0, None
    for update in search(puzzle, engine, max_solutions):
        if update.found is not None:
            solutions, first = solutions + 1, first or hash_of(update.found)
        yield Claim(solutions, update.complete, first)
