import csv
import gzip
import json
import subprocess
from itertools import product

import numpy as np
import pytest
from support import program, run, write_results

import shikaku_sat as s
from shikaku_sat.bench.report.series import RUN, Series
from shikaku_sat.bench.report.statistics import effects, holm, interval_of_mean, sign_flip_test


def test_the_reports_arithmetic(tmp_path):
    times = {"a": [1, 3, None], "b": [2, None, None]}
    names = ["x/1", "x\\2", "y/3"]
    write_results(tmp_path / "r", [(name, who, t) for who in times for name, t in zip(names, times[who], strict=True)])
    rows = [
        (row.folder, row.configuration[0], row.solved, row.median, row.par2) for row in s.report(tmp_path / "r").rows
    ]
    assert rows[:6] == [
        ("all", "a", 2, 2, 8),
        ("all", "b", 1, 2, 14),
        ("all", "v", 2, 2, 8),
        ("x/", "a", 2, 2, 2),
        ("x/", "b", 1, 2, 11),
        ("x/", "v", 2, 2, 2),
    ]


@pytest.mark.exhaustive
def test_the_report_files(tmp_path, page):
    hostile = "=<img src=x onerror=alert(1)>$\\frac$"
    write_results(tmp_path / "r", [(f"{n}/p", who, n + t) for n in (1, 2) for t, who in enumerate(["b", hostile, "c"])])
    done = run("report", "r", "--html", "r.html", "--csv", "r.csv", "--plots", "plots", cwd=tmp_path)
    assert done.returncode == 0 and len(list((tmp_path / "plots").iterdir())) == 9
    with open(tmp_path / "r.csv") as file:
        assert list(csv.DictReader(file))[1]["configuration"].startswith(f"'{hostile}")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    assert len(requests) == 1 and page.locator("img").count() == 0 and page.locator("figure svg").count() == 3
    table = page.locator("table").first
    for _ in range(2):
        table.get_by_text("PAR-2").click()
    assert table.locator("td").first.inner_text().startswith("c /")


def test_different_instances_are_warned_of_though_the_counts_match(tmp_path):
    path = write_results(tmp_path / "r", [("1", "a", 1), ("2", "a", 9), ("2", "b", 8), ("3", "b", 3)])
    (warning,) = s.report(path).warnings
    assert "do not compare" in warning and "adaptive lacks 1, b" in warning
    shared = s.report(path, shared_only=True)
    assert [(row.configuration[0], row.par2) for row in shared.rows] == [("b", 8), ("a", 9), ("v", 8)]


def test_ranking_by_the_solver_s_own_time(tmp_path):
    path = write_results(tmp_path / "r", [("1", "a", 2, {"solver_seconds": 1.5}), ("1", "b", 3, {"solver_seconds": 1})])
    assert [s.report(path, time=time).rows[0].configuration[0] for time in ("total", "solver")] == ["a", "b"]
    old = s.report(write_results(tmp_path / "old", [("1", "a", 2)]), time="solver")
    assert old.rows[0].par2 == 2 and "whole time stands in" in old.warnings[0]


def test_an_old_line_for_a_wrong_sum_is_left_out(tmp_path):
    skipped = {"status": "unsolvable", "variables": None, "constraints": None}
    report = s.report(write_results(tmp_path / "r", [("1", "a", 2), ("2", "a", 0.001, skipped)]))
    assert (report.rows[0].runs, report.rows[0].par2) == (1, 2)


@pytest.mark.exhaustive
def test_several_files_and_machines(tmp_path):
    for host, slowness in (("fast", 1), ("slow", 3)):
        write_results(tmp_path / host, [("1", "a", slowness), ("1", "b", 2)], machine={"id": host, "cpus": 2})
    (tmp_path / "slow.gz").write_bytes(gzip.compress((tmp_path / "slow").read_bytes()))
    assert "split by machine" in run("report", "fast", "slow.gz", cwd=tmp_path).stderr
    split = json.loads(run("report", "fast", "slow.gz", "--by-machine", "--json", cwd=tmp_path).stdout)
    names = [(row["configuration"][0], row["configuration"].split()[-1]) for row in split["rows"]]
    assert names == [*((who, "fast]") for who in "abv"), *((who, "slow]") for who in "bav")]
    assert split["warnings"] == [] and len(split["comparisons"]) == 2


