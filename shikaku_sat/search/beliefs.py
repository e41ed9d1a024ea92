# cython: cdivision=True, cpow=True
"""How likely each candidate looks, by belief propagation. The likelihoods are a guess, never a proof.

Rectangles tile a region just when, at every grid point, their top-left and bottom-right corners
less their other two add up to the region's own. So a candidate meets only five constraints, its
four corners and its clue, and messages between them count little twice. What they do count twice
is offset by trusting them only in part. As that trust slowly grows, the beliefs settle on a tiling.
"""

from collections.abc import Iterable
from random import Random

from shikaku_sat.runtime.arrays import floats, ints
from shikaku_sat.runtime.interrupts import let_ctrl_c_in
from shikaku_sat.search.table import Table

# The share of its old value that a message keeps. Without it, messages swing to and fro.
_DAMPING = 0.2
# Odds stay within this of 1, so that a product of several cannot overflow.
_SUREST = 1e13
_TINY = 1e-30


class Beliefs:
    """A message is the odds that a grid point gives to one corner of one candidate.

    Corners, and the quadrants that they fill at a point, are in the order top-left, top-right,
    bottom-left, bottom-right. A *slot* is one quadrant of one point.
    """

    def __init__(self, table: Table, cells: Iterable[int]) -> None:
        self.table = table
        stride = table.cols + 1
        self.points = (table.rows + 1) * stride
        self.slot = ints(4 * table.size)
        self.messages = floats(4 * table.size, 1.0)
        self.odds = floats(4 * table.size)
        self.likelihood = floats(table.size)
        self._place_corners(stride)
        # By point: the region's own top-left and bottom-right corners, less its other two.
        self.balance = ints(self.points)
        self._mark_outline(cells, stride)
        # By slot: the odds that some corner fills it, and the weight of the other three quadrants doing
        # their part if one does and if none does.
        self.filled = floats(4 * self.points)
        self.if_filled = floats(4 * self.points)
        self.if_empty = floats(4 * self.points)

    def _place_corners(self, stride: int) -> None:
        table = self.table
        for index in range(table.size):
            upper, lower = table.top[index] * stride, table.bottom[index] * stride
            self.slot[4 * index] = 4 * (upper + table.left[index])
            self.slot[4 * index + 1] = 4 * (upper + table.right[index]) + 1
            self.slot[4 * index + 2] = 4 * (lower + table.left[index]) + 2
            self.slot[4 * index + 3] = 4 * (lower + table.right[index]) + 3

    def _mark_outline(self, cells: Iterable[int], stride: int) -> None:
        for cell in cells:
            point = cell + cell // self.table.cols
            self.balance[point] += 1
            self.balance[point + 1] -= 1
            self.balance[point + stride] -= 1
            self.balance[point + stride + 1] += 1

    def restart(self, seed: int) -> None:
        """Forget, but for a little noise that breaks ties."""
        noise = Random(seed).random
        for corner in range(len(self.messages)):
            self.messages[corner] = 0.98 + 0.04 * noise()

    def run_round(self, trust: float) -> None:
        let_ctrl_c_in()
        for slot in range(len(self.filled)):
            self.filled[slot] = 0.0
        for clue in range(self.table.clues):
            self._tell_points(clue, trust)
        for point in range(self.points):
            self._weigh_quadrants(4 * point, self.balance[point])
        for corner in range(len(self.messages)):
            slot = self.slot[corner]
            rivals = max(self.filled[slot] - self.odds[corner], 0.0)
            fresh = (self.if_filled[slot] + _TINY) / (self.if_empty[slot] + rivals * self.if_filled[slot] + _TINY)
            fresh = min(max(fresh, 1.0 / _SUREST), _SUREST)
            self.messages[corner] = _DAMPING * self.messages[corner] + (1.0 - _DAMPING) * fresh

    def _tell_points(self, clue: int, trust: float) -> None:
        first, end = self.table.first[clue], self.table.first[clue + 1]
        total = 0.0
        for index in range(first, end):
            at = 4 * index
            support = self.messages[at] * self.messages[at + 1] * self.messages[at + 2] * self.messages[at + 3]
            self.likelihood[index] = support**trust
            total += self.likelihood[index]
        for index in range(first, end):
            own = self.likelihood[index]
            odds = own / max(total - own, total / _SUREST)
            for corner in range(4 * index, 4 * index + 4):
                # A point must not hear its own message back.
                self.odds[corner] = min(odds / self.messages[corner], _SUREST)
                self.filled[self.slot[corner]] += self.odds[corner]

    def _weigh_quadrants(self, at: int, balance: int) -> None:
        top_left, top_right = self.filled[at], self.filled[at + 1]
        bottom_left, bottom_right = self.filled[at + 2], self.filled[at + 3]
        self._weigh(at, balance, bottom_right, top_right, bottom_left)
        self._weigh(at + 1, -balance, bottom_left, top_left, bottom_right)
        self._weigh(at + 2, -balance, top_right, top_left, bottom_right)
        self._weigh(at + 3, balance, top_left, top_right, bottom_left)

    def _weigh(self, slot: int, wanted: int, twin: float, against: float, also_against: float) -> None:
        """The slot and its twin across the point, less the two against them, must come to `wanted`."""
        one_against, two_against = against + also_against, against * also_against
        self.if_filled[slot] = _ways(wanted - 1, twin, one_against, two_against)
        self.if_empty[slot] = _ways(wanted, twin, one_against, two_against)

    def shares(self) -> list[list[float]]:
        """For each clue, its candidates' likelihoods as shares of the greatest."""
        shares = []
        for clue in range(self.table.clues):
            own = [self.likelihood[index] for index in range(self.table.first[clue], self.table.first[clue + 1])]
            greatest = max(own)
            shares.append([each / greatest for each in own])
        return shares


def _ways(total: int, twin: float, one_against: float, two_against: float) -> float:
    """The weight of three quadrants coming to `total`."""
    if total == 0:
        return 1.0 + twin * one_against
    if total == -1:
        return one_against + twin * two_against
    if total == 1:
        return twin
    return two_against if total == -2 else 0.0
