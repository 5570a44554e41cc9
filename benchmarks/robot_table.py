"""People who type their moves and the robot, through `olsen replay -`, beside an exact model."""

import io
import json
from collections import deque
from collections.abc import Iterator
from contextlib import redirect_stdout
from copy import deepcopy
from random import Random
from typing import Any

from benchmarks.exact_game import ExactGame, any_legal_card
from companion.app.loop import Loop
from companion.app.replay import typed_to
from companion.events.public import RobotLevel
from companion.events.state import Preferences
from companion.language.card_names import card, number
from companion.referee.referee import Referee
from companion.robot.hand import shuffled
from companion.rules.cards import DECK, Suit
from companion.rules.game import HAND_SIZES
from companion.rules.house import HouseRules
from companion.rules.moves import PASS, Move
from companion.terminal.lines import JsonLines

MOST_LINES = 3000
_CARDS = {f"card:{one}": one for one in DECK}
_UNDOES = 0.05


class People:
    """They say every move, knock on each call that the robot forgets, and now and then say
    "angre". An AssertionError is an illegal move, a wrong count or a robot that does not move."""

    ways_to_knock: tuple[str, ...] = ("[knapp]", "bank i bordet", "roboten glemte å si Olsen")

    def __init__(self, seed: int, rules: HouseRules, players: int, undoes: float = _UNDOES) -> None:
        self.random, self.robot, self._undoes = Random(seed), players, undoes
        self.each = self.random.choice(HAND_SIZES)
        self.game = ExactGame(self.random, players, self.each, rules)
        self.game.seat_robot(self.robot, shuffled(f"{seed}-1"))
        self.printed: deque[dict[str, Any]] = deque()  # for whoever runs the box to fill
        self.played: list[list[str]] = []
        self.knocks = 0
        self._has_forgotten, self._last = False, PASS

    def lines(self) -> Iterator[str]:
        """Each is asked for once all that the last one led to has been printed."""
        yield card(self.game.top)
        for _ in range(MOST_LINES):
            self._read()
            if self.game.is_over or self.robot in self.game.out:
                return
            if self._has_forgotten:
                yield from self._knock()
                continue
            before, words = deepcopy(self.game), self._move()
            yield words
            if self.random.random() < self._undoes:
                first, self.game = self._read(), before
                yield "angre"
                self._has_forgotten = False
                self._read()
                self.game = deepcopy(before)
                self._make(self._last)
                yield words
                assert self._read() == first, "its moves came out otherwise after an undo"
        raise AssertionError("the game does not end")

    def has_the_word(self, line: dict[str, Any]) -> bool:
        """Whether this is the last line that is needed before they can go on."""
        if line["type"] != "state" or line["phase"] == "setup":
            return False
        if self._has_forgotten:
            return bool(line["hands"][-1] > 1)
        has_played = any(one["type"] == "played" for one in self.printed)
        if self.game.turn == self.robot and not self.game.is_over:
            return has_played and line["turn"] != self.robot
        return bool(line["hands"][0] == len(self.game.hands[1]))

    def _knock(self) -> Iterator[str]:
        yield self.random.choice(self.ways_to_knock)
        rulings = [line for line in self.printed if line.get("kind") == "ruling"]
        assert [(one["verdict"], one["players"]) for one in rulings] == [("penalty", [self.robot])]
        self.game.give(self.robot, self.game.rules.knock_penalty)
        self.knocks, self._has_forgotten = self.knocks + 1, False

    def _move(self) -> str:
        game = self.game
        move = self._last = any_legal_card(game, self.random)
        hand, owed = game.hands[game.turn], game.owed
        self._make(move)
        if not move.cards:
            return f"trekker {number(owed or 1)}" if move.draws else "pass"
        cry = {1: ", Olsen" * (game.rules.call != "none"), 0: ", ferdig"}.get(len(hand), "")
        return card(move.cards[0]) + (f", vrir til {move.twist}" if move.twist else "") + cry

    def _make(self, move: Move) -> None:
        if move.cards:
            self.game.lay(move.cards, move.twist)
        elif move.draws:
            self.game.draw()
        else:
            self.game.pass_turn()

    def _read(self) -> list[list[str]]:
        """Follows what has been printed, and returns the robot's moves in it."""
        game, lines = self.game, list(self.printed)
        self.printed.clear()
        moves = [line["meaning"] for line in lines if line["type"] == "played"]
        for meaning in moves:
            self._follow(meaning)
        assert game.is_over or game.turn != self.robot, "the robot has not finished its turn"
        assert not [line for line in lines if line.get("kind") in ("objection", "question")], lines
        for state in [line for line in lines if line["type"] == "state"][-1:]:
            wanted = str(game.top), len(game.hands[self.robot]), game.out
            assert (state["top"], state["hands"][-1], state["out"]) == wanted, (state, wanted)
            assert state["turn"] == (None if game.is_over else game.turn), state
        self.played += moves
        return moves

    def _follow(self, meaning: list[str]) -> None:
        game, hand = self.game, self.game.hands[self.robot]
        assert game.turn == self.robot, "the robot has moved out of turn"
        cards = [_CARDS[one] for one in meaning if one in _CARDS]
        twists = [Suit(one.removeprefix("suit:")) for one in meaning if one.startswith("suit:")]
        if cards:
            game.lay(cards, next(iter(twists), None))
        elif "draw" in meaning:
            assert game.draw() == len(meaning)
        else:
            game.pass_turn()
        is_due = bool(cards) and len(hand) == 1 and game.rules.call != "none"
        assert ("call" in meaning) <= is_due
        assert ("out" in meaning) == (not hand)
        self._has_forgotten = is_due and "call" not in meaning


class _Keyboard(io.BufferedIOBase):
    def __init__(self, people: People, screen: io.StringIO) -> None:
        self._people, self._screen, self._lines = people, screen, people.lines()

    def read1(self, _: int = -1, /) -> bytes:
        self._people.printed += map(json.loads, self._screen.getvalue().splitlines())
        self._screen.seek(0)
        self._screen.truncate()
        return b"" if (line := next(self._lines, None)) is None else f"{line}\n".encode()


def typed_game(seed: int, level: RobotLevel, rules: HouseRules, players: int) -> People:
    """In this process, since starting one would take longer than the game."""
    people, screen = People(seed, rules, players), io.StringIO()
    referee = Referee(Preferences(rules, robot=level, seed=seed), players, people.each)
    keyboard = _Keyboard(people, screen)
    with redirect_stdout(screen):
        Loop(referee, [JsonLines()]).run(typed_to(referee, keyboard, "the people"))
    return people
