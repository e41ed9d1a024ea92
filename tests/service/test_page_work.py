"""The page never shows one puzzle's result on another, never loses work, and raises no false alarm."""

from xml.etree import ElementTree

import pytest
from support import SMALL, endless, wait_for

import shikaku_sat as s

pytest.importorskip("fastapi")
expect = pytest.importorskip("playwright.sync_api").expect
from serving import serving  # noqa: E402
from workbench import DESKTOP, PHONE, Workbench, board, holding, wait_on  # noqa: E402

pytestmark = pytest.mark.exhaustive

TEXT, AMBIGUOUS, EXPERT = SMALL.read_text(), "2 .\n. 2", s.load(SMALL.parent.parent / "unique" / "expert.txt")[0]
NARROW_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
at_both_widths = pytest.mark.parametrize("page", [DESKTOP, PHONE], ids=["desktop", "phone"], indirect=True)


@pytest.fixture(scope="module")
def api():
    with serving() as client:
        yield client


def test_solve_means_the_text_in_the_box_unless_the_board_is_newer(api, page):
    page.may_fail, bench = True, Workbench(page, api.url, TEXT)
    box = page.get_by_label("Paste a puzzle or link")
    box.fill(AMBIGUOUS)
    bench.press("Solve")
    bench.says("Ambiguous")
    assert board(page) == s.parse(AMBIGUOUS)
    box.fill("2 .\n. . x")
    for _ in range(2):
        bench.press("Count")
        expect(bench.alert).to_contain_text("Line 2")
        expect(bench.verdict).not_to_contain_text("Exactly")
    bench.keys("1")
    bench.press("Solve")
    bench.says("add up to 3")


@at_both_widths
def test_a_message_names_the_control_that_says_what_the_numbers_are(api, page):
    page.may_fail, bench = True, Workbench(page, api.url, "4 5\n0 0 4\n4 1 12\n3 3 4")
    expect(bench.alert).to_contain_text('set the layout to "col,row,area"')
    page.get_by_label("Layout", exact=True).fill("col,row,area")
    bench.press("Load"), bench.says("Unique")
    assert board(page).clues[1] == (1, 4, 12)
    bench.load("2 2\n. ."), bench.open("Play")
    page.get_by_label("Paste an answer").fill("0 0 1 2\n1 0 1 2")
    bench.press("Judge it"), bench.says("answer is wrong")
    bench.says('set the answer layout to "left,top,width,height"')
    page.get_by_label("Answer layout").fill("left,top,width,height")
    bench.press("Judge it"), bench.says("answer is right")


def test_a_late_link_is_dropped_but_a_late_download_comes(api, page):
    bench = Workbench(page, api.url, TEXT)
    held = holding(page, "v1/convert")
    bench.open("Export")
    bench.press("Penpa+"), bench.press("Download grid")
    wait_on(page, lambda: len(held) == 2)
    bench.press("Undo")
    with page.expect_download() as download:
        for request in held:
            request.fulfill(response=request.fetch())
    assert s.load(download.value.path()) == [s.parse(TEXT)] != [board(page)]
    expect(page.locator("#link")).to_be_hidden()
    expect(page.locator("#export-note")).to_be_empty()


def test_steps_and_their_verdict_outlast_a_visit_to_play(api, page):
    bench = Workbench(page, api.url, TEXT)
    bench.press("Explain"), bench.says("Grade"), bench.press("Next")
    bench.open("Play")
    bench.shows("done", 0)
    expect(bench.verdict).not_to_contain_text("Grade")
    bench.drag((0, 0), (0, 2))
    bench.open("Steps")
    bench.says("Grade"), bench.shows("placed", 1)
    expect(bench.caption).to_contain_text("Step 2 of")


