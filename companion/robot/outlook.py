"""How many more turns a hand needs, if the others lay at random in between."""

from collections.abc import Sequence
from functools import cache

from companion.rules.cards import Card, Rank, Suit
from companion.rules.house import HouseRules

_SUITS = range(len(Suit))
_SUIT_STAYS = 0.8  # from one of the robot's turns to its next, for each rival in between
_STUCK = 3.5  # the turns that it costs to have to draw
_A_CARD_ON = 1.5  # turns for each lay beyond the horizon
_AN_EIGHT_ON = 0.2
_DRAW_TWO_GAINS = 1.5
_MOST_HANDS = 130  # that are looked at for one choice


class Outlook:
    """Each part of the hand is a bit mask."""

    def __init__(self, hand: Sequence[Card], rules: HouseRules, rivals: int) -> None:
        self._hand, self._rules, self._rivals = hand, rules, rivals
        self._suits = [list(Suit).index(card.suit or Suit.SPADES) for card in hand]
        self._ranks = {
            rank: [at for at, card in enumerate(hand) if card.rank is rank]
            for rank in dict.fromkeys(card.rank for card in hand)
        }
        even = 1 / len(Suit)
        self._stays = even + (1 - even) * ((_SUIT_STAYS - even) / (1 - even)) ** rivals
        self._horizon = len(hand) if 2 ** len(hand) <= _MOST_HANDS else 2 if len(hand) < 10 else 1
        self._turns = cache(self._turns_by_suit)

    def after(self, laid: Sequence[Card], suit: Suit) -> float:
        """With these cards laid, and this suit left in force."""
        kept = sum(1 << at for at, card in enumerate(self._hand) if card not in laid)
        turns = self._turns(kept, self._horizon)[list(Suit).index(suit)]
        return turns - self._gain(laid[-1].rank, len(laid))

    def _gain(self, rank: Rank | None, count: int) -> float:
        """In turns that the rivals lose."""
        if rank is self._rules.skip:
            return min(count / self._rivals, 1)
        return _DRAW_TWO_GAINS * count / self._rivals if rank is self._rules.draw_two else 0

    def _turns_by_suit(self, kept: int, horizon: int) -> list[float]:
        """By the suit that the robot leaves in force."""
        if not kept:
            return [0.0 for _ in _SUITS]
        ranks = {rank: [at for at in ats if kept >> at & 1] for rank, ats in self._ranks.items()}
        ranks = {rank: ats for rank, ats in ranks.items() if ats}
        if horizon:
            by_lead = self._by_lead(kept, ranks, min(horizon - 1, kept.bit_count() - 1))
        else:
            by_lead = self._roughly(ranks)
        moves = (1 - self._stays) / (len(Suit) - 1)
        return [self._stays * turns + moves * (sum(by_lead) - turns) for turns in by_lead]

    def _by_lead(self, kept: int, ranks: dict[Rank | None, list[int]], horizon: int) -> list[float]:
        """By the suit that the robot has to follow."""
        starts: dict[int, float] = {}  # the turns needed, by the first card of the next lay
        for rank, ats in ranks.items():
            together = sum(1 << at for at in ats)
            for at in ats:
                alone = self._turns(kept & ~(1 << at), horizon)
                best = min(alone) if rank is Rank.EIGHT else alone[self._suits[at]]
                best -= self._gain(rank, 1)
                if len(ats) > 1 and self._rules.several_of_a_rank:
                    rest = self._turns(kept & ~together, horizon)
                    tops = [rest[self._suits[top]] for top in ats if top != at]
                    best = min(best, min(tops) - self._gain(rank, len(ats)))
                ends_on_eight = rank is Rank.EIGHT and kept == together
                starts[at] = 1 + best + _STUCK * (ends_on_eight and not self._rules.out_on_eight)
        drawing = _STUCK + min(starts.values())
        anyhow = min([drawing, *(starts[at] for at in ranks.get(Rank.EIGHT, ()))])
        by_rank = [min(starts[at] for at in ats) for ats in ranks.values()]
        by_lead = []
        for suit in _SUITS:
            best = min([anyhow, *(n for at, n in starts.items() if self._suits[at] == suit)])
            by_lead.append(best - sum(best - n for n in by_rank if n < best) / len(Rank))
        return by_lead

    def _roughly(self, ranks: dict[Rank | None, list[int]]) -> list[float]:
        plain = [ats for rank, ats in ranks.items() if rank is not Rank.EIGHT]
        lays = len(plain) if self._rules.several_of_a_rank else sum(map(len, plain))
        turns = _A_CARD_ON * lays + _AN_EIGHT_ON * len(ranks.get(Rank.EIGHT, ()))
        turns -= sum(self._gain(rank, len(ats)) for rank, ats in ranks.items())
        held = {self._suits[at] for ats in plain for at in ats}
        return [turns + _STUCK / 2 * (suit not in held) for suit in _SUITS]
