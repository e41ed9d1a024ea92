import os
import sys

import pytest
from support import program

# Without bytecode, each of hundreds of subprocesses would compile all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


@pytest.fixture
def page():
    """A page in a real Chromium. Any script error fails the test."""
    playwright = pytest.importorskip("playwright.sync_api")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program("chromium"), args=quiet)
        tab, errors = browser.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        playwright.expect.set_options(timeout=30_000)
        yield tab
        browser.close()
    assert not errors
