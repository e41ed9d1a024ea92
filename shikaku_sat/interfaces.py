"""What it takes to write a plugin. Like `shikaku_sat.__all__`, these names are public."""

from shikaku_sat.backends.base import Attempt, Backend, Session
from shikaku_sat.conformance.check import check_conformance
from shikaku_sat.encoders.registry import find_encoder
from shikaku_sat.encoders.support.base import Boxes, Choices, Encoder, Encoding, Ownership
from shikaku_sat.formula.cardinality.methods import CardinalityMethod
from shikaku_sat.formula.model import BooleanFormula, IntegerFormula, Kind
from shikaku_sat.formula.terms import FALSE, TRUE, Linear
from shikaku_sat.generation.families import Family
from shikaku_sat.search.candidates import find_candidates

__all__ = [
    "FALSE",
    "TRUE",
    "Attempt",
    "Backend",
    "BooleanFormula",
    "Boxes",
    "CardinalityMethod",
    "Choices",
    "Encoder",
    "Encoding",
    "Family",
    "IntegerFormula",
    "Kind",
    "Linear",
    "Ownership",
    "Session",
    "check_conformance",
    "find_candidates",
    "find_encoder",
]