def test_no_pair_is_told_apart_by_what_a_trivial_puzzle_costs(tmp_path):
    def report(on_boards, on_trivial):
        runs = [(str(n), "library", n / 1000, {"trivial": {"seconds": 0.001}}) for n in range(1, 13)]
        runs += [(str(n), "program", n / 1000 + on_boards, {"trivial": {"seconds": on_trivial}}) for n in range(1, 13)]
        return s.report(write_results(tmp_path / "r", runs))

    for on_boards, on_trivial, is_told_apart in (0.015, 0.011, False), (0.02, 0.001, True), (0.2, 0.011, True):
        (comparison,), (effect,) = (summary := report(on_boards, on_trivial)).comparisons, summary.effects
        assert comparison.significant == (effect.p_holm < 0.05) == is_told_apart
        assert comparison.difference == pytest.approx(on_boards) and summary.rows[1].trivial == on_trivial


def test_nor_by_what_it_costs_to_pass_a_large_formula(tmp_path):
    fields = {"trivial": {"seconds": 0.001}, "literals": 100_000}
    runs = [(str(n), "library", 0.01, fields) for n in range(12)]
    runs += [(str(n), "program", 0.1, fields | {"per_term": {"seconds": 1e-6}}) for n in range(12)]
    (comparison,) = s.report(write_results(tmp_path / "r", runs)).comparisons
    assert comparison.allowance == pytest.approx(0.2) and not comparison.significant


@pytest.mark.parametrize(("instances", "timeouts"), [(50, 0.02), (20, 0.05)])
def test_an_effect_s_interval_covers_the_truth(instances, timeouts):
    """The slow one takes twice as long, and at times runs out of its 60 s."""
    rng, covered = np.random.default_rng(instances), []
    truth = np.exp((1 - timeouts) * np.log(2) + timeouts * np.log(120))
    for _ in range(100):
        fast, slow = (Series(name, None, np.zeros(instances, RUN), 60, {"backend": name}) for name in ("fast", "slow"))
        fast.runs["instance"] = slow.runs["instance"] = range(instances)
        fast.runs["score"] = rng.lognormal(0, 0.5, instances)
        slow.runs["score"] = fast.runs["score"] * rng.lognormal(np.log(2), 0.1, instances)
        slow.runs["score"][rng.random(instances) < timeouts] = 120
        (effect,) = effects([fast, slow], [0], 1e-5)
        covered.append(effect.low <= truth <= effect.high)
    assert np.mean(covered) >= 0.9


def test_the_solver_s_share_and_the_effects_reach_the_files(tmp_path):
    runs = [(str(n), who, n * t, {"solver_seconds": n / 25}) for n in (1, 2, 3) for t, who in enumerate("ab", 1)]
    report = s.report(write_results(tmp_path / "r", runs))
    assert [row.solver_share for row in report.rows] == [0.04, 0.02, None]
    report.save_latex(tmp_path / "t.tex")
    assert "{backend: b against a} & 2.00 &" in (text := (tmp_path / "t.tex").read_text()) and r"& 4\%" in text
    for _ in "new", "again":
        report.save_csv(tmp_path / "t.csv")
    (effect,) = csv.DictReader((tmp_path / "t.effects.csv").read_text().splitlines())
    assert (effect["level"], effect["ratio"]) == ("b", "2.0")
    (tmp_path / "mine.effects.csv").write_text("my notes")
    with pytest.raises(s.InputError, match="holds something else"):
        report.save_csv(tmp_path / "mine.csv")
    assert (tmp_path / "mine.effects.csv").read_text() == "my notes"


def test_an_outside_solver_goes_by_its_program_and_as_much_more_as_it_needs(tmp_path):
    programs = {
        "minisat {} {out}": None,
        "taskset -c 0 @12ab/kissat {}": "kissat 4.0.4",
        "cadical -q {}": "cadical 2.1",
        "cadical --sat {}": "cadical 2.1",
        "z3 {} (smtlib)": "z3 4.8",
    }
    runs = [
        ("1", f"command:{command}", t, {"versions": {"program": program}})
        for t, (command, program) in enumerate(programs.items(), 1)
    ]
    report = s.report(write_results(tmp_path / "r", runs), compare=[("command:minisat", "kissat")])
    names = ["minisat", "kissat 4.0.4", "cadical 2.1 -q", "cadical 2.1 --sat", "z3 4.8 (smtlib)", "virtual best"]
    assert [row.configuration.split(" / ")[0] for row in report.rows] == names and len(report.comparisons) == 1


@pytest.mark.exhaustive
def test_twelve_configurations_can_be_told_apart_in_a_plot(tmp_path):
    crossed = list(product(["glucose4", "cadical195", "kissat404", "minicard"], ["reach", "cover", "walls"]))
    runs = [
        (str(n), backend, n + t / 9, {"encoding": encoding, "rows": n, "cols": n, "clues": n})
        for n, (t, (backend, encoding)) in product((1, 2), enumerate(crossed))
    ]
    charts = s.report(write_results(tmp_path / "r", runs))._charts()
    assert "time" in charts["cactus"].axes[0].get_title()
    for figure in charts["cactus"], charts["scaling"]:
        figure.draw_without_rendering()
        (legend,) = figure.legends
        looks = {(line.get_color(), line.get_linestyle()) for line in legend.get_lines()[-12:]}
        assert len(looks) == 12 and len({colour for colour, _ in looks}) == 4
        assert all(figure.bbox.contains(*corner) for corner in legend.get_window_extent().corners())
    assert not charts["scaling"].axes[0].collections


