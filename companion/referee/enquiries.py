"""Answers to the table's questions. None of them gives away a count."""

from companion.events import remarks as r
from companion.events.actions import Remark
from companion.events.records import tally_with
from companion.referee import suits
from companion.referee.session import Session
from companion.rules.cards import Suit


def position(s: Session) -> tuple[Remark, ...]:
    if not s.in_mid_game:
        return (r.Fixed.NO_GAME,)
    return (r.OnTop(s.game.top, s.game.suit), r.Turn(s.game.turn))


def next_in_setup(s: Session) -> Remark:
    if s.setup is None or not s.setup.invited:
        return r.Fixed.HOW_TO_START
    if s.memory.players is None:
        return r.Fixed.HOW_MANY_PLAYERS
    if s.memory.cards is None:
        return r.Fixed.HOW_MANY_CARDS
    return r.Offer(s.memory.players, s.memory.cards)


def top(s: Session) -> None:
    s.tell(position(s)[0])


def turn(s: Session) -> None:
    s.tell(position(s)[-1])


def suit(s: Session) -> None:
    s.tell(r.SuitInForce(s.game.suit, suits.is_twisted(s)) if s.in_mid_game else r.Fixed.NO_GAME)


def laid(s: Session, of_suit: Suit) -> None:
    if not s.in_mid_game:
        s.tell(r.Fixed.NO_GAME)
    elif s.rules.coach:
        s.tell(r.LaidSoFar(of_suit, s.game.laid_of(of_suit)))
    else:
        s.tell(r.Fixed.NO_COACH)


def repeat(s: Session) -> None:
    s.tell(*(s.last_said or position(s)))


def give_help(s: Session) -> None:
    if s.resting:
        s.tell(r.Fixed.RESTING)
    else:
        s.tell(r.Fixed.HELP_IN_PLAY if s.in_mid_game else next_in_setup(s))


def rules(s: Session) -> None:
    s.active_at = s.now  # they take a while to hear
    s.tell(r.TheRules(s.rules))


def tally(s: Session) -> None:
    rows = tally_with(s.memory.evening, [s.saved.result])
    s.tell(r.Tally(rows) if rows else r.Fixed.NO_TALLY)
