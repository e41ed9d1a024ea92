"""Dropping repeated constraints. Two are the same if they have the same literals, in any order."""

from array import array
from collections.abc import Sequence

from shikaku_sat.formula.model import Clause

Count = tuple[int, Sequence[int]]

_COMPILED = not __file__.endswith(".py")


def distinct_counts(counts: Sequence[Count]) -> list[Count]:
    """The first of each."""
    first: dict[tuple[int, ...], Count] = {}
    for count in counts:
        first.setdefault((count[0], *sorted(count[1])), count)
    return list(first.values())


def distinct_clauses(clauses: Sequence[Clause]) -> list[Clause]:
    """The first of each."""
    return distinct_by_table(clauses) if _COMPILED else distinct_by_dict(clauses)


def distinct_by_dict(clauses: Sequence[Clause]) -> list[Clause]:
    """The faster way when interpreted. Its keys take more memory than the clauses do."""
    first: dict[tuple[int, ...], Clause] = {}
    for clause in clauses:
        first.setdefault(tuple(sorted(clause)), clause)
    return list(first.values())


def distinct_by_table(clauses: Sequence[Clause]) -> list[Clause]:
    """The faster way when compiled, since it makes no object for each clause."""
    # An open hash table, at most half full. A slot holds 0, or the place of a kept clause counted from 1.
    size = 2 * len(clauses) + 1
    slots = array("i", [0]) * size
    kept: list[Clause] = []
    for clause in clauses:
        slot = _fingerprint(clause) % size
        while slots[slot] and not _same(kept[slots[slot] - 1], clause):
            slot = (slot + 1) % size
        if not slots[slot]:
            kept.append(clause)
            slots[slot] = len(kept)
    return kept


def _fingerprint(clause: Clause) -> int:
    """A sum, so that order does not matter; of scrambled squares, so that (1, 4) and (2, 3) differ."""
    total = 0
    for literal in clause:
        scrambled = (literal * 1103515245) & 0x7FFFFFFF
        total += (scrambled * scrambled) >> 28
    return total


def _same(one: Clause, other: Clause) -> bool:
    return len(one) == len(other) and _fingerprint(one) == _fingerprint(other) and sorted(one) == sorted(other)
