"""The robot against an exact model: its wins, the time of a choice, and that it keeps the rules."""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import sqrt
from random import Random

import numpy as np

from benchmarks.exact_game import ExactGame, any_legal_card
from benchmarks.robot_table import People, typed_game
from companion.events.public import Announced, Public, RobotLevel
from companion.robot.choice import choose, forgets_the_call
from companion.robot.hand import Hand, shuffled
from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import HAND_SIZES, PLAYER_COUNTS
from companion.rules.house import UNTIL_PLAYABLE, HouseRules
from companion.rules.legality import Lead
from companion.rules.moves import Move

FIRST_REPORTED_SEED = 1_000_000  # the robot was tuned on lower seeds
MOST_MOVES = 5000
LEVELS = (RobotLevel.EASY, RobotLevel.HARD)
SPECIAL = HouseRules(draw_two=Rank.TWO, skip=Rank.QUEEN, reverse=Rank.ACE)
RULE_SETS = {
    "default": HouseRules(),
    "one card at a time": HouseRules(several_of_a_rank=False),
    "first-round eights, first out": HouseRules(first_round_eights=True, ends="first-out"),
    "not out on an eight": HouseRules(out_on_eight=False),
    "draw one, penalty ten": HouseRules(draw_limit=1, knock_penalty=10),
    "until playable, no call": HouseRules(draw_limit=UNTIL_PLAYABLE, call="none"),
    "draw two": HouseRules(draw_two=Rank.SEVEN),
    "skip": HouseRules(skip=Rank.JACK),
    "reverse": HouseRules(reverse=Rank.TEN),
    "all three special cards": SPECIAL,
    "all at once": replace(
        SPECIAL, several_of_a_rank=False, out_on_eight=False, draw_limit=UNTIL_PLAYABLE
    ),
}

Player = Callable[[ExactGame, Random], Move]


def sensible(game: ExactGame, random: Random) -> Move:
    """Saves its eights, lays all of a rank, and twists to its longest suit."""
    hand = game.hands[game.turn]
    legal = [card for card in hand if game.may_lay([card])]
    plain = [card for card in legal if card.rank is not Rank.EIGHT]
    if not plain:
        move = any_legal_card(game, random)
        suits = [card.suit for card in hand if card.rank is not Rank.EIGHT]
        return move._replace(twist=max(Suit, key=suits.count)) if move.twist else move
    first = random.choice(plain)
    cards = (first, *(card for card in hand if card.rank is first.rank and card != first))
    return Move(cards if game.may_lay(cards) else (first,))


@dataclass
class Match:
    """One game. The robot keeps its own hand, which must stay that of the model."""

    seed: int
    level: RobotLevel
    rules: HouseRules
    players: int = 2
    rival: Player = any_legal_card
    knocks: bool = False  # on the robot's forgotten calls
    seconds: list[float] = field(default_factory=list)  # for each choice

    def __post_init__(self) -> None:
        self.random = Random(self.seed)
        self.each = self.random.choice(HAND_SIZES)
        self.seat = self.random.randint(1, self.players)
        self.game = ExactGame(self.random, self.players, self.each, self.rules)
        self.game.seat_robot(self.seat, shuffled(str(self.seed)))
        self.moves: list[Announced] = []

    @property
    def public(self) -> Public:
        game = self.game
        order = sorted(game.holders, key=lambda p: (p - self.seat) * game.direction % self.players)
        lead = Lead(game.suit, game.top.rank, game.first_round, game.owed)
        rivals, moves = tuple(order[1:]), tuple(self.moves)
        return Public(self.rules, self.each, self.seat, rivals, lead, game.drawn, moves)

    def play(self) -> bool:
        """Whether the robot won."""
        for _ in range(MOST_MOVES):
            if self.game.is_over:
                return self.game.out[0] == self.seat
            self.step()
        raise AssertionError(f"game {self.seed} does not end")

    def step(self) -> None:
        if self.game.turn != self.seat:
            self._make(self.rival(self.game, self.random))
            return
        public, began = self.public, time.process_time()
        hand = Hand.held(str(self.seed), public).cards
        move = choose(self.level, hand, public, str(self.seed))
        self.seconds.append(time.process_time() - began)
        assert set(hand) == set(self.game.hands[self.seat]), self.seed
        self._make(move)
        is_open = move.cards and len(hand) - len(move.cards) == 1 and self.rules.call != "none"
        if self.knocks and is_open and forgets_the_call(self.level, public, str(self.seed)):
            drew = self.game.give(self.seat, self.rules.knock_penalty)
            self.moves.append(Announced(self.seat, drew=drew))

    def _make(self, move: Move) -> None:
        game, seat = self.game, self.game.turn
        lacked = None if game.owed or move.cards else game.suit
        laid: tuple[Card, ...] = move.cards
        drew = game.draw() if move.draws else 0
        if laid:
            game.lay(laid, move.twist)
        elif not move.draws:
            game.pass_turn()
        self.moves.append(Announced(seat, laid, drew, lacked))


def keeps_the_rules(rules: HouseRules, seeds: range) -> list[float]:
    """At both levels and every size of table. Returns the seconds of each choice."""
    seconds: list[float] = []
    for seed in seeds:
        players = PLAYER_COUNTS[seed // 2 % len(PLAYER_COUNTS)]
        Match(seed, LEVELS[seed % 2], rules, players, knocks=True, seconds=seconds).play()
    return seconds


def typed_games(rules: HouseRules, seeds: range) -> list[People]:
    """The same through the referee, with knocks and "angre"."""
    return [
        typed_game(seed, LEVELS[seed % 2], rules, PLAYER_COUNTS[seed // 2 % len(PLAYER_COUNTS)])
        for seed in seeds
    ]


def wilson(wins: int, games: int) -> tuple[float, float]:
    """The 95 % interval."""
    z = 1.96
    middle, half = wins + z * z / 2, z * sqrt(wins * (games - wins) / games + z * z / 4)
    return (middle - half) / (games + z * z), (middle + half) / (games + z * z)


def _share(level: RobotLevel, rules: HouseRules, rival: Player, seeds: range) -> str:
    wins = sum(Match(seed, level, rules, rival=rival).play() for seed in seeds)
    low, high = wilson(wins, len(seeds))
    return f"{100 * wins / len(seeds):.1f} % ({100 * low:.1f}–{100 * high:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("wins", "rules", "typed"))
    parser.add_argument("--games", type=int, default=2000, help="for each figure")
    parser.add_argument("--first-seed", type=int, default=FIRST_REPORTED_SEED)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.games)
    if args.part == "typed":
        for name, rules in RULE_SETS.items():
            games = typed_games(rules, seeds)
            moves, knocks = sum(len(g.played) for g in games), sum(g.knocks for g in games)
            print(f"{name}: {moves} moves and {knocks} knocks, all as in the model", flush=True)
        return
    if args.part == "rules":
        for name, rules in RULE_SETS.items():
            times = 1000 * np.array(keeps_the_rules(rules, seeds))
            print(
                f"{name}: {len(times)} moves, all legal; a choice takes",
                f"{np.quantile(times, 0.99):.1f} ms at the 99th percentile,",
                f"{times.max():.0f} at most",
                flush=True,
            )
        return
    print("| Rules | The other player | easy | hard |\n|---|---|---|---|")
    for name in ("default", "one card at a time", "all three special cards"):
        for rival in (any_legal_card, sensible):
            shares = (_share(level, RULE_SETS[name], rival, seeds) for level in LEVELS)
            print(f"| {name} | {rival.__name__} |", " | ".join(shares), "|", flush=True)


if __name__ == "__main__":
    main()
