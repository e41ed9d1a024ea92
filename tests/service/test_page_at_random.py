"""Random work on the page, in two browsers.

After each action, all that is shown must be true of the board on screen, nothing that was known of that board may be
gone, and what the action asked to see must be in view.
"""

import json
import re
from functools import cache
from random import Random

import pytest
from support import brute_force, wait_for

import shikaku_sat as s

pytest.importorskip("fastapi")
pytest.importorskip("websockets")
from browsers import Chromium, started_firefox
from serving import serving

pytestmark = pytest.mark.exhaustive

ACTIONS = 300
WEIGHTS = {
    "tab": 6,
    "button": 10,
    "job": 4,
    "board": 3,
    "step": 2,
    "undo": 2,
    "paste": 2,
    "hold": 2,
    "release": 1,
    "catch up": 3,
    "outage": 1,
}
TEXTS = ["4 . 2\n. . .", "2 . 1\n. 2 1", "3 . .\n. . 2", "2 . 3\n. 2 .\n. 2 .", "2 . . 2\n. 2 2 .", "stray words"]
# A reply is held back on request, and is then delivered even if its request was aborted, as the worst of races would.
HOLDING_REPLIES = """(() => {
    const send = window.fetch;
    Object.assign(window, {held: [], holds: false, underWay: 0, isDown: false, saved: null});
    // A download is kept for the test.
    URL.createObjectURL = blob => (window.saved = blob, "#");
    HTMLAnchorElement.prototype.click = () => {};
    window.fetch = async (url, options) => {
        if (!url.startsWith("v1/")) return send(url, options);
        if (window.isDown) throw new TypeError("Failed to fetch");
        window.underWay += 1;
        const reply = await send(url, {...options, signal: null}), text = await reply.text();
        window.underWay -= 1;
        if (window.holds) await new Promise(release => window.held.push(release));
        return {ok: reply.ok, status: reply.status, text: async () => text};
    };
})()"""
SCREEN = """new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn))).then(async () => {
    const byId = name => document.getElementById(name);
    const shown = name => byId(name).checkVisibility({visibilityProperty: true}) ? byId(name) : null;
    const paths = (layer, picture = byId("board")) =>
        [...picture.querySelectorAll(`[data-layer=${layer}]`)].map(each => each.getAttribute("d")).join("");
    const saved = window.saved && new DOMParser().parseFromString(await window.saved.text(), "image/svg+xml");
    window.saved = null;
    const {top, bottom, height} = byId("frame").getBoundingClientRect();
    return {
        address: location.hash,
        numbers: [...document.querySelectorAll("#board [data-layer=clues] text")].map(each => each.textContent),
        tab: document.querySelector("[role=tab][aria-selected=true]").dataset.tab,
        verdict: byId("finding").textContent,
        working: byId("working").textContent,
        // Jobs that cannot end by themselves.
        waiting: window.holds ? byId("working").textContent : "",
        problem: shown("problem")?.textContent ?? "",
        done: paths("done"),
        saved: saved && paths("done", saved),
        candidates: paths("candidates"),
        caption: shown("caption")?.textContent ?? "",
        hasStepper: Boolean(shown("next")),
        steps: byId("step-list").children.length,
        link: shown("link")?.value ?? "",
        canUndo: byId("undo").getAttribute("aria-disabled") === "false",
        isInView: top >= document.querySelector("header").offsetHeight - 1 && bottom <= innerHeight + 1,
        height,
        header: document.querySelector("header").offsetHeight,
    };
})"""
BUTTONS = {
    "edit": ["#repair", "#fill", "#paste-form button"],
    "play": ["#check", "#hint", "#pointer", "#restart"],
    "steps": ["#explain"],
    "compare": ["#run-comparison", "#stop-solver"],
    "files": ["[data-link=penpa]", "[data-link=play]", "[data-link=page]", "#svg"],
}


@pytest.fixture(scope="module")
def api():
    with serving() as client:
        yield client


@pytest.fixture(params=["chromium", "firefox"])
def any_browser(request, tmp_path):
    if request.param == "chromium":
        page = request.getfixturevalue("page")
        page.may_fail = True
        yield Chromium(page)
        return
    with started_firefox(tmp_path) as firefox:
        yield firefox
    assert firefox.errors == []


@cache
def solutions_of(puzzle):
    return [set(each) for each in brute_force(puzzle)]


