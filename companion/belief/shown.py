"""The parts of a position that are a record of what was said, and not an estimate."""

from dataclasses import replace
from functools import partial

from companion.belief.voices import clearest_seat
from companion.events import observations as o
from companion.events.inputs import Source
from companion.events.observations import Evidence, Fate
from companion.events.position import Effects, Position
from companion.rules.cards import Card, Rank
from companion.rules.game import is_over, next_player
from companion.rules.house import HouseRules

Statement = o.TopIs | o.TurnIs | o.CountIs | o.Left


def as_heard(
    position: Position, seen: o.Observation, layer: int | None, speaker: int | None
) -> Position:
    match seen:
        case o.Laid(fate=Fate.TAKEN_BACK) | o.Drew(fate=Fate.TAKEN_BACK):
            return position
        case o.Laid(cards, suit, twisted):
            laid = replace(position, suit=suit, twisted=twisted, just_laid=True)
            if speaker and speaker == position.robot:
                pile = (*position.real_pile, cards[-1])
                return replace(laid, pile=pile, mover=speaker, robot_on_top=True)
            pile = (*position.real_pile, *cards)
            return replace(laid, pile=pile, layer=layer, mover=layer, robot_on_top=False)
        case o.Drew():
            return replace(position, just_laid=False, mover=speaker)
        case o.TopIs(card, suit, twisted):
            pile, just_laid = (*position.pile[:-1], card), position.just_laid or suit is None
            position = replace(
                position, robot_on_top=position.robot_on_top and card == position.top
            )
            return replace(position, pile=pile, suit=suit, twisted=twisted, just_laid=just_laid)
        case o.SuitIs(suit):
            top = position.top
            top = Card(suit, top.rank) if top.suit is None and top.rank is not Rank.EIGHT else top
            twisted = position.twisted or suit is not top.suit
            return replace(position, pile=(*position.pile[:-1], top), suit=suit, twisted=twisted)
        case o.TurnIs():
            return replace(position, just_laid=position.just_laid and position.suit is None)
        case o.Away(player):
            return replace(position, away=(*position.away, player))
        case o.Back(player):
            return replace(position, away=tuple(p for p in position.away if p != player))
    return position


def as_stated(position: Position, seen: Statement, rules: HouseRules) -> Position:
    """With that one thing changed."""
    position = as_heard(position, seen, None, None)
    if isinstance(seen, o.TopIs):
        return replace(position, effects=position.effects.on(seen.card, rules))
    player = seen.player
    if isinstance(seen, o.TurnIs) and player != position.turn:
        position = _handed_on(position, player)
    out, left = (tuple(p for p in gone if p != player) for gone in (position.out, position.left))
    count = max(position.hands[player - 1], 1)
    match seen:
        case o.TurnIs():
            drawn = position.drawn * (position.turn == player)
            position = replace(position, turn=player, drawn=drawn, turn_is_sure=True)
        case o.Left():
            count, left = 0, (*left, player)
        case o.CountIs(count=0) if player not in position.active:
            return position
        case o.CountIs(count=0):
            count, out = 0, (*out, player)
            position = replace(position, winner_is_sure=position.winner_is_sure or len(out) == 1)
        case o.CountIs(count=int(count)):
            pass
    hands = (*position.hands[: player - 1], count, *position.hands[player:])
    if position.over and player in position.active and count:
        return replace(position, hands=hands)
    stated = _played_on(replace(position, hands=hands, out=out, left=left), rules)
    return replace(stated, stopped=stated.over and isinstance(seen, o.Left))


def as_reversed(position: Position) -> Position:
    """A turn that has just been handed on went the wrong way too."""
    direction, gone = position.effects.direction, position.turnless
    after = partial(next_player, position.mover or position.turn, len(position.hands), gone)
    turn = after(-direction) if after(direction) == position.turn else position.turn
    return replace(position, turn=turn, effects=Effects(-direction, position.effects.owed))


def as_won(position: Position, out: tuple[int, ...], ends: bool, rules: HouseRules) -> Position:
    left = tuple(p for p in position.left if p not in out)
    out = out[: max(len(position.seats) - len(left) - 1, 1)]  # one is left with cards
    hands = tuple(0 if p in out + left else max(n, 1) for p, n in enumerate(position.hands, 1))
    won = _played_on(replace(position, hands=hands, out=out, left=left), rules)
    stopped = position.stopped and len(won.active) > 1
    return replace(won, over=won.over or ends, stopped=stopped, winner_is_sure=True)


def as_stopped(position: Position) -> Position:
    """Whoever went out first has won, if it is known who that was."""
    if not position.winner_is_sure:
        hands = tuple(n or int(p in position.out) for p, n in enumerate(position.hands, 1))
        position = replace(position, hands=hands, out=(), winner_is_sure=True)
    return replace(position, over=True, stopped=True)


def look_alike(one: Position, other: Position) -> bool:
    def looks(p: Position) -> object:
        return p.top, p.hands, p.out, p.left, p.over, p.over or (p.turn, p.effects.owed)

    return looks(one) == looks(other)


def is_sure_of_the_turn(before: Position, evidence: Evidence, after: Position) -> bool:
    """By what was heard alone. The chances bear the mark of every count, and would tell on one."""
    match evidence.observation:
        case _ if evidence.source is Source.ROBOT:
            return True
        case o.TurnIs():
            return True
        case o.Away() | o.Back():
            return before.turn_is_sure
        case o.Mumbled(maybe_move=True):
            return False
        case o.Laid(fate=fate) | o.Drew(fate=fate) if fate is not Fate.TAKEN_BACK:
            if voiced := clearest_seat(evidence.by_seat):
                return voiced == after.mover
            movers = (*before.may_move, before.effects.passed_by)
            is_in_step = after.mover in movers and fate is not Fate.EXCUSED
            return before.turn_is_sure and is_in_step
    return before.turn_is_sure and (after.turn == before.turn or before.turn not in after.active)


def _handed_on(position: Position, player: int) -> Position:
    """What was owed has been drawn if the turn has gone one on. Else it was this player's."""
    (direction, owed, *_), hands = position.effects, list(position.hands)
    if player == position.follower:
        hands[position.turn - 1] += min(owed, position.drawable)
        owed = 0
    return replace(position, hands=tuple(hands), effects=Effects(direction, owed))


def _played_on(position: Position, rules: HouseRules) -> Position:
    players, gone = len(position.hands), position.out + position.left
    if position.turn in gone:
        effects = Effects(position.effects.direction)
        position = replace(position, turn=position.follower, drawn=0, effects=effects)
    with_one = [p for p in position.seats if position.hands[p - 1] == 1]
    return replace(
        position,
        called=tuple(p for p in position.called if p in with_one),
        exposed=tuple(p for p in position.exposed if p in with_one),
        over=is_over(players, position.out, position.left, rules),
    )
