"""The page in real Chromium, against the real loop and referee."""

import json
import subprocess
import sys
import time
from itertools import takewhile
from pathlib import Path

import pytest

from companion.events.actions import SayKind
from companion.events.outputs import Sentence
from companion.language.parser import parse
from companion.rules.cards import Suit
from companion.view import live
from tests.view.browser import PHONE, PHONE_ON_ITS_SIDE, TABLET, TABLET_UPRIGHT
from tests.view.device import DEAL, TO_ONE_CARD, running
from tests.view.phone import PATIENCE, another_code

expect = pytest.importorskip("playwright.sync_api").expect

both_sizes = pytest.mark.parametrize("size", [PHONE, TABLET], ids=["phone", "tablet"])
TO_THE_END = ("olsen", "trekker tre, pass", "kløver to", "ferdig")


def tap(page, *labels):
    for label in labels:
        sheet = page.locator("dialog[open]")
        (sheet if sheet.count() else page).get_by_role("button", name=label, exact=True).tap()


def wait_until(page, condition):
    deadline = time.monotonic() + 2 * PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(300)


def expect_table(page, top, suit, player):
    expect(page.locator("#top")).to_have_accessible_name(f"Øverst ligger {top}")
    expect(page.locator("#suit")).to_have_accessible_name(suit)
    expect(page.locator("#headline")).to_have_text(f"{player} sin tur")
    expect(page.locator("[aria-current] .name")).to_have_text(player)


@both_sizes
def test_a_game_appears_move_by_move_and_taps_correct_it(device, open_page, size):
    page = open_page(device.view.join_url, size)
    device.say("nytt spill", "tre spillere og fem kort", "spar ni")
    expect_table(page, "spar ni", "Fargen er Spar", "Spiller 1")
    assert page.url == device.view.url
    device.say("hjerter ni")
    expect_table(page, "hjerter ni", "Fargen er Hjerter", "Spiller 2")
    expect(page.locator("#log li").first).to_have_text("9Hjerter ni")

    device.say("kløver to")
    expect(page.locator("#sentences")).to_contain_text("Kløver to passer ikke på hjerter ni")
    tap(page, "Jo, godta det")
    expect_table(page, "kløver to", "Fargen er Kløver", "Spiller 3")
    tap(page, "Angre")
    expect_table(page, "hjerter ni", "Fargen er Hjerter", "Spiller 2")
    tap(page, "Rett opp", "Kortet som ligger øverst", "Ruter", "Dame")
    expect_table(page, "ruter dame", "Fargen er Ruter", "Spiller 2")

    device.say("ruter to", "ruter tre", "ruter åtte")
    tap(page, "Kløver")
    expect_table(page, "ruter åtte", "Vridd til Kløver", "Spiller 2")
    tap(page, "Vridd til Kløver", "Spar", "Rett opp", "Hvem sin tur det er", "Spiller 3")
    expect_table(page, "ruter åtte", "Vridd til Spar", "Spiller 3")
    assert (device.state.suit, device.state.turn) == (Suit.SPADES, 3)

    device.say("avslutt spillet")
    tap(page, "Nei")
    expect(page.locator("#answers")).to_be_empty()
    device.say("pause")
    tap(page, "Fortsett")
    expect_table(page, "ruter åtte", "Vridd til Spar", "Spiller 3")


@both_sizes
def test_the_page_reconnects_by_itself_after_a_restart(tmp_path, open_page, size):
    with running(tmp_path) as device:
        device.say(*DEAL, "spar to")
        page = open_page(device.view.join_url, size)
        expect_table(page, "spar to", "Fargen er Spar", "Spiller 2")
    expect(page.locator("#offline")).to_contain_text("Ingen kontakt")
    with running(tmp_path, device.port) as device:
        device.say("ruter to")
        expect_table(page, "ruter to", "Fargen er Ruter", "Spiller 1")
        expect(page.locator("#offline")).to_be_empty()
        device.say("ruter ess")
        expect_table(page, "ruter ess", "Fargen er Ruter", "Spiller 2")


