"""Working the page as a person does."""

from playwright.sync_api import expect
from support import wait_for

import shikaku_sat as s

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


class Workbench:
    def __init__(self, page, url, text=None):
        self.page = page
        self.verdict, self.alert, self.caption = (
            page.locator("#verdict"),
            page.get_by_role("alert"),
            page.locator("#caption"),
        )
        page.goto(url)
        if text:
            self.load(text)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def open(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def load(self, text):
        self.open("Edit")
        self.page.get_by_label("Paste a puzzle or link").fill(text)
        self.press("Load")
        expect(self.verdict).not_to_contain_text("Reading")

    def says(self, text):
        expect(self.verdict).to_contain_text(text)

    def keys(self, *keys):
        self.page.locator("#keys").focus()
        for key in keys:
            self.page.keyboard.press(key)

    def shows(self, layer, count):
        """Wait until the board has this many things in a layer."""
        counted = (
            f"[...document.querySelectorAll('#board [data-layer={layer}]')].reduce((n, e) => n + +e.dataset.count, 0)"
        )
        self.page.wait_for_function(f"() => {counted} {count if isinstance(count, str) else f'== {count}'}")

    def point(self, row, col):
        """The middle of a cell, in the window."""
        self.page.evaluate("new Promise(drawn => { scrollTo(0, 0); requestAnimationFrame(() => setTimeout(drawn)); })")
        place = """([row, col]) => {
            const point = new DOMPoint(32 * col + 16, 32 * row + 16).matrixTransform(board.firstChild.getScreenCTM());
            return [point.x, point.y];
        }"""
        return self.page.evaluate(place, [row, col])

    def drag(self, start, end):
        self.stroke(self.point(*start), self.point(*end))

    def stroke(self, start, end):
        """With a finger if the page has touch, and otherwise the mouse."""
        if self.page.evaluate("navigator.maxTouchPoints"):
            self.touch([start], [end])
            return
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def touch(self, starts, ends):
        screen = self.page.context.new_cdp_session(self.page)
        for kind, points in (("touchStart", starts), ("touchMove", ends), ("touchEnd", [])):
            fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def download(self, name):
        self.open("Export")
        with self.page.expect_download() as download:
            self.press(f"Download {name}")
        return download.value.path().read_text(encoding="utf-8")

    def puzzle(self):
        found = s.parse(self.download("JSON"))
        self.open("Edit")
        return found


def holding(page, route):
    """Requests to the route wait in the list that this gives."""
    held = []
    page.route(f"**/{route}", lambda request: held.append(request))
    return held


def wait_on(page, condition):
    """Playwright handles requests only while it is being called."""
    wait_for(lambda: page.evaluate("0") or condition())


def board(page):
    return s.parse(page.url)
