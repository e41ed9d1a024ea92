"""Depth-first exact cover on bit masks, most constrained set first: the baseline with no solver in it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import or_

from shikaku_sat.backends.base import Backend, Session
from shikaku_sat.errors import UsageError
from shikaku_sat.formula.boolean import flat_parts
from shikaku_sat.formula.model import BooleanFormula, Formula, Kind, as_boolean
from shikaku_sat.formula.terms import Model, check_formula_size

# Each set's mask has a bit for every variable. Against the limit on a formula's size, this many count as one term.
_BITS_PER_TERM = 128


class Dfs(Backend):
    name = "dfs"
    kinds = frozenset({Kind.EXACT_COVER})
    incremental = True
    native_cardinality = True
    takes_clauses = False

    def start(self, formula: Formula) -> Session:
        return _DfsSession(as_boolean(formula))


BACKENDS = (Dfs(),)


class _DfsSession(Session):
    """Bit v of a mask stands for variable v. Each solve resumes the search where the last one stopped."""

    def __init__(self, formula: BooleanFormula) -> None:
        # Sets of one literal or none have become clauses on the way here.
        sets = [members for rows in flat_parts(formula) for members in rows.each_row()]
        has_a_real_clause = any(len(clause) > 1 for clause in formula.clauses)
        if has_a_real_clause or any(literal < 0 for members in sets for literal in members):
            raise UsageError("dfs takes only exactly-one constraints on variables; the encoder's kind is BOOLEAN")
        check_formula_size(len(sets) * formula.variables // _BITS_PER_TERM)
        self._variables = formula.variables
        self._sets = [sum(1 << variable for variable in members) for members in sets]
        self._sets_of: list[list[int]] = [[] for _ in range(formula.variables + 1)]
        for mask, members in zip(self._sets, sets, strict=True):
            for variable in members:
                self._sets_of[variable].append(mask)
        self._excluded: set[int] = set()
        # A cover may have other variables too, which make no difference to whether it is excluded.
        self._in_exclusions = 0
        self._totals = {"conflicts": 0, "decisions": 0}
        self._covers = self._search()
        self._current: int | None = None

    def solve(self) -> Model | None:
        if self._current is None:
            self._current = next(self._covers, None)
        while self._current is not None and self._current & self._in_exclusions in self._excluded:
            self._current = next(self._covers, None)
        if self._current is None:
            return None
        # The binary digits have the last variable first, and end in bit 0, which stands for no variable.
        digits = f"{self._current:0{self._variables + 1}b}"
        return list(map(int, reversed(digits[:-1])))

    def exclude(self, values: Sequence[tuple[int, int]]) -> None:
        chosen = sum(1 << variable for variable, value in values if value > 0)
        self._excluded.add(chosen)
        self._in_exclusions |= chosen

    def statistics(self) -> Mapping[str, int]:
        return self._totals

    def _search(self) -> Iterator[int]:
        stack = [(reduce(or_, self._sets, 0), 0, self._sets)]
        while stack:
            allowed, chosen, sets = stack.pop()
            while sets:
                fewest, best, unmet, forced = self._variables + 1, 0, [], False
                for members in sets:
                    if members & chosen:
                        continue
                    options = members & allowed
                    count = options.bit_count()
                    if count == 1:
                        allowed, chosen, forced = (self._without_rivals(allowed, options), chosen | options, True)
                        continue
                    if count < fewest:
                        fewest, best = count, options
                        if not count:
                            break
                    unmet.append(members)
                if not fewest:
                    self._totals["conflicts"] += 1
                    break
                sets = unmet
                if sets and not forced:
                    self._totals["decisions"] += 1
                    pick = best & -best  # Its lowest bit.
                    stack.append((allowed ^ pick, chosen, sets))
                    allowed, chosen = self._without_rivals(allowed, pick), chosen | pick
            else:
                yield chosen

    def _without_rivals(self, allowed: int, pick: int) -> int:
        return allowed & ~reduce(or_, self._sets_of[pick.bit_length() - 1])
