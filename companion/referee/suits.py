"""The suit in force: naming it, and asking for it."""

from companion.events import remarks as r
from companion.events.actions import Say, SayKind
from companion.events.records import Decision
from companion.referee import thresholds
from companion.referee.announcements import Laying
from companion.referee.session import NEVER, Session, Wait
from companion.rules import legality, moves
from companion.rules.cards import Rank, Suit


def name(s: Session, suit: Suit) -> None:
    s.cancel(Wait.SUIT)
    s.push(Decision.SUIT, moves.name_suit(s.game, suit))
    s.tick()


def is_awaited(s: Session) -> bool:
    return s.wants_suit or _held_without_suit(s) is not None


def answer(s: Session, suit: Suit) -> None:
    if held := _held_without_suit(s):
        s.held = held.with_suit(suit)
    else:
        name(s, suit)


def ask_if_unknown(s: Session) -> None:
    if not s.wants_suit:
        return
    if s.game.top.rank is Rank.EIGHT:
        s.defer(Wait.SUIT, thresholds.SUIT_WAIT, Say(SayKind.QUESTION, r.Fixed.WHICH_SUIT))
    else:
        s.defer(Wait.SUIT, thresholds.BREATH_WAIT, Say(SayKind.QUESTION, r.Fixed.WHICH_ON_TOP))


def belongs_to_the_top(s: Session, suit: Suit | None) -> bool:
    """Whether a lone "vrir til ruter" is about the card that was just laid."""
    game = s.game
    if not game.just_laid:
        return False
    if game.suit in (None, suit):
        return True
    since = s.spoken.began - s.laid.get(game.last_layer or 0, NEVER).ended
    return game.top.rank is Rank.EIGHT and since <= thresholds.RETWIST


def top_is_plain_eight(s: Session) -> bool:
    """It was turned up, or laid in the first round, so it names no suit."""
    if s.game.top.rank is not Rank.EIGHT or s.game.suit is None:
        return False
    for depth in range(len(s.steps) - 1, 0, -1):
        if s.steps[depth].decision is Decision.SUIT:
            return False
        if s.steps[depth].decision is Decision.LAY:
            was_first_round = legality.eights_are_plain(s.steps[depth - 1].game, s.rules)
            return was_first_round and s.game.top.suit in (None, s.game.suit)
    return s.game.top.suit is s.game.suit


def is_twisted(s: Session) -> bool:
    if s.game.top.rank is Rank.EIGHT:
        return not top_is_plain_eight(s)
    return s.game.suit is not s.game.top.suit


def _held_without_suit(s: Session) -> Laying | None:
    held = s.held
    return held if isinstance(held, Laying) and held.claims(None) and not held.twist else None
