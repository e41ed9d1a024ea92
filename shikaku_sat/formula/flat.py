"""Constraints with all their literals in one array, so that no constraint costs a Python object."""

from collections.abc import Iterable, Iterator

from shikaku_sat.formula.labels import Runs, Text, shuffled_order
from shikaku_sat.formula.terms import EXACTLY, FALSE, RELATIONS, TRUE, Cardinality, Clause, check_formula_size
from shikaku_sat.runtime.arrays import as_list, enlarged, ints, room_after
from shikaku_sat.runtime.interrupts import let_ctrl_c_in

# Rows are read out this many at a time, which keeps the Python objects for them few.
_ROWS_PER_BATCH = 4096
# Any large odd number spreads literals over the hash table.
_SCRAMBLER = 1_103_515_245
# In a clause of up to this many literals, scanning finds a repeated one faster than a dictionary does.
_SCANNED_UP_TO = 16


class Rows:
    """Row i has the literals from `starts[i]` up to `starts[i + 1]`. `push` adds a literal to the next row."""

    def __init__(self) -> None:
        self.count = self.terms = 0
        self.literals = ints(4096)
        self.runs = Runs()
        self.starts = ints(1024)
        # A repeat is not in the hash table, and has the fingerprint 0.
        self.fingerprints = ints(1024)
        # An open hash table of rows, at most half full. A slot holds a row's number, or -1. Its size is a power of 2.
        self.slots = ints(2048, -1)

    def rule(self, text: Text, about: object) -> None:
        """The rows that follow state this rule."""
        self.runs.begin(self.count, text, about)

    def push(self, literal: int) -> None:
        if self.terms == len(self.literals):
            self._make_room_for_literals()
        self.literals[self.terms] = literal
        self.terms += 1

    def push_once(self, literal: int) -> None:
        """Unless the next row has it already. This scans the row."""
        for place in range(self.starts[self.count], self.terms):
            if self.literals[place] == literal:
                return
        self.push(literal)

    def drop_the_pushed(self) -> None:
        self.terms = self.starts[self.count]

    def push_row_of(self, other: "Rows", row: int) -> None:
        for place in range(other.starts[row], other.starts[row + 1]):
            self.push(other.literals[place])

    def row(self, row: int) -> list[int]:
        return as_list(self.literals, self.starts[row], self.starts[row + 1])

    def batches(self, first: int, end: int) -> Iterator[tuple[list[int], list[int]]]:
        """These rows, some at a time: the literals of a batch, and the length of each of its rows."""
        for low in range(first, end, _ROWS_PER_BATCH):
            yield self._batch(low, min(end, low + _ROWS_PER_BATCH))

    def _batch(self, low: int, high: int) -> tuple[list[int], list[int]]:
        lengths = [self.starts[row + 1] - self.starts[row] for row in range(low, high)]
        return as_list(self.literals, self.starts[low], self.starts[high]), lengths

    def each_row(self) -> Iterable[Clause]:
        return map(self.row, range(self.count))

    def mark_variables(self, is_used: bytearray) -> None:
        """It has a byte for 0 and for each variable."""
        for place in range(self.starts[self.count]):
            is_used[abs(self.literals[place])] = True

    def end_row(self) -> None:
        self.count += 1
        if self.count == len(self.starts):
            self.starts = enlarged(self.starts, room_after(self.count))
            self.fingerprints = enlarged(self.fingerprints, room_after(self.count))
        self.starts[self.count] = self.terms
        if 2 * self.count == len(self.slots):
            self._enlarge_the_hash_table()
        if self.count % 65_536 == 0:
            let_ctrl_c_in()

    def is_first_of_its_kind(self, kind: int) -> bool:
        """Whether no earlier row that was asked about has the same `kind` and, in any order, the pushed literals."""
        # A sum, so that order does not matter; of scrambled squares, so that (1, 4) and (2, 3) differ.
        # Rows with the same literals have the same sum, so their fingerprints are equal only if their kinds are.
        total = kind
        for place in range(self.starts[self.count], self.terms):
            scrambled = (self.literals[place] * _SCRAMBLER) & 0x7FFFFFFF
            total += (scrambled * scrambled) >> 28
        fingerprint = (total & 0x3FFFFFFF) + 1
        last_slot = len(self.slots) - 1
        slot = fingerprint & last_slot
        while (earlier := self.slots[slot]) >= 0:
            if self.fingerprints[earlier] == fingerprint and self._has_the_pushed_literals(earlier):
                return False
            slot = (slot + 1) & last_slot
        self.slots[slot] = self.count
        self.fingerprints[self.count] = fingerprint
        return True

    def _has_the_pushed_literals(self, row: int) -> bool:
        start, pushed = self.starts[row], self.starts[self.count]
        length = self.terms - pushed
        if self.starts[row + 1] - start != length:
            return False
        # Most repeats are in the same order or are swapped pairs, and need no sorting.
        if length == 2 and self.literals[start] == self.literals[pushed + 1]:
            return self.literals[start + 1] == self.literals[pushed]
        for place in range(length):
            if self.literals[start + place] != self.literals[pushed + place]:
                return sorted(self.row(row)) == sorted(as_list(self.literals, pushed, self.terms))
        return True

    def _make_room_for_literals(self) -> None:
        check_formula_size(self.terms)
        self.literals = enlarged(self.literals, room_after(self.terms))

    def _enlarge_the_hash_table(self) -> None:
        # As with `room_after`, a small table grows fast to save time.
        length = len(self.slots) * (4 if self.count < 65_536 else 2)
        # The old table goes first, because this is where a large formula's memory peaks.
        self.slots = ints(1)
        self.slots, last_slot = ints(length, -1), length - 1
        for row in range(self.count):
            if self.fingerprints[row]:
                slot = self.fingerprints[row] & last_slot
                while self.slots[slot] >= 0:
                    slot = (slot + 1) & last_slot
                self.slots[slot] = row


