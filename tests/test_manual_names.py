"""Each name in the manual's tables exists. With the manual's examples, those are what programs may rely on."""

import inspect
import re

import pytest
from support import ROOT, SMALL, lines_of

import shikaku_sat as s
from shikaku_sat import interfaces
from shikaku_sat.bench.running import study
from shikaku_sat.cli.main import _NAMES, _set_up
from shikaku_sat.encoders.registry import ENCODERS
from shikaku_sat.formats.registry import READERS
from shikaku_sat.formula.cardinality.methods import METHODS
from shikaku_sat.formula.files.syntaxes import SYNTAXES
from shikaku_sat.generation.families import FAMILIES

(PUZZLE,) = s.load(SMALL)
COMMANDS_OF_PAGE = {
    "bench.md": ["bench", "report"],
    "commands.md": ["solve"],
    "formulas.md": ["export"],
    "generating.md": ["generate", "repair"],
    "service.md": ["serve"],
}


def names_in(page, heading):
    """The code in the first column of each table that has this heading."""
    found = []
    for table in re.findall(r"(?m)(?:^\|.*\n)+", (ROOT / "docs" / page).read_text(encoding="utf-8")):
        top, _, *cells = (row.split("|")[1].strip() for row in table.splitlines())
        if top == heading:
            found += [name for cell in cells for name in re.findall(r"`([^`]+)`", cell)]
    assert found, f"{page} has no table under {heading}"
    return found


@pytest.mark.parametrize("page", COMMANDS_OF_PAGE)
def test_options(page):
    options = [option for name in COMMANDS_OF_PAGE[page] for option in _set_up(name).params]
    flags = {flag for option in options for flag in (*option.opts, *option.secondary_opts)}
    assert {name.split()[0] for name in names_in(page, "option")} - flags == set()


@pytest.mark.parametrize(
    ("page", "heading", "owner"),
    [
        ("library.md", "function", s),
        ("library.md", "value", s),
        ("library.md", "error", s),
        ("library.md", "of an `Encoded`", s.encode(PUZZLE)),
        ("extending.md", "in `shikaku_sat.interfaces`", interfaces),
        ("extending.md", "projection", interfaces),
        ("extending.md", "of a `BooleanFormula`", interfaces.BooleanFormula()),
        ("extending.md", "of an `IntegerFormula`", interfaces.IntegerFormula()),
        ("extending.md", "of an `Encoder`", interfaces.find_encoder("cover")),
        ("extending.md", "of a `Backend`", type("Mine", (interfaces.Backend,), {"name": "mine"})),
        ("extending.md", "of a `Session`", interfaces.Session),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_python_names_and_their_arguments(page, heading, owner):
    for shown in names_in(page, heading):
        name, _, arguments = shown.partition("(")
        value = getattr(owner, name)
        for argument in re.findall(r"(?<![=*\w])\w+", arguments):
            assert argument in inspect.signature(value).parameters, shown


def backend_names():
    return {name for backend in s.list_backends() for name in (backend["name"], *backend["aliases"])}


@pytest.mark.parametrize(
    ("page", "heading", "known"),
    [
        ("commands.md", "command", lambda: _NAMES),
        ("commands.md", "name", backend_names),
        ("commands.md", "status", lambda: s.Status),
        ("commands.md", "cause", lambda: s.Cause),
        ("deduction.md", "grade", lambda: s.Grade),
        ("encodings.md", "name", lambda: [each.name for each in ENCODERS.built_in]),
        ("encodings.md", "method", lambda: METHODS),
        ("formats.md", "name", lambda: READERS),
        ("formulas.md", "`--to`", lambda: SYNTAXES),
        ("generating.md", "family", lambda: [each.name for each in FAMILIES.built_in]),
        ("studies.md", "backend", backend_names),
        (
            "studies.md",
            "key",
            lambda: [*study._CONFIGURATION, *study._SWEEP, *inspect.signature(s.generate).parameters],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_values_of_options_and_fields(page, heading, known):
    assert set(names_in(page, heading)) - set(known()) == set()


def test_routes():
    pytest.importorskip("fastapi")
    from shikaku_sat.service.server import create_app
    from shikaku_sat.service.settings import Settings

    app = create_app(Settings(), lambda: None)
    routes = {f"{method} {route.path}" for route in app.routes for method in getattr(route, "methods", ())}
    assert set(names_in("service.md", "route")) - routes == set()


def test_fields_of_a_results_file(tmp_path):
    (tmp_path / "s.toml").write_text(
        '[[configuration]]\nlabel = "mine"\nbackend = "cadical195"\noptions = { elim = 0 }\n'
        '[[sweep]]\nfamily = "equal-area"\nsizes = 4\narea = 4\n'
    )
    s.run_study(tmp_path / "s.toml", tmp_path / "results")
    (line,) = lines_of(tmp_path / "results")
    fields = {*line, *(f"versions.{name}" for name in line["versions"])}
    assert set(names_in("bench.md", "fields")) - fields == set()
