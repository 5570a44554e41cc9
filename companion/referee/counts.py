"""Calls and "ferdig" as evidence, and who is out."""

from dataclasses import replace

from companion.events import remarks as r
from companion.events.actions import Remark, Say, SayKind, Signal
from companion.events.records import Decision, tally_with
from companion.events.state import Talk
from companion.referee import knock, thresholds
from companion.referee.announcements import Laying
from companion.referee.session import KNOCK_QUESTIONS, NEVER, Session, Topic, Wait
from companion.rules import legality, moves
from companion.rules.cards import Rank
from companion.rules.counting import doubt_all, mark_call, with_certainty
from companion.rules.game import CallState, Certainty, Game, Hand

_OUT_QUESTIONS = (Topic.COUNTED_OUT, Topic.CLAIMED_OUT, Topic.DISPUTED_OUT, Topic.EIGHT_OUT)
_MOST_CARDS_TO_BE_BELIEVED = 2  # when their holder says "ferdig"


def after_laying(s: Session, player: int, before: Hand, laying: Laying, misfit: bool) -> None:
    ran_out = before.count <= len(laying.cards)
    if _has_call(s, laying) and not laying.out:
        s.amend(moves.call(s.game, player))
    elif laying.out:
        _take_claim(s, player, insisted=misfit, as_step=False)
    elif _lays_the_called_card(before, laying):
        _go_out(s, player, as_step=False)
        s.defer(Wait.NEWS, thresholds.BREATH_WAIT, *_news(s, r.IsOut(player)))
    elif ran_out and before.sure and not misfit:
        s.defer(Wait.QUESTION, thresholds.BREATH_WAIT, Say(SayKind.QUESTION, r.AskIfOut(player)))
        s.expect(Topic.COUNTED_OUT, player)


def worn(s: Session, after: Game) -> Game:
    """The game after a lay, whose player may have drawn in silence first."""
    player = s.game.turn
    has_slipped = any(not s.game.hand(p).sure for p in s.game.active)
    is_distrusted = has_slipped and len(s.steps) > thresholds.MOVES_BEFORE_DISTRUST
    if is_distrusted and s.game.hand(player).certainty is Certainty.COUNTED:
        return with_certainty(after, player, Certainty.UNSURE) if after.hand(player).sure else after
    return after


def ends_on_banned_eight(s: Session, game: Game, laying: Laying) -> bool:
    """A last card that was never called for passes: objecting would tell on its holder."""
    if s.rules.out_on_eight or not laying.is_eight:
        return False
    hand = game.hand(game.turn)
    empties = hand.called or (hand.sure and 1 < hand.count <= len(laying.cards))
    return laying.out or (empties and not _has_call(s, laying))


def call(s: Session, words: str, by: int | None = None) -> None:
    """It ticks whoever it goes to, so that the tick gives nothing away."""
    if not legality.is_call(s.rules, words):
        return
    if Signal.TICK not in s.actions:
        s.tick()
    if knock.retract_if_beaten(s):
        return
    if by is None and isinstance(s.held, Laying) and s.held.cards and not s.game.open_to_knock:
        s.held = replace(s.held, calls=(*s.held.calls, words))
        return
    player = by or _caller(s)
    if player is None:
        return
    knock.rule_if_too_late(s, player)
    comes_after_penalty = s.topic is Topic.PENALTY and not s.game.hand(player).open_to_knock
    if s.game.hand(player).laid and not comes_after_penalty:
        _take_call(s, player)


def can_still_call(s: Session) -> bool:
    """Whoever seemed to lay their last card may have drawn in silence."""
    player = s.game.last_layer
    if player is None or s.game.out[-1:] != (player,) or s.steps[-1].decision is not Decision.LAY:
        return False
    soon = s.spoken.began - s.laid.get(player, NEVER).ended <= thresholds.NEW_CALL
    return soon and s.steps[-2].game.hand(player).called


def maybe_call(s: Session) -> None:
    s.amend(mark_call(s.game, s.game.open_to_knock, CallState.MAYBE))


def claim_out(s: Session) -> None:
    if s.awaited and s.topic in _OUT_QUESTIONS:
        confirm_out(s, s.awaited.players[0])
    elif (player := s.game.last_layer) in s.game.active and player:
        _take_claim(s, player, insisted=False, as_step=True)
    else:
        s.release(Wait.NEWS)


