import pytest

import shikaku_sat as s


@pytest.mark.parametrize("to", ["grid", "penpa"])
def test_text_in_place_of_a_puzzle_is_refused(to):
    with pytest.raises(s.UsageError, match="expected a Puzzle"):
        s.convert("2 .", to)
