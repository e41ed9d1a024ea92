"""A description of each backend."""

from typing import Any

from shikaku_sat.backends.base import Backend
from shikaku_sat.backends.registry import BACKENDS
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.runtime.plugins import one_line
from shikaku_sat.runtime.schema import Field
from shikaku_sat.solving.auto.engine import AUTO_ENGINE
from shikaku_sat.solving.options import AUTO, PORTFOLIO
from shikaku_sat.solving.plan import encodings_for, methods_for

_ABILITIES = (
    Field("incremental", bool, "Whether it keeps what it has learnt when a clause is added."),
    Field("native_cardinality", bool, "Whether it takes cardinality constraints whole, and not as clauses."),
    Field("proofs", bool, "Whether it can write a DRAT proof."),
    Field("assumptions", bool, "Whether it can solve under assumptions."),
    Field("budgets", bool, "Whether it can stop after a number of conflicts."),
)
BACKEND_FIELDS = (
    Field("name", str, "The name to give as the backend."),
    Field("aliases", list[str], "The other names of the backend."),
    Field("available", bool, "Whether it can run here."),
    Field("missing", str | None, "Why it cannot run here."),
    Field("version", str | None, "The version of the solver."),
    Field("encodings", list[str], "The encodings that it can solve."),
    Field("cardinality", list[str], "The cardinality methods that it takes."),
    *_ABILITIES,
)


def list_backends() -> list[dict[str, Any]]:
    """What each backend can do, as `backends --json` prints it. A broken plugin is listed as not available."""
    auto = _description(AUTO_ENGINE.backend) | {
        "name": AUTO,
        "aliases": [],
        "encodings": [each.name for each in ENCODERS.everything()],
        "cardinality": [each.name for each in methods_for(native=True, clauses=True)],
        "native_cardinality": True,
        "proofs": False,
        "assumptions": False,
        "budgets": False,
    }
    described = [auto, auto | {"name": PORTFOLIO}]
    for backend in BACKENDS.everything():
        try:
            described.append(_description(backend))
        except Exception as error:
            described.append(_broken(backend.name, f"it cannot describe itself: {one_line(error)}"))
    return described + [_broken(name, fault) for name, fault in BACKENDS.faults().items()]


def _description(backend: Backend) -> dict[str, Any]:
    missing = backend.missing()
    return {
        "name": backend.name,
        "aliases": list(backend.aliases),
        "available": missing is None,
        "missing": missing,
        "version": None if missing else backend.version(),
        "encodings": encodings_for(backend.kinds),
        "cardinality": [each.name for each in methods_for(backend.native_cardinality, backend.takes_clauses)],
        **{ability.name: getattr(backend, ability.name) for ability in _ABILITIES},
    }


def _broken(name: str, fault: str) -> dict[str, Any]:
    known = {"name": name, "aliases": [], "available": False, "missing": fault, "version": None}
    return known | {"encodings": [], "cardinality": []} | {ability.name: False for ability in _ABILITIES}
