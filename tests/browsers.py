"""The few things that a test does in any browser.

Playwright cannot drive the system's own Firefox, so we speak WebDriver BiDi to that.
"""

import json
import subprocess
from contextlib import contextmanager, suppress
from itertools import count

from serving import free_port
from support import program, wait_for
from websockets.sync.client import connect

_WEBDRIVER_KEYS = {"Backspace": "\ue003", "Enter": "\ue006", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
# Scrolls to it, lets the page draw, and gives its middle in the window.
_MIDDLE_OF_ELEMENT = """(async element => {
    element.scrollIntoView({block: "nearest"});
    await new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)));
    const {x, y, width, height} = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
})(document.querySelector(%s))"""
_MIDDLE_OF_CELL = """(({x, y}) => [x, y])(
    new DOMPoint(32 * %d + 16, 32 * %d + 16).matrixTransform(board.firstChild.getScreenCTM())
)"""


class Browser:
    """A subclass has `go`, `value`, `keys` and `stroke`."""

    def click(self, selector):
        self.stroke([self.value(_MIDDLE_OF_ELEMENT % json.dumps(selector))])

    def drag(self, *cells):
        """With one cell, it is a tap."""
        self.value(_MIDDLE_OF_ELEMENT % json.dumps("#frame"))
        self.stroke([self.value(_MIDDLE_OF_CELL % (col, row)) for row, col in cells])

    def text(self, name):
        return self.value(f"document.getElementById('{name}').textContent")

    def says(self, words):
        wait_for(lambda: words in self.text("verdict"))


class Chromium(Browser):
    def __init__(self, page):
        self.go, self.value, self._page = page.goto, page.evaluate, page

    def keys(self, *keys):
        for key in keys:
            self._page.keyboard.press(key)

    def stroke(self, points):
        mouse = self._page.mouse
        mouse.move(*points[0])
        mouse.down()
        for point in points[1:]:
            mouse.move(*point)
        mouse.up()


class Firefox(Browser):
    """It has the size of a phone, and is worked by touch."""

    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        self._send("browsingContext.setViewport", context=self._tab, viewport={"width": 360, "height": 700})

    def go(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def value(self, expression):
        as_json = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        reply = self._send("script.evaluate", expression=as_json, target={"context": self._tab}, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def keys(self, *keys):
        values = [_WEBDRIVER_KEYS.get(key, key) for key in keys]
        self._act({"type": "key"}, [{"type": kind, "value": each} for each in values for kind in ("keyDown", "keyUp")])

    def stroke(self, points):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._act({"type": "pointer", "parameters": {"pointerType": "touch"}}, [first, down, *rest, up])

    def _act(self, source, actions):
        self._send(
            "input.performActions", context=self._tab, actions=[{**source, "id": source["type"], "actions": actions}]
        )

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextmanager
def started_firefox(profile):
    port = free_port()

    def opened():
        with suppress(OSError):
            return connect(f"ws://127.0.0.1:{port}/session", proxy=None)

    command = [program("firefox-esr"), "--headless", "--profile", profile, "--remote-debugging-port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            with wait_for(opened) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
