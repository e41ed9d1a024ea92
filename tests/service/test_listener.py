import pytest

from shikaku_sat import UsageError
from shikaku_sat.service.listener import listen


def test_a_second_server_cannot_take_the_port():
    with listen("127.0.0.1", 0, open_to_all=False) as first, pytest.raises(UsageError, match="cannot listen"):
        listen("127.0.0.1", first.getsockname()[1], open_to_all=False)
