import os
import signal
import subprocess
import sys
from importlib import import_module

import psutil
import pytest
from support import ROOT, exhaustive, run, wait_for

from shikaku_sat.runtime.arrays import BUILD_KIND

MODULES = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in (ROOT / "shikaku_sat").rglob("*.pxd")]


def test_the_core_is_all_compiled_or_not_at_all_and_says_which():
    """CI sets the variable, so that a build cannot fall back unnoticed."""
    ways = {"interpreted" if import_module(name).__file__.endswith(".py") else "compiled" for name in MODULES}
    assert ways == {BUILD_KIND} == {os.environ.get("SHIKAKU_SAT_EXPECT_CORE", BUILD_KIND)}
    assert run("--version").stdout.endswith(f"core: {BUILD_KIND}\n")


@pytest.mark.skipif(not os.environ.get("SHIKAKU_SAT_BOUNDS_CHECKS"), reason="this build has no bounds checks")
def test_the_checked_build_checks_bounds():
    from shikaku_sat import Clue, Rectangle
    from shikaku_sat.search.board import Board
    from shikaku_sat.search.table import table_of

    with pytest.raises(IndexError):
        Board(table_of([Clue(0, 0, 2)], [[Rectangle(0, 0, 2, 1)]], Rectangle(0, 0, 1, 1)))


@pytest.mark.parametrize(
    "call",
    [
        "DepthFirst(candidate_table(family(20, 42, 'bottleneck'))).next_tiling(10**15)",
        "s.count(family(40, 40, 'dominoes'))",
        *exhaustive("find_weights(family(300, 300, 'dominoes'), None)"),
    ],
)
def test_ctrl_c_stops_a_long_call(call):
    script = (
        "import shikaku_sat as s\n"
        "from shikaku_sat.search.depth_first import DepthFirst\n"
        "from shikaku_sat.search.candidates import candidate_table\n"
        "from shikaku_sat.solving.weights import find_weights\n"
        "def family(rows, cols, name): return next(s.generate(rows, cols, family=name, seed=0))\n"
        f"try: {call}\n"
        "except KeyboardInterrupt: print('stopped')\n"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        try:
            wait_for(lambda: psutil.Process(process.pid).cpu_times().user > (3 if "weights" in call else 1))
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[0] == "stopped\n"
        finally:
            process.kill()
