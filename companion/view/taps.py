"""A tap on the page to the reading that the spoken phrase would give."""

import unicodedata
from collections.abc import Iterable
from typing import TypeVar

from companion.events import meanings as m
from companion.events.inputs import Reading
from companion.events.state import Phase, TableState
from companion.language.parser import parse
from companion.rules.cards import Card, Rank, Suit
from companion.rules.house import CHOICES

PLAYERS = range(2, 7)
CARDS_EACH = range(5, 9)
VOLUMES = range(1, 11)
NUMBERS = range(PLAYERS[0], CARDS_EACH[-1] + 1)  # the referee asks for no other number
LONGEST_NAME = 30  # as in the settings file

_PHRASES = {"undo": "angre", "resume": "fortsett", "pause": "pause", "repeat": "gjenta"}
# In any other phase the referee would ignore the phrase, and the tap would seem to be lost.
_PHASES: dict[str, tuple[Phase, ...]] = {
    "top": (Phase.SETUP, Phase.PLAYING),
    "turn": (Phase.SETUP, Phase.PLAYING),
    "suit": (Phase.PLAYING,),
    "undo": (Phase.SETUP, Phase.PLAYING, Phase.OVER),
    "repeat": (Phase.SETUP, Phase.PLAYING, Phase.OVER),
}
_NOT_NOW = {
    Phase.SETUP: "Spillet har ikke begynt ennå.",
    Phase.RESTING: "Dommeren har pause. Trykk på «Fortsett» først.",
    Phase.OVER: "Spillet er slutt.",
}
_ANSWERS: dict[m.Asked, tuple[str, ...]] = {
    m.Asked.YES_NO: ("ja", "nei"),
    m.Asked.SUIT: tuple(Suit),
    m.Asked.RANK: tuple(Rank),
    m.Asked.NUMBER: tuple(map(str, NUMBERS)),
}
_UNPRINTABLE = ("Cc", "Cs", "Co", "Cf")
_JOINER = "\N{ZERO WIDTH JOINER}"  # a part of many emoji

T = TypeVar("T")


class BadTap(ValueError):
    """The message is for the family, in Norwegian."""


class LateTap(BadTap):
    """The table has moved on since the page drew the button."""


def reading_for(tap: object, state: TableState) -> Reading:
    match tap:
        case {"tap": str(name)} if state.phase not in _PHASES.get(name, Phase):
            raise LateTap(_NOT_NOW[state.phase])
        case {"tap": str(name)} if name in _PHRASES:
            return _spoken(_PHRASES[name])
        case {"tap": "top", "suit": suit, "rank": rank}:
            card = Card(_one_of(Suit, suit), _one_of(Rank, rank))
            return _spoken(f"{card}" if state.phase is Phase.SETUP else f"det ligger {card}")
        case {"tap": "suit", "suit": suit}:
            return _spoken(f"fargen er {_one_of(Suit, suit)}")
        case {"tap": "turn", "player": player}:
            return _turn(_one_of(range(1, len(state.hands) + 1), player), state)
        case {"tap": "answer", "asked": asked, "answer": answer}:
            return _answer(_one_of(m.Asked, asked), answer, state)
        case {"tap": "volume", "volume": volume}:
            level = _one_of(VOLUMES, volume)
            return Reading(f"lydstyrke {level}", (m.SetVolume(level),))
        case {"tap": "new-game", "names": list(names), "cards": cards, "rules": dict(rules)}:
            return _new_game(_names(names), _one_of(CARDS_EACH, cards), _rules(rules), state)
    raise BadTap("Dommeren skjønte ikke dette trykket. Last inn siden på nytt.")


def _spoken(phrase: str) -> Reading:
    reading = parse(phrase)
    assert reading is not None, phrase
    return reading


def _one_of(choices: Iterable[T], value: object) -> T:
    """Strict about types, since JSON's true and 1.0 both equal 1."""
    for choice in choices:
        if choice == value and (type(choice) is type(value) or isinstance(choice, str)):
            return choice
    raise BadTap("Det valget finnes ikke. Last inn siden på nytt.")


def _turn(player: int, state: TableState) -> Reading:
    if state.phase is Phase.SETUP:
        return _spoken(f"spiller {player} begynner")
    return _spoken(f"det er spiller {player} sin tur")


def _answer(asked: m.Asked, answer: object, state: TableState) -> Reading:
    word = _one_of(_ANSWERS[asked], answer)
    if state.asked is not asked:  # a stray "nei" would take back a penalty
        raise LateTap("Dommeren venter ikke på det svaret lenger.")
    return _spoken(word)


def _new_game(
    names: tuple[str, ...], cards: int, rules: list[m.SetRule], state: TableState
) -> Reading:
    """One reading, so that no speech can come between its parts."""
    in_force = state.preferences.rules.as_dict()
    changed = [rule for rule in rules if rule.value != in_force[rule.name]]
    confirmed = [m.Plain.YES] if state.phase in (Phase.PLAYING, Phase.RESTING) else []
    table = _spoken(f"{len(names)} spillere, {cards} kort hver")
    meanings = (m.Plain.NEW_GAME, *confirmed, m.SetNames(names), *changed, *table.meanings)
    return Reading(f"nytt spill {table.text}", meanings)


def _rules(rules: dict[str, object]) -> list[m.SetRule]:
    return [
        m.SetRule(_one_of(CHOICES, name), _one_of(CHOICES[name], value))
        for name, value in rules.items()
    ]


def _names(offered: list[object]) -> tuple[str, ...]:
    if len(offered) not in PLAYERS:
        raise BadTap(f"Dere må være fra {PLAYERS[0]} til {PLAYERS[-1]} spillere.")
    names = tuple(map(_name, offered))
    given = [name.casefold() for name in names if name]
    if len(set(given)) < len(given):
        raise BadTap("To spillere har samme navn. Gi den ene et kallenavn.")
    return names


def _name(offered: object) -> str:
    if not isinstance(offered, str):
        raise BadTap("Et navn må være tekst.")
    name = " ".join(unicodedata.normalize("NFC", offered).split())
    if len(name) > LONGEST_NAME:
        raise BadTap(f"Et navn kan ha høyst {LONGEST_NAME} tegn.")
    if any(unicodedata.category(c) in _UNPRINTABLE for c in name.replace(_JOINER, "")):
        raise BadTap("Et av navnene har et tegn som ikke kan vises.")
    return name
