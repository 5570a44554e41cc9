"""Laying, drawing and passing; objections, and what follows them."""

from dataclasses import replace

from companion.events import remarks as r
from companion.events.actions import Remark, Say, SayKind, Signal
from companion.events.records import Decision
from companion.events.state import Talk
from companion.referee import counts, suits, thresholds
from companion.referee.announcements import Drawing, Laying
from companion.referee.session import Session, Topic, Wait
from companion.rules import legality, moves
from companion.rules.cards import Card, Rank
from companion.rules.counting import doubt_all, doubt_turn
from companion.rules.game import Game
from companion.rules.legality import Foul

_REASONS = {
    Foul.FIRST_ROUND_EIGHT: r.Fixed.NO_FIRST_ROUND_TWIST,
    Foul.SEVERAL_OF_A_RANK: r.Fixed.ONE_CARD_AT_A_TIME,
    Foul.OUT_ON_EIGHT: r.Fixed.NO_OUT_ON_EIGHT,
}


def lay(s: Session, laying: Laying) -> None:
    if not laying.cards:
        _twist(s, laying)
    elif isinstance(s.held, Laying) and _says_again(laying, s.held):
        s.held = _with_rest(s.held, laying)
        insist(s)
    elif _names_the_top(s.game, laying):
        _add_to_the_top(s, laying)
    elif laying.cards[0] == s.game.top and laying.cards[0].suit:
        _lay_more(s, laying)
    else:
        judge(s, laying)


def judge(s: Session, laying: Laying) -> None:
    foul = _foul(s, s.game, laying)
    if foul and fits_the_held(s, s.game, laying):
        _accept_held(s)
        if s.game.over:  # but the table is playing on
            s.drop_loose_ends()
            s.amend(moves.bring_back(s.game, s.game.out[-1], s.rules))
        foul = None
    if foul:
        _object(s, laying, foul)
    else:
        s.tick()
        _accept_laying(s, laying)


def draw(s: Session, drawing: Drawing) -> None:
    if not legality.draw_foul(s.game, s.rules, drawing.count):
        s.tick()
        _accept_drawing(s, drawing)
    elif s.held == drawing:
        insist(s)
    else:
        _object(s, drawing, Foul.TOO_MANY_DRAWS)


def insist(s: Session) -> None:
    s.tick()
    _accept_held(s)


def fits(s: Session, game: Game, laying: Laying) -> bool:
    return not laying.cards or not legality.lay_foul(game, s.rules, laying.cards, laying.twist)


def fits_the_held(s: Session, game: Game, laying: Laying) -> bool:
    return isinstance(s.held, Laying) and not _foul(s, _after(s, game, s.held), laying)


def _foul(s: Session, game: Game, laying: Laying) -> Foul | None:
    foul = legality.lay_foul(game, s.rules, laying.cards, laying.twist)
    return foul or (Foul.OUT_ON_EIGHT if counts.ends_on_banned_eight(s, game, laying) else None)


def _after(s: Session, game: Game, laying: Laying) -> Game:
    if not laying.cards:
        return moves.name_suit(game, laying.twist) if laying.twist else game
    suit = legality.suit_after(game, s.rules, laying.cards, laying.twist)
    return moves.lay(game, laying.cards, suit)


def _says_again(laying: Laying, held: Laying) -> bool:
    return laying.cards == held.cards or (
        laying.cards == held.cards[-1:] and held.cards[0].rank is not Rank.EIGHT
    )


def _with_rest(laying: Laying, rest: Laying) -> Laying:
    laying = replace(laying, calls=laying.calls + rest.calls, out=laying.out or rest.out)
    return laying.with_suit(rest.twist) if laying.cards else laying


def _names_the_top(game: Game, laying: Laying) -> bool:
    cards = laying.cards
    if game.pile[-len(cards) :] == cards:
        # "To femmere" on "to femmere" may be the other two, and "åtter" on "åtter" a new one.
        return cards[-1].suit is not None or 2 * len(cards) > 4
    answers_which = game.just_laid and game.suit is None and not laying.is_eight
    return answers_which and len(cards) == 1 and game.top == Card(None, cards[0].rank)


