"""Choosing among the ways in which one utterance may be understood."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import exp
from typing import Any

from companion.events import meanings as m
from companion.events.inputs import Reading
from companion.referee import thresholds
from companion.referee.announcements import Laying, moves_of
from companion.rules.cards import Card

_MOST_RIVALS = 3
_ABOUT_A_PLAYER = (
    m.BarePlayer,
    m.Won,
    m.IsOut,
    m.NotOut,
    m.Starts,
    m.Leaves,
    m.SetTurn,
    m.SetCount,
)


def choose(readings: Sequence[Reading], strain: Callable[[Reading], int]) -> Reading:
    """How well a reading sits with the game chooses only between those that sound alike."""
    best = readings[0]
    rivals = [
        one for one in _within(readings, thresholds.EQUALLY_LIKELY) if _may_stand_in(one, best)
    ]
    return min([best, *rivals], key=strain) if rivals else best


def may_hide_a_call(readings: Sequence[Reading], chosen: Reading) -> bool:
    close = [readings[0], *_within(readings, thresholds.EQUALLY_LIKELY)]
    is_cut_short = chosen.meanings == (m.START_OF_A_CALL,)
    return is_cut_short or (not _has(chosen, m.Call) and any(_has(one, m.Call) for one in close))


def rival_cards(readings: Sequence[Reading], chosen: Reading) -> tuple[tuple[Card, float], ...]:
    """What else a single card may have been, with the odds against the chosen one."""
    rivals: dict[Card, float] = {}
    for one in (readings[0], *_within(readings, thresholds.CARDS_ALIKE)):
        if (card := _only_card(one)) and card != _only_card(chosen):
            rivals.setdefault(
                card, round(exp(min(chosen.doubt - one.doubt, thresholds.EQUALLY_LIKELY)), 4)
            )
    return tuple(rivals.items())[:_MOST_RIVALS] if _only_card(chosen) else ()


def seats_in_doubt(readings: Sequence[Reading]) -> dict[int, Reading]:
    """By seat, if the readings differ only in whom they name, as "Ola" and "Olav" do."""
    best = readings[0]
    by_seat = {
        seat: one
        for one in reversed([best, *_within(readings, thresholds.NAMES_ALIKE)])
        if (seat := _player(one)) and _about_nobody(one) == _about_nobody(best)
    }
    return by_seat if len(by_seat) > 1 else {}


def _within(readings: Sequence[Reading], nats: float) -> list[Reading]:
    return [one for one in readings[1:] if one.doubt - readings[0].doubt < nats]


def _may_stand_in(rival: Reading, best: Reading) -> bool:
    """A bare word never becomes a move, nor a card a command."""
    if best.is_bare_answer:
        return rival.is_bare_answer
    return _has(best, m.Lay, m.LaySeveral) and _has(rival, m.Lay, m.LaySeveral)


def _has(reading: Reading, *kinds: type) -> bool:
    return any(isinstance(meaning, kinds) for meaning in reading.meanings)


def _only_card(reading: Reading) -> Card | None:
    match moves_of(reading.meanings):
        case [Laying(cards=(card,))]:
            return card
    return None


def _player(reading: Reading) -> int | None:
    return next((one.player for one in reading.meanings if isinstance(one, _ABOUT_A_PLAYER)), None)


def _about_nobody(reading: Reading) -> list[Any]:
    return [
        replace(one, player=0) if isinstance(one, _ABOUT_A_PLAYER) else one
        for one in reading.meanings
    ]
