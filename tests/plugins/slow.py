"""An encoder that takes long enough for a command to say so."""

import time

from shikaku_sat.encoders.cover import ENCODER as COVER
from shikaku_sat.interfaces import Encoder


def encode(puzzle, candidates):
    time.sleep(3)
    return COVER.encode(puzzle, candidates)


ENCODER = Encoder("slow", COVER.kind, encode)
