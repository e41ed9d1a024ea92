"""A short run in the system's own Firefox, which Playwright cannot drive. This speaks WebDriver BiDi to it."""

import json
import subprocess
from contextlib import suppress
from itertools import count

import pytest
from support import program, wait_for

pytest.importorskip("fastapi")
connect = pytest.importorskip("websockets.sync.client").connect
from serving import free_port, serving  # noqa: E402

pytestmark = pytest.mark.exhaustive


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60)))["type"] == "event":
            self.errors += [message["params"]["text"]] * (message["params"]["level"] == "error")
        assert message["type"] == "success", message
        return message["result"]

    def value(self, expression):
        reply = self.send("script.evaluate", expression=expression, target={"context": self.tab}, awaitPromise=True)
        return reply["result"].get("value")

    def says(self, text):
        wait_for(lambda: text in self.value("document.getElementById('verdict').textContent"))

    def act(self, kind, *actions):
        self.send("input.performActions", context=self.tab, actions=[{"type": kind, "id": kind, "actions": actions}])

    def drag(self, start, end):
        place = (
            "JSON.stringify(new DOMPoint(32 * %d + 16, 32 * %d + 16).matrixTransform(board.firstChild.getScreenCTM()))"
        )
        points = (json.loads(self.value(place % (col, row))) for row, col in (start, end))
        first, last = ({"type": "pointerMove", "x": int(each["x"]), "y": int(each["y"])} for each in points)
        self.act("pointer", first, {"type": "pointerDown", "button": 0}, last, {"type": "pointerUp", "button": 0})


def opened(port):
    with suppress(OSError):
        return connect(f"ws://127.0.0.1:{port}/session", proxy=None)


def test_typing_explaining_and_playing(tmp_path):
    port = free_port()
    command = [program("firefox-esr"), "--headless", "--profile", tmp_path, "--remote-debugging-port", str(port)]
    with serving() as client, subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            with wait_for(lambda: opened(port)) as socket:
                firefox = Firefox(socket)
                firefox.send(
                    "browsingContext.navigate", context=firefox.tab, url=f"{client.url}/#p=2x3:4E", wait="complete"
                )
                firefox.says("Unsolvable")
                firefox.drag((0, 2), (0, 2))
                firefox.act("key", {"type": "keyDown", "value": "2"}, {"type": "keyUp", "value": "2"})
                firefox.says("Unique")
                assert firefox.value("location.hash") == "#p=2x3:4A2C"
                firefox.value("document.getElementById('explain').click()")
                firefox.says("Grade: easy")
                firefox.value("document.getElementById('play-tab').click(); new Promise(done => setTimeout(done, 300))")
                firefox.drag((0, 0), (1, 1))
                firefox.drag((1, 2), (0, 2))
                firefox.says("Solved")
                assert firefox.errors == []
        finally:
            process.terminate()
