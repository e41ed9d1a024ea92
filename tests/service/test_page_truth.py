"""The page shows only what is true now, no job throws away another's work, and what matters is in view."""

import re

import pytest
from support import QUIET, SMALL, endless, program

import shikaku_sat as s

pytest.importorskip("fastapi")
expect = pytest.importorskip("playwright.sync_api").expect
from serving import serving  # noqa: E402
from workbench import DESKTOP, PHONE, Workbench, board, holding, wait_on  # noqa: E402

pytestmark = pytest.mark.exhaustive

TEXT, AMBIGUOUS = SMALL.read_text(), "2 .\n. 2"
BUSY = {"status": 503, "json": {"error": {"code": "busy", "message": "every worker is busy"}}}
at_both_widths = pytest.mark.parametrize("page", [DESKTOP, PHONE], ids=["desktop", "phone"], indirect=True)


@pytest.fixture(scope="module")
def api():
    with serving() as client:
        yield client


@at_both_widths
def test_the_choices_of_a_repair_take_turns_on_the_board_and_are_one_step_to_undo(api, page):
    typed = s.parse("2 . 2\n. . .")
    choices = s.repair(typed, choices=12).choices
    bench = Workbench(page, api.url, s.convert(typed))
    bench.says("Unsolvable"), bench.press("Repair")
    for number, choice in enumerate(choices, 1):
        if number > 1:
            bench.press("Next")
        expect(bench.caption).to_contain_text(f"Choice {number} of {len(choices)}")
        expect(bench.caption).to_be_in_viewport()
        bench.says("Unique after"), bench.shows("changed", 1)
        assert board(page) == choice.puzzle
    bench.press("Solve"), bench.shows("done", "> 0"), bench.press("Repair"), bench.shows("changed", 1)
    bench.press("Undo")
    assert board(page) == typed and len(choices) > 2


def test_a_caption_goes_with_its_picture_and_a_click_shows_the_chosen_clue(api, page):
    bench = Workbench(page, api.url, TEXT)
    page.mouse.click(*bench.point(2, 0))
    bench.press("Explain"), bench.says("Grade"), bench.press("Next")
    bench.open("Solvers"), bench.shows("candidates", 2)
    expect(bench.caption).to_be_hidden()
    expect(page.locator("#next")).to_be_hidden()
    bench.press("Solve"), bench.shows("done", 9)
    page.mouse.click(*bench.point(2, 0))
    bench.shows("candidates", 2), bench.shows("done", 0)


def test_a_link_has_the_moves_of_now_and_play_approves_of_none_unasked(api, page):
    bench = Workbench(page, api.url, TEXT)
    bench.open("Play"), bench.says("Unique"), bench.drag((4, 0), (4, 1))
    expect(bench.verdict).not_to_contain_text("Unique")
    bench.open("Export"), bench.press("This page")
    expect(page.locator("#link")).to_have_value(re.compile("&r=4.0.1.2$"))
    bench.open("Play"), bench.press("Start again"), bench.open("Export")
    assert "&r=" not in page.locator("#link").input_value()


def test_neither_the_end_of_a_number_nor_a_count_gives_the_answer_away(api, page):
    bench = Workbench(page, f"{api.url}/#p=2x3:B2C")
    bench.keys("4", "Enter"), bench.says("Unique")
    expect(bench.verdict).not_to_contain_text("ms)")
    bench.keys("Enter"), bench.shows("done", 2)
    bench.open("Play"), bench.press("Count"), bench.says("Exactly 1"), bench.shows("done", 0)


def test_trouble_with_the_server_is_told_only_while_it_lasts(api, page):
    page.may_fail, bench = True, Workbench(page, api.url, TEXT)
    bench.says("Unique")
    for trouble, words in (
        (lambda route: route.abort(), "cannot be reached"),
        (lambda route: route.fulfill(status=401), "token"),
    ):
        page.route("**/v1/*", trouble)
        bench.open("Export"), bench.press("Download grid")
        expect(bench.alert).to_contain_text(words)
        page.unroute("**/v1/*")
        if words == "token":
            bench.press("Count")
        expect(page.get_by_text(words).locator("visible=true")).to_have_count(0)
        bench.says("Exactly 1" if words == "token" else "Unique")


