"""Putting the referee right in one sentence."""

from dataclasses import replace

from companion.events import remarks as r
from companion.events.records import Decision
from companion.referee import answers, counts, enquiries, phases, play, suits
from companion.referee.announcements import Drawing, Laying
from companion.referee.session import KNOCK_QUESTIONS, Session, Topic, Wait
from companion.rules import legality, moves
from companion.rules.cards import Card, Rank, Suit
from companion.rules.counting import LARGEST_HAND
from companion.rules.game import Game

_MOVES = (Decision.LAY, Decision.DRAW, Decision.PASS)
_SEQUELS = (Decision.CALL, Decision.SUIT, Decision.OUT)  # they go with the move before them
_ANSWERED_BY_NO = (
    Topic.NEW_GAME,
    Topic.END_GAME,
    Topic.PENALTY,
    Topic.CLAIMED_OUT,
    *KNOCK_QUESTIONS,
)


def undo(s: Session) -> None:
    if s.setup:
        phases.leave_setup(s)
        return
    is_undecided = s.topic in (Topic.OBJECTION, Topic.NEW_GAME, Topic.END_GAME)
    if not is_undecided and len(s.steps) == 1:
        s.tell(r.Fixed.NOTHING_TO_UNDO)
        return
    was_penalty = not is_undecided and s.steps[-1].decision is Decision.PENALTY
    if not is_undecided:
        s.pop()
    s.drop_loose_ends()
    s.tick()
    if was_penalty:
        s.tell(r.Fixed.PENALTY_TAKEN_BACK)
    else:
        s.chat(r.Fixed.UNDONE, *enquiries.position(s))


def correct(s: Session, move: Laying | Drawing) -> None:
    """Takes this move instead of the last one, with that one's call and suit."""
    if s.topic in _ANSWERED_BY_NO:
        answers.no(s)
    elif s.held and s.topic is Topic.OBJECTION:
        move = _inherit(move, s.held) if isinstance(s.held, Laying) else move
        s.drop_loose_ends()
    elif isinstance(move, Laying) and not move.cards and move.twist and _can_retwist(s):
        suits.name(s, move.twist)
        return
    elif (depth := _last_move(s)) is not None:
        move = _inherit(move, _as_it_was_taken(s, depth))
        while len(s.steps) > depth:
            s.pop()
        s.drop_loose_ends()
    elif isinstance(move, Laying) and move.cards:
        set_top(s, move.cards[-1])
        return
    if s.game.over:
        return
    if isinstance(move, Laying):
        play.lay(s, move)
    else:
        play.draw(s, move)


def set_top(s: Session, card: Card) -> None:
    game = s.game
    if card.rank is not Rank.EIGHT or not game.layers:
        suit = card.suit
    elif game.top.rank is Rank.EIGHT:
        suit = game.suit
    else:
        suit = card.suit if legality.eights_are_plain(game, s.rules) else None
    _repair(s, moves.replace_top(game, card, suit), Decision.TOP)
    suits.ask_if_unknown(s)


def set_suit(s: Session, suit: Suit) -> None:
    if s.wants_suit and not s.held:
        suits.name(s, suit)
    else:
        _repair(s, moves.name_suit(s.game, suit))


def set_turn(s: Session, player: int) -> None:
    if _is_playing(s, player):
        _repair(s, moves.give_turn(s.game, player))


def set_count(s: Session, player: int, count: int) -> None:
    if not 0 <= count <= LARGEST_HAND:
        s.tell(r.Fixed.NUMBER_OUT_OF_RANGE)
    elif _is_seated(s, player):
        was_in = player in s.game.active
        _repair(s, moves.state_count(s.game, player, count, s.rules))
        if was_in and count == 0:
            counts.announce(s, r.IsOut(player))
        elif not was_in and count > 0:
            s.chat(r.StillIn(player))


def leave(s: Session, player: int) -> None:
    if _is_playing(s, player):
        _repair(s, moves.leave(s.game, player, s.rules), Decision.LEAVE)
        counts.announce(s, r.HasLeft(player))


def _repair(s: Session, game: Game, decision: Decision = Decision.REPAIR) -> None:
    s.release(Wait.NEWS)
    s.cancel(Wait.QUESTION)
    s.held = s.awaited = None
    s.active_at = s.now
    if game != s.game:
        s.push(decision, game)
    s.tick()


def _is_seated(s: Session, player: int) -> bool:
    if player not in s.game.seats:
        s.tell(r.NoSuchPlayer(len(s.game.seats)))
    return player in s.game.seats


def _is_playing(s: Session, player: int) -> bool:
    if _is_seated(s, player) and player not in s.game.active:
        s.tell(r.IsOut(player) if player in s.game.out else r.HasLeft(player))
    return player in s.game.active


def _can_retwist(s: Session) -> bool:
    is_eight = s.game.top.rank is Rank.EIGHT and not suits.top_is_plain_eight(s)
    return s.game.just_laid and is_eight


def _last_move(s: Session) -> int | None:
    depth = len(s.steps) - 1
    while s.steps[depth].decision in _SEQUELS:
        depth -= 1
    return depth if s.steps[depth].decision in _MOVES else None


def _as_it_was_taken(s: Session, depth: int) -> Laying:
    """The suit and the call that went with the move at this depth."""
    if s.steps[depth].decision is not Decision.LAY:
        return Laying()
    hand = s.game.hand(s.steps[depth - 1].game.turn)
    words = "olsen" if s.rules.call == "either" else s.rules.call
    twist = s.game.suit if suits.is_twisted(s) else None
    return Laying(twist=twist, calls=(words,) if hand.called else ())


def _inherit(move: Laying | Drawing, old: Laying) -> Laying | Drawing:
    if isinstance(move, Drawing):
        return move
    twist = move.twist or (old.twist if move.is_eight else None)
    return replace(move, twist=twist, calls=move.calls + old.calls)
