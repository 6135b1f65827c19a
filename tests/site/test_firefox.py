"""The built site in a stock Firefox, which Playwright cannot drive. It speaks WebDriver BiDi."""

import itertools
import json
import shutil
import subprocess
import time

import pytest
import websocket

import judgestats as js
from tests.site.conftest import need
from tests.site.driving import ALL_READY

ARROW_LEFT = "\ue012"


class Firefox:
    def __init__(self, address):
        self.socket = websocket.create_connection(address, timeout=120, suppress_origin=True)
        self.ids, self.errors = itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv()))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def run(self, script):
        target = {"context": self.tab}
        reply = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def open(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")
        wait_for(lambda: self.run(f"({ALL_READY})()"))

    def type(self, name, keys):
        self.run(
            f"{{const box = document.querySelector('[name={name}]'); box.focus(); box.select()}}"
        )
        presses = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": presses}
        self.send("input.performActions", context=self.tab, actions=[keyboard])

    def shown(self, part):
        """A part of the page's first explorer, once it is drawn."""
        root = "document.querySelector('.judgestats-explorer')"
        return self.run(
            f"{root}.judgestats.drawn.then(() => {root}.querySelector('{part}').textContent)"
        )


def wait_for(condition):
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.1)
    raise TimeoutError("Firefox did not get there in a minute")


@pytest.fixture(scope="module")
def firefox(site, tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    need(program, "no firefox on PATH, so the pages cannot be tested in it")
    profile = tmp_path_factory.mktemp("firefox")
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            found = profile / "WebDriverBiDiServer.json"
            server = json.loads(wait_for(lambda: found.exists() and found.read_text()))
            browser = Firefox(f"ws://{server['ws_host']}:{server['ws_port']}/session")
            yield browser
            browser.socket.close()
            assert not browser.errors
        finally:
            process.terminate()


def test_the_calculator_follows_a_link_and_takes_typed_counts(firefox, site):
    query = "flagged=38&unflagged=602&tp=25&fp=13&fn=5&tn=59&chosen=verdict&scope=system"
    firefox.open(f"{(site / 'book/calculator.html').as_uri()}?{query}")
    firefox.type("tn", "128")
    firefox.type("target", "17.5")
    counts = js.Counts(38, 602, 25, 13, 5, 123).to_dict()
    scene = js.explore("calculator").scene(**counts, chosen="verdict", target=0.175)
    assert firefox.shown(".judgestats-sentence") == scene["sentence"]
    assert scene["rows_0"]["text"][1] in firefox.shown("svg")
    # Firefox lets letters into a box for numbers.
    firefox.type("target", "five")
    assert "needs a number" in firefox.shown(".judgestats-sentence")


def test_a_chapters_slider_moves_by_keyboard(firefox, site):
    firefox.open((site / "notebooks/01-screening-test.html").as_uri())
    name = firefox.run("document.querySelector('.judgestats-explorer').dataset.name")
    explorer, before = js.explore(name), firefox.shown("svg")
    slider = explorer.controls[0]
    firefox.type(slider.name, ARROW_LEFT)
    scene = explorer.scene(**{slider.name: slider.stops[slider.stops.index(slider.value) - 1]})
    assert firefox.shown(".judgestats-sentence") == scene["sentence"]
    assert firefox.shown("svg") != before
