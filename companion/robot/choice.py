"""The robot's next move. The same hand, table and seed give the same move."""

from collections.abc import Sequence
from random import Random

from companion.events.public import Public, RobotLevel
from companion.robot.counting import chances_of_lacking
from companion.robot.outlook import Outlook
from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import LARGEST_HAND
from companion.rules.moves import Move, legal_moves

_RIVAL_STUCK = 1.6  # the turns that it is worth to make the next player draw
# At the easy level it lays its worst card, and these are the chances that it does worse still.
_FORGETS = 1 / 3
_OVERLOOKS = 0.25  # a card that fits, with a small hand
_SMALL_HAND = 3


def choose(level: RobotLevel, hand: Sequence[Card], public: Public, seed: str) -> Move:
    hand = sorted(hand, key=str)  # the order of drawing is no reason for anything
    stock = LARGEST_HAND - len(hand)
    moves = legal_moves(hand, public.lead, public.rules, public.drawn, stock, discards=0)
    lays = [move for move in moves if move.cards]
    # A skip for which nobody is left is wasted, and tables differ on whose turn it leaves.
    wasted = [
        m for m in lays if m.cards[0].rank is public.rules.skip and m.cards[len(public.rivals) :]
    ]
    lays = [move for move in lays if move not in wasted or len(move.cards) == len(hand)]
    dice = _dice(public, seed)
    if level is RobotLevel.EASY:
        lays = [move for move in lays if len(move.cards) == 1]
        is_near_the_end = len(hand) <= _SMALL_HAND and not public.drawn
        if (is_near_the_end or public.lead.owed) and dice.random() < _OVERLOOKS:
            return next(move for move in moves if not move.cards)
    if len(lays) < 2:
        return (lays or moves)[0]
    dice.shuffle(lays)
    outlook = Outlook(hand, public.rules, len(public.rivals))
    lacking = {rival: chances_of_lacking(public, rival) for rival in set(public.rivals)}

    def turns_to_go(move: Move) -> float:
        if len(move.cards) == len(hand):
            return float("-inf")
        top = move.cards[-1]
        suit = move.twist or top.suit or Suit.SPADES
        follower = _follower(public, top.rank, len(move.cards))
        stuck = lacking[follower][suit] if follower else 0
        return outlook.after(move.cards, suit) - _RIVAL_STUCK * stuck / len(public.rivals)

    return (min if level is RobotLevel.HARD else max)(lays, key=turns_to_go)


def forgets_the_call(level: RobotLevel, public: Public, seed: str) -> bool:
    return level is RobotLevel.EASY and _dice(public, f"{seed} call").random() < _FORGETS


def _follower(public: Public, rank: Rank | None, count: int) -> int | None:
    """The rival who must follow suit after these cards."""
    job, order = public.rules.job_of(rank), (*public.rivals, None)
    if job == "reverse" and count % 2:
        return public.rivals[-1]
    return order[(count if job == "skip" else int(job == "draw_two")) % len(order)]


def _dice(public: Public, seed: str) -> Random:
    return Random(f"{seed} {sum(move.seat == public.seat for move in public.moves)}")