def test_the_paired_test_against_values_worked_out_by_hand():
    # Of the 2^n ways to swap, only none and all give as large a gap when one side always wins.
    assert sign_flip_test(np.arange(1.0, 7)) == 2 / 64
    assert sign_flip_test(np.array([3.0, 2, -1, 0])) == 4 / 8
    assert sign_flip_test(np.array([])) == 1
    # 20 wins and 10 losses of equal size is the sign test, whose p is 0.0987.
    assert sign_flip_test(np.array([1.0] * 20 + [-1.0] * 10)) == pytest.approx(0.0987, abs=0.01)
    assert holm([0.01, 0.04, 0.03]) == pytest.approx([0.03, 0.06, 0.06])


def test_the_interval_has_the_width_that_theory_gives(tmp_path):
    times = np.random.default_rng(1).uniform(1, 9, 400).tolist()
    row = s.report(write_results(tmp_path / "r", [(str(n), "a", t) for n, t in enumerate(times)])).to_json()["rows"][0]
    assert row["par2_low"] < row["par2"] < row["par2_high"]
    assert row["par2_high"] - row["par2_low"] == pytest.approx(2 * 1.96 * np.std(times) / 20, rel=0.2)


@pytest.mark.parametrize(("instances", "timeouts"), [(50, 0.02), (20, 0.05), (8, 0.3), (50, 0)])
def test_the_interval_covers_the_truth(instances, timeouts):
    """With a limit of 60 s. The times are skewed, and their mean is 1 s."""
    rng, covered = np.random.default_rng(instances), []
    truth = 120 * timeouts + (1 - timeouts)
    for _ in range(200):
        scores = np.where(rng.random(instances) < timeouts, 120, np.minimum(rng.lognormal(-0.5, 1, instances), 60))
        low, high = interval_of_mean(scores, np.ones(instances), 0, 120)
        covered.append(low <= truth <= high)
    assert np.mean(covered) >= 0.93


def test_seeds_show_their_spread_and_do_not_pass_for_instances(tmp_path):
    def report(instances, seeds):
        runs = [
            (str(n), who, 1 + slower + seed / 100, {"seed": seed})
            for n in range(instances)
            for seed in range(seeds)
            for slower, who in enumerate("ab")
        ]
        return s.report(write_results(tmp_path / "r", runs))

    assert report(12, 1).comparisons[0].significant and not report(2, 50).comparisons[0].significant
    row = report(2, 50).to_json()["rows"][0]
    assert (row["best_seed"], row["worst_seed"]) == pytest.approx((1, 1.49))


@pytest.mark.exhaustive
def test_curves_keep_the_other_parameters_fixed(tmp_path):
    runs = []
    for side in (2, 4):
        for area in (1, 2):
            for seed in (1, 2, 3):
                parameters = {"family": "f", "area": area, "seed": seed}
                facts = {"rows": side, "cols": side, "clues": 3, "set": "f", "parameters": parameters}
                runs.append((f"{side}{area}{seed}", "a", side * area + seed / 10, facts))
    report = s.report(write_results(tmp_path / "r", runs))
    curves = {(each.parameter, each.instances): [(p.x, p.median) for p in each.points] for each in report.curves}
    assert curves == {
        ("cells", "f, area 1"): [(4, 2.2), (16, 4.2)],
        ("cells", "f, area 2"): [(4, 4.2), (16, 8.2)],
        ("area", "f, 2x2"): [(1, 2.2), (2, 4.2)],
        ("area", "f, 4x4"): [(1, 4.2), (2, 8.2)],
    }
    assert {"scaling", "hardness-area"} <= set(report._charts())
    with pytest.raises(s.UsageError, match="did you mean clues"):
        s.report(tmp_path / "r", against=["clue"])


@pytest.mark.exhaustive
def test_the_chosen_pair(tmp_path):
    path = write_results(tmp_path / "r", [("1", who, t) for t, who in enumerate(["one", "two", "six"], 1)])
    (axes,) = s.report(path, pair=["six", "one"])._charts()["scatter"].axes
    assert (axes.get_xlabel()[:3], axes.get_ylabel()[:3]) == ("six", "one")
    assert "could be any of" in run("report", path, "--pair", "reach", "one").stderr


