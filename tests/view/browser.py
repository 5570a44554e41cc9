"""Debian's Chromium, kept off the network, and a finger on its screen."""

import math
import shutil
import time

from tests.view.phone import PATIENCE

PHONE = {"width": 360, "height": 560}
PHONE_ON_ITS_SIDE = {"width": 800, "height": 350}
TABLET = {"width": 1080, "height": 740}
TABLET_UPRIGHT = {"width": 810, "height": 1010}

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def find_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


BETWEEN_TAPS_SECONDS = 0.5  # at one spot; any quicker is a double tap
IS_UP_TO_DATE = """async () => {
  if (document.querySelector("[aria-busy=true]")) return false;
  const answer = await fetch("api/state");
  const { version } = await answer.json();
  return !answer.ok || version === document.getElementById("game").dataset.version;
}"""


class Screen:
    """A Playwright page, tapped by someone who looks before each tap."""

    def __init__(self, page):
        self._page = page
        self._last_spot, self._last_time = (0, 0), 0.0

    def __getattr__(self, name):
        return getattr(self._page, name)

    def ready(self):
        self.locator("#game").wait_for()
        return self

    def wait_until(self, condition):
        deadline = time.monotonic() + 2 * PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.wait_for_timeout(50)

    def catch_up(self):
        self.wait_until(lambda: self.evaluate(IS_UP_TO_DATE))

    def button(self, label):
        sheet = self.locator("dialog[open], #picker:visible")
        found = sheet.get_by_role("button", name=label, exact=True)
        return found if found.count() else self.get_by_role("button", name=label, exact=True).last

    def aim(self, label):
        """Where the button is, once it can be tapped."""
        self.catch_up()
        button = self.button(label)
        button.tap(trial=True)
        box = button.bounding_box()
        spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        if math.dist(spot, self._last_spot) < 40:
            self.wait_until(lambda: time.monotonic() > self._last_time + BETWEEN_TAPS_SECONDS)
        return spot

    def tap(self, *labels):
        for label in labels:
            self._last_spot = self.aim(label)
            self.touchscreen.tap(*self._last_spot)
            self._last_time = time.monotonic()
        self.catch_up()

    def double_tap(self, label, seconds_apart=0.25):
        """Stamped that far apart, however long a busy machine takes between the two."""
        x, y = self._last_spot = self.aim(label)
        devtools, now = self.context.new_cdp_session(self._page), time.time()
        for stamp in (now - seconds_apart, now):
            for kind in ("mousePressed", "mouseReleased"):
                press = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
                devtools.send("Input.dispatchMouseEvent", press | {"timestamp": stamp})
            self.catch_up()
        self._last_time = time.monotonic()

    def lay(self, *cards):
        for card in cards:
            self.tap(card.split()[0].capitalize(), card.capitalize())

    def lay_several(self, *cards):
        first = cards[0].split()[0].capitalize()
        self.tap(first, "Flere like", *map(str.capitalize, cards), f"Legg {len(cards)} kort")

    def fill_in_new_game(self, names, cards=None):
        self.tap("Nytt spill")
        self.locator(f"[name=players][value='{len(names)}']").check()
        for player, name in enumerate(names, 1):
            self.name_field(player).fill(name)
        if cards:
            self.locator(f"[name=cards][value='{cards}']").check()

    def start_game(self, names, cards=None):
        self.fill_in_new_game(names, cards)
        self.tap("Start spillet")
        self.locator("#new-game").wait_for(state="hidden")

    def name_field(self, player):
        return self.get_by_role("textbox", name=f"Spiller {player}")
