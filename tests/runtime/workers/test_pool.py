import time
from concurrent.futures import CancelledError

import pytest
from support import wait_for

from shikaku_sat import CutShortError
from shikaku_sat.runtime.limits import NO_LIMITS
from shikaku_sat.runtime.workers.pool import Pool, call


def test_closing_a_pool_ends_the_running_job_and_the_queued_one():
    pool = Pool(1)
    running, queued = (pool.submit(lambda: call(time.sleep, 600, limits=NO_LIMITS)) for _ in range(2))
    wait_for(running.future.running)
    pool.close()
    with pytest.raises(CutShortError):
        running.future.result(timeout=0)
    with pytest.raises(CancelledError):
        queued.future.result(timeout=0)
