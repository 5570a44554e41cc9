from dataclasses import replace

from rich.console import Console

from companion.events.actions import SayKind
from companion.events.outputs import Level, Sentence
from companion.events.state import Phase, Preferences, TableState
from companion.rules.cards import Card, Rank, Suit
from companion.terminal.screen import Screen

STATE = TableState(
    Phase.PLAYING,
    Preferences(names=("[red]Åse\x1b[2J", "Ola")),
    top=Card(Suit.HEARTS, Rank.EIGHT),
    suit=Suit.CLUBS,
    turn=2,
    hands=(1, 4, 6),
)


def picture(*notices, colours=False):
    screen, console = Screen("hint"), Console(width=80, force_terminal=colours)
    for notice in notices:
        screen.notify(75.0, notice)
    with console.capture() as drawn:
        console.print(screen)
    return drawn.get()


def test_it_shows_the_card_the_turn_the_words_and_the_level():
    shown = picture(STATE, Sentence(SayKind.OBJECTION, "Det er vridd til kløver."), Level(-30))
    for part in ("♥", "kløver in force", "▶ Ola", "player 3", "1:15  Det er vridd", "▮" * 10 + "·"):
        assert part in shown


def test_it_does_not_tell_on_a_forgotten_call():
    assert picture(STATE, colours=True) == picture(replace(STATE, hands=(2, 4, 6)), colours=True)


def test_a_name_stays_text():
    assert "[red]Åse [2J" in picture(STATE)


def test_doubt_about_the_turn_is_shown():
    assert "probably Ola" in picture(replace(STATE, turn_is_sure=False))
    assert "probably" not in picture(STATE)
