"""Changing a count, and how far it is trusted, without losing a card."""

from dataclasses import replace

from companion.rules.game import CallState, Certainty, Game

LARGEST_HAND = 46  # leaves the top card, and one card for each of five others


def resize(game: Game, player: int, count: int) -> Game:
    """Cards come from the stock, then the reshuffled pile, then hands that must be overcounted."""
    more = count - game.hand(player).count
    if more > game.stock:
        game = replace(game, stock=game.stock + len(game.pile) - 1, pile=game.pile[-1:])
    while more > game.stock:
        game = _shrink_largest_hand(game, spare=player)
    game = game.with_hand(player, replace(game.hand(player), count=count))
    return replace(game, stock=game.stock - more)


def with_certainty(game: Game, player: int, certainty: Certainty) -> Game:
    return game.with_hand(player, replace(game.hand(player), certainty=certainty))


def doubt_all(game: Game, but_stated: bool = False) -> Game:
    """`but_stated` lets the table state one count after another without each voiding the last."""
    for player in game.active:
        hand = game.hand(player)
        if hand.sure and not (but_stated and hand.certainty is Certainty.STATED):
            game = with_certainty(game, player, Certainty.UNSURE)
    return game


def doubt_turn(game: Game) -> Game:
    """A move was missed, so the next card from a caller's seat may be somebody else's."""
    for player in game.active:
        if game.hand(player).called:
            game = with_certainty(game, player, Certainty.GUESSED)
    return doubt_all(game)


def mark_call(game: Game, players: tuple[int, ...], call: CallState) -> Game:
    """A call that was made stays made."""
    for player in players:
        if not game.hand(player).called:
            game = game.with_hand(player, replace(game.hand(player), call=call))
    return game


def _shrink_largest_hand(game: Game, spare: int) -> Game:
    _, donor = max((game.hand(p).count, p) for p in game.seats if p != spare)
    hand = game.hand(donor)
    hand = replace(hand, count=hand.count - 1, certainty=Certainty.UNSURE)
    return replace(game.with_hand(donor, hand), stock=game.stock + 1)
