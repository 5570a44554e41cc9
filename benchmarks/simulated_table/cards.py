"""The real cards on the table. It shares no logic with the rules that it is used to judge."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from companion.rules.cards import DECK, Card, Rank, Suit
from companion.rules.house import HouseRules


class Cards:
    def __init__(self, random: Random, players: int, each: int, rules: HouseRules) -> None:
        self._random, self.rules = random, rules
        self._stock = random.sample(DECK, len(DECK))
        self.hands = {p: [self._stock.pop() for _ in range(each)] for p in range(1, players + 1)}
        self.pile = [self._stock.pop()]
        self.suit = self.pile[-1].suit
        self.turn, self.owed, self._direction = 1, 0, 1
        self._have_played: set[int] = set()

    @property
    def holders(self) -> list[int]:
        return [player for player, hand in self.hands.items() if hand]

    @property
    def _first_round(self) -> bool:
        return self.turn not in self._have_played

    def choose(self, saves_eights: bool, lays_several: bool) -> list[Card]:
        hand = self.hands[self.turn]
        legal = [card for card in hand if self._is_legal(card)]
        plain = [card for card in legal if card.rank is not Rank.EIGHT]
        if not legal:
            return []
        first = self._random.choice(plain if plain and saves_eights else legal)
        more = [card for card in hand if card.rank is first.rank and card != first]
        return [first, *more] if lays_several and first in plain else [first]

    def misfit(self) -> Card | None:
        hand = self.hands[self.turn]
        return next((c for c in hand if not self._is_legal(c) and c.rank is not Rank.EIGHT), None)

    def _is_legal(self, card: Card) -> bool:
        if self.owed:
            return card.rank is self.rules.draw_two
        is_wild = card.rank is Rank.EIGHT and not self._first_round
        return is_wild or card.suit is self.suit or card.rank is self.pile[-1].rank

    def lay(self, cards: list[Card]) -> Suit | None:
        """Returns the suit that an eight twists to."""
        hand = self.hands[self.turn]
        for card in cards:
            hand.remove(card)
        self.pile += cards
        self.suit = cards[-1].suit
        if cards[-1].rank is not Rank.EIGHT or self._first_round:
            return None
        self.suit = Counter(card.suit for card in hand or cards).most_common(1)[0][0]
        return self.suit

    def draw(self, player: int) -> bool:
        if not self._stock:
            self._stock = self._random.sample(self.pile[:-1], len(self.pile) - 1)
            self.pile = self.pile[-1:]
        if not self._stock:
            return False
        self.hands[player].append(self._stock.pop())
        return True

    def end_turn(self, laid: Sequence[Card] = ()) -> None:
        ranks = [card.rank for card in laid]
        self.owed = self.owed + 2 * len(laid) if self.rules.draw_two in ranks else 0
        self._direction *= (-1) ** ranks.count(self.rules.reverse)
        others = [player for player in self.holders if player != self.turn]
        for _ in range(1 + min(ranks.count(self.rules.skip), len(others))):
            self._have_played.add(self.turn)
            self.turn = min(self.holders, key=self._steps_to)

    def _steps_to(self, player: int) -> int:
        return ((player - self.turn) * self._direction - 1) % len(self.hands)
