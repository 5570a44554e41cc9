"""Choosing one reading: by how it sounded, and by how likely the game makes it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import log
from operator import itemgetter

from companion.events.inputs import Reading
from companion.events.moves import Laying
from companion.referee import play
from companion.referee.announcements import Correction, moves_of
from companion.referee.readings import only_card
from companion.referee.state import State
from companion.rules.cards import DECK

# The most nats of sound that the game may outweigh, so that a clearly spoken misfit is a foul.
MOST_PULL = 3.25
# The same for an awaited answer, against a bare word that sounds like it.
ANSWER_PULL = 2.0
# Two cards that end up closer than this are a toss-up. A tick would hide a wrong guess, where
# silence gets the card said again.
TOSS_UP = log(2)
# Of the cards that are announced, those that are fouls, and those that only seem so because the
# top card was misheard. Cards that go unsaid are the belief's to allow for.
FOULS = 0.03
WRONG_TOP = 0.01
# The odds of a card beside any that fits: one that is in the pile already, the top card named
# again, and one that insists on a misfit or plays on from it.
LAID_ALREADY = 0.15
SAID_AGAIN = 0.3
AFTER_A_MISFIT = 0.4

_A_CARD_THAT_FITS = 1 / 18
_A_MISFIT = (FOULS + WRONG_TOP) / (len(DECK) - 18)


def choose(
    state: State, readings: Sequence[Reading], counts: Callable[[Reading], bool]
) -> Reading | None:
    """None for a toss-up. A bare word never becomes a move, nor a card a command.

    `counts` tells that a reading is no table talk.
    """
    best = readings[0]
    if best.is_bare_answer:
        close = [
            one for one in readings if one.is_bare_answer and one.doubt - best.doubt < ANSWER_PULL
        ]
        return next(filter(counts, close), best) if len(close) > 1 else best
    if len(readings) == 1 or state.setup or (chance := _chance(state, best)) is None:
        return best
    close = [one for one in readings[1:] if one.doubt - best.doubt < MOST_PULL]
    chances = [(best, chance), *((one, p) for one in close if (p := _chance(state, one)))]
    likeliest = max(p for _, p in chances)
    costs = [(one.doubt + min(log(likeliest / p), MOST_PULL), one) for one, p in chances]
    least, chosen = min(costs, key=itemgetter(0))
    cards = {only_card(one) for cost, one in costs if cost - least < TOSS_UP}
    return None if sum(bool(card and card.suit) for card in cards) > 1 else chosen


def _chance(state: State, reading: Reading) -> float | None:
    """That the reading's first card would be announced now. None if it begins with no card."""
    match moves_of(reading.meanings):
        case [Laying(cards=cards) as laying, *_] if cards:
            return _chance_of(state, laying)
        case [Correction(Laying(cards=cards) as laying), *_] if cards:
            link = None if state.held else state.history.last_lay_by_a_person
            before = link.before if link else state.history
            return _chance_of(replace(state, steps=before, held=()), laying)
    return None


def _chance_of(state: State, laying: Laying) -> float:
    laying = play.in_full(state, laying)
    if play.names_the_top(state, laying):
        return SAID_AGAIN * _A_CARD_THAT_FITS
    card, chance = laying.cards[0], _A_MISFIT
    if not (laying.is_eight and not play.fits(state, laying)):
        chance += (1 - FOULS - WRONG_TOP) * state.belief.chance_of_laying(card)
    if (held := play.held_laying(state)) and play.fits(state, laying, on=held):
        chance = max(chance, AFTER_A_MISFIT * _A_CARD_THAT_FITS)
    return chance * LAID_ALREADY if card.suit and card in state.position.pile else chance