def _add_to_the_top(s: Session, laying: Laying) -> None:
    """No move, but its suit, its call or its "ferdig" may be news."""
    suit = laying.twist if s.game.top.rank is Rank.EIGHT else None
    if s.wants_suit and laying.cards and not laying.is_eight:
        suit = laying.cards[-1].suit
    if s.wants_suit and not laying.cards:
        suit = laying.twist
    if suit and suit is not s.game.suit:
        if suits.top_is_plain_eight(s):
            _object(s, Laying(twist=suit), Foul.FIRST_ROUND_EIGHT)
        else:
            suits.name(s, suit)
    for words in laying.calls[:1]:
        counts.call(s, words, by=s.game.last_layer)
    if laying.out:
        counts.claim_out(s)


def _lay_more(s: Session, laying: Laying) -> None:
    """The same player has more to lay: "spar fire", and then "spar fire og ruter fire"."""
    if s.steps[-1].decision is Decision.LAY and len(s.game.pile) == len(s.steps[-2].game.pile) + 1:
        s.pop()
        s.drop_loose_ends()
        judge(s, laying)
    else:
        judge(s, replace(laying, cards=laying.cards[1:]))


def _twist(s: Session, laying: Laying) -> None:
    held = s.held
    if isinstance(held, Laying) and held.claims(laying.twist):
        s.held = _with_rest(held, laying)
    elif isinstance(held, Laying) and held == Laying(twist=laying.twist):
        insist(s)
    elif suits.belongs_to_the_top(s, laying.twist):
        _add_to_the_top(s, laying)
    elif legality.eights_are_plain(s.game, s.rules):
        lay(s, replace(laying, cards=(Card(laying.twist, s.game.top.rank),), twist=None))
    else:
        judge(s, replace(laying, cards=(Card(None, Rank.EIGHT),)))


def _object(s: Session, move: Laying | Drawing, foul: Foul) -> None:
    _play_on(s)
    s.held, s.active_at = move, s.now
    s.expect(Topic.OBJECTION)
    objection = (Signal.FOUL, Say(SayKind.OBJECTION, _reason(s, move, foul)))
    if foul is Foul.OUT_ON_EIGHT:  # a call in the same breath would show that it is not the last
        s.defer(Wait.QUESTION, thresholds.BREATH_WAIT, *objection)
    else:
        s.emit(*objection)


def _reason(s: Session, move: Laying | Drawing, foul: Foul) -> Remark:
    if isinstance(move, Drawing):
        return r.DrawLimit(s.rules.draw_limit)
    if foul is not Foul.MISFIT:
        return _REASONS[foul]
    if suits.is_twisted(s):
        return r.SuitInForce(s.game.suit, twisted=True)
    return r.Misfit(move.cards[0], s.game.top)


def _accept_held(s: Session) -> None:
    match s.held:
        case Drawing() as drawing:
            _accept_drawing(s, drawing, misfit=True)
        case Laying(cards=()) as twist:
            _play_on(s)
            s.push(Decision.SUIT, doubt_all(_after(s, s.game, twist)))
        case Laying() as laying:
            _accept_laying(s, laying, misfit=True)


def _accept_laying(s: Session, laying: Laying, misfit: bool = False) -> None:
    _play_on(s)
    player, before = s.game.turn, s.game.hand(s.game.turn)
    game = counts.worn(s, _after(s, s.game, laying))
    s.push(Decision.LAY, doubt_turn(game) if misfit else game)
    s.laid = {**s.laid, player: s.spoken}
    s.moved_at = s.spoken.began
    if s.preferences.talk is Talk.EVERY_CARD:
        s.tell(r.Echo(game.top.rank, game.top.suit, len(laying.cards), laying.twist))
    counts.after_laying(s, player, before, laying, misfit)
    suits.ask_if_unknown(s)


def _accept_drawing(s: Session, drawing: Drawing, misfit: bool = False) -> None:
    _play_on(s)
    game = moves.draw(s.game, drawing.count)
    if drawing.passes:
        game = moves.pass_turn(game, s.rules)
    s.push(Decision.PASS if drawing.passes else Decision.DRAW, doubt_all(game) if misfit else game)
    s.moved_at = s.spoken.began


def _play_on(s: Session) -> None:
    """Any question can be ignored by playing on."""
    if s.topic is Topic.COUNTED_OUT:
        s.amend(doubt_all(s.game))
    s.release(Wait.NEWS)
    s.drop_loose_ends()
