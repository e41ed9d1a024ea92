"""Unit propagation on a whole formula, to tell which of its clauses a refutation can need."""

from collections.abc import Iterable, Iterator

from shikaku_sat.formula.terms import Clause
from shikaku_sat.runtime.arrays import as_list, enlarged, ints, room_after

NONE = -1


class Propagation:
    """Its tables have room for every number up to the formula's highest variable."""

    def __init__(self, clauses: Iterable[Clause]) -> None:
        # Clause i has the literals from `starts[i]` up to `starts[i + 1]`.
        self.literals, self.starts = ints(1024), ints(1024)
        self.count = self.terms = self.variables = 0
        for clause in clauses:
            self._add(clause)
        # By literal, at `variables + literal`: whether it is true, and a linked list of the clauses that have it.
        self.is_true = ints(2 * self.variables + 1)
        self.first_link = ints(2 * self.variables + 1, NONE)
        self.next_link, self.linked_clause = ints(self.terms), ints(self.terms)
        # By clause: its literals that are not yet false, and whether it is the one that made a literal true.
        self.left, self.is_reason = ints(self.count), ints(self.count)
        self.trail, self.trail_length = ints(2 * self.variables), 0
        self._link()
        self._propagate()

    def true_literals(self) -> set[int]:
        return set(as_list(self.trail, 0, self.trail_length))

    def all_clauses(self) -> Iterator[Clause]:
        return map(self.clause, range(self.count))

    def needed_clauses(self) -> Iterator[Clause]:
        """The others are satisfied by literals that these imply, so no later propagation can use them."""
        return map(self.clause, filter(self.is_needed, range(self.count)))

    def clause(self, index: int) -> list[int]:
        return as_list(self.literals, self.starts[index], self.starts[index + 1])

    def is_needed(self, index: int) -> bool:
        return bool(self.is_reason[index]) or not self._is_satisfied(index)

    def _add(self, clause: Clause) -> None:
        for literal in clause:
            if self.terms == len(self.literals):
                self.literals = enlarged(self.literals, room_after(self.terms))
            self.literals[self.terms] = literal
            self.terms += 1
            self.variables = max(self.variables, abs(literal))
        self.count += 1
        if self.count == len(self.starts):
            self.starts = enlarged(self.starts, room_after(self.count))
        self.starts[self.count] = self.terms

    def _link(self) -> None:
        for index in range(self.count):
            self.left[index] = self.starts[index + 1] - self.starts[index]
            for place in range(self.starts[index], self.starts[index + 1]):
                slot = self.variables + self.literals[place]
                self.next_link[place], self.linked_clause[place] = self.first_link[slot], index
                self.first_link[slot] = place

    def _propagate(self) -> None:
        """It goes on past a clause that has become false. Such a clause is needed, as it is not satisfied."""
        for index in range(self.count):
            if self.left[index] == 1:
                self._imply(index)
        done = 0
        while done < self.trail_length:
            link = self.first_link[self.variables - self.trail[done]]
            done += 1
            while link != NONE:
                index, link = self.linked_clause[link], self.next_link[link]
                self.left[index] -= 1
                if self.left[index] == 1:
                    self._imply(index)

    def _imply(self, index: int) -> None:
        """All its literals but one are false. If that one is still open, it becomes true."""
        for place in range(self.starts[index], self.starts[index + 1]):
            literal = self.literals[place]
            if not self.is_true[self.variables + literal] and not self.is_true[self.variables - literal]:
                self.is_true[self.variables + literal] = self.is_reason[index] = True
                self.trail[self.trail_length] = literal
                self.trail_length += 1

    def _is_satisfied(self, index: int) -> bool:
        for place in range(self.starts[index], self.starts[index + 1]):
            if self.is_true[self.variables + self.literals[place]]:
                return True
        return False
