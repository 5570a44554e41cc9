"""What a move does, whether or not it was legal."""

from collections.abc import Sequence
from dataclasses import replace

from companion.rules.cards import Card, Rank, Suit
from companion.rules.counting import doubt_all, resize, with_certainty
from companion.rules.game import CallState, Certainty, Game, Hand
from companion.rules.house import HouseRules


def lay(game: Game, cards: Sequence[Card], suit: Suit | None) -> Game:
    """A hand keeps one card until `go_out`: a count of zero alone proves nothing."""
    player, hand = game.turn, game.hand(game.turn)
    if hand.count <= len(cards):
        game = with_certainty(resize(game, player, len(cards) + 1), player, Certainty.GUESSED)
    game = _change_hand(game, player, game.hand(player).count - len(cards), laid=cards[-1])
    layers = (player, *(p for p in game.layers if p != player))
    game = replace(game, pile=(*game.pile, *cards), suit=suit, layers=layers, just_laid=True)
    return _end_turn(game)


def draw(game: Game, count: int) -> Game:
    game = _take(game, game.turn, count)
    return replace(game, drawn=game.drawn + count, just_laid=False)


def pass_turn(game: Game, rules: HouseRules) -> Game:
    """The player drew up to the limit, said or not."""
    unsaid = max(rules.draw_limit - game.drawn, 0)
    if game.stock >= unsaid:
        return _end_turn(draw(game, unsaid))
    # A short stock may or may not have been reshuffled. One who counted it down aloud did not.
    counted_down = game.drawn > 0 and game.stock == 0
    game = draw(game, 0 if counted_down else min(unsaid, _drawable(game)))
    return _end_turn(with_certainty(game, game.turn, Certainty.UNSURE))


def penalise(game: Game, player: int, rules: HouseRules) -> Game:
    """The player had one card, whatever the count said."""
    return _take(_settle_count(game, player, 1, Certainty.COUNTED), player, rules.knock_penalty)


def call(game: Game, player: int) -> Game:
    game = _settle_count(game, player, 1, Certainty.COUNTED)
    return game.with_hand(player, replace(game.hand(player), call=CallState.MADE))


def state_count(game: Game, player: int, count: int, rules: HouseRules) -> Game:
    """The table's word. It also brings back a player who was thought to be out."""
    if count == 0:
        return go_out(game, player, rules)
    if player not in game.active:
        game = bring_back(game, player, rules)
    if count > 1:
        game = game.with_hand(player, replace(game.hand(player), call=CallState.NONE))
    return _settle_count(game, player, count, Certainty.STATED)


def go_out(game: Game, player: int, rules: HouseRules) -> Game:
    if player not in game.active:
        return game
    return _without(replace(game, out=(*game.out, player)), player, rules)


def leave(game: Game, player: int, rules: HouseRules) -> Game:
    """The cards go under the stock, and the player gets no place."""
    return _without(replace(game, left=(*game.left, player)), player, rules)


def bring_back(game: Game, player: int, rules: HouseRules) -> Game:
    """The player was not out after all, and holds one card for all we know."""
    game = replace(
        game,
        out=tuple(p for p in game.out if p != player),
        left=tuple(p for p in game.left if p != player),
    )
    game = with_certainty(doubt_all(resize(game, player, 1)), player, Certainty.GUESSED)
    return replace(game, over=_is_over(game, rules))


def name_suit(game: Game, suit: Suit) -> Game:
    if game.top.suit is None and game.top.rank is not Rank.EIGHT:
        game = replace(game, pile=(*game.pile[:-1], Card(suit, game.top.rank)))
    return replace(game, suit=suit)


def replace_top(game: Game, card: Card, suit: Suit | None) -> Game:
    just_laid = game.just_laid or suit is None
    return replace(game, pile=(*game.pile[:-1], card), suit=suit, just_laid=just_laid)


def give_turn(game: Game, player: int) -> Game:
    if player == game.turn:
        return game
    under_way = any(hand.had_turn for hand in game.hands)
    is_ahead = (player - game.turn) % len(game.hands) <= len(game.hands) / 2
    while under_way and is_ahead and game.turn != player:
        game = _end_turn(game)  # those in between have played unheard
    return replace(game, turn=player, drawn=0, just_laid=game.just_laid and game.suit is None)


def stop(game: Game) -> Game:
    return replace(game, over=True, stopped=True)


def _drawable(game: Game) -> int:
    return game.stock + len(game.pile) - 1


def _take(game: Game, player: int, count: int) -> Game:
    if count == 0:
        return game
    if count > _drawable(game):
        game, count = doubt_all(game), _drawable(game)
    wanted = game.hand(player).count + count
    return _change_hand(resize(game, player, wanted), player, wanted, laid=None)


def _change_hand(game: Game, player: int, count: int, laid: Card | None) -> Game:
    hand = game.hand(player)
    certainty = Certainty.COUNTED if hand.sure else hand.certainty
    return game.with_hand(player, Hand(count, certainty, laid=laid, had_turn=hand.had_turn))


def _settle_count(game: Game, player: int, count: int, certainty: Certainty) -> Game:
    hand = game.hand(player)
    if hand.count != count or hand.certainty is Certainty.GUESSED:
        game = doubt_all(game, but_stated=True)
    return with_certainty(resize(game, player, count), player, certainty)


def _end_turn(game: Game) -> Game:
    game = game.with_hand(game.turn, replace(game.hand(game.turn), had_turn=True))
    return replace(game, turn=game.after(game.turn), drawn=0)


def _without(game: Game, player: int, rules: HouseRules) -> Game:
    game = _change_hand(resize(game, player, 0), player, 0, game.hand(player).laid)
    if game.turn == player:
        game = _end_turn(game)
    return replace(game, over=_is_over(game, rules))


def _is_over(game: Game, rules: HouseRules) -> bool:
    return len(game.active) < 2 or (rules.ends == "first-out" and bool(game.out))
