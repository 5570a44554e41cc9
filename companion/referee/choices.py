"""Preferences changed at the table: house rules, names, volume and talk."""

from collections.abc import Iterable
from dataclasses import replace

from companion.events import remarks as r
from companion.events.records import Choice, PreferenceValue
from companion.events.state import Preferences, Talk
from companion.referee.floor import Floor
from companion.rules.game import PLAYER_COUNTS
from companion.rules.house import RuleValue

_VOLUMES = range(1, 11)
_TALK = {
    Talk.LITTLE: r.Fixed.TALKS_LITTLE,
    Talk.NORMAL: r.Fixed.TALKS_NORMALLY,
    Talk.EVERY_CARD: r.Fixed.TALKS_EVERY_CARD,
}


class Choices:
    """A choice lapses when the same value is changed in the settings."""

    def __init__(self, floor: Floor, settings: Preferences, saved: Iterable[Choice]) -> None:
        self._floor, self._settings = floor, settings
        self.restore(saved)

    @property
    def typed_names(self) -> tuple[str, ...]:
        """From the settings or the table view. They outrank those of a roll call."""
        typed = next((choice.value for choice in self.made if choice.name == "names"), None)
        return typed if isinstance(typed, tuple) else tuple(self._settings.names)

    def restore(self, choices: Iterable[Choice]) -> None:
        self.made: tuple[Choice, ...] = ()
        self.preferences = self._settings
        self._floor.is_terse = self.preferences.talk is Talk.LITTLE
        for choice in choices:
            if self._stands_instead_of(choice.name) == choice.instead_of:
                self._choose(choice.name, choice.value)

    def set_rule(self, name: str, value: RuleValue) -> None:
        before = self.preferences.rules
        if name not in before.as_dict() or not self._choose(name, value):
            self._floor.tell(r.Fixed.NUMBER_OUT_OF_RANGE)
            return
        self._floor.tick()
        self._floor.chat(r.RuleIs(name, self.preferences.rules.as_dict()[name]))

    def set_names(self, names: tuple[str, ...]) -> None:
        self.made = tuple(choice for choice in self.made if choice.name != "seating")
        self._choose("names", names[: max(PLAYER_COUNTS)])

    def seat(self, names: tuple[str, ...]) -> None:
        """The names as they were said at the table."""
        self._choose("seating", names)

    def set_volume(self, volume: int) -> None:
        if self._choose("volume", volume):
            self._floor.tick()
        else:
            self._floor.tell(r.Fixed.NUMBER_OUT_OF_RANGE)

    def turn_volume(self, steps: int) -> None:
        if self._choose("volume", self.preferences.volume + steps):
            self._floor.tell(r.Fixed.LOUDER if steps > 0 else r.Fixed.QUIETER)
        else:
            self._floor.tell(r.Fixed.LOUDEST if steps > 0 else r.Fixed.QUIETEST)

    def turn_talk(self, steps: int) -> None:
        levels = list(_TALK)
        talk = levels[min(max(levels.index(self.preferences.talk) + steps, 0), len(levels) - 1)]
        self._choose("talk", talk.value)
        self._floor.tell(_TALK[talk])

    def say_turns(self, wanted: bool) -> None:
        self._choose("say_turns", wanted)
        self._floor.tell(r.Fixed.SAYS_TURNS if wanted else r.Fixed.HIDES_TURNS)

    def _choose(self, name: str, value: PreferenceValue) -> bool:
        try:
            self.preferences = _with_value(self.preferences, name, value)
        except ValueError:
            return False
        self._floor.is_terse = self.preferences.talk is Talk.LITTLE
        choice = Choice(name, _values(self.preferences)[name], self._stands_instead_of(name))
        others = tuple(other for other in self.made if other.name != name)
        self.made = (*others, choice) if choice.value != choice.instead_of else others
        return True

    def _stands_instead_of(self, name: str) -> PreferenceValue:
        return self.typed_names if name == "seating" else _values(self._settings).get(name, "")


def _values(preferences: Preferences) -> dict[str, PreferenceValue]:
    return {
        **preferences.rules.as_dict(),
        "names": tuple(preferences.names),
        "seating": tuple(preferences.names),
        "volume": preferences.volume,
        "talk": preferences.talk.value,
        "say_turns": preferences.say_turns,
    }


def _with_value(preferences: Preferences, name: str, value: PreferenceValue) -> Preferences:
    match name, value:
        case "names" | "seating", tuple(names):
            return replace(preferences, names=names)
        case "volume", int(volume) if volume in _VOLUMES:
            return replace(preferences, volume=volume)
        case "talk", str(talk):
            return replace(preferences, talk=Talk(talk))
        case "say_turns", bool(wanted):
            return replace(preferences, say_turns=wanted)
    return replace(preferences, rules=preferences.rules.with_rule(name, value))
