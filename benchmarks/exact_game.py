"""A game with every card known. It shares no logic with the rules that it is used to judge."""

from collections.abc import Sequence
from random import Random

from companion.rules.cards import DECK, Card, Rank, Suit
from companion.rules.house import HouseRules
from companion.rules.moves import DRAW, PASS, Move


class ExactGame:
    """Seat 1 begins. A move that breaks a rule raises an AssertionError."""

    def __init__(self, random: Random, players: int, each: int, rules: HouseRules) -> None:
        self._random, self.rules = random, rules
        self.stock = random.sample(DECK, len(DECK))  # drawn from the end
        self.hands = {p: [self.stock.pop() for _ in range(each)] for p in range(1, players + 1)}
        self.pile = [self.stock.pop()]
        self.top, self.suit = self.pile[-1], self.pile[-1].suit
        self.turn, self.direction, self.owed, self.drawn = 1, 1, 0, 0
        self.out: list[int] = []
        self.own_decks: dict[int, list[Card]] = {}  # a robot's, drawn from the front
        self._have_played: set[int] = set()

    def seat_robot(self, seat: int, deck: Sequence[Card]) -> None:
        each = len(self.hands[seat])
        self.stock[:0] = self.hands[seat]
        self.hands[seat], self.own_decks[seat] = list(deck[:each]), list(deck[each:])

    @property
    def holders(self) -> list[int]:
        return [player for player, hand in self.hands.items() if hand]

    @property
    def is_over(self) -> bool:
        return len(self.holders) < 2 or (bool(self.out) and self.rules.ends == "first-out")

    @property
    def first_round(self) -> bool:
        return self.turn not in self._have_played

    @property
    def eights_twist(self) -> bool:
        return self.rules.first_round_eights or not self.first_round

    @property
    def may_draw(self) -> bool:
        has_cards = self.turn in self.own_decks or len(self.stock) + len(self.pile) > 1
        return has_cards and self.drawn < self.rules.draw_limit

    @property
    def may_pass(self) -> bool:
        drew_the_last = self.drawn > 0 and not self.stock and self.turn not in self.own_decks
        return not self.owed and (drew_the_last or not self.may_draw)

    def may_lay(self, cards: Sequence[Card]) -> bool:
        hand, first = self.hands[self.turn], cards[0]
        if len(set(cards)) < len(cards) or any(
            c not in hand or c.rank != first.rank for c in cards
        ):
            return False
        if len(cards) > 1 and not self.rules.several_of_a_rank:
            return False
        if self.owed:
            return first.rank is self.rules.draw_two
        if first.rank is Rank.EIGHT and len(cards) == len(hand) and not self.rules.out_on_eight:
            return False
        is_wild = first.rank is Rank.EIGHT and self.eights_twist
        return is_wild or first.suit is self.suit or first.rank is self.top.rank

    def lay(self, cards: Sequence[Card], twist: Suit | None) -> None:
        assert self.may_lay(cards), cards
        assert bool(twist) == (cards[0].rank is Rank.EIGHT and self.eights_twist), (cards, twist)
        hand = self.hands[self.turn]
        self.own_decks.get(self.turn, self.pile).extend(
            [card for card in hand if card in cards] if self.turn in self.own_decks else cards
        )
        hand[:] = [card for card in hand if card not in cards]
        self.out += [] if hand else [self.turn]
        self.top, self.suit = cards[-1], twist or cards[-1].suit
        steps = 1
        for card in cards:
            self.owed += 2 * (card.rank is self.rules.draw_two)
            steps += card.rank is self.rules.skip
            self.direction *= -1 if card.rank is self.rules.reverse else 1
        for _ in range(min(steps, len(self.holders) + (not hand))):
            self._hand_on()

    def draw(self) -> int:
        """One card, or all that are owed. Returns how many there were."""
        if owed := self.owed:
            player, self.owed = self.turn, 0
            self._hand_on()
            return self.give(player, owed)
        assert self.may_draw
        self.drawn += 1
        return self.give(self.turn, 1)

    def pass_turn(self) -> None:
        assert self.may_pass
        self._hand_on()

    def give(self, player: int, count: int) -> int:
        hand, before = self.hands[player], len(self.hands[player])
        for _ in range(count):
            if player in self.own_decks:
                hand.append(self.own_decks[player].pop(0))
                continue
            if not self.stock:
                self.stock = self._random.sample(self.pile[:-1], len(self.pile) - 1)
                self.pile = self.pile[-1:]
            hand += [self.stock.pop()] if self.stock else []
        return len(hand) - before

    def _hand_on(self) -> None:
        self._have_played.add(self.turn)
        seats = len(self.hands)
        self.turn = min(self.holders, key=lambda p: ((p - self.turn) * self.direction - 1) % seats)
        self.drawn = 0


def any_legal_card(game: ExactGame, random: Random) -> Move:
    legal = [card for card in game.hands[game.turn] if game.may_lay([card])]
    if not legal:
        return DRAW if game.may_draw or game.owed else PASS
    card = random.choice(legal)
    twists = card.rank is Rank.EIGHT and game.eights_twist
    return Move((card,), random.choice(list(Suit)) if twists else None)
