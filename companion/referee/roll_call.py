"""From "jeg heter Ingrid" to who sits where."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from companion.belief.voices import differ
from companion.events.memory import Introduction
from companion.events.results import person
from companion.rules.game import PLAYER_COUNTS

_ALIKE = 0.6  # Sigrid is as Ingrid by 0.67, and Per as Peder by 0.75


def seating(
    roll: Sequence[Introduction],
    at_the_table: Sequence[Introduction],
    typed: Sequence[str],
    players: int | None,
) -> list[Introduction]:
    """`at_the_table` played the last game tonight, and `players` is a number that was stated."""
    said = {person(one.name) for one in roll if one.name}
    stayers = [one for one in at_the_table if person(one.name) not in said]
    if len(roll) == 1 and at_the_table and players in (None, len(stayers) + 1):
        if len(stayers) < len(at_the_table):
            return [roll[0] if person(one.name) in said else one for one in at_the_table]
        if len(stayers) < max(PLAYER_COUNTS) and any(one.name for one in at_the_table):
            return [*stayers, *roll]  # a guest

    spelt = {person(name): name for name in typed if name}
    unclaimed = {seat: name for seat, name in enumerate(typed) if name and person(name) not in said}
    seated = []
    for seat, one in enumerate(roll):
        as_typed = unclaimed.get(seat, "") if may_be(one.name, unclaimed.get(seat, "")) else ""
        seated.append(Introduction(spelt.get(person(one.name)) or as_typed or one.name, one.voice))
    taken = {person(one.name) for one in seated}
    known = [one.name for one in at_the_table] or typed
    silent = [name for name in known if name and person(name) not in taken]
    missing = (players or 0) - len(seated)
    rest = silent if len(silent) == missing or (typed and not at_the_table) else []
    return seated + [Introduction(name) for name in [*rest, *[""] * missing][: max(missing, 0)]]


def may_be(heard: str, typed: str) -> bool:
    """A typed name stands in for one that was not made out, or that is much like it."""
    return not heard or SequenceMatcher(None, person(heard), person(typed)).ratio() >= _ALIKE


def is_repeated(one: Introduction, roll: Sequence[Introduction]) -> bool:
    """Said again for the device's sake, unless it comes in another voice."""
    return any(
        one.name and person(one.name) == person(other.name) and not differ(one.voice, other.voice)
        for other in roll
    )