class Literals(Rows):
    """Just the pushed ones. Compiled code can hand them to a formula with no Python object for each."""

    def __iter__(self) -> Iterator[int]:
        return iter(as_list(self.literals, 0, self.terms))

    def are_within(self, variables: int) -> bool:
        for place in range(self.terms):
            if not -variables <= self.literals[place] <= variables or self.literals[place] == 0:
                return False
        return True


class Clauses(Rows):
    """Of two clauses with the same literals in any order, only the first is kept."""

    def add(self, literals: list[int]) -> None:
        """A literal that it holds twice is kept once. FALSE is left out, and so is a clause with TRUE."""
        # Ctrl-C, or the limit on size, may have cut the last clause short.
        self.drop_the_pushed()
        is_short = len(literals) <= _SCANNED_UP_TO
        for literal in literals if is_short else list(dict.fromkeys(literals)):
            if literal == TRUE:
                self.drop_the_pushed()
                return
            if literal == FALSE:
                continue
            if is_short:
                self.push_once(literal)
            else:
                self.push(literal)
        self.end_clause()

    def add_one(self, literal: int) -> None:
        """This and the next two methods do what `add` does, with no list. They also leave out "x or not x"."""
        if literal == TRUE:
            return
        if literal != FALSE:
            self.push(literal)
        self.end_clause()

    def add_two(self, first: int, second: int) -> None:
        if first == TRUE or second == TRUE or first == -second:
            return
        if first != FALSE:
            self.push(first)
        if second != FALSE and second != first:
            self.push(second)
        self.end_clause()

    def add_three(self, first: int, second: int, third: int) -> None:
        if third == TRUE or third == -first or third == -second:
            return
        if third in (FALSE, first, second):
            self.add_two(first, second)
        elif first in (FALSE, second):
            self.add_two(second, third)
        elif second == FALSE:
            self.add_two(first, third)
        elif first != TRUE and second != TRUE and first != -second:
            self.push(first)
            self.push(second)
            self.push(third)
            self.end_clause()

    def add_row_of(self, other: Rows, row: int) -> None:
        """The clause with the literals of that row."""
        if other.starts[row + 1] - other.starts[row] > _SCANNED_UP_TO:
            self.add(other.row(row))
            return
        for place in range(other.starts[row], other.starts[row + 1]):
            self.push_once(other.literals[place])
        self.end_clause()

    def end_clause(self) -> None:
        """Make a clause of the pushed literals, which must be different and not constant."""
        if self.is_first_of_its_kind(0):
            self.end_row()
        else:
            self.drop_the_pushed()

    def shuffled(self, seed: int) -> "Clauses":
        order, runs = shuffled_order(self.count, seed, self.runs)
        return self._in_order(order, runs)

    def copy(self) -> "Clauses":
        return self._in_order(range(self.count), self.runs.copy())

    def _in_order(self, order: Iterable[int], runs: Runs) -> "Clauses":
        other = Clauses()
        other.runs = runs
        for row in order:
            other.push_row_of(self, row)
            other.end_clause()
        return other


