"""How likely each candidate looks, by belief propagation. The weights are a guess, never a proof.

Rectangles tile a region just when, at every grid point, their top-left and bottom-right corners
less their other two add up to the region's own. So a candidate meets only five constraints, its
four corners and its clue, and messages between them count little twice. What they do count twice
is offset by trusting them only in part. As that trust slowly grows, the weights settle on a tiling.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from shikaku_sat.deduction.arrays import Canvas
from shikaku_sat.puzzle.candidates import Candidates

Floats = NDArray[np.float64]

# Measured on generated equal-area puzzles: below 0.5 the weights say little, and by 0.7 they are rigid.
_FIRST_TRUST = 0.5
_TRUST_AT_GUESSES = (0.6, 0.62, 0.64, 0.68)
_TRUST_PER_ROUND = 0.0007
_DAMPING = 0.2
_TINY = 1e-30
# Corners are in the order top-left, top-right, bottom-left, bottom-right.
_SIGN = np.array([[1], [-1], [-1], [1]])
_SAME_SIGN, _OTHER_SIGN = [3, 2, 1, 0], [1, 0, 0, 1]


def guesses(rows: int, cols: int, candidates: Candidates) -> Iterator[list[list[float]]]:
    """For each clue, its candidates' weights as shares of its heaviest; ever bolder, then afresh and slower."""
    network = _Network(rows, cols, candidates)
    for attempt in count(1):
        messages = 0.01 * np.random.default_rng(attempt).standard_normal(network.slots.shape)
        trust = _FIRST_TRUST
        for goal in _TRUST_AT_GUESSES:
            while trust < goal:
                trust += _TRUST_PER_ROUND / attempt
                messages = _DAMPING * messages + (1 - _DAMPING) * network.next_messages(messages, trust)
            yield [own.tolist() for own in np.split(network.weights(messages, trust), network.starts[1:])]


class _Network:
    """A message is the log-odds that a grid point gives to one corner of one candidate."""

    def __init__(self, rows: int, cols: int, candidates: Candidates) -> None:
        canvas = Canvas(rows, cols)
        boxes = np.array([(t, x, t + h, x + w) for own in candidates for t, x, h, w in own]).T
        corners = canvas.corners(boxes)
        self.counts = np.array([len(own) for own in candidates])
        self.starts = np.cumsum(self.counts) - self.counts
        # Each corner's place among the four quadrants of all the grid points.
        self.slots = np.stack(corners) + canvas.size * np.arange(4)[:, None]
        inside = (canvas.paint(corners, np.ones_like(boxes[0])) > 0).reshape(canvas.shape).astype(int)
        wanted = _SIGN * np.diff(np.diff(inside, axis=0, prepend=0), axis=1, prepend=0).ravel()
        self.wants = {total: (wanted == total).astype(float) for total in (-1, 0, 1, 2)}

    def weights(self, messages: Floats, trust: float) -> Floats:
        scores = trust * messages.sum(axis=0)
        weights: Floats = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.counts))
        return weights

    def next_messages(self, messages: Floats, trust: float) -> Floats:
        weights = self.weights(messages, trust)
        chance = weights / np.repeat(np.add.reduceat(weights, self.starts), self.counts)
        odds = np.exp(np.clip(np.log((chance + _TINY) / np.maximum(1 - chance, 1e-12)) - messages, -60, 30))
        wants = self.wants
        filled = np.bincount(self.slots.ravel(), odds.ravel(), wants[0].size).reshape(4, -1)
        # The weight of the other three quadrants doing their part if this one has a corner, and if it has none.
        twin = filled[_SAME_SIGN]
        one_against, two_against = (filled + twin)[_OTHER_SIGN], (filled * twin)[_OTHER_SIGN]
        even, one_short = 1 + twin * one_against, one_against + twin * two_against
        if_filled = (wants[2] * twin + wants[1] * even + wants[0] * one_short + wants[-1] * two_against).take(
            self.slots
        )
        if_empty = (wants[1] * twin + wants[0] * even + wants[-1] * one_short).take(self.slots)
        rivals = np.maximum(filled.take(self.slots) - odds, 0)
        fresh: Floats = np.log((if_filled + _TINY) / (if_empty + rivals * if_filled + _TINY))
        return np.clip(fresh, -30, 30)
