"""Solve, count, explain, generate and benchmark Shikaku puzzles with SAT and SMT solvers.

`__all__` and `shikaku_sat.interfaces` are the public API. Everything else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shikaku_sat._version import __version__
    from shikaku_sat.bench.report import Report, report
    from shikaku_sat.bench.run import run_bench, run_study
    from shikaku_sat.drawing.subjects import save_picture
    from shikaku_sat.errors import (
        Cause,
        CutShortError,
        ImpossibleError,
        InputError,
        InputWarning,
        InternalError,
        ShikakuError,
        UsageError,
    )
    from shikaku_sat.exchange.certificate import Certificate
    from shikaku_sat.exchange.convert import convert
    from shikaku_sat.exchange.decode import decode
    from shikaku_sat.exchange.export import export
    from shikaku_sat.exchange.prove import prove
    from shikaku_sat.exchange.verify import verify
    from shikaku_sat.explaining.effort import Grade
    from shikaku_sat.explaining.explain import Explanation, explain
    from shikaku_sat.explaining.hint import Hint, hint
    from shikaku_sat.explaining.rating import Rating, rate
    from shikaku_sat.explaining.steps import Step
    from shikaku_sat.formats.sources import load, parse
    from shikaku_sat.generation.book import save_book
    from shikaku_sat.generation.generate import generate
    from shikaku_sat.generation.repair import Repair, repair
    from shikaku_sat.generation.survey import Survey, survey
    from shikaku_sat.puzzle.model import Clue, Puzzle, Rectangle, Solution
    from shikaku_sat.puzzle.shapes import Shape
    from shikaku_sat.solving.catalogue import list_backends
    from shikaku_sat.solving.check import Verdict, check
    from shikaku_sat.solving.count import Count, count
    from shikaku_sat.solving.result import Result, Status
    from shikaku_sat.solving.solve import iter_solutions, solve

__all__ = [
    "Cause",
    "Certificate",
    "Clue",
    "Count",
    "CutShortError",
    "Explanation",
    "Grade",
    "Hint",
    "ImpossibleError",
    "InputError",
    "InputWarning",
    "InternalError",
    "Puzzle",
    "Rating",
    "Rectangle",
    "Repair",
    "Report",
    "Result",
    "Shape",
    "ShikakuError",
    "Solution",
    "Status",
    "Step",
    "Survey",
    "UsageError",
    "Verdict",
    "__version__",
    "check",
    "convert",
    "count",
    "decode",
    "explain",
    "export",
    "generate",
    "hint",
    "iter_solutions",
    "list_backends",
    "load",
    "parse",
    "prove",
    "rate",
    "repair",
    "report",
    "run_bench",
    "run_study",
    "save_book",
    "save_picture",
    "solve",
    "survey",
    "verify",
]

# Names load on first use, so that a command pays only for what it needs.
_HOMES = {
    "_version": ("__version__",),
    "bench.report": ("Report", "report"),
    "bench.run": ("run_bench", "run_study"),
    "explaining.effort": ("Grade",),
    "errors": (
        "Cause",
        "CutShortError",
        "ImpossibleError",
        "InputError",
        "InputWarning",
        "InternalError",
        "ShikakuError",
        "UsageError",
    ),
    "exchange.convert": ("convert",),
    "formats.sources": ("load", "parse"),
    "explaining.rating": ("Rating", "rate"),
    "generation.book": ("save_book",),
    "generation.generate": ("generate",),
    "generation.repair": ("Repair", "repair"),
    "generation.survey": ("Survey", "survey"),
    "puzzle.model": ("Clue", "Puzzle", "Rectangle", "Solution"),
    "puzzle.shapes": ("Shape",),
    "solving.check": ("Verdict", "check"),
    "solving.count": ("Count", "count"),
    "exchange.decode": ("decode",),
    "explaining.explain": ("Explanation", "explain"),
    "exchange.export": ("export",),
    "explaining.hint": ("Hint", "hint"),
    "drawing.subjects": ("save_picture",),
    "solving.catalogue": ("list_backends",),
    "exchange.certificate": ("Certificate",),
    "exchange.prove": ("prove",),
    "exchange.verify": ("verify",),
    "solving.result": ("Result", "Status"),
    "solving.solve": ("iter_solutions", "solve"),
    "explaining.steps": ("Step",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = value = getattr(import_module(f"{__name__}.{module}"), name)
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