class Cardinalities(Rows):
    """Repeats are kept and marked, because formulas of format version 1 and 2 gave each one auxiliaries."""

    def __init__(self) -> None:
        super().__init__()
        self.relations = ints(1024)
        self.bounds = ints(1024)
        self.is_repeat = ints(1024)
        # For `rows_of`, which has sorted the rows up to `sorted_rows` into these.
        self.equalities: list[int] = []
        self.inequalities: list[int] = []
        self.sorted_rows = 0

    def add(self, literals: Iterable[int], relation: int, bound: int) -> None:
        self.drop_the_pushed()
        if type(literals) is Literals:
            pushed = literals
            for place in range(pushed.terms):
                self.push(pushed.literals[place])
        else:
            for literal in literals:
                self.push(literal)
        # Every bound below 0 says the same, as does every bound above the number of literals.
        most = self.terms - self.starts[self.count] + 1
        self.end_constraint(relation, 1 if bound == 1 else max(-1, min(bound, most)))

    def end_constraint(self, relation: int, bound: int) -> None:
        """Make a constraint of the pushed literals. The relation is AT_MOST, EXACTLY or AT_LEAST."""
        row = self.count
        if row == len(self.bounds):
            self.relations = enlarged(self.relations, room_after(row))
            self.bounds = enlarged(self.bounds, room_after(row))
            self.is_repeat = enlarged(self.is_repeat, room_after(row))
        self.relations[row] = relation
        self.bounds[row] = bound
        self.is_repeat[row] = not self.is_first_of_its_kind(3 * bound + relation)
        self.end_row()

    def constraint(self, row: int) -> Cardinality:
        return Cardinality(self.row(row), RELATIONS[self.relations[row]], self.bounds[row])

    def constraints(self) -> Iterator[Cardinality]:
        return map(self.constraint, range(self.count))

    def rows_of(self, is_equality: bool) -> list[int]:
        """The rows that say "exactly", or else the others. Repeats are left out."""
        for row in range(self.sorted_rows, self.count):
            if not self.is_repeat[row]:
                (self.equalities if self.relations[row] == EXACTLY else self.inequalities).append(row)
        self.sorted_rows = self.count
        return self.equalities if is_equality else self.inequalities

    def shuffled(self, seed: int) -> "Cardinalities":
        return self.in_order(shuffled_order(self.count, seed, self.runs)[0])

    def copy(self) -> "Cardinalities":
        """Equalities come first. Stored certificates of plugins' formulas number their auxiliaries in that order."""
        is_equality = [self.relations[row] == EXACTLY for row in range(self.count)]
        return self.in_order(sorted(range(self.count), key=is_equality.__getitem__, reverse=True))

    def in_order(self, order: Iterable[int]) -> "Cardinalities":
        """These rows, each under its rule."""
        other = Cardinalities()
        for row in order:
            other.runs.begin_like(other.count, self.runs, self.runs.run_at(row))
            other.push_row_of(self, row)
            other.end_constraint(self.relations[row], self.bounds[row])
        other.runs.begin_like(other.count, self.runs, self.runs.run_at(self.count))
        return other
