"""The shortest names that tell configurations, and the conditions of their runs, apart."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from shikaku_sat.backends.command import PREFIX
from shikaku_sat.bench.results import Line, encoder_version
from shikaku_sat.bench.series import Conditions
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.puzzle.model import plural
from shikaku_sat.runtime.paths import without_folders
from shikaku_sat.solving.options import AUTO

_COMMAND = re.compile(rf"{PREFIX}\s*(?P<command>\S.*?)(?P<language> \((?:smtlib|opb)[\w ]*\))?", re.DOTALL)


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


def backend_names(lines: Sequence[Line]) -> list[str]:
    """An outside solver goes by its program and its version, and by more of its command only if another has those."""
    choices = list(map(_names_for_backend, lines))
    backends_of: dict[str, set[str]] = defaultdict(set)
    for line, names in zip(lines, choices, strict=True):
        for name in names:
            backends_of[name].add(line["backend"])
    return [next((name for name in names if len(backends_of[name]) == 1), names[-1]) for names in choices]


def _names_for_backend(line: Line) -> list[str]:
    """From the shortest to the fullest."""
    if not (parts := _COMMAND.fullmatch(line["backend"])):
        return [line["backend"]]
    command, language = parts["command"], parts["language"] or ""
    words = command.split()
    # A line of an earlier format version has no program.
    program = str(line["versions"].get("program") or posixpath.basename(words[0]))
    own_word = max(
        (place for place, word in enumerate(words) if posixpath.basename(word) == program.split()[0]), default=0
    )
    options = [word for word in words[own_word + 1 :] if "{" not in word]
    return [program + language, " ".join([program, *options]) + language, f"{program} ({command}){language}"]


def with_program(label: str, line: Line, backend: str) -> str:
    """A study that crosses solver commands labels each configuration with its command."""
    parts = _COMMAND.fullmatch(line["backend"])
    levels = label.split(" / ")
    return " / ".join(backend if parts and without_folders(each) == parts["command"] else each for each in levels)


def plain_name(line: Line, backend: str, with_version: bool) -> str:
    if line["encoding"] == AUTO:
        return backend
    encoding, options = _encoding_name(line, with_version), " ".join(_option_words(line))
    parts = (backend, encoding, line["cardinality"], "presolve" if line["presolve"] else None, options)
    return " / ".join(filter(None, parts))


def levels_of(line: Line, backend: str, with_version: bool) -> dict[str, str | None]:
    """The factors that a study can cross."""
    return {
        "backend": " ".join([backend, *_option_words(line)]),
        "encoding": _encoding_name(line, with_version),
        "cardinality": line["cardinality"],
        "presolve": "on" if line["presolve"] else "off",
    }


def _encoding_name(line: Line, with_version: bool) -> str:
    return f"{line['encoding']}@{encoder_version(line)}" if with_version else str(line["encoding"])


def _option_words(line: Line) -> list[str]:
    return [f"{name}={value}" for name, value in line["options"].items()]