def test_undo_in_play_takes_back_only_moves_and_elsewhere_only_puzzles(api, page):
    bench = Workbench(page, api.url, TEXT)
    bench.open("Play")
    bench.drag((0, 0), (0, 2)), bench.drag((4, 0), (4, 1))
    bench.keys(*["Control+z"] * 3)
    bench.shows("done", 0)
    assert board(page) == s.parse(TEXT)
    bench.press("Redo")
    bench.load(AMBIGUOUS)
    bench.press("Undo"), bench.open("Play"), bench.shows("done", 1)
    bench.press("Redo"), bench.shows("done", 2)


def test_moves_outlast_an_undone_edit_and_a_second_load(api, page):
    bench = Workbench(page, api.url, TEXT)
    bench.keys("7"), bench.open("Play"), bench.drag((4, 0), (4, 1))
    bench.open("Edit"), bench.press("Undo")
    assert board(page) == s.parse(TEXT)
    bench.load(TEXT), bench.open("Play"), bench.shows("done", 1)


def test_a_load_outlasts_typing_and_starts_when_the_box_goes_out_of_sight(api, page):
    bench = Workbench(page, api.url, TEXT)
    held = holding(page, "v1/convert")
    page.get_by_label("Paste a puzzle or link").fill(AMBIGUOUS)
    bench.open("Export"), bench.open("Edit"), bench.keys("1")
    wait_on(page, lambda: held)
    held[0].continue_()
    bench.says("Ambiguous")
    assert board(page) == s.parse(AMBIGUOUS)


def test_a_link_to_play_has_no_answer(api, page):
    bench = Workbench(page, api.url, TEXT)
    bench.open("Play"), bench.drag((0, 0), (0, 2)), bench.open("Export")
    links = []
    for name in ("Puzzle to play", "This page"):
        bench.press(name)
        links.append(page.locator("#link").input_value())
    for rectangles, link in enumerate(links):
        assert s.parse(link) == s.parse(TEXT)
        other = Workbench(page.context.new_page(), link)
        expect(other.page.get_by_role("tab", name="Play")).to_have_attribute("aria-selected", "true")
        other.shows("done", rectangles)
        other.load(AMBIGUOUS), other.load(link), other.open("Play"), other.shows("done", rectangles)


@pytest.mark.parametrize("page", [DESKTOP | {"permissions": ["clipboard-read", "clipboard-write"]}], indirect=True)
def test_pasting_on_the_board_loads_as_one_step(api, page):
    bench = Workbench(page, api.url, AMBIGUOUS)
    large = next(s.generate(30, 31, seed=1))
    page.evaluate("text => navigator.clipboard.writeText(text)", s.convert(large))
    bench.keys("1", "Control+v")
    wait_on(page, lambda: board(page) == large)
    expect(page.get_by_label("Columns")).to_have_value("31")
    bench.press("Resize this one")
    assert board(page) == large
    page.get_by_label("Rows").fill("2")
    bench.press("Resize this one"), bench.says("Resizing cut off")
    bench.keys(*["Control+z"] * 2)
    wait_on(page, lambda: board(page) == s.parse("1 .\n. 2"))
    bench.keys("Control+z")
    wait_on(page, lambda: board(page) == s.parse(AMBIGUOUS))


def test_typing_a_number(api, page):
    page.add_init_script("window.milliseconds = 0; performance.now = () => window.milliseconds")
    bench = Workbench(page, api.url, AMBIGUOUS)

    def after(*keys):
        bench.keys(*keys)
        return s.parse(page.evaluate("location.href")).clues[0].area

    assert (after("2", "0"), after("Control+z")) == (20, 2) and board(page).rows == 2
    assert (after("1", "3", "Backspace", "2"), after("Control+z")) == (12, 2)
    assert (after("3", "Enter", "4"), after("Control+z")) == (4, 3)
    after("5")
    page.evaluate("milliseconds += 1600")
    assert after("6") == 6


