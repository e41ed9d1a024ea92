"""Programs written against a release keep working: every fact of its surface still holds."""

import json

import pytest
from support import TESTS
from surface import PARTS

# Each file holds what one release added.
RELEASES = [json.loads(path.read_text()) for path in (TESTS / "frozen").glob("surface-*.json")]


@pytest.mark.parametrize("part", PARTS)
def test_nothing_released_is_gone(part):
    if part != "commands":
        pytest.importorskip("fastapi"), pytest.importorskip("ortools")
    released = {fact for release in RELEASES for fact in release[part]}
    assert released and sorted(released - set(PARTS[part]())) == []
