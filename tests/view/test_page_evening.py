"""The Nytt spill sheet through an evening, in real Chromium."""

import pytest

from companion.events.state import Phase
from tests.view.device import TO_ONE_CARD, TO_THE_END

expect = pytest.importorskip("playwright.sync_api").expect

SIX = ["Ingrid", "Ola", "Mormor", "Per", "Kari", "Nils"]


def first_seat_wins(device):
    device.say("spar ni", *TO_ONE_CARD, *TO_THE_END)
    assert device.state.phase is Phase.OVER


def wins(rows):
    return {row.player.casefold(): (row.games, row.wins) for row in rows}


def test_undo_after_a_new_game_leaves_the_last_win_with_its_winner(device, screen):
    screen.start_game(["Ingrid", "Ola"])
    first_seat_wins(device)
    screen.start_game(["Per", "Kari"])
    screen.tap("Angre")
    expect(screen.locator("#order .name")).to_have_text(["Ingrid", "Ola"])
    assert wins(device.state.tally) == {"ingrid": (1, 1), "ola": (1, 0)}


@pytest.mark.parametrize(
    ("seats", "evening"),
    [
        (["Ola", "Ingrid"], {"ingrid": (2, 1), "ola": (2, 1)}),
        (["ingrid", "OLA"], {"ingrid": (2, 2), "ola": (2, 0)}),
    ],
    ids=["other seats", "other case"],
)
def test_wins_follow_people(device, screen, seats, evening):
    for names in (["Ingrid", "Ola"], seats):
        screen.start_game(names)
        first_seat_wins(device)
    assert wins(device.state.evening) == wins(device.state.tally) == evening
    expect(screen.locator("tbody tr")).to_have_count(2)


def test_one_tap_deals_again_to_the_same_table(device, screen):
    screen.start_game(["Ingrid", "Ola"])
    first_seat_wins(device)
    screen.tap("En gang til", "Hvem begynner?", "Ola")
    screen.lay("ruter to")
    expect(screen.locator("#headline")).to_have_text("Ola sin tur")


def test_two_players_swap_seats_without_typing(device, screen):
    screen.fill_in_new_game(SIX[:3])
    screen.tap("Bytt plass på spiller 3 og 2", "Start spillet")
    assert device.state.preferences.names == ("Ingrid", "Mormor", "Ola")


def test_empty_seats_keep_their_names_but_nobody_sits_in_two(device, screen):
    screen.start_game(SIX)
    screen.start_game(["Ingrid", "Ola", "kari"])
    device.say("spar ni")
    expect(screen.locator(".seat")).to_have_count(3)
    screen.tap("Nytt spill")
    screen.locator("[name=players][value='6']").check()
    assert [screen.name_field(seat).input_value() for seat in (4, 5, 6)] == [
        "Per",
        "Mormor",
        "Nils",
    ]


def test_the_number_of_cards_stays_as_it_was_agreed(device, screen):
    device.say("nytt spill", "tre spillere og sju kort", "spar ni")
    screen.tap("Nytt spill")
    expect(screen.locator("[name=cards]:checked")).to_have_value("7")


def test_enter_in_a_name_goes_to_the_next_and_starts_nothing(device, screen):
    screen.fill_in_new_game(SIX[:2])
    screen.name_field(1).press("Enter")
    expect(screen.name_field(2)).to_be_focused()
    screen.keyboard.press("Enter")
    screen.catch_up()
    expect(screen.locator("#new-game")).to_be_visible()
    assert device.taken == []


@pytest.mark.parametrize("name", ["Spar", "Spiller 1", "???"])
def test_a_name_that_cannot_be_used_is_refused_and_nothing_typed_is_lost(device, screen, name):
    screen.fill_in_new_game(["Ingrid", name])
    screen.tap("Start spillet")
    expect(screen.locator("#new-game .error")).to_contain_text(name)
    expect(screen.name_field(1)).to_have_value("Ingrid")
    assert device.taken == []


def test_one_player_is_removed_and_no_name_is_lost(device, screen):
    screen.start_game(SIX[:4])
    screen.tap("Nytt spill", "Ta bort spiller 2", "Start spillet")
    expect(screen.locator(".seat .name")).to_have_text(["Ingrid", "Mormor", "Per"])
    device.say("Ola er tilbake")
    expect(screen.locator(".seat .name")).to_have_text(["Ingrid", "Mormor", "Per", "Ola"])
    device.wait(5)
    screen.locator("#answers").get_by_role("button", name="Ingrid").tap()
    expect(screen.locator(".seat .name")).to_have_text(["Ingrid", "Ola", "Mormor", "Per"])


def test_those_who_step_out_or_leave_are_shown_so_and_a_leaver_is_not_offered(device, screen):
    screen.start_game(["Ingrid", "Jo", "Mormor", "Per"])
    device.say("spar ni", "spar to")
    screen.tap("Rett opp", "Hopp over noen en stund", "Jo")
    expect(screen.locator("#headline")).to_have_text("Mormor sin tur")
    device.say("Mormor gir seg")
    expect(screen.locator(".seat")).to_have_text(["Ingrid", "Jo borte", "Mormor ga seg", "Per"])
    screen.tap("Jo borte", "Jo")
    assert device.state.away == ()
    screen.tap("Nytt spill", "Start spillet")
    expect(screen.locator(".seat")).to_have_text(["Ingrid", "Jo", "Per"])


def test_wins_are_shown_over_time_and_a_long_name_leaves_the_tally_on_the_screen(device, screen):
    long = "Wilhelmmaximilianmummelmannsen"
    for names in ([long, "Ola"], ["Ola", long], [long, "Ola"]):
        screen.start_game(names)
        first_seat_wins(device)
    expect(screen.locator("#wins .name")).to_have_text([long, "Ola"])
    expect(screen.locator("#wins svg").first).to_have_attribute(
        "aria-label", "Har vunnet 2 av 3 spill"
    )
    edges = "parts => parts.map((part) => part.getBoundingClientRect().right)"
    for selector in ("#result td", "#result .chart", "#result .name"):
        assert max(screen.locator(selector).evaluate_all(edges)) < screen.viewport_size["width"]