def test_a_link_that_falls_silent_as_after_a_pulled_plug_is_replaced(view, open_page, monkeypatch):
    monkeypatch.setattr(live, "LOOK_SECONDS", 1e9)
    page = open_page("about:blank")
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    page.goto(view.join_url)
    expect(page.locator("#sentences")).to_have_text("Jeg lytter.")
    wait_until(page, lambda: frames)
    view.notify(0, Sentence(SayKind.INFO, "Klar igjen."))
    expect(page.locator("#sentences")).to_have_text("Klar igjen.")


def test_a_game_started_on_the_page_keeps_names_as_text_to_the_end(device, open_page):
    names = ["<b>Åse</b>", '"><img src=x>']
    page = open_page(device.view.join_url)
    tap(page, "Nytt spill")
    page.get_by_role("radio", name="2").check()
    for player in (1, 2):
        page.get_by_role("textbox", name=f"Spiller {player}").fill(names[0])
    page.get_by_text("Husregler").tap()
    page.get_by_label("Straff for å glemme ropet").select_option(label="2 kort")
    tap(page, "Start spillet")
    expect(page.locator("#new-game .error")).to_contain_text("samme navn")
    page.get_by_role("textbox", name="Spiller 2").fill(names[1])
    tap(page, "Start spillet")
    expect(page.locator("#new-game")).to_be_hidden()
    tap(page, "Velg kort", "Spar", "9")
    expect_table(page, "spar ni", "Fargen er Spar", names[0])

    device.say(*TO_ONE_CARD)
    device.press()
    assert device.state.hands[0] == 1 + 2
    expect(page.locator("#sentences")).to_contain_text("Åse")
    expect(page.locator("#log li").first).to_have_text("Bank i bordet!")
    assert page.locator("main b, main img").count() == 0

    device.say("angre", *TO_THE_END)
    expect(page.locator("#headline")).to_have_text(f"{names[1]} ble Olsen!")
    expect(page.locator("#order .name")).to_have_text(names)
    expect(page.locator("#order .hand").last).to_have_accessible_name(
        "5 kort først, 11 på det meste og 11 til slutt"
    )
    expect(page.locator("tbody tr")).to_have_text([f"{names[0]}110", f"{names[1]}101"])
    tap(page, "Nytt spill")
    expect(page.get_by_role("textbox", name="Spiller 1")).to_have_value(names[0])
    expect(page.get_by_label("Straff for å glemme ropet")).to_have_value("2")
    assert page.locator("b, main img, form img").count() == 0


def test_a_phone_joins_by_the_typed_code_and_can_be_shut_out(device, open_page):
    device.say(*DEAL)
    guest = open_page(device.view.url)
    guest.get_by_label("Kode", exact=True).fill(another_code(device.view.code))
    tap(guest, "Bli med")
    expect(guest.locator("#join .error")).to_contain_text("feil kode")
    expect(guest.locator("#game")).to_be_hidden()
    guest.get_by_label("Kode", exact=True).fill(" ".join(device.view.code))
    tap(guest, "Bli med")
    expect_table(guest, "spar ni", "Fargen er Spar", "Spiller 1")

    parent = open_page(device.view.join_url)
    parent.on("dialog", lambda question: question.accept())
    tap(parent, "Mer")
    with parent.expect_response("**/api/tap"):
        parent.get_by_role("slider").fill("3")
    assert device.state.preferences.volume == 3
    tap(parent, "Steng ute de andre")
    expect(guest.locator("#join")).to_be_visible()
    expect(parent.locator("#more-status")).to_have_text("De andre er stengt ute.")
    assert parent.locator("#invitation-code").inner_text().replace(" ", "") == device.view.code
    device.say("spar to")
    tap(parent, "Lukk")
    expect_table(parent, "spar to", "Fargen er Spar", "Spiller 2")


