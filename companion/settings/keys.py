"""The keys of the settings file, and the values that each takes."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from pathlib import Path

from companion.events.public import RobotLevel
from companion.events.state import Talk
from companion.language.names import checked_names
from companion.language.phones import phones_of
from companion.rules.house import CHOICES, JOBS, NO_LIMIT, RankTaken, choice_of

VERSION = 1
PRONUNCIATIONS = "pronunciations"  # the section whose keys are any words
MOST_PRONUNCIATIONS = 8
LONGEST_PRONUNCIATION = 30
MOST_NAMES = 6

# Raises a ValueError whose text says what to write instead.
Reader = Callable[[object], object]

_YES = ("true", "yes", "on", "ja", "på", "sann")
_NO = ("false", "no", "off", "nei", "av", "usann")


def nearest(word: str, known: Iterable[str]) -> str:
    return get_close_matches(word, list(known), n=1, cutoff=0)[0]


def _word(value: object) -> str:
    return re.sub(r"[\s_–—-]+", "-", str(value).strip().lower())


def _boolean(value: object) -> bool:
    if _word(value) not in _YES + _NO:
        raise ValueError("use true or false")
    return _word(value) in _YES


def _one_of(*choices: str) -> Reader:
    def read(value: object) -> str:
        word = _word(value)
        if "on" in choices and word in _YES + _NO:
            return "on" if _boolean(word) else "off"
        if word not in choices:
            listed = ", ".join(f'"{choice}"' for choice in choices)
            raise ValueError(f'the nearest is "{nearest(word, choices)}" (use one of {listed})')
        return word

    return read


def _number(lowest: int, highest: int, *, whole: bool = True) -> Reader:
    cure = f"use a {'whole ' if whole else ''}number from {lowest} to {highest}"

    def read(value: object) -> float:
        text = str(value).strip()
        # "8,088" could be a decimal or a thousand, so a comma may have two digits after it.
        if not re.fullmatch(r"[+-]?[0-9]{1,20}(\.[0-9]+|,[0-9]{1,2})?", text):
            raise ValueError(cure)
        number = float(text.replace(",", "."))
        closest = min(max(round(number) if whole else number, lowest), highest)
        if number != closest:
            raise ValueError(f"the nearest is {closest} ({cure})")
        return closest

    return read


def _pin(value: object) -> object:
    try:
        return _number(2, 27)(re.sub(r"(?i)^\s*(gpio|bcm)", "", str(value)))
    except ValueError as error:
        raise ValueError(f"{error}; it is the GPIO number, not the place on the header") from None


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError('use text in "quotes"')
    if any(unicodedata.category(c) == "Cc" for c in str(value)):
        raise ValueError("use one line of text, in 'single quotes' if it has a backslash")
    return str(value).strip()


def _host(value: object) -> str:
    if not re.fullmatch(r"[\w.-]+|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*", _text(value)):
        raise ValueError('use an address of this machine with no port, such as "0.0.0.0"')
    return _text(value)


def _folder(value: object) -> Path | None:
    try:
        return Path(_text(value)).expanduser() if _text(value) else None
    except RuntimeError:
        raise ValueError("that home folder is unknown; use the full path") from None


def _names(value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        value = re.split("[,;]", value.strip("[]")) if value.strip() else []
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise ValueError('use a list such as ["Ingrid", "Ola"]')
    if len(value) > MOST_NAMES:
        raise ValueError(f"give {MOST_NAMES} names at most")
    return checked_names(value)


def pronunciation(value: object) -> tuple[str, ...]:
    """Slashes and brackets are how a dictionary shows it."""
    forms = value if isinstance(value, list) else [value]
    if not forms or not all(isinstance(form, str) for form in forms):
        raise ValueError('use IPA in "quotes", or a list such as ["knɛkt", "kneːgt"]')
    sounds = tuple(_text(form).strip("/[] ").lower() for form in forms)
    if not all(0 < len(phones_of(ipa)) <= LONGEST_PRONUNCIATION for ipa in sounds):
        raise ValueError(f'give 1 to {LONGEST_PRONUNCIATION} sounds in IPA, as in "kneːgt"')
    if len(sounds) > MOST_PRONUNCIATIONS:
        raise ValueError(f"give {MOST_PRONUNCIATIONS} pronunciations at most")
    return sounds


def _version(value: object) -> int:
    if _word(value) not in (f"{VERSION}", f"{VERSION}.0"):
        raise ValueError(f"this Olsen reads version {VERSION}; write that, or upgrade Olsen")
    return VERSION


def _robot(value: object) -> RobotLevel:
    if _word(value) in _YES + _NO:
        return RobotLevel.EASY if _boolean(value) else RobotLevel.NONE
    return RobotLevel(str(_one_of(*RobotLevel)(value)))


def _draw_limit(value: object) -> object:
    try:
        return NO_LIMIT if _word(value) == NO_LIMIT else _number(1, 10)(value)
    except ValueError as error:
        raise ValueError(f'{error}, or "{NO_LIMIT}"') from None


def _choice(name: str, cure: str) -> Reader:
    def read(value: object) -> object:
        try:
            return choice_of(name, value)
        except RankTaken:
            raise ValueError(f"the eight has its own job ({cure})") from None
        except ValueError:
            raise ValueError(cure) from None

    return read


def _rule(name: str) -> Reader:
    choices = CHOICES[name]
    if name in JOBS:
        return _choice(name, 'use "none", or a rank such as 2, "knekt", "dame", "konge" or "ess"')
    if name == "match":
        return _choice(name, "use 0 for no match, or a whole number from 2 to 10")
    if name == "draw_limit":
        return _draw_limit
    if isinstance(choices[0], bool):
        return _boolean
    if isinstance(choices[0], int):
        return _number(choices[0], int(choices[-1]))
    return _one_of(*map(str, choices))


SECTIONS: dict[str, dict[str, Reader]] = {
    "": {
        "version": _version,
        "names": _names,
        "volume": _number(1, 10),
        "talk": _one_of(*Talk),
        "say_turns": _boolean,
        "robot": _robot,
    },
    "rules": {name: _rule(name) for name in CHOICES},
    "sound": {"input": _text, "output": _text, "voice": _one_of("auto", "piper", "espeak")},
    "hearing": {
        "second_opinion": _one_of("auto", "on", "off"),
        "vosk_model": _folder,
        "models_dir": _folder,
    },
    PRONUNCIATIONS: {},
    "panel": {
        "fitted": _boolean,
        "button_pin": _pin,
        "buzzer_pin": _pin,
        "light_pin": _pin,
        "buzzer": _one_of("active", "passive"),
        "button_active_low": _boolean,
        "buzzer_active_low": _boolean,
        "light_active_low": _boolean,
        "long_press_seconds": _number(0, 60, whole=False),
        "stuck_seconds": _number(1, 120, whole=False),
    },
    "view": {"host": _host, "port": _number(0, 65535)},
}
