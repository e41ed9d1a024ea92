import compileall

import pytest
from support import ROOT, program


def pytest_sessionstart(session):
    # Where Python is told to write no bytecode, hundreds of subprocesses would each compile the package.
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(ROOT / "shikaku_sat", quiet=1)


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
