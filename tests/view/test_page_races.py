"""Quick fingers, slow networks and two phones at once, in real Chromium."""

import random
from collections import Counter

import pytest

from companion.events.actions import SayKind
from companion.events.state import Phase
from companion.language.parser import parse
from companion.rules.cards import DECK
from companion.view import routes, taps
from tests.view.device import DEAL, TO_ONE_CARD, TO_THE_END, running

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def other(device, open_page):
    return open_page(device.view.join_url).ready()


def held_tap(screen, label):
    """Taps, and gives the request, which stays on the network until it is continued."""
    held, spot = [], screen.aim(label)
    screen.route("**/api/tap", lambda request: held.append(request), times=1)
    screen.touchscreen.tap(*spot)
    screen.wait_until(lambda: held)
    return held[0]


def arrives(screen, request):
    with screen.expect_response("**/api/tap") as answer:
        request.continue_()
    return answer.value.status


def test_undo_tapped_twice_quickly_undoes_one_move(device, screen):
    device.say(*DEAL, "spar to", "spar tre")
    screen.double_tap("Angre")
    assert str(device.state.top) == "spar 2"


def test_undo_on_two_phones_undoes_one_move(device, screen, other):
    device.say(*DEAL, "spar to", "spar tre")
    late = held_tap(other, "Angre")
    screen.tap("Angre")
    arrives(other, late)
    assert str(device.state.top) == "spar 2"
    expect(other.locator("#toast")).to_contain_text("Noe skjedde ved bordet")


def test_a_finger_that_lands_just_as_the_table_changes_does_nothing(device, screen):
    device.say(*DEAL, "spar to", "spar tre")
    screen.aim("Angre")
    screen.evaluate("""new MutationObserver((_, observer) => {
      observer.disconnect();
      document.getElementById("undo").click();
    }).observe(document.getElementById("top"), { childList: true })""")
    device.say("angre")
    expect(screen.locator("#toast")).to_contain_text("Noe skjedde ved bordet")
    assert str(device.state.top) == "spar 2"


def test_an_answered_question_goes_from_every_phone_and_a_late_no_lifts_nothing(
    device, screen, other
):
    device.say(*DEAL, *TO_ONE_CARD)
    device.mumble()
    device.press()
    assert device.sentences[-1].kind is SayKind.QUESTION
    late = held_tap(other, "Nei")
    screen.tap("Ja")
    arrives(other, late)
    assert device.state.hands[0] == 4
    for phone in (screen, other):
        expect(phone.locator("#answers")).to_be_empty()


def test_a_new_game_sheet_left_open_ends_no_game_that_another_phone_starts(device, screen, other):
    other.fill_in_new_game(["Per", "Kari"])
    screen.start_game(["Ingrid", "Ola"])
    device.say("spar ni")
    expect(other.locator("#new-game")).to_be_hidden()
    expect(other.locator("#headline")).to_have_text("Ingrid sin tur")

    other.fill_in_new_game(["Per", "Kari"])
    late = held_tap(other, "Start spillet")
    screen.start_game(["Ingrid", "Ola"])
    device.say("spar to")
    arrives(other, late)
    assert (device.state.phase, device.state.preferences.names[0]) == (Phase.PLAYING, "Ingrid")


def test_names_being_typed_outlast_moves_a_rest_and_the_end(device, screen):
    device.say(*DEAL)
    screen.fill_in_new_game(["Per", "Kari"])
    device.say("pause", "fortsett", *TO_ONE_CARD, *TO_THE_END)
    screen.tap("Start spillet")
    assert (device.state.phase, device.state.preferences.names) == (Phase.SETUP, ("Per", "Kari"))


def test_a_double_tap_in_the_card_picker_chooses_no_card(device, screen):
    device.say(*DEAL)
    screen.tap("Rett opp", "Kortet som ligger øverst")
    screen.double_tap("Hjerter")
    assert str(device.state.top) == "spar 9"
    expect(screen.locator("#picker")).to_be_visible()


def test_the_card_picker_closes_when_the_card_is_said_meanwhile_but_not_for_a_call(device, screen):
    device.say(*DEAL)
    screen.tap("Spar")
    device.say("spar to")
    expect(screen.locator("#picker")).to_be_hidden()
    screen.tap("Spar")
    device.say("olsen")
    screen.tap("Spar tre")
    assert str(device.state.top) == "spar 3"


def test_a_call_held_up_by_the_network_carries_the_time_of_the_finger(device, screen):
    device.say(*DEAL, *TO_ONE_CARD)
    device.seconds_a_tap = 0
    call = held_tap(screen, "Olsen")
    screen.wait_for_timeout(2500)
    device.wait(5)
    device.phone().tap("knock")
    device.wait(1)
    assert arrives(screen, call) == 200
    device.wait()
    assert device.state.hands[0] == 1


