# The public API. Type checkers read it as it is, and `__init__.py` imports each name when it is first used.
from ._version import __version__ as __version__
from .bench.report.summary import Report as Report, report as report
from .bench.running.run import run_bench as run_bench, run_study as run_study
from .drawing.picture import save_picture as save_picture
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
from .exchange.certificates.certificate import Certificate as Certificate
from .exchange.certificates.prove import prove as prove
from .exchange.certificates.verify import verify as verify
from .exchange.convert import convert as convert
from .exchange.decode import decode as decode
from .exchange.export import export as export
from .explaining.explain import Explanation as Explanation, explain as explain
from .explaining.hint import Hint as Hint, hint as hint
from .explaining.ladder import Step as Step
from .explaining.rating import Grade as Grade, Rating as Rating, rate as rate
from .formats.sources import load as load, parse as parse
from .generation.generate import generate as generate
from .generation.publishing.book import save_book as save_book
from .generation.publishing.survey import Survey as Survey, survey as survey
from .generation.repair.repair import Repair as Repair, repair as repair
from .puzzle.checker import Solution as Solution
from .puzzle.model import Clue as Clue, Puzzle as Puzzle, Rectangle as Rectangle, Shape as Shape
from .solving.catalogue import list_backends as list_backends
from .solving.check import Verdict as Verdict, check as check
from .solving.count import Count as Count, count as count
from .solving.encoded import Encoded as Encoded, encode as encode
from .solving.result import Result as Result, Status as Status
from .solving.solve import iter_solutions as iter_solutions, solve as solve
from .solving.what_if import Solver as Solver
