"""Whole jobs on the page, at a desktop's width and a phone's, and the ways in which they can go wrong."""

import re
import signal

import pytest
from support import SMALL, endless, tool_file, trominoes, wait_for

import shikaku_sat as s

pytest.importorskip("fastapi")
expect = pytest.importorskip("playwright.sync_api").expect
from serving import free_port, serving  # noqa: E402
from workbench import DESKTOP, PHONE, Workbench  # noqa: E402

TEXT = SMALL.read_text()
ENDLESS = endless()
at_both_widths = pytest.mark.parametrize("page", [DESKTOP, PHONE], ids=["desktop", "phone"], indirect=True)
slow = pytest.mark.exhaustive


@pytest.fixture(scope="module")
def api():
    with serving() as client:
        yield client


@slow
@at_both_widths
def test_setting_a_puzzle(api, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    bench = Workbench(page, api.url, ". . .\n. . .")
    page.mouse.click(*bench.point(0, 0))
    bench.keys("2", "Space", "x", "ArrowRight", "ArrowRight", "1", "2", "Backspace", "ArrowDown", "ArrowLeft", "3")
    bench.says("Unique")
    assert bench.puzzle() == s.parse("2 . 1\n. 3 .")
    bench.keys("t")
    bench.says("tall 3 at row 2, column 2 has no room")
    bench.shows("wrong", 1), bench.shows("shapes", 1)
    bench.keys("Control+z", "Control+z")
    bench.says("add up to 3")
    bench.press("Redo")
    bench.says("Unique")
    bench.press("Any area")
    bench.press("Fill in each ?")
    bench.says("Filled")
    assert bench.puzzle() == s.parse("2 . 1\n. 3 .")
    for way, button in (("moving", "Repair"), ("renumbering", "Repair by renumbering")):
        bench.load("2 . 1\n. 2 1")
        bench.says("Ambiguous")
        bench.shows("differing", 2)
        bench.press(button)
        bench.says(f"Unique after {way}")
        assert s.solve(bench.puzzle()).status == "unique"
    assert page.locator("#keys").get_attribute("inputmode") == "numeric"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert all(url.startswith((api.url, "blob:", "data:")) for url in requests)


@slow
def test_the_load_box_shows_a_note_and_takes_the_pages_own_link(api, page):
    typed = s.parse("12w 3 #\n?t . 4")
    bench = Workbench(page, api.url, s.convert(typed))
    shared = page.url
    assert s.parse(shared) == typed
    bench.load("* 12* * * * 2\n* * * * * * *")
    bench.says("two characters for each cell")
    bench.load(shared)
    wait_for(lambda: bench.puzzle() == typed)


@slow
@at_both_widths
def test_the_work_outlives_reload_back_sharing_and_slips(api, page):
    typed = s.parse("12w 3 #\n?t . 4")
    bench = Workbench(page, api.url, s.convert(typed))
    page.get_by_label("Rows").press("Enter")
    bench.press("Solve")
    bench.says("Unsolvable")
    page.reload()
    assert bench.puzzle() == typed
    shared = page.url
    bench.press("Generate")
    bench.says("Generated")
    page.go_back()
    assert bench.puzzle() == typed
    page.go_forward()
    assert bench.puzzle() != typed
    assert Workbench(page.context.new_page(), shared).puzzle() == typed
    page.goto(shared[:-1])
    expect(bench.alert).to_contain_text("damaged")


@slow
@at_both_widths
def test_playing(api, page):
    bench = Workbench(page, api.url, TEXT)
    first, second, *rest = s.solve(s.parse(TEXT)).solutions[0]
    bench.open("Play")
    bench.drag((1, 3), (2, 3)), bench.drag((4, 0), (4, 1))
    bench.press("Check")
    bench.says("2 rectangles are wrong")
    bench.shows("wrong", 2)
    bench.drag((1, 3), (1, 3))
    bench.keys("ArrowDown", "ArrowDown", "ArrowDown", "ArrowLeft", "ArrowLeft", "Delete")
    bench.shows("done", 0)
    bench.keys(*["ArrowUp"] * 4, "ArrowLeft", "Space", "ArrowRight", "ArrowRight", "Space")
    assert first == (0, 0, 1, 3)
    page.reload()
    bench.press("Which clue?")
    bench.says("Look at the"), bench.shows("focus", 1), bench.shows("suggested", 0)
    bench.press("Hint")
    bench.says("The next rectangle takes 1 step")
    bench.shows("suggested", 1), bench.shows("placed", 0), bench.shows("done", 1)
    for top, left, height, width in (second, *rest):
        bench.drag((top, left), (top + height - 1, left + width - 1))
    bench.says("Solved")


@slow
@at_both_widths
def test_following_an_explanation(api, page):
    puzzle = s.load(SMALL.parent.parent / "unique" / "expert.txt")[0]
    steps = s.explain(puzzle).steps
    bench = Workbench(page, api.url, s.convert(puzzle))
    bench.press("Explain")
    bench.says("Grade: expert")
    number = next(n for n, step in enumerate(steps, 1) if step.chain)
    page.get_by_label("Go to").fill(str(number))
    expect(bench.caption).to_contain_text(f"Step {number} of {len(steps)} (lookahead)")
    bench.shows("struck", 1)
    expect(page.get_by_label("Legend")).to_contain_text("ruled out")
    bench.press("Next")
    expect(bench.caption).to_contain_text(f"step {number}.1")
    current, shown = (page.locator(each).bounding_box() for each in ("[aria-current=step]", "#step-list"))
    assert shown["y"] <= current["y"] <= shown["y"] + shown["height"] - current["height"]
    # Nothing is drawn for a wrong sum, so nothing may speak of a drawing.
    bench.load("1 .")
    bench.press("Explain")
    bench.says("add up to 1")
    expect(page.get_by_label("Legend")).to_be_empty()
    expect(bench.caption).to_be_hidden()


@slow
@at_both_widths
def test_comparing_solvers_and_looking_into_a_clue(api, page):
    bench = Workbench(page, api.url, TEXT)
    bench.open("Solvers")
    page.get_by_text("Choose backends and encodings").click()
    page.get_by_role("checkbox", name="z3").check()
    page.get_by_role("checkbox", name="placement").check()
    bench.press("Compare")
    bench.says("13 of 13 solvers finished")
    size = s.solve(s.parse(TEXT), backend="glucose", encoding="reach").stats
    expect(page.get_by_role("row", name="glucose4, reach")).to_contain_text(f"{size['variables']}{size['constraints']}")
    page.mouse.click(*bench.point(2, 0))
    expect(page.locator("#excerpt")).to_contain_text("row 3, column 1 has 2 candidates")
    expect(page.locator("#excerpt")).to_contain_text("∨")
    bench.shows("candidates", 2)


@slow
@at_both_widths
def test_every_export_and_that_none_disturbs_anything(api, page):
    page.may_fail, puzzle = True, s.parse(TEXT)
    bench = Workbench(page, api.url, TEXT)
    bench.press("Explain"), bench.says("Grade")
    for to, name in (("dimacs", "DIMACS"), ("smtlib", "SMT-LIB"), ("opb", "OPB")):
        usual = s.decode(s.export(puzzle, to), "unsat").encoding
        assert s.decode(bench.download(name), "unsat").encoding == usual
        expect(page.locator("#export-encoding")).to_contain_text(f"{usual} for {name}")
    bench.open("Solvers")
    page.locator("#backend").select_option("z3")
    page.locator("#encoding").select_option("placement")
    decoded = [s.decode(bench.download(name), "unsat") for name in ("SMT-LIB", "OPB", "DIMACS")]
    assert [(each.puzzle, each.encoding) for each in decoded] == [(puzzle, "placement")] * 3
    expect(page.locator("#export-encoding")).to_contain_text("is placement,")
    assert {s.parse(bench.download(name)) for name in ("grid", "CSV", "box drawing", "JSON", "pzprv3")} == {puzzle}
    for name in ("puzz.link", "Penpa+", "Tatham game ID"):
        with page.expect_response("**/v1/convert"):
            bench.press(name)
        expect(page.locator("#link")).to_be_visible()
        assert s.parse(page.locator("#link").input_value()) == puzzle
    bench.says("Grade")
    bench.load("2w .")
    bench.says("Unique")
    bench.open("Export")
    bench.press("puzz.link")
    expect(page.locator("#export-note")).to_contain_text("cannot hold shapes")
    bench.says("Unique")


@slow
@at_both_widths
def test_a_download_during_a_solve_and_stop(api, page):
    bench = Workbench(page, api.url, ENDLESS)
    bench.open("Solvers")
    page.locator("#backend").select_option("cadical195")
    bench.press("Solve")
    assert s.parse(bench.download("grid")) == s.parse(ENDLESS)
    bench.says("Solving")
    expect(bench.verdict).to_be_in_viewport()
    assert "shikaku_workers_busy 0" not in api.get("/metrics").text
    bench.press("Stop")
    bench.says("Stopped")
    wait_for(lambda: "shikaku_workers_busy 0" in api.get("/metrics").text)


@slow
@at_both_widths
def test_the_largest_board_fits_zooms_pans_and_is_solved(api, page):
    (puzzle,) = s.generate(316, 316, family="mixed", seed=1)
    bench = Workbench(page, api.url, s.convert(puzzle))
    bench.shows("clues", len(puzzle.clues))
    right, bottom = bench.point(315, 315)
    assert right < page.viewport_size["width"] and bottom < page.viewport_size["height"]
    bench.press("Solve")
    bench.says(" ms)")
    bench.shows("differing", "> 0")
    expect(page.locator("#board [data-layer=clues] text").first).to_be_attached()
    bench.press("Fit")
    bench.shows("done", len(puzzle.clues))
    x, y = bench.point(150, 150)
    if page.viewport_size["width"] < 500:
        bench.touch([(x - 5, y), (x + 5, y)], [(x - 150, y), (x + 150, y)])
    else:
        page.mouse.move(x, y)
        page.mouse.wheel(0, -1500)
    bench.shows("clues", "< 500")
    rulers = page.locator("[data-layer=rulers]")
    expect(rulers).to_contain_text("150")
    before = bench.point(150, 150)
    assert before == pytest.approx([x, y], abs=30)
    bench.drag((150, 150), (150, 149))
    assert bench.point(150, 151) == pytest.approx(before, abs=2)


@slow
@at_both_widths
def test_errors_are_seen_and_name_their_cause(api, page):
    page.may_fail = True
    bench = Workbench(page, api.url, TEXT)
    bench.press("Solve")
    bench.shows("done", 9)
    bench.load("0 0 2\n1 1 2")
    expect(bench.alert).to_contain_text('set the format to "grid"')
    expect(bench.alert).to_be_in_viewport()
    bench.shows("done", 9)
    bench.load("2 .\n. <b>")
    expect(bench.alert).to_contain_text("'<b>'")
    page.locator("#format").select_option("grid")
    bench.load("0 0 2\n1 1 2")
    bench.says("Unsolvable")
    bench.load(s.convert(trominoes(5)))
    assert s.solve(trominoes(5)).reason != s.explain(trominoes(5)).reason
    bench.press("Solve")
    bench.says(s.explain(trominoes(5)).reason[1:])


@slow
@at_both_widths
def test_tokens(page):
    page.may_fail = True
    with serving(SHIKAKU_SAT_TOKEN="sésame-鍵") as client:
        bench = Workbench(page, client.url)
        expect(bench.alert).to_contain_text("needs an access token")
        page.get_by_label("Access token").fill("wrong")
        bench.press("Use token")
        expect(bench.alert).to_contain_text("not accepted")
        page.get_by_label("Access token").fill("  sésame-鍵 ")
        bench.press("Use token")
        bench.says("Unique")
        expect(page.locator("#backend")).to_contain_text("glucose4")


@slow
@at_both_widths
def test_a_frozen_or_stopped_server_gives_the_cause_and_a_way_on(page):
    page.may_fail, port = True, free_port()
    page.clock.install()
    with serving("--port", port) as client:
        bench = Workbench(page, client.url)
        bench.says("Unique")
        client.process.send_signal(signal.SIGSTOP)
        try:
            bench.press("Solve")
            wait_for(lambda: page.clock.fast_forward(5_000) or bench.alert.filter(has_text="stopped answering").count())
        finally:
            client.process.send_signal(signal.SIGCONT)
        expect(bench.verdict).to_contain_text(re.compile(r"Unique.* ms"))
        expect(bench.alert).to_be_hidden()
    bench.press("Solve")
    expect(bench.alert).to_contain_text("cannot be reached")
    with serving("--port", port):
        bench.press("Try again")
        expect(bench.verdict).to_contain_text(re.compile(r"Unique.* ms"))


@slow
@at_both_widths
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(api, page, scheme):
    axe = tool_file("axe.min.js").read_text(encoding="utf-8")
    page.emulate_media(color_scheme=scheme)
    page.may_fail = True
    bench = Workbench(page, api.url, TEXT)
    page.evaluate(axe)
    jobs = {"Edit": "Solve", "Play": "Hint", "Steps": "Explain", "Solvers": "Compare", "Export": "This page"}
    for tab, job in (*jobs.items(), ("Edit", "Fill in each ?")):
        bench.open(tab)
        bench.press(job)
        expect(page.locator("#stop")).to_be_disabled()
        page.evaluate("scrollTo(0, 0)")
        violations = page.evaluate("axe.run()")["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == [], tab