def test_an_explanation_and_a_verdict_outlast_other_jobs_refusals_and_a_reload(api, page):
    def is_still_open():
        bench.open("Steps")
        expect(bench.caption).to_contain_text("Step 2 of")

    page.may_fail, bench = True, Workbench(page, api.url, TEXT)
    bench.press("Explain"), bench.says("Grade"), bench.press("Next")
    bench.press("Solve"), bench.shows("done", 9), is_still_open()
    bench.press("Count"), bench.says("Exactly 1"), is_still_open()
    bench.open("Edit"), page.get_by_label("Rows").fill("1"), page.locator("#difficulty").select_option("hard")
    for button, why in (("Generate", "always easy"), ("Fill in each ?", "Put a ?")):
        bench.open("Edit"), bench.press(button)
        expect(bench.alert).to_contain_text(why)
        bench.says("Exactly 1"), is_still_open()
    bench.load(TEXT), is_still_open()
    bench.load("stray words"), bench.says("Exactly 1"), is_still_open()
    page.reload()
    expect(bench.caption).to_contain_text("Step 2 of")
    expect(page.locator("#text")).to_have_value("stray words")


@pytest.mark.parametrize(("button", "label"), [("Generate", "Generating"), ("Explain", "Explaining")])
def test_a_check_leaves_another_job_running(api, page, button, label):
    bench, held = Workbench(page, api.url, TEXT), []
    page.route(f"**/v1/{button.lower()}", lambda route: route.continue_() if held else held.append(route))
    bench.press(button), wait_on(page, lambda: held)
    if button == "Generate":
        page.locator("#text").fill("3 . .\n3 . ."), bench.open("Export"), wait_on(page, lambda: board(page).rows == 2)
    bench.open("Play"), bench.drag((0, 0), (0, 2)), bench.press("Check")
    bench.says("No mistakes"), bench.says(label)
    held[0].continue_()
    bench.open("Edit"), bench.says("rade")


def test_the_text_that_is_in_the_box_now_is_the_one_that_is_solved(api, page):
    page.may_fail, bench = True, Workbench(page, api.url, TEXT)
    box, held = page.locator("#text"), holding(page, "v1/convert")
    box.fill("3 . ."), bench.press("Count"), wait_on(page, lambda: held)
    box.fill("4 . . ."), held[0].continue_(), wait_on(page, lambda: len(held) == 2)
    held[1].fulfill(**BUSY)
    expect(bench.alert).to_contain_text("busy")
    page.unroute("**/v1/convert")
    box.fill(AMBIGUOUS), bench.press("Try again"), bench.says("Exactly 2")


def test_an_outage_keeps_the_finished_rows_and_a_proven_verdict(api, page):
    page.may_fail, bench, asked = True, Workbench(page, api.url, "2 . .\n. . 2"), []
    bench.says("Unsolvable"), bench.open("Solvers")
    page.route("**/v1/explain", lambda route: route.abort())
    bench.press("Solve")
    expect(page.locator("#retry")).to_be_visible()
    bench.says("Unsolvable")
    page.route(
        "**/v1/solve", lambda route: asked.append(0) or (route.abort() if len(asked) == 3 else route.continue_())
    )
    bench.press("Compare")
    expect(page.locator("#retry")).to_be_visible()
    expect(page.get_by_role("rowheader")).to_have_count(2)
    bench.press("Try again"), bench.says("7 of 7")
    assert len(asked) == 8


def test_a_double_click_stops_one_solver(api, page):
    page.may_fail, bench = True, Workbench(page, api.url, TEXT)
    bench.says("Unique"), bench.open("Solvers"), holding(page, "v1/solve")
    bench.press("Compare"), bench.says("1 of 7")
    page.locator("#stop-solver").dblclick()
    bench.says("2 of 7")
    expect(page.locator("#stop-solver")).to_be_enabled()
    expect(page.get_by_role("row", name="Stopped")).to_have_count(1)


def test_holding_undo_over_a_long_history_leaves_the_address_right(api, browser):
    # Playwright turns off Chromium's limit on changes of the address, unless it is told not to.
    limited = browser.browser_type.launch(
        executable_path=program("chromium"), args=QUIET, ignore_default_args=["--disable-ipc-flooding-protection"]
    )
    with limited:
        page = limited.new_page()
        bench = Workbench(page, f"{api.url}/#p=2x3:4A2C")
        bench.keys(*"#." * 250, "7")
        wait_on(page, lambda: page.evaluate("location.hash") == "#p=2x3:7A2C")
        page.keyboard.down("Control")
        for _ in range(520):
            page.keyboard.down("z")
        wait_on(page, lambda: page.evaluate("location.hash") == "#p=2x3:4A2C")
        expect(page.locator("#undo")).to_be_disabled()


def test_undo_says_where_memory_ends_it(api, page):
    bench = Workbench(page, f"{api.url}/#p=300x300:{'Z' * 3461}N")
    bench.keys(*"#." * 145, *["Control+z"] * 290)
    bench.says("Undo ends here")


def test_undo_and_back_lose_no_generated_puzzle(api, page):
    bench = Workbench(page, api.url, TEXT)
    bench.press("Generate"), bench.says("Generated")
    generated = board(page)
    bench.press("Undo"), page.go_back()
    wait_on(page, lambda: board(page) == generated)
    page.go_back(), page.go_back(), bench.press("Redo")
    assert board(page) == generated