def confirm_out(s: Session, player: int) -> None:
    insisted, s.awaited = s.topic is Topic.EIGHT_OUT, None
    s.cancel(Wait.QUESTION)
    if player not in s.game.active:
        s.tick()
    elif insisted or not _object_to_last_eight(s, player):
        _declare_out(s, player, as_step=True)


def deny_out(s: Session, player: int) -> None:
    s.cancel(Wait.QUESTION)
    s.tick()
    if player in s.game.out:
        s.push(Decision.REPAIR, moves.bring_back(s.game, player, s.rules))
        s.tell(r.StillIn(player))
    elif s.game.hand(player).certainty is Certainty.GUESSED:
        s.amend(doubt_all(s.game))


def announce(s: Session, remark: Remark) -> None:
    """Says that someone is gone, and how the game ended if it did."""
    s.release(Wait.NEWS)
    s.emit(*_news(s, remark))


def _caller(s: Session) -> int | None:
    """An unsure count of one does not take a call that follows hard on someone else's card."""
    game, last = s.game, s.game.last_layer
    follows_card = s.spoken.began - s.laid.get(last or 0, NEVER).ended <= thresholds.CALL_GRACE
    exposed = (p for p in game.open_to_knock if game.hand(p).sure or not follows_card)
    return next(exposed, last)


def _has_call(s: Session, laying: Laying) -> bool:
    return any(legality.is_call(s.rules, words) for words in laying.calls)


def _lays_the_called_card(hand: Hand, laying: Laying) -> bool:
    return hand.called and hand.certainty is not Certainty.GUESSED and len(laying.cards) == 1


def _take_call(s: Session, player: int) -> None:
    game = s.game
    if player not in game.active:
        if not can_still_call(s):
            return
        game = moves.bring_back(game, player, s.rules)
        already_announced = not any(later.wait is Wait.NEWS for later in s.later)
        s.cancel(Wait.NEWS)
        if already_announced:
            s.tell(r.StillIn(player))
    if s.awaited and s.topic not in KNOCK_QUESTIONS and player in s.awaited.players:
        s.awaited = None
        s.cancel(Wait.QUESTION)
    if (called := moves.call(game, player)) != s.game:
        s.push(Decision.CALL, called)


def _take_claim(s: Session, player: int, insisted: bool, as_step: bool) -> None:
    hand = s.game.hand(player)
    if hand.laid is None or (hand.sure and hand.count > _MOST_CARDS_TO_BE_BELIEVED):
        s.ask(r.AskIfOut(player), Topic.CLAIMED_OUT, player)
    elif insisted or not _object_to_last_eight(s, player):
        _declare_out(s, player, as_step)


def _object_to_last_eight(s: Session, player: int) -> bool:
    laid = s.game.hand(player).laid
    if s.rules.out_on_eight or laid is None or laid.rank is not Rank.EIGHT:
        return False
    s.emit(Signal.FOUL, Say(SayKind.OBJECTION, r.Fixed.NO_OUT_ON_EIGHT))
    s.expect(Topic.EIGHT_OUT, player)
    return True


def _declare_out(s: Session, player: int, as_step: bool) -> None:
    contradicted = s.game.hand(player).certainty is not Certainty.GUESSED
    if as_step:
        s.tick()
    s.held = None
    _go_out(s, player, as_step)
    if contradicted:
        s.amend(doubt_all(s.game, but_stated=True))
    announce(s, r.IsOut(player))


def _go_out(s: Session, player: int, as_step: bool) -> None:
    game = moves.go_out(s.game, player, s.rules)
    if as_step:
        s.push(Decision.OUT, game)
    else:
        s.amend(game)
    s.expect(Topic.WENT_OUT, player)


def _news(s: Session, remark: Remark) -> list[Say]:
    remarks = [remark]
    if s.game.over:
        remarks.append(r.GameOver(s.game.out, s.game.olsen))
        if s.memory.evening and s.preferences.talk is not Talk.LITTLE:
            remarks.append(r.Tally(tally_with(s.memory.evening, [s.saved.result])))
    return [Say(SayKind.INFO, said) for said in remarks]
