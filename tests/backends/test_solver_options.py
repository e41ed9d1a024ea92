"""A solver's own options, as a study gives them."""

import ctypes

import pytest
from support import run

import shikaku_sat as s
from shikaku_sat.backends.pysat.solvers import option_ranges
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
@pytest.mark.exhaustive
def test_options_reach_the_solver(name, options):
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


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        ("cpsat", "num_workers", -3),
        ("cpsat", "random_branches_ratio", float("nan")),
        ("cpsat", "linearization_level", 2**40),
        ("z3", "random_seed", -1),
        ("z3", "phase_selection", 99),
        ("ergo", "var-decay", 5.0),
        ("ergo", "restart-policy", "never"),
        ("cadical", "elim", 7),
    ],
)
def test_an_option_out_of_its_range_is_a_usage_error_that_names_it(name, option, value):
    backend = BACKENDS.find(name)
    if backend.missing():
        pytest.skip(backend.missing())
    with pytest.raises(s.UsageError, match=f"option {option}"):
        backend.with_options({option: value})


@pytest.mark.exhaustive
def test_a_study_with_such_an_option_runs_nothing(tmp_path):
    pytest.importorskip("ortools")
    (study := tmp_path / "study.toml").write_text(
        '[[configuration]]\nbackend = "cpsat"\noptions = { cp_model_presolve = false, num_workers = -3 }\n'
        '[[sweep]]\nfamily = "dominoes"\nsizes = 2\n'
    )
    done = run("bench", study, "-o", tmp_path / "results.jsonl")
    assert done.returncode == 2 and "the option num_workers:" in done.stderr and list(tmp_path.iterdir()) == [study]
