"""A set for a competition: instances picked by a reference solver's times, and a table that describes them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import inf, log
from statistics import median_high
from typing import Any, NamedTuple

from shikaku_sat.bench.report import latex
from shikaku_sat.bench.report.gather import Gathered, View, gather
from shikaku_sat.bench.report.series import Ending, Series, named
from shikaku_sat.bench.results.manifest import Known
from shikaku_sat.bench.results.verdicts import Claim
from shikaku_sat.errors import InputError, UsageError
from shikaku_sat.exchange.export import Export
from shikaku_sat.formula.files.options import Answer
from shikaku_sat.runtime.files import StrPath

# A table starts with this, which tells an earlier one from a file of the user's.
TABLE_START = r"% A table of formulas from shikaku-sat. It needs \usepackage{booktabs}."


class Span(NamedTuple):
    """Of seconds."""

    low: float = 0
    high: float = inf

    @classmethod
    def parse(cls, text: str) -> "Span":
        low, colon, high = text.partition(":")
        try:
            span = cls(float(low or 0), float(high or inf))
        except ValueError:
            colon = ""
        if not colon or not 0 <= span.low <= span.high:
            raise UsageError(f"--seconds takes a range such as 60:3600, 60: or :10, not {text!r:.40}")
        return span

    def holds(self, known: Known) -> bool:
        """A run that timed out would have taken its limit or any longer time."""
        is_within = known.seconds is not None and self.low <= known.seconds <= self.high
        return is_within and (self.high == inf or not known.timed_out)


class Results:
    """What a bench's results say of each puzzle."""

    def __init__(self, path: StrPath, answers: Mapping[str, Claim], reference: str | None, needs_times: bool) -> None:
        """`answers` are those of manifests. `reference` names the configuration whose times are wanted."""
        gathered = gather([path], View(known=answers))
        self._reference = _reference_in(gathered, reference, needs_times)
        self._seeds = list(gathered.seed_numbers)
        self.disagreements = gathered.verdicts.disagreements()
        times = _times_of(self._reference) if self._reference else {}
        self.known = {
            puzzle_hash: Known(facts.answer, facts.trust, *times.get(instance, (None, False)))
            for instance, (puzzle_hash, facts) in enumerate(zip(gathered.instance_numbers, gathered.facts, strict=True))
        }

    def reference(self, how: Export, uniqueness: bool) -> dict[str, Any] | None:
        """As a manifest has it. Its caveats say where it was not timed on just the formulas that are written."""
        if (series := self._reference) is None:
            return None
        recipe, conditions = how.recipe, series.conditions
        timed = {**series.levels, "encoding": str(series.levels["encoding"]).partition("@")[0]}
        timed["scrambling"] = "on" if conditions.scramble else "off"
        written = {"encoding": recipe.encoder.name, "cardinality": recipe.method and recipe.method.name}
        written |= {"presolve": "on" if recipe.presolve else "off", "scrambling": "on" if recipe.scramble else "off"}
        caveats = [
            f"{series.name} was timed with {key} {timed[key]}, but these files have {key} {value}"
            for key, value in written.items()
            if value and timed[key] not in (None, value)
        ]
        seeds = [self._seeds[number] for number in sorted(set(series.column("seed")))]
        if recipe.seed not in seeds:
            caveats.append(f"{series.name} was timed with --seed {min(seeds)}, but these files have seed {recipe.seed}")
        if conditions.max_solutions != (wanted := 2 if uniqueness else 1):
            caveats.append(f"{series.name} was timed with --max-solutions {conditions.max_solutions}, and not {wanted}")
        return {"name": series.name, "timeout": conditions.timeout, "caveats": caveats}


def _reference_in(gathered: Gathered, name: str | None, is_needed: bool) -> Series | None:
    every = [*gathered.series, *gathered.disqualified]
    if name is None and len(every) != 1:
        if is_needed:
            raise UsageError(f"say whose times count, with --reference: {', '.join(each.name for each in every)}")
        return None
    series = every[0] if name is None else named(every, name)
    if series.is_disqualified and (name or is_needed):
        raise InputError(f"{series.name} gave a wrong verdict, so its times say nothing")
    return None if series.is_disqualified else series


