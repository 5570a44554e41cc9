"""Every screen at its fullest, in real Chromium: nothing cut, and nothing for axe-core."""

import pytest

from companion.events.actions import SayKind
from companion.events.outputs import PracticeStage, PracticeState
from companion.language.practice import CONSENT
from companion.rules.cards import Card, Rank, Suit
from tests.view.browser import PHONE, PHONE_ON_ITS_SIDE, TABLET, TABLET_UPRIGHT
from tests.view.device import DEAL, NEARLY_OUT_UNNOTICED

expect = pytest.importorskip("playwright.sync_api").expect

LONG_NAMES = [
    "Anne-Kristine Marie Bjørnstad",
    "Bestemor Ragnhild",
    "Kristoffer Aleksander",
    "Oldefar Torbjørn Kristoffersen",
    "Verdensmesterinnen",
    "Christopher-Emil",
]

# Words that are split between two lines, or that the window or a box around them cuts.
# With `scrolling`, what can be scrolled into view is not cut.
SPOILT_WORDS = """([selector, scrolling]) => {
  const spoilt = [];
  const isCut = (word, box) => {
    if (!box) return word.right > innerWidth || (!scrolling && word.bottom > innerHeight);
    const { overflowX, overflowY } = getComputedStyle(box);
    const edge = box.getBoundingClientRect();
    const cutAcross = overflowX !== "visible" || box.matches("button");
    const cutDown = overflowY === "hidden" || (overflowY === "auto" && !scrolling);
    return (cutAcross && (word.left < edge.left - 1 || word.right > edge.right + 1))
      || (cutDown && (word.top < edge.top - 2 || word.bottom > edge.bottom + 2))
      || isCut(word, box.parentElement);
  };
  for (const part of document.querySelectorAll(selector)) {
    const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
      if (text.parentElement.closest("svg") || !text.parentElement.checkVisibility()) continue;
      for (const { 0: word, index } of text.data.matchAll(/[\\p{L}\\d]+/gu)) {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        const [line, nextLine] = range.getClientRects();
        if (nextLine || (line && isCut(line, text.parentElement))) spoilt.push(word);
      }
    }
  }
  return spoilt;
}"""
MUST_BE_WHOLE = "#practice, #menu, #controls, #answers, #referee:not([data-kind=info]) #sentences"


def spoilt_words(screen, selector, scrolling=False):
    screen.catch_up()
    return screen.evaluate(SPOILT_WORDS, [selector, scrolling])


def six_play(device):
    device.phone().tap("new-game", names=LONG_NAMES, cards=5, rules={})
    device.say("spar ni")


def to_a_question_about_a_call(device):
    device.say("spiller en har to kort", "spar to")
    device.mumble()
    device.press()
    assert device.sentences[-1].kind is SayKind.QUESTION


def every_screen(device, screen):
    """Stops at each with its name."""
    yield "first start"
    screen.fill_in_new_game(LONG_NAMES)
    screen.get_by_text("Husregler").tap()
    yield "new game"
    screen.tap("Start spillet")
    yield "set-up"
    device.say("spar ni")
    to_a_question_about_a_call(device)
    yield "question"
    screen.tap("Ja")
    yield "ruling"
    screen.tap("Hjerter")
    yield "cards"
    screen.tap("Flere like", "Hjerter fem", "Ruter fem")
    yield "several"
    screen.tap("Legg 2 kort")
    yield "objection"
    device.say("spar tre", "spar fire", "spar fem", "spar seks", "spar sju", "spar åtte")
    device.press()
    yield "suit"
    screen.tap("Ruter", "Ferdig")
    yield "players"
    screen.tap(LONG_NAMES[3], "Rett opp")
    yield "repairs"
    screen.tap("Fargen som gjelder")
    yield "suits"
    screen.tap("Lukk", "Mer")
    screen.locator("#invitation-qr[src]").wait_for()
    yield "more"
    screen.tap("Ta pause")
    yield "rest"
    device.say("fortsett")
    for player in (1, 2, 3, 5):
        device.phone().tap("out", player=player)
    screen.locator("#order").wait_for()
    yield "result"
    device.say("en gang til", "spar ni", *NEARLY_OUT_UNNOTICED * 4, "nytt spill")
    expect(screen.locator("#answers button")).to_have_count(7)
    yield "who won"
    screen.locator("#answers button").first.tap()
    screen.locator("#starter").wait_for()
    device.view.notify(0, PracticeState(PracticeStage.ASKING, CONSENT))
    expect(screen.locator("#practice-yes")).to_be_visible()
    yield "consent"
    card = Card(Suit.HEARTS, Rank.KING)
    prompt = PracticeState(PracticeStage.PROMPTING, "hjerter konge", LONG_NAMES[3], card, 40, 76, 2)
    device.view.notify(0, prompt)
    expect(screen.locator("#practice-count")).to_have_text("40 av 76")
    expect(screen.locator("#practice-card svg")).to_be_visible()
    yield "practice"


def test_axe_finds_nothing_on_any_screen_in_light_or_dark(device, open_page):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    screen = open_page(device.view.url)
    screen.evaluate(axe.axe_script)

    def check(name):
        screen.catch_up()
        for scheme in ("light", "dark"):
            screen.emulate_media(color_scheme=scheme)
            found = screen.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            assert [(it["id"], it["nodes"][0]["html"]) for it in found] == [], (name, scheme)

    screen.locator("#join").wait_for()
    check("join")
    screen.goto(device.view.join_url)
    for name in every_screen(device, screen.ready()):
        check(name)


def test_no_screen_cuts_a_word_or_hides_a_move_at_any_size(device, screen):
    for name in every_screen(device, screen):
        for size in (PHONE_ON_ITS_SIDE, TABLET, TABLET_UPRIGHT, PHONE):
            screen.set_viewport_size(size)
            assert spoilt_words(screen, "main, dialog", scrolling=True) == [], (name, size)
            assert spoilt_words(screen, MUST_BE_WHOLE) == [], (name, size)
        assert spoilt_words(screen, "#headline, #felt, #picker") == [], name
        if device.state.phase == "playing" and name != "more":
            for label in ("Trekk", "Pass", "Olsen", "Bank"):
                expect(screen.button(label)).to_be_in_viewport(ratio=1)


def test_a_long_question_is_whole_on_a_small_phone(device, screen):
    six_play(device)
    to_a_question_about_a_call(device)
    expect(screen.locator("#answers button")).to_have_count(2)
    assert spoilt_words(screen, "#sentences") == []


def test_six_long_names_are_whole_on_a_small_phone(device, screen):
    six_play(device)
    expect(screen.locator(".seat .name")).to_have_text(LONG_NAMES)
    assert spoilt_words(screen, ".seat, #headline") == []


def test_the_suits_under_a_question_can_be_read_after_an_older_sentence(device, screen):
    device.say(*DEAL, "spar to", "spar tre", "spar åtte")
    suit = screen.locator("#answers button").first
    for scheme in ("light", "dark"):
        screen.emulate_media(color_scheme=scheme)
        expect(suit).to_have_css("background-color", "rgb(255, 255, 255)")
        expect(suit).to_have_css("color", "rgb(26, 34, 38)")
