"""A whole game against the real `olsen listen`: by voice, and by tap in a real browser."""

import json
import subprocess
import time

import pytest

from benchmarks.robot_table import People
from benchmarks.virtual_room import DEVICES, OLSEN, listen, wait_until
from companion.events import meanings as m
from companion.language.card_names import card
from companion.language.parser import parse
from companion.rules.house import HouseRules
from tests.app.conftest import pins, speeches  # noqa: F401
from tests.cli.conftest import models_dir, room  # noqa: F401
from tests.robot.test_typed import FORGETS_A_CALL
from tests.view.conftest import browser, open_page, spare_pages  # noqa: F401
from tests.view.test_page import olsen

# ruff: noqa: F811


def the_only_game(*options):
    game, *_ = subprocess.check_output([*OLSEN, "history", "--json", *options]).splitlines()
    return {key: json.loads(game)[key] for key in ("players", "out", "olsen")}


def test_by_voice_with_its_own_voice_coming_back(room, pins, speeches, tmp_path):
    room.name_devices({"table-microphone": "microphone.monitor", "table-loudspeaker": "microphone"})
    people, said = People(FORGETS_A_CALL, HouseRules(), 2, undoes=0), []
    people.ways_to_knock = ("bank i bordet",) * 3

    def play(printed):
        def say(words):
            """As soon as the box is silent."""
            last = [line["text"] for line in printed.lines if line["type"] == "say"][-1]
            wait_until(lambda: speeches.said and last.endswith(speeches.said[-1]), repr(last))
            time.sleep(max(speeches.ends - time.monotonic(), 0))
            said.append(words)
            room.say(words)

        for words, answer in (("roboten er med", "robot"), ("fem kort", "cards-each:5")):
            say(words)
            printed.expect(meaning=[answer])
            printed.expect(type="state")
        for words in people.lines():
            seen = len(printed.lines)
            say(words)

            def is_answered(seen=seen):
                people.printed.clear()
                for line in printed.lines[seen:]:
                    people.printed.append(line)
                    if people.has_the_word(line):
                        return True
                return False

            wait_until(is_answered, f"the answer to {words!r}")

    saved = ("--state-dir", str(tmp_path))
    lines = listen(["--seed", str(FORGETS_A_CALL), *saved], play).lines
    assert len([line for line in lines if line["type"] == "heard"]) == len(said)
    assert people.knocks == 1
    assert the_only_game(*saved) == {"players": ["Spiller 1", "Roboten"], "out": [1], "olsen": 2}


def test_by_tap_in_a_real_browser(room, open_page, tmp_path):
    expect = pytest.importorskip("playwright.sync_api").expect
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    people, saved = People(FORGETS_A_CALL, HouseRules(), 2, undoes=0), ("--state-dir", tmp_path)
    people.ways_to_knock = ("bank i bordet",) * 3
    options = ("--view", "--seed", str(FORGETS_A_CALL), *DEVICES, *saved)
    with olsen(tmp_path, "listen", *options) as lines:
        served = next(lines)
        page = open_page(f"{served['url']}#{served['code']}").ready()
        page.evaluate(axe.axe_script)
        page.start_game(["Ingrid"], cards=people.each)
        for words in people.lines():
            for meaning in parse(words).meanings:
                match meaning:
                    case m.Call():
                        page.tap("Olsen")
            for meaning in parse(words).meanings:
                match meaning:
                    case m.Lay():
                        page.lay(card(meaning.card))
                    case m.Twist(suit):
                        page.tap(suit.capitalize())
                    case m.Draw() | m.Plain.PASS:
                        page.tap("Pass" if meaning is m.Plain.PASS else "Trekk")
                    case m.Plain.KNOCK:
                        page.tap("Roboten", "Hvor mange kort har du?")
                        expect(page.locator("#sentences")).to_have_text("Jeg har ett kort.")
                        expect(page.locator("#referee-label")).to_have_text("Roboten sier")
                        expect(page.locator("#imagined")).to_be_visible()
                        assert page.evaluate("axe.run()")["violations"] == []
                        page.tap("Bank")
            for line in lines:
                people.printed.append(line)
                if people.has_the_word(line):
                    break
        expect(page.locator("#headline")).to_have_text("Ingrid vant!")
    assert people.knocks == 1
    assert the_only_game(*saved) == {"players": ["Ingrid", "Roboten"], "out": [1], "olsen": 2}
