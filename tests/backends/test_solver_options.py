"""A solver's own options, as a study gives them."""

import ctypes

import pytest

import shikaku_sat as s
from shikaku_sat.backends.pysat_options import option_ranges
from shikaku_sat.backends.registry import BACKENDS


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cadical", {"phase": False, "lucky": 0}),
        ("glucose42", {"rnd-seed": 5, "rnd-freq": 0.5}),
        ("ergo", {"var-decay": 0.5}),
        ("z3", {"phase_selection": 5}),
        ("cpsat", {"search_branching": "FIXED_SEARCH", "cp_model_presolve": False}),
    ],
)
def test_options_reach_the_solver(name, options, monkeypatch):
    # In a context that has been used, Z3 does not repeat itself.
    monkeypatch.setattr("shikaku_sat.backends.z3._REUSE_CONTEXT_UP_TO", 0)
    backend = BACKENDS.find(name)
    if backend.missing():
        pytest.skip(backend.missing())
    (puzzle,) = s.generate(8, 18, family="bottleneck", seed=1)
    plain, changed, again = (
        s.solve(puzzle, backend=each) for each in (backend, backend.with_options(options), backend)
    )
    assert plain.stats["decisions"] == again.stats["decisions"] != changed.stats["decisions"]
    for wrong in ({"nonsense": 1}, dict.fromkeys(options, "nonsense")):
        with pytest.raises(s.UsageError):
            backend.with_options(wrong)


@pytest.mark.parametrize("version", ["153", "195", "300"])
def test_cadical_knows_each_option_that_we_list(version):
    import pysolvers

    is_valid = getattr(ctypes.CDLL(pysolvers.__file__), f"_ZN10CaDiCaL{version}6Solver15is_valid_optionEPKc", None)
    if is_valid is None:
        pytest.skip("this build of python-sat does not export CaDiCaL's functions")
    is_valid.restype = ctypes.c_bool
    assert all(is_valid(name.encode()) for name in option_ranges()[f"cadical{version}"]) and not is_valid(b"nonsense")