@at_both_widths
def test_a_tap_that_slips_over_a_border_draws_and_deletes_nothing(api, page):
    bench = Workbench(page, api.url, "2 .\n2 .")
    bench.open("Play")
    bench.drag((0, 0), (0, 1)), bench.drag((1, 0), (1, 1))
    bench.says("Solved")
    (x, upper), (_, lower) = bench.point(0, 0), bench.point(1, 0)
    bench.stroke((x, (upper + lower) / 2 - 8), (x, (upper + lower) / 2 + 8))
    assert page.evaluate("location.hash").endswith("&r=0.0.1.2_1.0.1.2")
    bench.stroke((x, (upper + lower) / 2 - 2), (x, (upper + lower) / 2 + 2))
    assert page.evaluate("location.hash").endswith("&r=1.0.1.2")


def test_one_solver_of_a_comparison_is_stopped_and_none_is_dropped(api, page):
    page.may_fail, bench = True, Workbench(page, api.url, AMBIGUOUS)
    bench.says("Ambiguous"), bench.open("Solvers")
    page.get_by_text("Choose backends and encodings").click()
    page.get_by_role("checkbox", name="dfs").check()
    page.route("**/v1/solve", lambda route: "cadical" in route.request.post_data or route.continue_())
    bench.press("Compare")
    for encoding in ("cover", "reach"):
        bench.says(f"cadical195, {encoding}")
        bench.press("Stop this solver")
    bench.says("solvers finished")
    expect(page.get_by_role("row", name="Stopped")).to_have_count(2)
    expect(page.get_by_role("rowheader", name="minicard")).to_have_count(2)
    expect(page.get_by_role("row", name="dfs, reach")).to_contain_text("Cannot run")


def test_a_picture_holds_what_the_board_shows(api, page):
    def rectangles_saved():
        return ElementTree.fromstring(bench.download("SVG")).find("*[@data-layer='borders']").get("d").count("M")

    bench = Workbench(page, api.url, TEXT)
    for tab, job, verdict, rectangles in [
        ("Edit", "Count", "Exactly", 0),
        ("Solvers", "Compare", "finished", 0),
        ("Edit", "Explain", "Grade", 1),
        ("Edit", "Solve", "ms)", 9),
    ]:
        bench.open(tab), bench.press(job), bench.says(verdict)
        assert rectangles_saved() == rectangles
        bench.shows("done", rectangles)
    bench.open("Play"), bench.drag((0, 0), (0, 2)), bench.drag((4, 0), (4, 1))
    assert rectangles_saved() == 2
    bench.shows("done", 2)


def test_a_count_that_found_nothing_claims_nothing_and_leaves_the_verdict(api, page):
    bench = Workbench(page, api.url, TEXT)
    bench.says("Unique")
    page.route("**/v1/count", lambda route: route.fulfill(json={"lower_bound": "0", "reason": "out of time"}))
    bench.press("Count")
    expect(bench.verdict).to_have_text("Unique: it has exactly one solution. Not counted. Out of time.")


def test_a_busy_server_is_not_a_dead_one(page):
    page.clock.install()
    with serving("--jobs", 1, "--timeout", 60) as client:
        bench = Workbench(page, client.url, endless())
        bench.open("Solvers")
        page.locator("#backend").select_option("cadical195")
        bench.press("Solve"), bench.open("Export")
        downloads = []
        page.on("download", lambda each: downloads.append(each))
        for _ in range(6):
            bench.press("Download DIMACS")
        # The downloads must leave a connection free for each check of the server's health.
        for _ in range(3):
            with page.expect_response("**/healthz"):
                page.clock.fast_forward(2_000)
        expect(bench.alert).to_be_hidden()
        bench.says("Solving")
        bench.press("Stop")
        wait_on(page, lambda: len(downloads) == 6)


def test_the_backends_come_once_the_server_is_back(api, page):
    page.clock.install()
    page.may_fail = True
    page.route("**/v1/limits", lambda route: route.abort())
    bench = Workbench(page, api.url)
    expect(bench.alert).to_contain_text("cannot be reached")
    page.unroute("**/v1/limits")
    page.clock.fast_forward(2_000)
    expect(page.locator("#backend")).to_contain_text("glucose4")
    expect(bench.alert).to_be_hidden()
    bench.says("Unique")


