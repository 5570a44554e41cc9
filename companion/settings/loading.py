"""A settings file to Settings, or to one message that lists its mistakes."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from companion.base.errors import BadInput
from companion.base.text import decode
from companion.events.state import Preferences, Talk
from companion.language import lexicon
from companion.language.names import unusable
from companion.language.spelling import words_of
from companion.rules.house import JOBS, HouseRules
from companion.settings.keys import PRONUNCIATIONS, SECTIONS, nearest, pronunciation
from companion.settings.model import PanelSettings, Settings
from companion.settings.syntax import Entry, Mistake, entries

FILE_NAME = "settings.toml"
SYSTEM_FOLDER = Path("/etc/olsen")
LARGEST_FILE = 64 * 1024
MOST_MISTAKES_SHOWN = 5

_THIS_MACHINE = "127.0.0.1"
_MAY_NAME_A_HOST = re.compile(r"^[^#\n]*(host|\d\.\d+\.\d|::)", re.IGNORECASE | re.MULTILINE)
_HOME_OF = {key: section for section, keys in SECTIONS.items() for key in keys}


class SettingsError(BadInput):
    """`fallback` is for a service that must start anyway: every value that could be read."""

    def __init__(self, message: str, fallback: Settings | None = None) -> None:
        super().__init__(message)
        self.fallback = fallback or Settings(view_host=_THIS_MACHINE)


def default_path() -> Path | None:
    """The user's own file, else the installed service's."""
    for path in (user_config_path("olsen") / FILE_NAME, SYSTEM_FOLDER / FILE_NAME):
        if os.path.lexists(path):
            return path
    return None


def load(path: Path | None) -> Settings:
    path = path or default_path()
    if path is None:
        return Settings()
    found, text = _Found(), _read(path)
    for entry in entries(text):
        found.add(entry)
    settings = _settings(found.values, path.absolute().parent)
    clashes = list(_wiring_clashes(settings.panel, found.lines))
    if mistakes := sorted(found.mistakes + clashes, key=lambda mistake: mistake.line):
        lines = [f"{path}, line {m.line}: {m}" for m in mistakes[:MOST_MISTAKES_SHOWN]]
        if clashes:
            settings = replace(settings, panel=PanelSettings())
        if "host" not in found.values["view"] and _MAY_NAME_A_HOST.search(text):
            settings = replace(settings, view_host=_THIS_MACHINE)  # a typo must open no network
        raise SettingsError("\n".join(lines), settings)
    place = f"{path}, line {found.lines.get('names')}"
    warnings = [*_unusable_names(settings.preferences.names, place)]
    warnings += (
        f"{path}, line {found.lines[word]}: {why}" for word, why in _unused_words(settings)
    )
    return replace(settings, warnings=tuple(warnings))


def _unused_words(settings: Settings) -> Iterator[tuple[str, str]]:
    """A warning and no mistake, since such a name may be given at the table."""
    known = {*lexicon.entries(), *words_of(" ".join(settings.preferences.names))}
    for word in (word for word in settings.pronunciations if word not in known):
        hint = f"the nearest is {nearest(word, known)!r}"
        yield word, f"{word!r} is no word of the game, and no known name; {hint}."


def _unusable_names(names: Iterable[str], place: str) -> Iterator[str]:
    """A warning and no mistake, since the seat can still be called by its number."""
    for name in names:
        if why := unusable(name):
            yield f"{place}: {name!r} cannot be heard as a name: {why.english}. Choose another."


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise SettingsError(
            f"{path}: cannot read the settings ({error.strerror}); check the name and permissions"
        ) from None
    if len(data) > LARGEST_FILE:
        raise SettingsError(f"{path}: over {LARGEST_FILE // 1024} kB; is it the settings file?")
    try:
        text = decode(data, path)
    except BadInput as error:
        raise SettingsError(str(error)) from None
    if text.startswith("{\\rtf"):
        raise SettingsError(f"{path}: this is not plain text; save it as plain text, in UTF-8")
    return text


class _Found:
    """The good values and the mistakes of a file."""

    def __init__(self) -> None:
        self.values: dict[str, dict[str, Any]] = {section: {} for section in SECTIONS}
        self.lines: dict[str, int] = {}
        self.mistakes: list[Mistake] = []

    def add(self, entry: Entry | Mistake) -> None:
        if isinstance(entry, Mistake):
            self.mistakes.append(entry)
        elif entry.key is None and entry.section not in SECTIONS:
            self.mistakes.append(Mistake(entry.line, _unknown_section(entry.section)))
        elif entry.key is not None and entry.section in SECTIONS:
            try:
                self._take(entry, entry.key)
            except ValueError as error:
                self.mistakes.append(Mistake(entry.line, str(error)))

    def _take(self, entry: Entry, key: str) -> None:
        if entry.section == PRONUNCIATIONS:
            key = _one_word(key)
        elif key not in SECTIONS[entry.section]:
            raise ValueError(_unknown_key(key, entry.section))
        try:
            value = SECTIONS[entry.section].get(key, pronunciation)(entry.value)
        except ValueError as error:
            shown = json.dumps(entry.value, ensure_ascii=False, default=str)[:80]
            raise ValueError(f"{key} cannot be {shown}; {error}") from None
        if key in JOBS:
            HouseRules().with_rules(self.values["rules"]).with_rule(key, value)  # one job a rank
        if self.values[entry.section].setdefault(key, value) != value:
            raise ValueError(f"{key} is also set on line {self.lines[key]}; remove one of them")
        self.lines.setdefault(key, entry.line)


def _one_word(key: str) -> str:
    if key in _HOME_OF:
        raise ValueError(_unknown_key(key, PRONUNCIATIONS))
    if len(words := words_of(key)) != 1:
        raise ValueError(
            f'{key[:60]!r} is not one word; give each word a line, as "knekt" = "kneːgt"'
        )
    return words[0]


def _place(section: str) -> str:
    return f"under [{section}]" if section else "at the top of the file, before any [heading]"


def _unknown_section(section: str) -> str:
    if section in _HOME_OF:
        return f"{section} is no heading; write {section} = ... {_place(_HOME_OF[section])}"
    closest = nearest(section, filter(None, SECTIONS))
    return f"there is no heading [{section[:60]}]; the nearest is [{closest}]"


def _unknown_key(key: str, section: str) -> str:
    if key in _HOME_OF:
        return f"{key} is in the wrong place; move it to stand {_place(_HOME_OF[key])}"
    if key and key in SECTIONS:
        return f"{key} is a heading; write [{key}] on a line of its own"
    closest = nearest(key, _HOME_OF)
    where = "" if _HOME_OF[closest] == section else f", {_place(_HOME_OF[closest])}"
    return f"there is no setting {key[:60]!r}; the nearest is {closest!r}{where}"


def _settings(values: dict[str, dict[str, Any]], folder: Path) -> Settings:
    top = {key: value for key, value in values[""].items() if key != "version"}
    preferences = Preferences(rules=HouseRules().with_rules(values["rules"]), **top)
    hearing: dict[str, Any] = {
        key: folder / value if isinstance(value, Path) else value
        for key, value in values["hearing"].items()
        if value is not None
    }
    return Settings(
        preferences=replace(preferences, talk=Talk(preferences.talk)),
        panel=PanelSettings(**values["panel"]),
        pronunciations=values[PRONUNCIATIONS],
        **values["sound"],
        **hearing,
        **{f"view_{key}": value for key, value in values["view"].items()},
    )


def _wiring_clashes(panel: PanelSettings, lines: dict[str, int]) -> Iterator[Mistake]:
    def last_line(*keys: str) -> int:
        return max(lines.get(key, 0) for key in keys)

    for one, other in combinations(("button_pin", "buzzer_pin", "light_pin"), 2):
        if (pin := getattr(panel, one)) == getattr(panel, other):
            cause = f"{one} and {other} are both {pin}; give each a pin of its own"
            yield Mistake(last_line(one, other), cause)
    if panel.stuck_seconds <= panel.long_press_seconds:
        cause = f"stuck_seconds ({panel.stuck_seconds:g}) must be more than long_press_seconds"
        yield Mistake(last_line("stuck_seconds", "long_press_seconds"), cause)
