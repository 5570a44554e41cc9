"""Draw two, skip and reverse on a phone, in real Chromium, beside an exact model."""

from random import Random

import pytest

from benchmarks.exact_game import ExactGame, any_legal_card
from benchmarks.robot_games import SPECIAL
from companion.language.card_names import card
from companion.rules.house import CHOICES, HouseRules
from tests.view.test_page_screens import MUST_BE_WHOLE, spoilt_words

expect = pytest.importorskip("playwright.sync_api").expect

NAMES = ["Ingrid", "Ola", "Mormor"]
HAS_THEM_ALL = 10672  # a seed for a short game, in which a draw-two is also passed on


def choose_rules(screen, **rules):
    screen.fill_in_new_game(NAMES, cards=5)
    if not screen.locator("#rules").is_visible():
        screen.get_by_text("Husregler").tap()
    for name, label in rules.items():
        screen.locator(f"#rule-{name}").select_option(label=label)
    screen.tap("Start spillet")


def test_a_whole_game_ends_with_the_right_result_and_axe_finds_nothing(device, screen):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    screen.evaluate(axe.axe_script)
    random, looks = Random(HAS_THEM_ALL), set()
    game = ExactGame(random, len(NAMES), 5, SPECIAL)

    def check():
        for scheme in ("light", "dark"):
            screen.emulate_media(color_scheme=scheme)
            assert screen.evaluate("axe.run({resultTypes: ['violations']})")["violations"] == []
        assert spoilt_words(screen, f"{MUST_BE_WHOLE}, #headline, #felt") == []

    choose_rules(screen, draw_two="2", skip="Dame", reverse="Ess")
    screen.lay(card(game.top))
    while not game.is_over:
        name, way = NAMES[game.turn - 1], "med" if game.direction == 1 else "mot"
        headline = f"{name}: trekk {game.owed}" if game.owed else f"{name} sin tur"
        expect(screen.locator("#headline")).to_have_text(headline)
        expect(screen.get_by_role("button", name=f"Spillet går {way} klokka")).to_be_visible()
        if (look := (way, game.owed)) not in looks:
            looks.add(look)
            check()
        move = any_legal_card(game, random)
        if move.cards:
            screen.lay(card(move.cards[0]))
            game.lay(move.cards, move.twist)
            screen.tap(*[move.twist.capitalize()] if move.twist and not game.is_over else [])
        else:
            screen.tap(f"Trekk {game.owed}" if game.owed else "Trekk" if move.draws else "Pass")
            game.draw() if move.draws else game.pass_turn()
    assert {way for way, _ in looks} == {"med", "mot"}
    assert {owed for _, owed in looks} == {0, 2, 4}
    order = [NAMES[seat - 1] for seat in (*game.out, *game.holders)]
    expect(screen.locator("#order .name")).to_have_text(order)
    assert device.state.hands == tuple(map(len, game.hands.values()))
    check()


def test_every_rule_can_be_set_and_two_jobs_for_one_rank_are_refused(device, screen):
    choose_rules(screen, draw_two="2", skip="2")
    expect(screen.locator("#new-game .error")).to_contain_text("Ett kort kan ikke bety to ting")
    assert screen.locator("#rules select").count() == len(CHOICES)
    assert "8" not in screen.locator("#rule-reverse option").all_inner_texts()
    screen.tap("Lukk")
    labels = {"draw_limit": "Til vi kan legge", "starts": "Vinneren", "match": "Først til 3"}
    choose_rules(screen, skip="2", **labels)
    rules = {"skip": 2, "draw_limit": "until-playable", "starts": "winner", "match": 3}
    assert device.state.preferences.rules == HouseRules().with_rules(rules)