@at_both_widths
def test_steps_draw_what_they_say_and_next_stays_put(api, page):
    steps = s.explain(EXPERT).steps
    bench = Workbench(page, api.url, s.convert(EXPERT))
    bench.press("Explain"), bench.says("Grade")
    button, places, placed = page.get_by_role("button", name="Next"), set(), 0
    last = next(number for number, step in enumerate(steps) if step.chain)
    for step in steps[: last + 1]:
        placed += bool(step.placed)
        for shown in (step, *step.chain):
            expect(bench.caption).to_contain_text(shown.text)
            struck = 0 if shown.placed else len(shown.removed)
            bench.shows("struck", min(struck, 24)), bench.shows("done", placed)
            bench.shows("supposed", 0 if shown is step else "> 0")
            assert ("Only 24 of them" in bench.caption.text_content()) == (struck > 24)
            button.click()
            places.add(button.bounding_box()["y"])
    assert len(places) == 1
    expect(bench.caption).to_contain_text("contradiction at")
    bench.shows("wrong", len(steps[last].cells)), bench.shows("wrong", "> 0")


@pytest.mark.parametrize("page", [NARROW_PHONE], indirect=True)
def test_a_phone_shows_a_loaded_board_and_every_button_whole(api, page):
    bench = Workbench(page, api.url, TEXT)
    is_uncovered = "frame.getBoundingClientRect().top >= document.querySelector('header').offsetHeight - 1"
    expect(page.locator("#frame")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate(is_uncovered)
    cut_off = """[...document.querySelectorAll("button, select")].filter(each => {
        const {left, right} = each.getBoundingClientRect();
        return each.checkVisibility() && (left < 0 || right > 320 || each.scrollWidth > each.clientWidth + 1);
    }).map(each => each.outerHTML)"""
    bench.press("Explain"), bench.says("Grade")
    for tab in ("Edit", "Play", "Steps", "Solvers", "Export"):
        bench.open(tab)
        assert page.evaluate(cut_off) == []


@at_both_widths
def test_the_keyboard_alone_edits_plays_and_steps_with_the_focus_in_view(api, page):
    def tab_to(selector, key="Tab"):
        for _ in range(40):
            page.keyboard.press(key)
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                expect(page.locator("#frame" if selector == "#keys" else ":focus")).to_be_in_viewport()
                return
        raise AssertionError(f"{key} does not reach {selector}")

    bench = Workbench(page, f"{api.url}/#p=2x3:4E")
    tab_to("#keys")
    page.evaluate("scrollTo(0, 5000)")
    for key in ("ArrowRight", "ArrowRight", "2"):
        page.keyboard.press(key)
    expect(page.locator("#frame")).to_be_in_viewport(ratio=0.99)
    bench.says("Unique")
    tab_to("#edit-tab"), page.keyboard.press("ArrowRight"), tab_to("#keys", "Shift+Tab")
    for key in ("Space", "ArrowDown", "Space", "ArrowLeft", "Space", "ArrowLeft", "ArrowUp", "Space"):
        page.keyboard.press(key)
    bench.says("Solved")
    tab_to("#explain", "Shift+Tab"), page.keyboard.press("Enter"), bench.says("Grade")
    tab_to("#step-list button"), page.keyboard.press("ArrowDown")
    expect(bench.caption).to_contain_text("Step 2 of 2")


def test_typing_brings_the_cell_back_into_the_frame(api, page):
    bench = Workbench(page, api.url, s.convert(s.generate(40, 40, seed=1)))
    page.mouse.move(*bench.point(39, 39))
    page.mouse.wheel(0, -900)
    wait_for(lambda: bench.point(0, 0)[1] < 0)
    bench.keys("7")
    x, y = bench.point(0, 0)
    frame = page.locator("#frame").bounding_box()
    assert frame["x"] < x < frame["x"] + frame["width"] and frame["y"] < y < frame["y"] + frame["height"]
