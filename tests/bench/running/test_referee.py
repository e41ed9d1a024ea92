"""A wrong plugin must lose, even when it runs alone."""

import json
import re
import shutil

import pytest
from clock import LIMIT
from faulty import Faulty
from support import PLUGINS, SMALL, lines_of, run, whole_lines, write_results

import shikaku_sat as s
from shikaku_sat.bench.running import referee
from shikaku_sat.puzzle.identity import content_hash
from shikaku_sat.solving.options import SolveOptions
from shikaku_sat.solving.solve import make_engine

WRONG, MINE = f"{PLUGINS}/wrong_plugins.py", f"{PLUGINS}/my_plugins.py"
SEVEN, FIVE_WAYS, EASY = s.parse("7 . . . . . ."), s.parse("2 . 2 .\n. 2 . 2"), s.load(SMALL)[0]


@pytest.mark.parametrize(
    "options",
    [{"encoding": f"{WRONG}:LONG"}, {"encoding": f"{WRONG}:EMPTY"}, {"backend": Faulty("says_unsat")}],
    ids=["lossy", "with no variables", "a backend"],
)
def test_a_plugin_s_word_is_not_verified(options):
    options = {"backend": "glucose"} | options
    with s.Solver(SEVEN, **options) as solver:
        results = [s.solve(SEVEN, **options), solver.solve()]
    assert [(each.status, each.verified) for each in results] == [("unsolvable", False)] * 2


def test_it_is_verified_where_something_independent_agrees():
    def verified(puzzle, **options):
        return s.solve(puzzle, **{"backend": "glucose", "encoding": f"{MINE}:CONFLICTS"} | options).verified

    assert not verified(EASY) and not verified(EASY, encoding="cover", cardinality=f"{MINE}:SUBSETS")
    # Two checked solutions, a wrong clue sum, a clue with no room, and a presolve that leaves the plugin nothing.
    assert verified(FIVE_WAYS) and verified(s.parse("3 .")) and verified(s.parse(". 3\n1 ."))
    assert verified(SEVEN, backend="auto") and verified(EASY, encoding="cover")


