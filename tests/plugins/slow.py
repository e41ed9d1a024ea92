"""An encoder that works until it is stopped."""

import time

from shikaku_sat.interfaces import Encoder, Kind


def encode(puzzle, candidates):
    time.sleep(600)


ENCODER = Encoder("slow", Kind.BOOLEAN, encode)