def rectangles_in(path):
    found = re.findall(r"M(\d+) (\d+)h(\d+)v(\d+)", path)
    return {tuple(int(each) // 32 for each in (top, left, height, width)) for left, top, width, height in found}


def drawn_in(address):
    return {tuple(map(int, each.split("."))) for each in address.partition("&r=")[2].split("_") if each}


def check_screen(screen):
    """Gives the kinds of thing that there were to check."""
    puzzle, verdict = s.parse(f"http://page/{screen['address']}"), screen["verdict"]
    solutions, drawn, done = solutions_of(puzzle), drawn_in(screen["address"]), rectangles_in(screen["done"])
    is_right_so_far = any(drawn <= each for each in solutions)
    claims = {
        "Unique": len(solutions) == 1,
        "Ambiguous": len(solutions) > 1,
        "Unsolvable": not solutions,
        "Exactly": f"Exactly {len(solutions)} solution" in verdict,
        "Well done": drawn in solutions,
        "No mistakes": is_right_so_far and f" {len(puzzle.clues) - len(drawn)} rectangle" in verdict,
        " wrong.": not is_right_so_far,
        # An explanation has its steps.
        "Grade": screen["steps"] > 0,
    }
    checked = {words for words in claims if words in verdict}
    assert all(claims[words] for words in checked)
    assert screen["numbers"] == [str(clue.area) for clue in puzzle.clues]
    if screen["tab"] == "play":
        assert done == drawn or (" wrong." in verdict and done < drawn)
        assert not (drawn and "Unique" in verdict)
    elif done and solutions and not (screen["tab"] == "files" and done <= drawn):
        assert any(done <= each for each in solutions)
        checked.add("rectangles")
    if screen["link"]:
        assert s.parse(screen["link"]) == puzzle and drawn_in(screen["link"]) in (drawn, set())
        checked.add("link")
    if screen["saved"] is not None:
        assert rectangles_in(screen["saved"]) == done
        checked.add("picture")
    if screen["candidates"]:
        assert not screen["caption"] and not screen["hasStepper"]
        checked.add("candidates")
    return checked


def check_change(before, action, after):
    is_same_puzzle = s.parse(f"http://page/{before['address']}") == s.parse(f"http://page/{after['address']}")
    # Several replies at once may take the board away and bring it back.
    if is_same_puzzle and action != "catch up":
        assert after["steps"] or not before["steps"]
        assert after["verdict"] or not before["verdict"] or "play" in (before["tab"], after["tab"])
    if is_same_puzzle and action in ("#check", "#hint", "#pointer", "#fill", "#count"):
        assert all(
            job in after["working"] for job in ("Explaining", "Solving", "Comparing") if job in before["waiting"]
        )
    if action == "#undo" and before["canUndo"]:
        assert after["address"] != before["address"]
        assert is_same_puzzle or before["tab"] != "play"
    if after["caption"] and (after["caption"], after["address"]) != (before["caption"], before["address"]):
        assert after["isInView"]
    # Only a long message may take room from the board.
    if after["header"] == before["header"]:
        assert after["height"] == before["height"]


def act(browser, screen, rng):
    """Gives the name of what it did."""
    puzzle, tab = s.parse(f"http://page/{screen['address']}"), screen["tab"]
    (action,) = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
    cells = [(rng.randrange(puzzle.rows), rng.randrange(puzzle.cols)) for _ in range(2)]
    buttons = {
        "tab": [f"#{name}-tab" for name in BUTTONS],
        "button": BUTTONS[tab],
        "job": ["#solve", "#explain", "#count", "#stop"],
        "undo": ["#undo", "#undo", "#redo"],
        "step": ["#next"] if screen["hasStepper"] else ["#fit"],
    }
    if action in buttons:
        browser.click(action := rng.choice(buttons[action]))
    elif action == "outage":
        browser.value("window.isDown = true"), browser.click("#count")
        wait_for(lambda: "cannot be reached" in browser.text("problem") or browser.value("held.length"))
        browser.value("(window.isDown = window.holds = false, held.splice(0).forEach(release => release()))")
        wait_for(lambda: "cannot be reached" not in browser.text("problem"))
        action = "catch up"
    elif action == "board" and tab == "play":
        browser.drag(*cells)
    elif action == "board":
        browser.drag(cells[0])
        browser.keys(rng.choice(["1", "2", "3", "Backspace"]))
    elif action == "paste":
        text = json.dumps(rng.choice(TEXTS))
        browser.value(f"(box => (box.value = {text}, box.dispatchEvent(new Event('input'))))(window.text)")
    elif action == "hold":
        browser.value("window.holds = true")
    elif action == "catch up":
        browser.value("(window.holds = false, held.splice(0).reverse().forEach(release => release()))")
    elif action == "release":
        browser.value(f"held.splice(Math.floor({rng.random()} * held.length), 1)[0]?.()")
    wait_for(lambda: browser.value("underWay") == 0)
    return action


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_shown_belongs_to_the_board(api, any_browser, seed):
    rng, checked, actions = Random(seed), set(), []
    any_browser.go(f"{api.url}/#p=2x3:4A2C")
    any_browser.says("Unique")
    any_browser.value(HOLDING_REPLIES)
    screen = any_browser.value(SCREEN)
    for _ in range(ACTIONS):
        actions.append(act(any_browser, screen, rng))
        before, screen = screen, any_browser.value(SCREEN)
        print(actions[-1], screen)
        checked |= check_screen(screen)
        check_change(before, actions[-1], screen)
    assert len(checked) >= 6


def test_typing_explaining_and_playing(api, any_browser):
    any_browser.go(f"{api.url}/#p=2x3:4E")
    any_browser.says("Unsolvable")
    any_browser.drag((0, 2))
    any_browser.keys("1", "3", "Backspace", "Backspace", "2")
    any_browser.says("Unique")
    assert any_browser.value("location.hash") == "#p=2x3:4A2C"
    any_browser.click("#explain")
    any_browser.says("Grade: easy")
    any_browser.click("#next")
    wait_for(lambda: "Step 2 of 2" in any_browser.text("caption"))
    any_browser.click("#play-tab")
    any_browser.drag((0, 0), (1, 1))
    any_browser.drag((1, 2), (0, 2))
    any_browser.says("Solved")
    any_browser.drag((0, 0))
    any_browser.click("#hint")
    any_browser.says("The next rectangle takes 1 step")
