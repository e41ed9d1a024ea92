"""The public surface as a set of facts. A release may add facts, and may never lose one."""

import dataclasses
import inspect
import json
import tempfile
from enum import Enum
from pathlib import Path

import typer.main
from support import AMBIGUOUS, SMALL

import shikaku_sat as s
from shikaku_sat import interfaces

# The other classes are results, which are only for reading.
CONSTRUCTED = {"Puzzle", "Clue", "Rectangle", "CutShortError", *interfaces.__all__}


def signature_facts(name, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "by keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"at {position}"
        default = "a function" if callable(parameter.default) else repr(parameter.default)
        yield f"{name} takes {parameter.name} {place}"
        if parameter.default is not parameter.empty:
            yield f"{name} has {parameter.name}={default}"


def class_facts(name, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("shikaku_sat")]
    members = {member for base in ours for member in [*vars(base), *getattr(base, "__annotations__", ())]}
    yield from (f"{name}.{member}" for member in members if not member.startswith("_"))
    yield from (f"{name} is a {base.__name__}" for base in (ValueError, tuple, str) if issubclass(kind, base))
    if issubclass(kind, Enum):
        yield from (f"{name}.{member.name} is {member.value}" for member in kind)
    elif name in CONSTRUCTED and not inspect.isabstract(kind):
        yield from signature_facts(name, kind)
    for member in members:
        if not member.startswith("_") and inspect.isfunction(getattr(kind, member, None)):
            yield from signature_facts(f"{name}.{member}", getattr(kind, member))


def library_facts():
    for module in (s, interfaces):
        for name in module.__all__:
            yield f"{module.__name__} offers {name}"
            value = getattr(module, name)
            if inspect.isclass(value):
                yield from class_facts(name, value)
            elif callable(value):
                yield from signature_facts(name, value)
    for backend in s.list_backends():
        for name in (backend["name"], *backend["aliases"]):
            yield f"backend {name} is {backend['name']}"
        yield from (f"backend {backend['name']} takes {each}" for each in backend["encodings"])
        if backend["name"] in ("auto", "z3", "glucose4"):
            yield from (f"backend {backend['name']} takes {each}" for each in backend["cardinality"])


def command_facts():
    from shikaku_sat.cli import main

    app = typer.Typer(add_completion=False)
    main._add_commands(app, wanted=[])
    for name, command in typer.main.get_command(app).commands.items():
        for position, parameter in enumerate(command.params):
            if parameter.param_type_name == "argument":
                # One that takes any number also takes one.
                yield from (f"command {name} has argument {position}, nargs {n}" for n in {1, parameter.nargs})
                continue
            kind = "flag" if parameter.is_flag else "repeatable" if parameter.multiple else "value"
            for flag in (*parameter.opts, *parameter.secondary_opts):
                yield f"command {name} has {flag}, a {kind}"


def field_facts(name, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{name}.{key}"
            # Their contents may change, or depend on the data.
            if key not in ("stats", "steps", "solution_counts", "clue_sizes"):
                yield from field_facts(f"{name}.{key}", inner)
    elif isinstance(value, list):
        for item in value:
            yield from field_facts(f"{name}[]", item)


def json_facts():
    (unique,), (ambiguous,), stuck = s.load(SMALL), s.load(AMBIGUOUS), s.parse("3 . 1\n. 2 .")
    with tempfile.TemporaryDirectory() as folder:
        results = [
            s.solve(unique),
            s.count(unique),
            s.check(ambiguous, "a a\na a"),
            *map(s.explain, (unique, ambiguous, stuck)),
            s.hint(unique, [(0, 1, 1, 2)]),
            s.prove(unique, folder),
            s.repair(ambiguous),
            s.survey([unique, ambiguous]),
            s.run_bench([unique], Path(folder, "results"), backends=["glucose"]),
        ]
        for result in results:
            yield from field_facts(f"JSON of {type(result).__name__}", result.to_json())
            if dataclasses.is_dataclass(result):
                names = (field.name for field in dataclasses.fields(result) if not field.name.startswith("_"))
                yield from (f"{type(result).__name__}.{name}" for name in names)
        for name in ("results", "certificate.json"):
            yield from field_facts(f"JSON in {name}", json.loads(Path(folder, name).read_text()))
    yield from field_facts("JSON of a puzzle", json.loads(s.convert(unique, "json")))
    yield from field_facts("JSON of backends", s.list_backends())


def route_facts():
    from shikaku_sat.service.app import create_app
    from shikaku_sat.service.settings import Settings

    app = create_app(Settings(), lambda: None)
    yield from (f"route {method} {route.path}" for route in app.routes for method in getattr(route, "methods", ()))
    for name, schema in app.openapi()["components"]["schemas"].items():
        for field in schema.get("properties", ()):
            yield f"service {name}.{field}"
            if name.endswith("Body") and field not in schema.get("required", ()):
                yield f"service {name}.{field} is optional"


PARTS = {"library": library_facts, "commands": command_facts, "json": json_facts, "routes": route_facts}