def test_a_tap_that_the_page_has_given_up_is_not_applied_when_it_gets_there(device, screen):
    device.say(*DEAL)
    held = held_tap(screen, "Trekk")
    expect(screen.locator("#toast")).to_contain_text("Får ikke kontakt")
    assert device.phone().post("/api/tap", held.request.post_data_json).status == 409
    held.abort()
    assert device.taken[-1] == "spar ni"


def test_the_volume_under_more_follows_another_phone(device, screen, other):
    for phone in (screen, other):
        phone.tap("Mer")
    other.get_by_role("slider").fill("3")
    expect(screen.locator("#volume-value")).to_have_text("3 av 10")
    assert device.state.preferences.volume == 3


def test_the_code_under_more_follows_a_shutting_out_and_a_restart(tmp_path, open_page):
    def expect_code():
        code = device.view.code
        expect(screen.locator("#invitation-code")).to_have_text(f"{code[:3]} {code[3:]}")

    with running(tmp_path) as device:
        screen = open_page(device.view.join_url).ready()
        screen.tap("Mer")
        expect_code()
        screen.request.post(
            f"{device.view.url}api/shut-out", headers={"Origin": device.view.url.rstrip("/")}
        )
        expect_code()
    with running(tmp_path, device.port) as device:
        expect_code()


# Taps any button that is in view, over a network that is slow at random. Each tap is sent with
# what the page had on its screen, read from the page itself and not from its state.
RANDOM_FINGER = """(seed) => {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const pause = (most) => new Promise((resolve) => setTimeout(resolve, random() * most));
  const all = (selector) => [...document.querySelectorAll(selector)];
  window.onScreen = () => ({
    phase: all("#game")[0].dataset.phase,
    top: all("#top")[0].ariaLabel,
    suit: all("#suit strong")[0].textContent.toLowerCase(),
    turn: all("[aria-current] .name")[0]?.textContent ?? null,
    out: all(".seat.out .name").map((name) => name.textContent).sort(),
    last: all("#log .heard .words")[0]?.lastChild.textContent.toLowerCase(),
  });
  const send = fetch;
  window.fetch = async (url, options) => {
    if (url !== "api/tap") return send(url, options);
    const body = JSON.stringify({ ...JSON.parse(options.body), onScreen: onScreen() });
    await pause(400);
    return send(url, { ...options, body });
  };
  window.tapping = true;
  window.finger = (async () => {
    while (window.tapping) {
      const sheet = all("dialog[open], #picker:not([hidden])")[0] ?? document;
      const usable = (it) => it.checkVisibility() && !it.disabled && it.id !== "shut-out";
      const buttons = [...sheet.querySelectorAll("button")].filter(usable);
      buttons[Math.floor(random() * buttons.length)].click();
      await pause(sheet === document ? 150 : 600);
    }
  })();
}"""


def as_on_screen(device):
    state = device.state
    named = [text for text in device.taken if text != "bank i bordet"]
    return {
        "phase": state.phase,
        "top": state.top,
        "suit": state.suit or "ukjent",
        "turn": state.turn and f"Spiller {state.turn}",
        "out": sorted(f"Spiller {seat}" for seat in state.out),
        "last": named[-1].lower(),
    }


def with_the_card_parsed(shown):
    lying = shown["top"].startswith("Øverst")
    card = parse(shown["top"].removeprefix("Øverst ligger ")).meanings[0].card if lying else None
    return shown | {"top": card}


@pytest.mark.parametrize("seed", [1])
def test_two_phones_tapping_at_random_never_move_a_table_that_they_did_not_show(
    device, screen, other, monkeypatch, seed
):
    applied, counts = [], Counter()

    class WatchedTap(taps.PageTap):
        def __init__(self, body, *rest, **named):
            self.body = body
            counts["sent"] += 1
            super().__init__(body, *rest, **named)

        def resolve(self):
            reading = super().resolve()
            counts["applied"] += bool(reading)
            if reading and self.body["tap"] not in ("call", "knock"):
                applied.append((self.body["onScreen"], as_on_screen(device), reading.text))
            return reading

    monkeypatch.setattr(routes, "PageTap", WatchedTap)
    device.say("nytt spill", "fire spillere og åtte kort", "spar ni")
    for number, phone in enumerate((screen, other)):
        phone.catch_up()
        phone.evaluate(RANDOM_FINGER, 1_000_003 * (2 * seed + number))
    voice = random.Random(seed)
    for goal in range(5, 45, 5):
        screen.wait_until(lambda goal=goal: len(applied) >= goal)
        device.say(f"det ligger {voice.choice(DECK)}")
    for phone in (screen, other):
        phone.evaluate("tapping = false; finger")
    screen.catch_up()
    other.catch_up()
    device.wait(10)

    assert counts["sent"] - counts["applied"] >= 5, "too few taps collided to prove anything"
    for shown, table, words in applied:
        assert with_the_card_parsed(shown) == table, words
    for phone in (screen, other):
        phone.catch_up()
        assert with_the_card_parsed(phone.evaluate("onScreen()")) == as_on_screen(device)
    assert screen.locator("#table").text_content() == other.locator("#table").text_content()
    print(counts, len(applied))
