# The public API. Type checkers read it as it is, and `__init__.py` imports each name when it is first used.
from ._version import __version__ as __version__
from .bench.report import Report as Report, report as report
from .bench.run import run_bench as run_bench, run_study as run_study
from .drawing.subjects import save_picture as save_picture
from .errors import (
    Cause as Cause,
    CutShortError as CutShortError,
    ImpossibleError as ImpossibleError,
    InputError as InputError,
    InputWarning as InputWarning,
    InternalError as InternalError,
    ShikakuError as ShikakuError,
    UsageError as UsageError,
)
from .exchange.certificate import Certificate as Certificate
from .exchange.convert import convert as convert
from .exchange.decode import decode as decode
from .exchange.export import export as export
from .exchange.prove import prove as prove
from .exchange.verify import verify as verify
from .explaining.effort import Grade as Grade
from .explaining.explain import Explanation as Explanation, explain as explain
from .explaining.hint import Hint as Hint, hint as hint
from .explaining.rating import Rating as Rating, rate as rate
from .explaining.steps import Step as Step
from .formats.sources import load as load, parse as parse
from .generation.book import save_book as save_book
from .generation.generate import generate as generate
from .generation.repair import Repair as Repair, repair as repair
from .generation.survey import Survey as Survey, survey as survey
from .puzzle.model import Clue as Clue, Puzzle as Puzzle, Rectangle as Rectangle, Solution as Solution
from .puzzle.shapes import Shape as Shape
from .solving.catalogue import list_backends as list_backends
from .solving.check import Verdict as Verdict, check as check
from .solving.count import Count as Count, count as count
from .solving.encoded import Encoded as Encoded, encode as encode
from .solving.result import Result as Result, Status as Status
from .solving.solve import iter_solutions as iter_solutions, solve as solve
from .solving.solver import Solver as Solver
