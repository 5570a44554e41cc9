"""Preferences changed at the table: house rules, names, volume and talk."""

from collections.abc import Iterable
from dataclasses import replace

from companion.events import remarks as r
from companion.events.records import Choice, PreferenceValue
from companion.events.state import Preferences, Talk
from companion.referee.session import Session
from companion.rules.game import PLAYER_COUNTS
from companion.rules.house import RuleValue

_VOLUMES = range(1, 11)
_TALK = {
    Talk.LITTLE: r.Fixed.TALKS_LITTLE,
    Talk.NORMAL: r.Fixed.TALKS_NORMALLY,
    Talk.EVERY_CARD: r.Fixed.TALKS_EVERY_CARD,
}


def recall(s: Session, choices: Iterable[Choice]) -> None:
    """A choice lapses when the same value is changed in the settings."""
    s.memory = replace(s.memory, choices=())
    for choice in choices:
        if _values(s.settings).get(choice.name) == choice.instead_of:
            _choose(s, choice.name, choice.value)


def set_rule(s: Session, name: str, value: RuleValue) -> None:
    if s.in_mid_game:
        s.tell(r.Fixed.RULES_BETWEEN_GAMES)
        return
    before = s.rules
    if name not in before.as_dict() or not _choose(s, name, value):
        s.tell(r.Fixed.NUMBER_OUT_OF_RANGE)
        return
    s.active_at = s.now
    s.tick()
    if s.rules != before:
        s.chat(r.RuleIs(name, s.rules.as_dict()[name]))


def set_names(s: Session, names: tuple[str, ...]) -> None:
    _choose(s, "names", names[: max(PLAYER_COUNTS)])
    if s.in_mid_game:
        s.memory = replace(s.memory, names=s.preferences.names[: len(s.game.seats)])
    s.tick()


def set_volume(s: Session, volume: int) -> None:
    if _choose(s, "volume", volume):
        s.tick()
    else:
        s.tell(r.Fixed.NUMBER_OUT_OF_RANGE)


def turn_volume(s: Session, steps: int) -> None:
    if _choose(s, "volume", s.preferences.volume + steps):
        s.tell(r.Fixed.LOUDER if steps > 0 else r.Fixed.QUIETER)
    else:
        s.tell(r.Fixed.NUMBER_OUT_OF_RANGE)


def turn_talk(s: Session, steps: int) -> None:
    levels = list(_TALK)
    talk = levels[min(max(levels.index(s.preferences.talk) + steps, 0), len(levels) - 1)]
    _choose(s, "talk", talk.value)
    s.tell(_TALK[talk])


def _choose(s: Session, name: str, value: PreferenceValue) -> bool:
    try:
        s.preferences = _with_value(s.preferences, name, value)
    except ValueError:
        return False
    choice = Choice(name, _values(s.preferences)[name], _values(s.settings)[name])
    others = tuple(other for other in s.memory.choices if other.name != name)
    differs = choice.value != choice.instead_of
    s.memory = replace(s.memory, choices=(*others, choice) if differs else others)
    return True


def _values(preferences: Preferences) -> dict[str, PreferenceValue]:
    return {
        **preferences.rules.as_dict(),
        "names": tuple(preferences.names),
        "volume": preferences.volume,
        "talk": preferences.talk.value,
    }


def _with_value(preferences: Preferences, name: str, value: PreferenceValue) -> Preferences:
    match name, value:
        case "names", tuple(names):
            return replace(preferences, names=names)
        case "volume", int(volume) if volume in _VOLUMES:
            return replace(preferences, volume=volume)
        case "talk", str(talk):
            return replace(preferences, talk=Talk(talk))
    return replace(preferences, rules=preferences.rules.with_rule(name, value))