def test_an_edit_gets_its_verdict_once_the_queue_has_room(api, page):
    page.may_fail, bench = True, Workbench(page, api.url, "2 .")
    bench.says("Unique")
    page.route("**/v1/solve", lambda route: route.fulfill(**BUSY))
    bench.keys("1"), bench.says("busy")
    page.unroute("**/v1/solve")
    bench.says("Unsolvable")


def test_a_job_says_that_it_waits_for_a_worker_and_a_link_can_be_stopped(page):
    with serving("--jobs", 1, "--timeout", 60) as client:
        busy = Workbench(page, client.url, endless())
        busy.open("Solvers"), page.locator("#backend").select_option("cadical195"), busy.press("Solve")
        wait_on(page, lambda: "shikaku_workers_busy 1" in client.get("/metrics").text)
        other = Workbench(page.context.new_page(), client.url)
        other.open("Export"), other.press("Penpa+"), other.says("number 1 in the queue")
        expect(busy.verdict).not_to_contain_text("queue")
        other.press("Stop"), other.says("Stopped")
        busy.press("Stop"), other.says("Unique")
        expect(other.page.locator("#link")).to_be_hidden()


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_a_phone_shows_each_hint_step_and_solution(api, page):
    def is_in_view():
        expect(page.locator("#frame")).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("frame.getBoundingClientRect().top >= document.querySelector('header').offsetHeight - 1")

    bench = Workbench(page, api.url, TEXT)
    bench.open("Play"), page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#hint")).to_be_in_viewport(ratio=1)
    for press, done in (
        ("#hint", "next rectangle"),
        ("#solve", "ms)"),
        ("#explain", "Grade"),
        ("#step-list li:last-child *", ""),
    ):
        page.evaluate("scrollTo(0, 5000)")
        page.locator(press).dispatch_event("click")
        bench.says(done), is_in_view()
        if press == "#hint":
            expect(page.locator(press)).to_be_in_viewport(ratio=1)


def test_the_board_stays_put_when_a_caption_appears(api, page):
    bench = Workbench(page, api.url, TEXT)
    before = bench.point(4, 4)
    bench.press("Explain"), bench.says("Grade")
    assert bench.point(4, 4) == before


def test_typing_goes_to_the_board_after_any_button(api, page):
    bench = Workbench(page, api.url, AMBIGUOUS)
    page.keyboard.press("ArrowRight"), page.keyboard.press("7")
    assert board(page) == s.Puzzle(2, 2, [(0, 0, 2), (0, 1, 7), (1, 1, 2)])
    for button, area in (("Empty grid", 3), ("Undo", 4), ("Undo", 5)):
        bench.press(button), page.keyboard.press(str(area))
        assert [clue.area for clue in board(page).clues] == [area]


def test_all_the_clauses_of_a_clue_can_be_seen(api, page):
    text = s.convert(s.Puzzle(9, 9, [(0, 0, None), (8, 8, None)]))
    clauses = api.post("/v1/clue", json={"puzzle": text, "row": 0, "col": 0}).json()["clauses"]
    bench = Workbench(page, api.url, text)
    bench.open("Solvers")
    for listed in range(300, clauses, 300):
        expect(page.locator("#excerpt code")).to_have_count(listed)
        bench.press("Show more clauses")
    expect(page.locator("#excerpt code")).to_have_count(clauses)
    assert clauses > 300 and page.locator("#more-clauses").is_hidden()


@pytest.mark.parametrize("page", [DESKTOP | {"permissions": ["clipboard-read", "clipboard-write"]}], indirect=True)
def test_the_text_of_one_cell_sets_that_cell_and_no_change_is_no_step(api, page):
    bench = Workbench(page, f"{api.url}/#p=2x3:4A2C")
    for text, address in (
        ("4S\n", "4sA2C"),
        ("4s", "4sA2C"),
        ("#", "hA2C"),
        ("#", "hA2C"),
        (".", "B2C"),
        ("8.0", "8A2C"),
        ("--", "B2C"),
        ("X", "B2C"),
        ("12", "12A2C"),
    ):
        page.evaluate("text => navigator.clipboard.writeText(text)", text)
        bench.keys("Control+v")
        assert page.evaluate("location.hash") == f"#p=2x3:{address}"
    bench.press("Resize this one"), bench.load("12 . 2\n. . ."), bench.keys(*["Control+z"] * 6)
    expect(page.locator("#undo")).to_be_disabled()
    bench.open("Play"), bench.drag((0, 0), (1, 1)), bench.drag((1, 1), (0, 0)), bench.press("Undo")
    expect(page.locator("#undo")).to_be_disabled()