def _times_of(series: Series) -> dict[int, tuple[float, bool]]:
    """Each instance's median time over the seeds, and whether that is a timeout. A crash says nothing of the time."""
    outcomes = series.runs["outcome"]
    # A solver that stopped at a limit of its own did not use up ours. Ours ends a run a moment early or late.
    used_it_up = (outcomes == Ending.TIMEOUT) & (series.runs["seconds"] > 0.9 * series.limit)
    timed = series.only((outcomes == Ending.SOLVED) | used_it_up)
    medians = {instance: median_high(scores) for instance, scores in timed.scores_by("instance").items()}
    unsolved = 2 * series.limit
    return {
        instance: (series.limit, True) if score == unsolved else (score, False) for instance, score in medians.items()
    }


def picked(known: Mapping[str, Known], wanted: int | None, span: Span, blocked: int) -> set[str]:
    """The hashes of up to `wanted` puzzles. Those with no known answer only make up the number."""
    by_answer: dict[Answer, dict[str, float]] = {"sat": {}, "unsat": {}, "unknown": {}}
    for puzzle_hash, each in known.items():
        # With nothing to forbid, an unsolvable puzzle would not ask the set's question.
        if span.holds(each) and not (blocked and each.claim == Claim(0, complete=True)):
            by_answer[each.answer(blocked)][puzzle_hash] = each.seconds or 0
    sat, unsat, unknown = by_answer.values()
    if wanted is None:
        return {*sat, *unsat, *unknown}
    # Each side gets half, and then whatever the other cannot fill.
    of_unsat = min(len(unsat), max(wanted // 2, wanted - len(sat)))
    of_sat = min(len(sat), wanted - of_unsat)
    return {*_spread(sat, of_sat), *_spread(unsat, of_unsat), *_spread(unknown, wanted - of_sat - of_unsat)}


def _spread(seconds_of: Mapping[str, float], wanted: int) -> Iterator[str]:
    """Those nearest to even steps from the shortest time to the longest, on a logarithmic scale."""
    # A microsecond stands in for 0, which has no logarithm.
    left = {puzzle_hash: log(max(seconds, 1e-6)) for puzzle_hash, seconds in sorted(seconds_of.items())}
    wanted, shortest, longest = min(wanted, len(left)), min(left.values(), default=0), max(left.values(), default=0)
    for step in range(wanted):
        target = shortest + (longest - shortest) * (step / (wanted - 1) if wanted > 1 else 0.5)
        distances = {puzzle_hash: abs(time - target) for puzzle_hash, time in left.items()}
        nearest = min(distances, key=distances.__getitem__)
        del left[nearest]
        yield nearest


def table_lines(formulas: Sequence[Mapping[str, Any]], reference: Mapping[str, Any]) -> Iterator[str]:
    """From the entries of a manifest, with the quickest first."""
    answers = Counter(each["answer"] for each in formulas)
    yield TABLE_START
    yield latex.comment(f"{answers['sat']} sat, {answers['unsat']} unsat, {answers['unknown']} unknown.")
    yield latex.comment(f"The times are those of {reference['name']}, with a limit of {reference['timeout']:g} s.")
    yield latex.comment("Each is of a whole run, with the time to build and load the formula.")
    yield from map(latex.comment, reference["caveats"])
    yield r"\begin{tabular}{lrrrlr}"
    yield r"\toprule"
    yield latex.row(["File", "Board", "Variables", "Constraints", "Answer", "Time (s)"])
    yield r"\midrule"
    for each in sorted(formulas, key=lambda each: (each["seconds"], each["timed_out"])):
        name, board = latex.as_latex(each["file"].rpartition("/")[2]), rf"{each['rows']}$\times${each['cols']}"
        time = f"$>${each['seconds']:g}" if each["timed_out"] else latex.number(each["seconds"])
        yield latex.row([name, board, str(each["variables"]), str(each["constraints"]), each["answer"].upper(), time])
    yield r"\bottomrule"
    yield r"\end{tabular}"
