"""An encoder that takes long enough for a command to say so."""

import time

from shikaku_sat.encoders.cover import ENCODER as COVER


def encode(puzzle, candidates):
    time.sleep(3)
    return COVER.encode(puzzle, candidates)


ENCODER = COVER._replace(name="slow", encode=encode)
