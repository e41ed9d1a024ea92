"""Writes docs/results.md from the fields that each result declares. A test holds the page equal to this."""
# ruff: noqa: E501

from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Self, Union, get_args, get_origin

import shikaku_sat as s
from shikaku_sat.puzzle.model import Position
from shikaku_sat.runtime.schema import HasSchema, schema_of
from shikaku_sat.solving.catalogue import BACKEND_FIELDS
from shikaku_sat.solving.reasons import Conflict
from shikaku_sat.solving.what_if import ConditionalResult

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
INTRODUCTION = """# JSON results

```sh
shikaku-sat solve instances/examples/small-5x5.txt --json
```

With `--json`, a command prints one JSON object on a line for each puzzle. The library's `to_json()` and the service give the same objects.
A puzzle that fails still gets its line, with a `status`, a `cause` and a `reason`. Its other fields are then null or empty.

Rows and columns count from 0. A *rectangle* is an object with `top`, `left`, `height` and `width`. A *cell* has `row` and `col`, and a *clue*
also has `area`. The [statuses and causes](commands.md#statuses-and-exit-codes) are explained with the commands, and
[some contents may change](library.md#what-stays-stable) between releases.

Several results share these fields:

"""
SHARED = [each for each in schema_of(s.Result) if each.name in ("name", "id", "status", "cause", "reason")]
SECTIONS = [
    ("Solve and decode", "", schema_of(s.Result)),
    (
        "A what-if question",
        "The result of a [`Solver`](library.md#what-if-questions) has the fields above, and these.",
        schema_of(ConditionalResult)[len(schema_of(s.Result)) :],
    ),
    ("Count", "", schema_of(s.Count)),
    ("Check", "", schema_of(s.Verdict)),
    ("Explain", "[Deduction](deduction.md) explains the terms.", schema_of(s.Explanation)),
    ("A hint", "", schema_of(s.Hint)),
    ("A step", "", schema_of(s.Step)),
    ("A conflict", "This is the [reason why there is no solution](deduction.md#no-solution-or-many).", schema_of(Conflict)),
    (
        "A line of a pack",
        "It has the fields of the [puzzle's JSON](formats.md#json), and these. An instance of a family has only the `id`, and also its `seed`.",
        schema_of(s.Rating),
    ),
    ("Repair", "", schema_of(s.Repair)),
    ("Survey", "", schema_of(s.Survey)),
    ("Prove and verify", "", schema_of(s.Certificate)),
    ("Bench and report", "The lines of a bench's [results file](bench.md#the-results-file) are another format.", schema_of(s.Report)),
    ("Backends", "", BACKEND_FIELDS),
]  # fmt: skip
NAMES = {
    str: "text",
    int: "integer",
    float: "number",
    bool: "true or false",
    NoneType: "null",
    Any: "anything",
    s.Rectangle: "rectangle",
    s.Clue: "clue",
    Position: "cell",
    s.Puzzle: "puzzle",
    s.Status: "status",
    s.Cause: "cause",
    s.Step: "[step](#a-step)",
    Self: "[step](#a-step)",
    Conflict: "[conflict](#a-conflict)",
}


def in_words(kind):
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (UnionType, Union):
        return " or ".join(map(in_words, parts))
    if origin is Literal:
        return ", ".join(f"`{each}`" for each in parts)
    if origin is list:
        return f"list of {in_words(parts[0])}"
    if origin is dict:
        return "object"
    if kind in NAMES:
        return NAMES[kind]
    if issubclass(kind, Enum):
        return ", ".join(f"`{each.value}`" for each in kind)
    names = [each.name for each in schema_of(kind)] if issubclass(kind, HasSchema) else kind._fields
    return f"object with {', '.join(f'`{name}`' for name in names)}"


def table(fields):
    rows = "".join(f"| `{each.name}` | {in_words(each.type)} | {each.meaning} |\n" for each in fields)
    return f"| field | type | meaning |\n|---|---|---|\n{rows}"


def page_text():
    parts = [INTRODUCTION + table(SHARED)]
    for heading, remark, fields in SECTIONS:
        said = {(each.name, each.type, each.meaning) for each in SHARED}
        own = [each for each in fields if (each.name, each.type, each.meaning) not in said]
        if shared := [f"`{each.name}`" for each in fields if each not in own]:
            remark = f"Besides {', '.join(shared[:-1])} and {shared[-1]}, it has these fields. {remark}".strip()
        parts.append(f"## {heading}\n")
        if remark:
            parts.append(f"{remark}\n")
        parts.append(table(own))
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page_text(), encoding="utf-8", newline="\n")