@pytest.mark.exhaustive
def test_the_latex_compiles_and_labels_stay_text(tmp_path):
    labels = [r"\input{/no} 50% & $x_1^2$ #~", "[1ex] *<a>|--", "(x) é 日本\n\\\\ ^^5c"]
    runs = [(f"{n}_$/p", f"b{t}", n + t, {"label": label}) for n in (1, 2) for t, label in enumerate(labels)]
    path = write_results(tmp_path / "r", runs, machine={"system": "a\n\\undefined"})
    assert run("report", path, "--latex", tmp_path / "table.tex").returncode == 0
    paper = r"\documentclass{article}\usepackage{booktabs}\begin{document}\tiny\input{table}\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    subprocess.run([program("pdflatex"), "-halt-on-error", "paper"], cwd=tmp_path, check=True, capture_output=True)
    printed = subprocess.check_output([program("pdftotext"), "-layout", "paper.pdf", "-"], cwd=tmp_path, text=True)
    assert all(part in printed for part in ("\\input{/no} 50% & $x", "[1ex] *<a>|--", "[U+65E5]", "virtual best"))


@pytest.mark.exhaustive
def test_ranking_by_cpu_time_and_by_conflicts(tmp_path):
    runs = [("1", "a", 1, {"cpu_seconds": 4, "conflicts": 30}), ("1", "b", 2, {"cpu_seconds": 2, "conflicts": 50})]
    runs += [("1", "c", None, {"conflicts": None}), ("1", "uncounted", 3, {"cpu_seconds": 3, "conflicts": None})]
    path = write_results(tmp_path / "r", runs)
    assert [row.par2 for row in s.report(path, time="cpu").rows] == [2, 3, 4, 20, 2]
    by_conflicts = s.report(path, by="conflicts")
    assert [(row.configuration[0], row.par2) for row in by_conflicts.rows] == [
        ("a", 30),
        ("b", 50),
        ("c", 100),
        ("v", 30),
    ]
    assert "leaving out uncounted" in by_conflicts.warnings[0] and "cactus" in by_conflicts._charts()
    assert "median conflicts" in run("report", path, "--by", "conflicts").stdout
    with pytest.raises(s.UsageError, match="not both"):
        s.report(path, by="conflicts", time="cpu")


@pytest.mark.exhaustive
def test_tables_can_show_sizes(tmp_path):
    s.run_bench([s.parse("2 .\n. 2")], path := tmp_path / "r", backends=["glucose"], encodings=["cover"])
    row = s.report(path).to_json()["rows"][0]
    assert (row["variables"], row["clauses"], row["literals"]) == (4, 8, 16)
    assert "literals" not in run("report", path).stdout
    assert "literals" in run("report", path, "--sizes", "--latex", tmp_path / "t").stdout
    assert "& 4 & 8 & 16 &" in (tmp_path / "t").read_text()


def test_each_factor_s_effect_is_found_apart_from_the_others(tmp_path):
    slowness = {"a": 1, "b": 3, "cover": 2, "walls": 1, 0: 1, 1: 1.25}
    runs = [
        (
            str(n),
            who,
            n * slowness[who] * slowness[encoding] * slowness[seed] / 10,
            {"encoding": encoding, "seed": seed},
        )
        for n, who, encoding, seed in product(range(1, 9), "ab", ["cover", "walls"], [0, 1])
        # With this cell missing, plain means would make b look better than it is.
        if (who, encoding) != ("b", "cover")
    ]
    effects = s.report(write_results(tmp_path / "r", runs)).effects
    found = [(each.factor, each.level, each.against, round(each.ratio, 6), each.p_holm) for each in effects]
    assert found == [
        ("backend", "b", "a", 3, 4 / 256),
        ("encoding", "cover", "walls", 2, 4 / 256),
        ("seed", "1", "0", 1.25, None),
    ]


@pytest.mark.exhaustive
def test_named_pairs_take_the_place_of_neighbours(tmp_path):
    runs = [(str(n), who, n + t, {"label": who}) for n in range(1, 8) for t, who in enumerate(["one", "two", "six"])]
    path = write_results(tmp_path / "r", runs)
    (comparison,) = s.report(path, compare=[("six", "one")]).comparisons
    assert (comparison.better, comparison.worse, comparison.p_holm) == ("one", "six", 2 / 128)
    assert run("report", path, "--compare", "six vs one", "--latex", tmp_path / "t").returncode == 0
    assert "{one against six} & 0.016" in (tmp_path / "t").read_text()
    for wrong, why in (("six vs ten", "unknown configuration"), ("six", "just two")):
        assert why in run("report", path, "--compare", wrong).stderr