def test_a_proof_about_a_lossy_formula_verifies_nothing(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        lossy = s.solve(SEVEN, backend="glucose", encoding=f"{WRONG}:LONG")
        patch.setattr("shikaku_sat.exchange.certificates.prove.solve_or_raise", lambda puzzle: lossy)
        s.prove(SEVEN, tmp_path, encoding=f"{WRONG}:LONG")
    certificate = s.verify(tmp_path, encoding=f"{WRONG}:LONG")
    assert not certificate.verified and "its claim is false" in certificate.reason


@pytest.mark.exhaustive
def test_a_lossy_encoder_fails_a_bench_of_its_own(tmp_path):
    arguments = "-o", tmp_path / "r", "--backend", "glucose", "--encoding", f"{WRONG}:LONG", "--json"
    done = run("bench", "-", *arguments, stdin=s.convert(SEVEN))
    assert done.returncode == 1 and "DISAGREEMENT" in done.stderr and "says unsolvable, but auto found 1" in done.stderr
    row = json.loads(done.stdout)["rows"][0]
    assert (row["solved"], row["wrong"], row["par2"], row["disqualified"]) == (0, 1, 120, True)
    assert run("report", tmp_path / "r").returncode == 1


def test_counts_are_compared_and_a_right_plugin_is_confirmed(tmp_path):
    encodings = [f"{WRONG}:FLAT", f"{MINE}:CONFLICTS"]
    two_ways_upright = s.parse("2 . . 2\n. ? ? .\n. . . .\n? . . ?")
    report = s.run_bench([two_ways_upright], tmp_path / "r", backends=["glucose"], encodings=encodings, max_solutions=0)
    flat, right = lines_of(tmp_path / "r")
    assert flat["wrong"] and "exactly" in flat["reason"] and [row.solved for row in report.rows] == [1, 1, 0]
    assert right["verified"] and right["solutions"] == right["check"]["solutions"] == s.count(two_ways_upright).count


def test_runs_refute_each_other_where_there_is_no_check(tmp_path):
    def listed(count):
        return {"format_version": 2, "solutions": count, "complete": True}

    runs = [("1", "a", 1, listed(4)), ("1", "b", 2, listed(5))]
    runs += [("2", who, 1, {"status": "unique", "solution": who}) for who in "ab"]
    report = s.report(write_results(tmp_path / "r", runs))
    assert [(row.configuration[0], row.solved, row.wrong) for row in report.rows] == [("a", 0, 2), ("b", 1, 1)]
    assert "exactly 4 solutions, but b" in report.disagreements[0] and "2 different" in report.disagreements[1]


@pytest.mark.exhaustive
def test_the_report_says_where_no_independent_verdict_came_in_time(tmp_path, clock, monkeypatch):
    # `auto` refutes this at once, and the referee's CaDiCaL would need many minutes.
    (bottleneck,) = s.generate(20, 42, family="bottleneck", seed=0)
    searched = referee._searched

    def running_out_on_the_bottleneck(task, *question):
        with clock.running_out_at("loading the formula" if task.puzzle == bottleneck else "no stage"):
            return searched(task, *question)

    monkeypatch.setattr(referee, "_searched", running_out_on_the_bottleneck)
    report = s.run_bench([bottleneck, EASY], tmp_path / "r", backends=["auto"], timeout=LIMIT)
    hard, easy = lines_of(tmp_path / "r")
    assert (hard["status"], easy["status"]) == ("unsolvable", "unique")
    assert (hard["check"]["complete"], easy["check"]["complete"]) == (False, True)
    # The referee used up the whole limit, and none of that counts as the run's time.
    assert hard["seconds"] < hard["timeout"]
    assert (report.rows[0].solved, report.rows[0].unconfirmed) == (2, 1)
    assert "no independent verdict came in time for 1 verdict" in report.warnings[0]


PLUGIN = {"encoding": "mine", "versions": {"plugins": "sha256 0"}}
UNCHECKED = {"status": "unsolvable", "check": {"by": "auto", "solutions": 0, "complete": False, "solution": None}}


def test_a_plugin_gets_no_credit_for_what_nothing_confirms(tmp_path):
    runs = [(str(n), "plugin", 1, UNCHECKED | PLUGIN) for n in range(7)]
    runs += [(str(n), "outside", 5, UNCHECKED) for n in range(2)] + [(str(n), "outside", None) for n in range(2, 7)]
    runs += [("6", "ours", 9, UNCHECKED | {"verified": True})] + [(str(n), "ours", None) for n in range(6)]
    report = s.report(write_results(tmp_path / "r", runs))
    found = [(row.configuration.split()[0], row.solved, row.unconfirmed) for row in report.rows]
    assert found == [("outside", 2, 2), ("plugin", 1, 6), ("ours", 1, 1), ("virtual", 3, 2)]
    assert not any(each.significant for each in report.comparisons)


def test_one_wrong_verdict_disqualifies_a_configuration_everywhere(tmp_path):
    sized = [{"rows": n + 1, "cols": 2, "clues": 1, "set": "ab"[n % 2]} for n in range(8)]
    runs = [(str(n), who, t, sized[n]) for n in range(8) for t, who in enumerate(["one", "two"], 2)]
    runs += [(str(n), "liar", 1, sized[n]) for n in range(7)] + [("7", "liar", 1, sized[7] | UNCHECKED)]
    report = s.report(path := write_results(tmp_path / "r", runs), compare=[("liar", "one"), ("one", "two")])
    order = [("one", False), ("two", False), ("vir", False), ("lia", True)]
    assert [(row.configuration[:3], row.disqualified) for row in report.rows] == order * 3
    assert (report.rows[2].par2, report.rows[3].solved, report.rows[3].wrong) == (2, 7, 1)
    assert len(report.comparisons) == len(report.effects) == 1
    assert "liar" not in repr([report.comparisons, report.effects, report.curves, report._ranked, report._pair])
    done = run("report", path, "--csv", tmp_path / "t.csv", "--latex", tmp_path / "t.tex")
    assert (
        done.returncode == 1
        and "disqualified: liar" in done.stdout
        and re.search(r"wrong[ |]+unconfirmed", done.stdout)
    )
    assert "solved,wrong,unconfirmed" in (tmp_path / "t.csv").read_text()
    assert "disqualified: liar / reach / adaptive & 8 & 7 & 1 & 0 &" in (tmp_path / "t.tex").read_text()


def test_a_disqualified_configuration_confirms_nothing(tmp_path):
    trusted = UNCHECKED | {"verified": True}
    runs = [("1", "plugin", 1, UNCHECKED | PLUGIN), ("1", "liar", 1, trusted), ("2", "liar", 1, trusted), ("2", "a", 1)]
    rows = s.report(write_results(tmp_path / "r", runs)).rows
    assert [(row.solved, row.unconfirmed) for row in rows if "plugin" in row.configuration] == [(0, 1)]


@pytest.mark.parametrize(("encoding", "is_wrong"), [(f"{MINE}:CONFLICTS", False), (f"{WRONG}:LONG", True)])
def test_a_check_that_ran_out_is_made_again_with_more_time(encoding, is_wrong, tmp_path, monkeypatch):
    searched, path = referee._searched, tmp_path / "r"
    referee._shared_verdict.cache_clear()
    gave_up = referee.Claim(0, complete=False), True
    monkeypatch.setattr(
        referee, "_searched", lambda task, *rest: searched(task, *rest) if task.check_timeout > 60 else gave_up
    )

    def bench(**options):
        report = s.run_bench([SEVEN], path, backends=["glucose"], encodings=[encoding], **options)
        assert report.rows == s.report(path).rows and not any("made before" in each for each in report.warnings)
        return *report.rows[0][2:6], whole_lines(path)

    assert bench() == bench(check_timeout=60) == (1, 0, 0, 1, 1)
    assert bench(check_timeout=61) == bench(check_timeout=99) == (1, not is_wrong, is_wrong, 0, 2)
    first, again = lines_of(path)
    assert (again["recheck"], again["wrong"], again["seconds"]) == (True, is_wrong, first["seconds"])
    referee._shared_verdict.cache_clear()


@pytest.mark.parametrize("backend", ["glucose", "auto"])
@pytest.mark.parametrize("encoding", ["reach", "reach@1", "cover"])
def test_a_check_shares_neither_the_encoder_nor_the_presolve(backend, encoding):
    choices = make_engine(SolveOptions(backend, encoding)).choices
    check = referee._engine(referee._route_for(choices))
    with_formulas = [each.plan for each in check.strategies if hasattr(each, "plan")] if backend != "auto" else [check]
    assert with_formulas and choices["encoding"] not in {plan.recipe.encoder.name for plan in with_formulas}
    assert not (choices["presolve"] and check.choices["presolve"])


def test_a_manifest_s_answers_are_used(tmp_path):
    (folder := tmp_path / "set").mkdir()
    (folder / "seven.txt").write_text(s.convert(SEVEN))
    run("export", folder / "seven.txt", "-o", tmp_path / "f.cnf", "--manifest", folder / "manifest.json")
    report = s.run_bench(s.load(folder), tmp_path / "r", backends=["glucose"], encodings=[f"{WRONG}:LONG"])
    assert "but the manifest says unique" in report.disagreements[0]
    (false := tmp_path / "false.json").write_text(
        (folder / "manifest.json").read_text().replace("unique", "unsolvable")
    )
    report = s.run_bench([SEVEN], tmp_path / "other", backends=["glucose"], manifest=false)
    assert "the manifest says unsolvable" in report.disagreements[0] and report.rows[0].solved == 1
    false.write_text("[]")
    with pytest.raises(s.InputError, match=r"false\.json: it is not a manifest"):
        s.run_bench([SEVEN], tmp_path / "other", manifest=false)


@pytest.mark.exhaustive
def test_an_edited_plugin_runs_again_and_a_moved_one_does_not(tmp_path):
    def bench(folder):
        arguments = "--backend", "glucose", "--encoding", f"{folder}/mine.py:MINE"
        done = run("bench", SMALL, "-o", tmp_path / "r", *arguments)
        return whole_lines(tmp_path / "r"), "2 versions" in done.stderr

    (folder := tmp_path / "lab").mkdir()
    (folder / "settings.py").write_text("BASE = 'cover'\n")
    (folder / "mine.py").write_text(
        "from settings import BASE\nfrom shikaku_sat.interfaces import *\n"
        "def encode(*arguments): return find_encoder(BASE).encode(*arguments)\n"
        "MINE = Encoder('mine', Kind.BOOLEAN, encode)\n"
    )
    assert bench(folder) == bench(shutil.copytree(folder, tmp_path / "moved")) == (1, False)
    (folder / "settings.py").write_text("BASE = 'reach@1'\n")
    assert bench(folder) == (2, True)


@pytest.mark.exhaustive
def test_an_encoder_with_only_clauses_runs_under_one_method(tmp_path):
    notices, encodings = [], [f"{MINE}:CONFLICTS", "walls", "cover"]
    options = {"backends": ["glucose"], "encodings": encodings, "cardinalities": ["pairwise", "ladder"]}
    s.run_bench([SEVEN, EASY], tmp_path / "r", **options, on_notice=notices.append)
    assert [line["encoding"] for line in lines_of(tmp_path / "r")] == ["conflicts", "walls", "cover", "cover"] * 2
    assert len(notices) == 2 and "conflicts encoding has only clauses" in notices[0]


def test_z3_s_work_does_not_depend_on_earlier_runs():
    first, *others = s.generate(8, 18, family="bottleneck", variation=1, count=3, seed=1)
    conflicts = [s.solve(puzzle, backend="z3").stats["conflicts"] for puzzle in (first, *others, first, first)]
    assert conflicts[0] == conflicts[-2] == conflicts[-1] > 0


@pytest.mark.exhaustive
def test_a_manifest_also_judges_earlier_runs_and_a_stranger_s_is_passed_over(tmp_path):
    (tmp_path / "p.txt").write_text("2 .\n")
    (tmp_path / "manifest.json").write_text('{"instances": ["p.txt"]}')
    bench = "bench", tmp_path / "p.txt", "--backend", "glucose", "-o", tmp_path / "r"
    done = run(*bench)
    (line,) = lines_of(tmp_path / "r")
    assert done.returncode == 0 and "manifest.json is not used" in done.stderr
    assert line["check"]["by"] == "auto on cover"
    entry = {"hash": line["hash"], "status": "multiple"}
    (tmp_path / "m").write_text(json.dumps({"format_version": 2, "instances": [entry]}))
    report = "report", tmp_path / "r"
    assert [run(*report, *more).returncode for more in (("--manifest", tmp_path / "m"), ())] == [1, 0]
    for done in run(*bench, "--manifest", tmp_path / "m"), run(*report):
        assert done.returncode == 1 and done.stderr.count("the manifest found 2") == 1
    assert run(*bench, "--manifest", tmp_path / "m").returncode == 1 and whole_lines(tmp_path / "r") == 2


@pytest.mark.parametrize("is_checked_first", [True, False])
def test_a_manifest_s_mistake_can_be_taken_back(is_checked_first, tmp_path):
    def bench(status):
        entry = {"hash": content_hash(EASY), "status": status}
        (tmp_path / "m").write_text(json.dumps({"format_version": 2, "instances": [entry]}))
        resumed = s.run_bench([EASY], tmp_path / "r", backends=["dfs"], manifest=tmp_path / "m")
        assert (resumed.rows, resumed.disagreements) == ((later := s.report(tmp_path / "r")).rows, later.disagreements)
        return resumed.rows[0].disqualified, len(resumed.disagreements)

    if is_checked_first:
        s.run_bench([EASY], tmp_path / "r", backends=["dfs"])
    assert bench("multiple") == (not is_checked_first, 1) and bench("unique") == (False, 0)


def test_it_is_stored_that_a_manifest_is_contradicted(tmp_path):
    s.run_bench([FIVE_WAYS], path := tmp_path / "r", backends=["dfs"])
    entry = {"hash": lines_of(path)[0]["hash"], "status": "unique"}
    (tmp_path / "m").write_text(json.dumps({"format_version": 2, "instances": [entry]}))
    resumed = s.run_bench([FIVE_WAYS], path, backends=["dfs"], manifest=tmp_path / "m")
    assert resumed.disagreements == s.report(path).disagreements != [] and resumed.rows[0].solved == 1
