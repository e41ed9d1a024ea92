"""Literals sorted into numbered buckets, with no list for each bucket."""

from shikaku_sat.formula.flat import Rows
from shikaku_sat.runtime.arrays import enlarged, ints, room_after

NONE = -1


class Buckets:
    """A bucket is a chain of entries: `first[bucket]`, then `following[entry]`, and so on until NONE."""

    def __init__(self, buckets: int) -> None:
        self.first = ints(buckets, NONE)
        self.literals = ints(4096)
        self.following = ints(4096)
        self.size = 0

    def clear(self, buckets: int) -> None:
        """Start again with this many empty buckets."""
        self.size = 0
        if buckets > len(self.first):
            self.first = ints(buckets, NONE)
        for bucket in range(buckets):
            self.first[bucket] = NONE

    def put_in_front(self, bucket: int, literal: int) -> None:
        entry = self.size
        if entry == len(self.literals):
            self.literals = enlarged(self.literals, room_after(entry))
            self.following = enlarged(self.following, room_after(entry))
        self.literals[entry] = literal
        self.following[entry] = self.first[bucket]
        self.first[bucket] = entry
        self.size = entry + 1

    def only_literal(self, bucket: int) -> int:
        """0 unless the bucket holds just one."""
        entry = self.first[bucket]
        return self.literals[entry] if entry != NONE and self.following[entry] == NONE else 0

    def entry_of(self, bucket: int, literal: int) -> int:
        """The first entry that holds this literal, or NONE."""
        entry = self.first[bucket]
        while entry != NONE and self.literals[entry] != literal:
            entry = self.following[entry]
        return entry

    def push_onto(self, bucket: int, rows: Rows) -> None:
        entry = self.first[bucket]
        while entry != NONE:
            rows.push(self.literals[entry])
            entry = self.following[entry]
