"""An independent verdict for each run that says there is no other solution. It is no part of the run's time."""

from collections.abc import Generator, Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial
from hashlib import sha256
from threading import Lock
from typing import Any

from shikaku_sat.bench.results.lines import FORMAT_VERSION, Line, read_results, run_key
from shikaku_sat.bench.results.verdicts import BY_MANIFEST, Claim, Route, as_it_claimed
from shikaku_sat.bench.running.matrix import Task
from shikaku_sat.errors import Cause, CutShortError, ShikakuError
from shikaku_sat.puzzle.model import Puzzle, Tiling
from shikaku_sat.runtime.files import StrPath
from shikaku_sat.runtime.schema import as_json
from shikaku_sat.runtime.workers.pool import another_worker, stream
from shikaku_sat.solving.auto.engine import AUTO_ENGINE, Backtracking
from shikaku_sat.solving.auto.learning import Learning
from shikaku_sat.solving.auto.refuting import ByFlow, ByWeights
from shikaku_sat.solving.enumeration import Engine, search
from shikaku_sat.solving.options import AUTO, SolveOptions
from shikaku_sat.solving.plan import make_plan
from shikaku_sat.solving.result import Status

# A check shares neither the presolve nor the encoder with the run that it checks. `auto` has both that and `reach`.
_SOLVER_ALONE = "cadical153"
# Each seed goes through all the instances, so a verdict is wanted again only after all the others. One takes 1 kB.
_REMEMBERED = 50_000


def hash_of(solution: Tiling) -> str:
    return sha256(repr(list(map(tuple, solution))).encode()).hexdigest()[:16]


def checked(task: Task, line: Line) -> Line:
    check = _check_of(task, Claim.of_fields(line)) if line.get("solver_ran", True) else None
    return _with_check(line, check) if check else line


def doubts_in(results: StrPath, known: Mapping[str, Claim]) -> tuple[list[Line], dict[int, Line]]:
    """What a bench that resumes has to do about the verdicts in its file.

    It gives the lines that record what is `known`, wherever that refutes, contradicts or first confirms a run. Then it
    gives, by their `run_key`, the runs whose verdicts no check has settled.
    """
    news: dict[int, Line] = {}
    unsettled: dict[int, Line] = {}
    found: dict[str, set[str]] = {}
    for line in map(as_it_claimed, read_results(results)):
        key, answer = run_key(line), known.get(line["hash"])
        # A later line for a run takes the place of an earlier one.
        news.pop(key, None)
        unsettled.pop(key, None)
        if answer and _is_news(answer, line, found.setdefault(line["hash"], set())):
            # A manifest's word does not outweigh a check that was made.
            revised = (
                line | {"check": _by_manifest(answer)} if _is_settled(line) else _with_check(line, _by_manifest(answer))
            )
            news[key] = as_recheck(revised)
        elif not _is_settled(line) and line.get("solver_ran", True):
            unsettled[key] = line
    return list(news.values()), unsettled


def _is_settled(line: Line) -> bool:
    claim = Claim.of_fields(line)
    return not claim.complete or bool(line["check"] and Claim.of_fields(line["check"]).confirms(claim))


def _is_news(answer: Claim, line: Line, solutions: set[str]) -> bool:
    """`solutions` are the hashes of the puzzle's solutions in the lines so far. This adds the line's own."""
    claim, check = Claim.of_fields(line), line["check"]
    solutions.update(filter(None, [claim.solution]))
    if check and check["by"] == BY_MANIFEST:
        return bool(check != _by_manifest(answer))
    is_contradicted = Claim(max(claim.solutions, len(solutions)), complete=False).refutes(answer)
    is_first_to_confirm = answer.confirms(claim) and not _is_settled(line)
    return answer.refutes(claim) or is_contradicted or is_first_to_confirm


def seconds_given_to_check(line: Line) -> float:
    check: dict[str, Any] = line["check"] or {}
    return float(check.get("timeout") or line["timeout"])


def as_recheck(line: Line) -> Line:
    return line | {"format_version": FORMAT_VERSION, "recheck": True}


def _with_check(line: Line, check: dict[str, Any]) -> Line:
    """A run that an independent verdict refutes has failed, like one with a wrong model."""
    claim, independent = Claim.of_fields(line), Claim.of_fields(check)
    line = line | {"check": check, "solutions": claim.solutions, "complete": claim.complete}
    if independent.refutes(claim):
        reason = f"it {claim.in_words()}, but {check['by']} {independent.in_words()}"
        failure = {"status": as_json(Status.UNKNOWN), "cause": as_json(Cause.CRASH), "reason": reason, "wrong": True}
        return line | failure | {"complete": False, "verified": False}
    return line | {"verified": line["verified"] or independent.confirms(claim)}


def _by_manifest(known: Claim) -> dict[str, Any]:
    return {"by": BY_MANIFEST, **known._asdict()}


def _check_of(task: Task, claim: Claim) -> dict[str, Any] | None:
    """Solutions speak for themselves, so a run that has only found some needs no search."""
    known = task.known
    # Only a check that is made again can put a manifest's refutation to the test.
    if known and not task.made and (not claim.complete or known.complete or known.refutes(claim)):
        return _by_manifest(known)
    if not claim.complete:
        return None
    route = _route_for(task.engine.choices)
    verdict = _shared_verdict(task.heading["hash"], route, claim.solutions + 1, task.limits.memory, task.check_timeout)
    # Runs on one puzzle end at about the same time, and one search serves them all.
    with verdict.lock:
        found = verdict.claim
        if found is None:
            found, is_final = _searched(task, route, claim.solutions + 1)
            verdict.claim = found if is_final else None
    return {"by": route, **found._asdict(), "timeout": task.check_timeout}


class _CachedClaim:
    def __init__(self) -> None:
        self.lock = Lock()
        self.claim: Claim | None = None


@lru_cache(_REMEMBERED)
def _shared_verdict(*question: object) -> _CachedClaim:
    return _CachedClaim()


def _route_for(choices: dict[str, Any]) -> str:
    if choices["presolve"]:
        return f"{_SOLVER_ALONE} on {'reach' if choices['encoding'] == 'cover' else 'cover'}"
    return f"{AUTO} on cover" if choices["encoding"] == "reach" else AUTO


@cache
def _engine(route: str) -> Engine:
    if route == AUTO:
        return AUTO_ENGINE
    backend, encoding = Route.of_check(route)
    alone = make_plan(SolveOptions(_SOLVER_ALONE, encoding))
    if backend == _SOLVER_ALONE:
        return alone
    return replace(AUTO_ENGINE, strategies=[Backtracking(), ByFlow(), Learning(alone), ByWeights()])


def _searched(task: Task, route: str, max_solutions: int) -> tuple[Claim, bool]:
    """As much as the route finds in its time, and whether another try would end in the same way."""
    claim, engine, limits = Claim(0, False), _engine(route), task.limits._replace(timeout=task.check_timeout)
    try:
        with another_worker("referee"):
            arguments = task.puzzle, engine, max_solutions
            for later in stream(_claims, *arguments, limits=limits, warm_up=partial(engine.load, everything=True)):
                claim = later
    except ShikakuError as error:
        return claim, isinstance(error, CutShortError) and error.cause != Cause.CRASH
    return claim, True


def _claims(puzzle: Puzzle, engine: Engine, max_solutions: int) -> Generator[Claim, None, None]:
    solutions, first = 0, None
    for update in search(puzzle, engine.tilings, max_solutions):
        if update.found is not None:
            solutions, first = solutions + 1, first or hash_of(update.found)
        yield Claim(solutions, update.complete, first)