def test_each_suit_has_its_own_shape_and_its_name(device, open_page):
    device.say(*DEAL)
    page, pictures = open_page(device.view.join_url), set()
    for suit in Suit:
        device.say(f"det ligger {suit} ess")
        expect(page.locator("#suit strong")).to_have_text(suit.capitalize())
        page.locator("#top svg").evaluate("card => card.style.fill = 'black'")
        pictures.add(page.locator("#top").screenshot())
    assert len(pictures) == len(Suit)


def test_a_full_table_with_a_question_fits_every_screen(device, open_page):
    names = ["Anne-Kristine Marie Bjørnstad", "Bestemor", "Åse", "W" * 30, "", "Jonas"]
    device.phone().tap("new-game", names=names, cards=5, rules={})
    device.say("spar ni", "avslutt spillet")
    page = open_page(device.view.join_url)
    for size in (PHONE, PHONE_ON_ITS_SIDE, TABLET, TABLET_UPRIGHT):
        page.set_viewport_size(size)
        expect(page.locator("#answers button")).to_have_count(2)
        for part in page.locator("#game button:visible").all():
            expect(part).to_be_in_viewport(ratio=0.99)
        assert page.locator("#top").bounding_box()["height"] > size["height"] / 5


@both_sizes
def test_axe_finds_no_fault_on_any_screen(device, open_page, size):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    page = open_page(device.view.url, size)
    page.evaluate(axe.axe_script)

    def check(ready):
        expect(page.locator(ready).first).to_be_visible()
        violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert [(v["id"], v["impact"], v["nodes"][0]["html"]) for v in violations] == [], ready

    check("#join")
    page.goto(device.view.join_url)
    check("#prompt")
    device.say(*DEAL, *TO_ONE_CARD, "hjerter fem")
    check("#referee.objection")
    for button, ready in (("Mer", "#invitation-qr[src]"), ("Fargen er Kløver", "#picker")):
        tap(page, button)
        check(ready)
        tap(page, "Lukk")
    tap(page, "Nytt spill")
    page.get_by_text("Husregler").tap()
    check("#rules")
    tap(page, "Lukk")
    device.say(*TO_THE_END)
    check("#order")


@pytest.fixture
def demo(tmp_path):
    """The real command on its spoken game. Gives its JSON lines."""
    config = tmp_path / "settings.toml"
    config.write_text('[view]\nhost = "127.0.0.1"\nport = 0\n')
    command = [Path(sys.executable).with_name("olsen"), "demo", "--view", "--json"]
    with subprocess.Popen(
        [*command, "--config", config], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as process:
        yield map(json.loads, process.stdout)
        process.terminate()
        process.communicate(timeout=PATIENCE)
    assert process.returncode == 0


NOTE_EACH_TOP_CARD = """
window.tops = [];
new MutationObserver(() => {
  const label = document.getElementById("top")?.getAttribute("aria-label");
  if (label?.startsWith("Øverst") && label !== tops.at(-1)) tops.push(label);
}).observe(document, { subtree: true, attributeFilter: ["aria-label"] });
"""


def test_the_spoken_demo_appears_move_by_move_and_a_tap_corrects_it(open_page, demo):
    served = next(demo)
    pages = [open_page("about:blank", size) for size in (PHONE, TABLET)]
    for page in pages:
        page.add_init_script(NOTE_EACH_TOP_CARD)
        page.goto(f"{served['url']}#{served['code']}")
    for page in pages:
        expect(page.locator("#level .lit").first).to_be_visible()
    wait_until(pages[0], lambda: all(page.evaluate("tops.length") >= 4 for page in pages))
    shown = [[parse(top).meanings[0].card for top in page.evaluate("tops")] for page in pages]
    tap(pages[0], "Rett opp", "Kortet som ligger øverst", "Ruter", "Knekt")
    expect(pages[1].locator("#log")).to_contain_text("Det ligger ruter knekt")

    before = takewhile(lambda line: line.get("meaning") != ["set-top:ruter knekt"], demo)
    heard = [line["top"] for line in before if line["type"] == "state"]
    for cards in shown:
        in_order = iter(heard)
        assert all(str(card) in in_order for card in cards)
    assert next(line for line in demo if line["type"] == "state")["top"] == "ruter knekt"
