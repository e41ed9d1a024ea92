"""Which steps of a path a conclusion needs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

from shikaku_sat.explaining.state import Argument, Deduction

# Chains of up to half a dozen steps, which are most, are settled within this. It takes about a tenth of a second.
_CHAINS_TO_TRY = 20_000


def needed_for(
    wanted: Iterable[int], path: Sequence[Deduction], gone: Set[int], *, keep_placements: bool = False
) -> list[Deduction]:
    """The steps that it takes to rule out the `wanted` candidates, when those `gone` are out already.

    Walking backwards, a step stays only if it is the first, and so the last chance, to rule out something still
    wanted. So none that stays could be left out.
    """
    arguments = [each.argument() for each in path]
    first_to_remove: dict[int, int] = {}
    for index, argument in reversed(list(enumerate(arguments))):
        first_to_remove.update(dict.fromkeys(argument.rules_out, index))
    pending, kept = set(wanted) - gone, []
    for index, argument in reversed(list(enumerate(arguments))):
        is_goal = keep_placements and path[index].placed is not None
        if is_goal or any(first_to_remove[each] == index for each in argument.rules_out if each in pending):
            kept.append(path[index])
            pending -= argument.rules_out
            pending |= argument.rests_on - gone
    return kept[::-1]


class ShortestChains:
    """Finds the fewest steps, of those that it has been given in order, that lead to a placement."""

    def __init__(self, gone: Set[int]) -> None:
        self.best: list[Deduction] = []
        self._gone = gone
        self._steps: list[Deduction] = []
        self._arguments: list[Argument] = []
        # By candidate, the steps that rule it out.
        self._removers: dict[int, list[int]] = defaultdict(list)
        self._tries_left = _CHAINS_TO_TRY

    def add_step(self, step: Deduction) -> None:
        argument = step.argument()
        for candidate in argument.rules_out - self._gone:
            self._removers[candidate].append(len(self._steps))
        self._steps.append(step)
        self._arguments.append(argument)

    def add_placement(self, placement: Deduction) -> None:
        wanted = placement.argument().rests_on - self._gone
        if not self.best:
            self.best = [*needed_for(wanted, self._steps, self._gone), placement]
        self._search(placement, frozenset(), dict.fromkeys(wanted, len(self._steps)))

    def _search(self, placement: Deduction, chosen: frozenset[int], wanted: dict[int, int]) -> None:
        """Each `wanted` candidate must be ruled out by a step before the one given with it."""
        self._tries_left -= 1
        length = len(chosen) + 1
        if not wanted and length < len(self.best):
            self.best = [*(self._steps[index] for index in sorted(chosen)), placement]
        if not wanted or length + 1 >= len(self.best) or self._tries_left <= 0:
            return
        ways = ([index for index in self._removers[each] if index < before] for each, before in wanted.items())
        for index in min(ways, key=len):
            with_it = chosen | {index}
            needs = self._arguments[index].rests_on - self._gone
            deadlines = wanted | {each: min(index, wanted.get(each, index)) for each in needs}
            unmet = {each: before for each, before in deadlines.items() if not self._is_met(each, before, with_it)}
            self._search(placement, with_it, unmet)

    def _is_met(self, candidate: int, before: int, chosen: frozenset[int]) -> bool:
        return any(index < before and candidate in self._arguments[index].rules_out for index in chosen)
