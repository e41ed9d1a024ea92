"""Programs written against a release keep working: every fact of its surface still holds."""

import json

import pytest
from support import TESTS
from surface import PARTS

RELEASED = json.loads((TESTS / "frozen" / "surface-1.json").read_text())


@pytest.mark.parametrize("part", RELEASED)
def test_nothing_released_is_gone(part):
    if part != "commands":
        pytest.importorskip("fastapi"), pytest.importorskip("ortools")
    assert sorted(set(RELEASED[part]) - set(PARTS[part]())) == []
