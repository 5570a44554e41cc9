"""What the readings that were not chosen still tell."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp

from companion.events import meanings as m
from companion.events.inputs import Reading
from companion.events.moves import Laying
from companion.referee import thresholds
from companion.referee.announcements import Correction, moves_of
from companion.rules.cards import Card

_MOST_RIVALS = 3


def may_hide_a_call(readings: Sequence[Reading], chosen: Reading) -> bool:
    is_cut_short = chosen.meanings == (m.START_OF_A_CALL,)
    is_settled = _has_a_call(chosen) or m.Plain.OUT in chosen.meanings
    return is_cut_short or (not is_settled and may_be_a_call(readings))


def may_be_a_call(readings: Sequence[Reading]) -> bool:
    return any(map(_has_a_call, _within(readings, thresholds.EQUALLY_LIKELY)))


def rival_cards(readings: Sequence[Reading], chosen: Reading) -> tuple[tuple[Card, float], ...]:
    """What else a single card may have been by its sound, with the odds against the chosen one."""
    taken, rivals = only_card(chosen), dict[Card, float]()
    for one in _within(readings, thresholds.CARDS_ALIKE):
        if taken and (card := only_card(one)) and card != taken:
            rivals.setdefault(card, round(exp(chosen.doubt - one.doubt), 4))
    return tuple(rivals.items())[:_MOST_RIVALS]


def seats_in_doubt(readings: Sequence[Reading]) -> tuple[int, ...]:
    """If the readings differ only in whom they name, as "Ola" and "Olav" do."""
    said = about(readings[0].meanings, 0)
    seats = {
        meaning.player
        for one in _within(readings, thresholds.NAMES_ALIKE)
        if about(one.meanings, 0) == said
        for meaning in one.meanings
        if isinstance(meaning, m.AboutAPlayer) and meaning.player
    }
    return tuple(sorted(seats)) if len(seats) > 1 else ()


def about(meanings: tuple[m.Meaning, ...], player: int) -> tuple[m.Meaning, ...]:
    """The same, said of this player."""
    return tuple(
        replace(one, player=player) if isinstance(one, m.AboutAPlayer) else one for one in meanings
    )


def _within(readings: Sequence[Reading], nats: float) -> list[Reading]:
    return [one for one in readings if one.doubt - readings[0].doubt < nats]


def _has_a_call(reading: Reading) -> bool:
    return any(isinstance(meaning, m.Call) for meaning in reading.meanings)


def only_card(reading: Reading) -> Card | None:
    match moves_of(reading.meanings):
        case [Laying(cards=(card,)) | Correction(Laying(cards=(card,)))]:
            return card
    return None
