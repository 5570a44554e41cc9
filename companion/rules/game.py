"""The size of a game, the order of play, and when it ends. Players are numbered from 1."""

from collections.abc import Collection

from companion.rules.house import HouseRules

PLAYER_COUNTS = range(2, 7)
HAND_SIZES = range(5, 9)
LARGEST_HAND = 46  # leaves the top card, and one card for each of five others


def next_player(player: int, players: int, gone: Collection[int]) -> int:
    """The nearest to the left who is still in."""
    for step in range(players):
        if (seat := (player + step) % players + 1) not in gone:
            return seat
    return player


def is_over(players: int, out: Collection[int], left: Collection[int], rules: HouseRules) -> bool:
    return players - len(out) - len(left) < 2 or (rules.ends == "first-out" and bool(out))


def draws_before_a_pass(drawn: int, stock: int, discards: int, rules: HouseRules) -> int:
    """Up to the limit, unless the player has drawn the last of the stock and left it at that."""
    if drawn and not stock:
        return 0
    return max(min(rules.draw_limit - drawn, stock + discards), 0)
