import pytest

from shikaku_sat import InputError
from shikaku_sat.formula.files import drat

STEPS = [((-63, -8193), True), ((129, -8191), False), ((), False)]


@pytest.mark.parametrize(
    "data",
    [
        b"d -63 -8193 0\n129 -8191 0\n0\n",
        b"c note\r\nd -63\n-8193 0 129 -8191 0 0",
        b"d\x7f\x83\x80\x01\0a\x82\x02\xff\x7f\0a\0",
    ],
)
def test_text_and_binary_read_alike(data):
    assert list(drat.Proof(data)) == STEPS
    assert list(drat.lines(drat.Proof(data))) == ["d -63 -8193 0", "129 -8191 0", "0"]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"1 0\n1 x 0", "line 2"),
        (b"1 d 2 0", "line 1"),
        (b"9" * 5000 + b" 0", "line 1"),
        (b"1 2", "cut short"),
        (b"a\x02\0a\x04", "cut short"),
        (b"a\x02\0x\x04\0", "step 2"),
        (b"a\x82\0", "step 1"),
        (b"a\x01\0", "step 1"),
        (b"a" + b"\xff" * 9 + b"\x01\0", "step 1"),
    ],
)
def test_damage_is_named(data, why):
    with pytest.raises(InputError, match=why):
        list(drat.Proof(data))
