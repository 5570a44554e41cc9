"""The page in real Chromium, against the real loop and referee."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile

import pytest

from benchmarks.virtual_room import DEVICES, OLSEN, missing_tools, virtual_room
from companion.events.actions import SayKind
from companion.events.outputs import Sentence
from companion.events.state import Phase
from companion.language.parser import parse
from companion.rules.cards import Suit
from companion.view import pages as live_pages
from companion.view.snapshot import LOG_LENGTH
from tests.view.browser import PHONE, TABLET
from tests.view.device import DEAL, NEARLY_OUT_UNNOTICED, TO_ONE_CARD, TO_THE_END, running
from tests.view.phone import PATIENCE, another_code

expect = pytest.importorskip("playwright.sync_api").expect

both_sizes = pytest.mark.parametrize("size", [PHONE, TABLET], ids=["phone", "tablet"])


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
    expect(page.locator("#log li").first).to_have_text("9Spiller 1: Hjerter ni")

    device.say("kløver to")
    expect(page.locator("#sentences")).to_contain_text("Kløver to passer ikke på hjerter ni")
    page.tap("Jo, godta det")
    expect_table(page, "kløver to", "Fargen er Kløver", "Spiller 3")
    page.tap("Angre")
    expect_table(page, "hjerter ni", "Fargen er Hjerter", "Spiller 2")
    page.tap("Rett opp", "Kortet som ligger øverst", "Ruter", "Ruter dame")
    expect_table(page, "ruter dame", "Fargen er Ruter", "Spiller 2")

    device.say("ruter to", "ruter tre", "ruter åtte")
    page.tap("Kløver")
    expect_table(page, "ruter åtte", "Vridd til Kløver", "Spiller 2")
    page.tap("Vridd til Kløver", "Spar", "Rett opp", "Hvem sin tur det er", "Spiller 3")
    expect_table(page, "ruter åtte", "Vridd til Spar", "Spiller 3")
    assert (device.state.suit, device.state.turn) == (Suit.SPADES, 3)

    device.say("avslutt spillet")
    page.tap("Nei")
    expect(page.locator("#answers")).to_be_empty()
    device.say("pause")
    page.tap("Fortsett")
    expect_table(page, "ruter åtte", "Vridd til Spar", "Spiller 3")


def test_the_page_reconnects_by_itself_after_a_restart(tmp_path, open_page):
    with running(tmp_path) as device:
        device.say(*DEAL, "spar to")
        page = open_page(device.view.join_url)
        expect_table(page, "spar to", "Fargen er Spar", "Spiller 2")
    expect(page.locator("#offline")).to_contain_text("Ingen kontakt")
    with running(tmp_path, device.port) as device:
        device.say("ruter to")
        expect_table(page, "ruter to", "Fargen er Ruter", "Spiller 1")
        expect(page.locator("#offline")).to_be_empty()
        device.say("ruter ess")
        expect_table(page, "ruter ess", "Fargen er Ruter", "Spiller 2")


def test_a_link_that_falls_silent_as_after_a_pulled_plug_is_replaced(view, open_page, monkeypatch):
    monkeypatch.setattr(live_pages, "LOOK_SECONDS", 1e9)
    page = open_page("about:blank")
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    page.goto(view.join_url)
    page.wait_until(lambda: frames)
    view.notify(0, Sentence(SayKind.INFO, "Klar igjen."))
    expect(page.locator("#sentences")).to_have_text("Klar igjen.")


def test_the_page_follows_the_game_while_its_socket_hangs(device, browser):
    page = browser.new_page()
    page.add_init_script("window.WebSocket = class { constructor() { window.tries++ } close() {} }")
    page.add_init_script("window.tries = 0")
    page.goto(device.view.join_url)
    page.locator("#game").wait_for()
    device.say(*DEAL)
    expect_table(page, "spar ni", "Fargen er Spar", "Spiller 1")
    assert page.evaluate("window.tries") == 1
    page.close()


def test_more_stops_saying_no_contact_when_contact_is_back(device, screen):
    screen.route("**/api/invitation*", lambda route: route.abort())
    screen.tap("Mer")
    expect(screen.locator("#more-status")).to_contain_text("ikke kontakt")
    screen.unroute("**/api/invitation*")
    expect(screen.locator("#more-status")).to_be_empty()
    assert screen.locator("#invitation-code").inner_text().replace(" ", "") == device.view.code


def test_a_game_started_on_the_page_keeps_names_as_text_to_the_end(device, open_page):
    names = ["<b>Åse</b>", '"><img src=x>']
    page = open_page(device.view.join_url)
    page.tap("Nytt spill")
    page.get_by_role("radio", name="2").check()
    for player in (1, 2):
        page.get_by_role("textbox", name=f"Spiller {player}").fill(names[0])
    page.get_by_text("Husregler").tap()
    page.get_by_label("Straff for å glemme ropet").select_option(label="2 kort")
    page.tap("Start spillet")
    expect(page.locator("#new-game .error")).to_contain_text("samme navn")
    page.get_by_role("textbox", name="Spiller 2").fill(names[1])
    page.tap("Start spillet")
    expect(page.locator("#new-game")).to_be_hidden()
    page.lay("spar ni")
    expect_table(page, "spar ni", "Fargen er Spar", names[0])

    device.say(*TO_ONE_CARD)
    device.press()
    assert device.state.hands[0] == 1 + 2
    expect(page.locator("#sentences")).to_contain_text("Åse")
    expect(page.locator("#log li").first).to_have_text("Bank i bordet!")
    assert page.locator("main b, main img").count() == 0

    device.say("angre", *TO_THE_END)
    expect(page.locator("#headline")).to_have_text(f"{names[0]} vant!")
    expect(page.locator("#order .name")).to_have_text(names)
    expect(page.locator("#order .hand").last).to_have_accessible_name(
        "5 kort først, 11 på det meste og 11 til slutt"
    )
    expect(page.locator("tbody tr")).to_have_text([f"{names[0]}110", f"{names[1]}101"])
    page.tap("Nytt spill")
    expect(page.get_by_role("textbox", name="Spiller 1")).to_have_value(names[0])
    expect(page.get_by_label("Straff for å glemme ropet")).to_have_value("2")
    assert page.locator("b, main img, form img").count() == 0


def test_a_phone_joins_by_the_typed_code_and_can_be_shut_out(device, open_page):
    device.say(*DEAL)
    guest = open_page(device.view.url)
    guest.locator("#join").wait_for()
    expect(guest.locator("#join .error")).to_be_empty()
    guest.get_by_label("Kode", exact=True).fill(another_code(device.view.code))
    guest.tap("Bli med")
    expect(guest.locator("#join .error")).to_contain_text("feil kode")
    expect(guest.locator("#game")).to_be_hidden()
    guest.get_by_label("Kode", exact=True).fill(" ".join(device.view.code))
    guest.tap("Bli med")
    expect_table(guest, "spar ni", "Fargen er Spar", "Spiller 1")

    parent = open_page(device.view.join_url)
    parent.once("dialog", lambda question: question.accept())
    parent.tap("Mer")
    parent.tap("Steng ute de andre")
    expect(guest.locator("#join .error")).to_contain_text("stengt ute")
    guest.reload()
    expect(guest.locator("#join .error")).to_contain_text("stengt ute")
    expect(parent.locator("#more-status")).to_have_text("De andre er stengt ute.")
    assert parent.locator("#invitation-code").inner_text().replace(" ", "") == device.view.code
    device.say("spar to")
    parent.tap("Lukk")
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


def test_a_ruling_is_not_hidden_behind_an_older_objection(device, screen):
    device.say(*DEAL, "hjerter fem")
    device.press()
    ruling = device.sentences[-1]
    assert ruling.kind is SayKind.RULING
    expect(screen.locator("#sentences p").first).to_have_text(ruling.text)


@pytest.mark.parametrize(
    ("phrase", "undoing"),
    [("hvem sin tur er det", "spar to"), ("hjerter fem", "trekker"), ("pause", "fortsett")],
)
def test_a_sentence_goes_when_it_is_no_longer_true(device, screen, phrase, undoing):
    device.say(*DEAL, phrase)
    sentence = device.sentences[-1].text
    expect(screen.locator("#sentences")).to_contain_text(sentence)
    device.say(undoing)
    expect(screen.locator("#sentences")).not_to_contain_text(sentence)
    expect(screen.locator("#log")).to_contain_text(sentence)


def test_the_log_says_who_laid_what_but_not_who_a_call_went_to(device, screen):
    device.say(*DEAL, "spar to", "trekker", "spar tre", "olsen")
    newest = ["Olsen", "Spiller 2: Spar tre", "Spiller 2: Trekker", "Spiller 1: Spar to"]
    screen.catch_up()
    assert screen.locator("#log .heard .words").all_inner_texts()[:4] == newest


def test_doubt_about_the_turn_shows(device, screen):
    device.say(*DEAL)
    device.view.notify(0, replace(device.state, turn_is_sure=False))
    expect(screen.locator("#headline")).to_have_text("Trolig Spiller 1 sin tur")


def test_who_won_is_answered_by_a_tap(device, screen):
    device.say(*DEAL, *NEARLY_OUT_UNNOTICED, "nytt spill")
    screen.tap("Ingen")
    assert (device.state.phase, device.state.asked) == (Phase.PLAYING, None)
    device.say("nytt spill")
    expect(screen.locator("#sentences")).to_contain_text("Hvem vant?")
    screen.locator("#answers").get_by_role("button", name="Spiller 2").tap()
    screen.catch_up()
    assert [row.player for row in last_tally(device) if row.wins] == ["Spiller 2"]


def last_tally(device):
    return [notice.tally for notice in device.notices if getattr(notice, "tally", ())][-1]


@pytest.mark.parametrize("players", ["to", "tre"])
def test_a_player_who_was_wrongly_put_out_is_brought_back(device, screen, players):
    device.say("nytt spill", f"{players} spillere og fem kort", "spar ni", "spar to")
    screen.tap("Ferdig", "Spiller 1")
    assert device.state.out == (1,)
    screen.tap("Rett opp", "Noen er ikke ferdig likevel", "Spiller 1")
    assert (device.state.phase, device.state.out) == (Phase.PLAYING, ())


def test_say_it_again_speaks_right_after_the_deal(device, screen):
    device.say("vi kan reglene", *DEAL)
    before = len(device.sentences)
    screen.tap("Mer", "Si det igjen")
    screen.wait_until(lambda: device.taken[-1] == "gjenta")
    assert "spar ni" in " ".join(said.text.lower() for said in device.sentences[before:])


def test_undo_is_offered_only_when_there_is_something_to_undo(device, screen):
    undo = screen.locator("#undo")
    expect(undo).to_be_disabled()
    device.say(*DEAL, "spar to")
    expect(undo).to_be_enabled()
    while device.state.can_undo:
        screen.tap("Angre")
    expect(undo).to_be_disabled()
    assert "ingenting" not in " ".join(said.text.lower() for said in device.sentences)


def test_a_forgotten_call_looks_like_a_hand_of_two(tmp_path, open_page):
    looks = {}
    for cards in ("fem", "seks"):
        with running(tmp_path / cards) as device:
            device.say("nytt spill", f"to spillere og {cards} kort", "spar ni")
            device.say(*["fargen er spar"] * LOG_LENGTH, *TO_ONE_CARD)
            looks[device.state.hands[0]] = open_page(device.view.join_url).ready().screenshot()
    assert looks[1] == looks[2]


@contextmanager
def olsen(folder, *arguments):
    """The real command. Gives its JSON lines."""
    config = folder / "settings.toml"
    config.write_text('[view]\nhost = "127.0.0.1"\nport = 0\n')
    command = [*OLSEN, *arguments, "--json", "--config", config]
    environment = os.environ | {"OLSEN_MODELS": str(folder / "no-models")}
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=environment
    ) as process:
        try:
            yield map(json.loads, process.stdout)
        finally:
            process.terminate()
            process.communicate(timeout=PATIENCE)
            assert process.returncode == 0


@pytest.mark.skipif(bool(missing_tools()), reason="needs a virtual microphone to unplug")
def test_a_whole_game_of_three_with_no_sound_ends_right_in_the_history(tmp_path, open_page):
    saved = ("--state-dir", tmp_path)
    with virtual_room() as room, olsen(tmp_path, "listen", "--view", *DEVICES, *saved) as lines:
        served = next(lines)
        room.unplug("microphone")
        page = open_page(f"{served['url']}#{served['code']}").ready()
        said = page.locator("#sentences")
        page.start_game(["Ingrid", "Ola", "Mormor"], cards=5)
        page.lay("spar ni", "spar to", "hjerter sju")
        expect(said).to_contain_text("Hjerter sju passer ikke på spar to")
        page.lay_several("spar fire", "ruter fire")
        page.tap("Trekk", "Trekk", "Trekk", "Pass")
        page.lay("ruter åtte")
        page.tap("Kløver")
        expect_table(page, "ruter åtte", "Vridd til Kløver", "Ola")
        page.lay("kløver seks", "kløver ti")
        page.lay_several("kløver tre", "hjerter tre")
        page.tap("Olsen")
        page.lay("hjerter sju")
        page.tap("Bank")
        expect(said).to_contain_text(re.compile("Ola.*trekke? tre", re.IGNORECASE))
        page.tap("Har trukket")
        page.lay("hjerter dame", "hjerter ess")
        expect(page.locator(".seat.out")).to_have_text("Ingrid ferdig")
        page.lay_several("hjerter konge", "spar konge", "ruter konge", "kløver konge")
        expect(page.locator("#order .name")).to_have_text(["Ingrid", "Ola", "Mormor"])
    history = subprocess.check_output([*OLSEN, "history", "--json", *saved])
    game = json.loads(history.splitlines()[0])
    assert (game["players"], game["out"], game["olsen"]) == (["Ingrid", "Ola", "Mormor"], [1, 2], 3)


@pytest.fixture
def demo(tmp_path):
    with olsen(tmp_path, "demo", "--view") as lines:
        yield lines


NOTE_EACH_TOP_CARD = """
window.tops = [];
new MutationObserver(() => {
  const label = document.getElementById("top")?.getAttribute("aria-label");
  if (label?.startsWith("Øverst") && label !== tops.at(-1)) tops.push(label);
}).observe(document, { subtree: true, attributeFilter: ["aria-label"] });
"""


def test_the_spoken_demo_appears_move_by_move_and_takes_a_tap(open_page, demo):
    served = next(demo)
    pages = [open_page("about:blank", size) for size in (PHONE, TABLET)]
    for page in pages:
        page.add_init_script(NOTE_EACH_TOP_CARD)
        page.goto(f"{served['url']}#{served['code']}")
    for page in pages:
        expect(page.locator("#level .lit").first).to_be_visible()
    pages[0].wait_until(lambda: all(page.evaluate("tops.length") >= 4 for page in pages))
    shown = [[parse(top).meanings[0].card for top in page.evaluate("tops")] for page in pages]
    pages[0].tap("Bank")
    expect(pages[1].locator("#log")).to_contain_text("Bank i bordet!")

    before = takewhile(lambda line: line.get("meaning") != ["knock"], demo)
    heard = [line["top"] for line in before if line["type"] == "state"]
    for cards in shown:
        in_order = iter(heard)
        assert all(str(card) in in_order for card in cards)
    assert next(demo)["signal"] == "knock"
