"""The shortest names that tell configurations, and the conditions of their runs, apart."""

from collections import Counter
from collections.abc import Mapping

from shikaku_sat.bench.results import Line, encoder_version
from shikaku_sat.bench.series import Conditions
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.puzzle.model import plural
from shikaku_sat.solving.options import AUTO


def suffixes_for(all_conditions: list[Conditions], ids: Mapping[str, str]) -> dict[Conditions, str]:
    """For each, words for whatever differs between them."""
    machines = {each.machine for each in all_conditions}
    machines_by_id = Counter(ids.values())
    limits_differ = len({(each.timeout, each.memory) for each in all_conditions}) > 1
    tasks_differ = len({each.max_solutions for each in all_conditions}) > 1
    some_are_scrambled = len({each.scramble for each in all_conditions}) > 1
    suffixes = {}
    for each in all_conditions:
        words = [f"{each.timeout:g} s, {each.memory} MiB"] if limits_differ else []
        if tasks_differ:
            words.append(f"up to {plural(each.max_solutions, 'solution')}" if each.max_solutions else "all solutions")
        if some_are_scrambled:
            words.append("scrambled" if each.scramble else "not scrambled")
        if len(machines) > 1:
            own = ids.get(each.machine)
            words.append(f"machine {own}" if own and machines_by_id[own] == 1 else each.machine)
        suffixes[each] = f" [{', '.join(words)}]" if words else ""
    return suffixes


def shows_version(examples: Mapping[str, Line]) -> dict[str, bool]:
    """An encoding's version is shown where the results have several, and where an earlier one was asked for."""
    versions = Counter(name for name, _ in {(line["encoding"], encoder_version(line)) for line in examples.values()})
    return {key: versions[line["encoding"]] > 1 or is_superseded(line) for key, line in examples.items()}


def is_superseded(line: Line) -> bool:
    version = line["encoder_version"]
    return bool(version) and any(each.name == line["encoding"] and each.version > version for each in ENCODERS.built_in)


def plain_name(line: Line, with_version: bool) -> str:
    if line["encoding"] == AUTO:
        return str(line["backend"])
    encoding, options = _encoding_name(line, with_version), " ".join(_option_words(line))
    parts = (line["backend"], encoding, line["cardinality"], "presolve" if line["presolve"] else None, options)
    return " / ".join(filter(None, parts))


def levels_of(line: Line, with_version: bool) -> dict[str, str | None]:
    """The factors that a study can cross."""
    return {
        "backend": " ".join([line["backend"], *_option_words(line)]),
        "encoding": _encoding_name(line, with_version),
        "cardinality": line["cardinality"],
        "presolve": "on" if line["presolve"] else "off",
    }


def _encoding_name(line: Line, with_version: bool) -> str:
    return f"{line['encoding']}@{encoder_version(line)}" if with_version else str(line["encoding"])


def _option_words(line: Line) -> list[str]:
    return [f"{name}={value}" for name, value in line["options"].items()]
