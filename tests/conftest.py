import gc
import os
import signal
import sys
from importlib.machinery import EXTENSION_SUFFIXES

import pytest
from clock import Clock
from support import QUIET, ROOT, program

from shikaku_sat.runtime.workers.child import collect_seldom

# Without bytecode, each of hundreds of subprocesses would compile all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# A shell's background job ignores Ctrl-C, and so would every command that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Under nohup they would ignore a hang-up too. An empty handler still protects the tests, and is not inherited.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)


def pytest_sessionstart():
    """Python prefers a compiled module to its source, so an edit would go untested until it is built."""
    for types in (ROOT / "shikaku_sat").rglob("*.pxd"):
        edited = max(types.stat().st_mtime, types.with_suffix(".py").stat().st_mtime)
        for built in (types.with_name(types.stem + suffix) for suffix in EXTENSION_SUFFIXES):
            if built.exists() and built.stat().st_mtime < edited:
                pytest.exit(f"{built.name} is older than its source; run: python setup.py build_ext --inplace")


def pytest_collection_finish():
    # Rescanning all that pytest holds, whenever a test builds a formula, would add a fifth to the run.
    gc.freeze()
    collect_seldom()


@pytest.fixture
def clock(tmp_path_factory, monkeypatch):
    clock = Clock(tmp_path_factory.mktemp("clock") / "ahead")
    clock.install(monkeypatch.setattr)
    return clock


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        playwright.expect.set_options(timeout=30_000)
        chromium = driver.chromium.launch(executable_path=program("chromium"), args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, request):
    """A page in a real Chromium, with any options that the test is parametrized with.

    Any error fails the test, unless it is the browser's own line for a failed request and `page.may_fail` is set.
    """
    with browser.new_context(**getattr(request, "param", {})) as context:
        tab, errors = context.new_page(), []
        tab.may_fail = False
        tab.on("pageerror", lambda error: errors.append(str(error)))
        tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
        yield tab
    assert [each for each in errors if not (tab.may_fail and each.startswith("Failed to load resource"))] == []
