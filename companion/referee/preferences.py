"""Preferences changed at the table: house rules, names, the robot, volume and talk.

An override lapses when the same value is changed in the settings.
"""

from collections.abc import Iterable
from dataclasses import replace

from companion.events import meanings as m
from companion.events import remarks as r
from companion.events.meanings import Plain
from companion.events.memory import Override, PreferenceValue
from companion.events.moves import Spoken
from companion.events.public import RobotLevel
from companion.events.state import Preferences, Talk
from companion.referee.state import State
from companion.rules.game import PLAYER_COUNTS
from companion.rules.house import JOBS, NO_RANK, RankTaken

_VOLUMES = range(1, 11)
_TALK = {
    Talk.LITTLE: r.Fixed.TALKS_LITTLE,
    Talk.NORMAL: r.Fixed.TALKS_NORMALLY,
    Talk.EVERY_CARD: r.Fixed.TALKS_EVERY_CARD,
}
OF_THE_BOX = ("volume", "talk", "say_turns")  # the rest are of the next game


def restored(state: State, overrides: Iterable[Override], keeps_all: bool = True) -> State:
    overrides, settings = tuple(overrides), state.settings
    # A rank that the table took from its job in the settings may have been given another.
    moved = (one for one in overrides if one.name in JOBS and _holds(state, one, keeps_all))
    rules = settings.rules.with_rules({one.name: NO_RANK for one in moved})
    state = replace(state, overrides=(), chosen=replace(settings, rules=rules))
    for one in overrides:
        holds = _holds(state, one, keeps_all)
        if holds and (chosen := _with_value(state.chosen, one.name, one.value)):
            state = replace(state, overrides=(*state.overrides, one), chosen=chosen)
    return state


def typed_names(state: State) -> tuple[str, ...]:
    """From the settings or the table view. They outrank those of a roll call."""
    typed = next((one.value for one in state.overrides if one.name == "names"), None)
    return typed if isinstance(typed, tuple) else tuple(state.settings.names)


def with_names(state: State, names: tuple[str, ...]) -> State:
    state = replace(state, overrides=tuple(one for one in state.overrides if one.name != "seating"))
    return _choose(state, "names", names[: max(PLAYER_COUNTS)]) or state


def with_seating(state: State, names: tuple[str, ...]) -> State:
    """The names as they were said at the table."""
    return _choose(state, "seating", names) or state


def with_robot(state: State, level: RobotLevel) -> State:
    return _choose(state, "robot", level.value) or state


def set_rule(state: State, rule: m.SetRule, _: Spoken) -> State:
    """A game keeps the rules that it was dealt with."""
    try:
        rules = state.chosen.rules.with_rule(rule.name, rule.value)
    except RankTaken as taken:
        return state.tell(r.RankHasAJob(taken.rank, taken.job))
    except ValueError:
        return state.tell(r.Fixed.NUMBER_OUT_OF_RANGE)
    value = rules.as_dict()[rule.name]
    state = (_choose(state, rule.name, value) or state).tick()
    if state.in_mid_game and value != state.rules.as_dict()[rule.name]:
        return state.tell(r.Fixed.FROM_THE_NEXT_GAME, r.RuleIs(rule.name, value))
    return state.chat(r.RuleIs(rule.name, value))


def set_volume(state: State, move: m.SetVolume, _: Spoken) -> State:
    after = _choose(state, "volume", move.volume)
    return after.tick() if after else state.tell(r.Fixed.NUMBER_OUT_OF_RANGE)


def turn_volume(state: State, move: Plain, _: Spoken) -> State:
    is_up = move is Plain.LOUDER
    if after := _choose(state, "volume", state.chosen.volume + (1 if is_up else -1)):
        return after.tell(r.Fixed.LOUDER if is_up else r.Fixed.QUIETER)
    return state.tell(r.Fixed.LOUDEST if is_up else r.Fixed.QUIETEST)


def turn_talk(state: State, move: Plain, _: Spoken) -> State:
    levels = list(_TALK)
    level = levels.index(state.chosen.talk) + (1 if move is Plain.TALK_MORE else -1)
    talk = levels[min(max(level, 0), len(levels) - 1)]
    return (_choose(state, "talk", talk.value) or state).tell(_TALK[talk])


def say_turns(state: State, move: Plain, _: Spoken) -> State:
    wanted = move is Plain.SAY_TURNS
    state = _choose(state, "say_turns", wanted) or state
    return state.tell(r.Fixed.SAYS_TURNS if wanted else r.Fixed.HIDES_TURNS)


def _choose(state: State, name: str, value: PreferenceValue) -> State | None:
    """None for a value that cannot be."""
    if (chosen := _with_value(state.chosen, name, value)) is None:
        return None
    earlier = (one.instead_of for one in state.overrides if one.name == name)
    new = Override(name, _values(chosen)[name], next(earlier, _stands_instead_of(state, name)))
    others = tuple(one for one in state.overrides if one.name != name)
    return replace(state, chosen=chosen, overrides=others + (new,) * (new.value != new.instead_of))


def _holds(state: State, override: Override, keeps_all: bool) -> bool:
    return keeps_all or _stands_instead_of(state, override.name) == override.instead_of


def _stands_instead_of(state: State, name: str) -> PreferenceValue:
    return typed_names(state) if name == "seating" else _values(state.settings).get(name, "")


def _values(preferences: Preferences) -> dict[str, PreferenceValue]:
    return {
        **preferences.rules.as_dict(),
        "names": tuple(preferences.names),
        "seating": tuple(preferences.names),
        "volume": preferences.volume,
        "talk": preferences.talk.value,
        "say_turns": preferences.say_turns,
        "robot": preferences.robot.value,
    }


def _with_value(preferences: Preferences, name: str, value: PreferenceValue) -> Preferences | None:
    try:
        match name, value:
            case "names" | "seating", tuple(names):
                return replace(preferences, names=names)
            case "volume", int(volume) if volume in _VOLUMES:
                return replace(preferences, volume=volume)
            case "talk", str(talk):
                return replace(preferences, talk=Talk(talk))
            case "robot", str(level):
                return replace(preferences, robot=RobotLevel(level))
            case "say_turns", bool(wanted):
                return replace(preferences, say_turns=wanted)
        return replace(preferences, rules=preferences.rules.with_rule(name, value))
    except ValueError:
        return None
