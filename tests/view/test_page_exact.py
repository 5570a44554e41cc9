"""A tap is exact, in real Chromium."""

import pytest

from benchmarks.virtual_room import DEVICES, missing_tools, virtual_room
from companion.events.state import Phase
from tests.view.test_page import olsen

expect = pytest.importorskip("playwright.sync_api").expect


def tapped(device, *moves):
    """From another phone."""
    phone = device.phone()
    for name, details in moves:
        assert phone.tap(name, **details).status == 200


def down_to_two(device):
    """Every move is tapped. Ingrid has two cards and the turn, on hjerter fem."""
    tapped(
        device,
        ("new-game", {"names": ["Ingrid", "Ola"], "cards": 5, "rules": {}}),
        ("top", {"suit": "spar", "rank": "9"}),
        ("lay", {"suits": ["spar", "ruter", "hjerter"], "rank": "2"}),
        ("lay", {"suits": ["hjerter"], "rank": "5"}),
    )


def test_a_call_just_before_the_card_wins_and_the_result_is_not_tapped_away(device, screen):
    down_to_two(device)
    screen.tap("Olsen")
    screen.lay("hjerter seks", "hjerter sju")
    assert (device.state.hands, device.state.out) == ((1, 3), ())
    spot = screen.aim("Ferdig")
    tapped(device, ("lay", {"suits": ["hjerter"], "rank": "10"}))
    screen.aim("En gang til")
    screen.touchscreen.tap(*spot)
    screen.catch_up()
    assert (device.state.phase, device.state.out) == (Phase.OVER, (1,))


def test_after_a_knock_on_an_eight_the_suit_is_asked_and_quick_draws_pay(device, screen):
    down_to_two(device)
    screen.lay("hjerter åtte")
    screen.tap("Bank")
    device.wait()
    expect(screen.locator("#answers button")).to_have_text(["Spar", "Hjerter", "Ruter", "Kløver"])
    expect(screen.locator("#owed-label")).to_have_text("Ingrid trekker 3 i straff")
    screen.tap("Ruter")
    spot = screen.aim("Trekk")
    for _ in range(4):
        screen.touchscreen.tap(*spot)
    screen.wait_until(lambda: device.taken.count("trekker") == 4)
    assert (device.state.hands, device.state.suit, device.state.turn) == ((4, 5), "ruter", 2)


def test_a_count_is_set_a_card_corrected_and_back_closes_a_picker(device, screen):
    down_to_two(device)
    screen.tap("Rett opp", "Hvor mange kort noen har", "Ola", "6")
    screen.tap("Rett opp", "Kortet som ligger øverst", "Ruter", "Ruter dame")
    screen.lay("ruter tre")
    assert device.state.hands == (1, 6)
    expect(screen.locator("#headline")).to_have_text("Ola sin tur")
    screen.tap("Spar")
    screen.go_back()
    expect(screen.locator("#picker")).to_be_hidden()
    expect(screen.locator("#game")).to_be_visible()


@pytest.mark.skipif(bool(missing_tools()), reason="needs a virtual microphone")
def test_a_game_of_speech_and_taps_ends_with_the_right_counts(tmp_path, open_page):
    options = ("--view", "--players", "2", "--cards", "5", "--state-dir", tmp_path, *DEVICES)
    with virtual_room() as room, olsen(tmp_path, "listen", *options) as lines:
        served = next(lines)
        page = open_page(f"{served['url']}#{served['code']}").ready()

        def until(**fields):
            return next(line for line in lines if fields.items() <= line.items())

        def say(words, *meaning):
            room.say(words)
            until(type="heard", meaning=list(meaning))

        say("spar konge", "card:spar konge")
        say("spar fire og ruter fire", "card:spar 4", "card:ruter 4")
        page.lay("ruter fire")  # said, and then tapped
        page.lay("ruter dame")
        until(top="ruter dame")
        say("ruter dame", "card:ruter dame")  # tapped, and then said
        page.tap("Trekk")
        page.lay_several("kløver dame", "spar dame")
        say("spar fem", "card:spar 5")
        page.lay("spar fem", "spar ti")
        page.tap("Olsen", "Pass")
        assert until(top="spar 10", turn=1)["hands"] == [1, 6]
        say("spar åtte", "card:spar 8")
        assert until(phase="over")["hands"] == [0, 6]
        expect(page.locator("#headline")).to_have_text("Spiller 1 vant!")
