"""Processor time of the referee with six players: for an event, and as a game grows longer."""

import argparse
import time
from itertools import cycle, islice

import numpy as np

from benchmarks.simulated_table.game import play_evening
from benchmarks.simulated_table.habits import TABLES
from companion.events import meanings as m
from companion.events.inputs import Heard, Reading
from companion.events.memory import Decided, Saved
from companion.events.state import Preferences
from companion.referee.referee import Referee
from companion.rules.cards import Card, Rank, Suit

_PLAYERS = 6
_ORDINARY_GAME = 90  # announcements


def endless_game(announcements: int) -> tuple[float, float]:
    """Seconds to play it, and to resume it. Everyone draws a card and lays one."""
    cards = cycle(Card(Suit.SPADES, rank) for rank in Rank if rank is not Rank.EIGHT)
    referee = Referee(Preferences(), _PLAYERS, 5)
    said = (move for card in cards for move in (m.Lay(card), m.Draw()))
    began = time.process_time()
    for number, move in enumerate(islice(said, announcements)):
        t, voice = 3.0 * number, ((str((number + 1) // 2 % _PLAYERS), 1.0),)
        referee.handle(Heard(t, t, t, (Reading("", (move,)),), voice=voice))
    played = time.process_time()
    steps = tuple(each.step for each in referee.take_records() if isinstance(each, Decided))
    assert len(steps) == announcements, "the game ended"
    Referee(Preferences(), saved=Saved(steps=steps))
    return played - began, time.process_time() - played


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    seeds = range(2, 3 * parser.parse_args().games, 3)  # those with six players
    games = (game for seed in seeds for game in play_evening(TABLES["careless"], seed, 0.5))
    seconds = [each for _, device in games for each in device.seconds]
    median, slow = 1000 * np.quantile(seconds, [0.5, 0.99])
    print(f"{len(seconds)} events: median {median:.1f} ms, 99th percentile {slow:.1f} ms")
    ordinary, long = endless_game(_ORDINARY_GAME), endless_game(10 * _ORDINARY_GAME)
    for what, once, tenfold in zip(("play", "resume"), ordinary, long, strict=True):
        print(
            f"To {what}: {once:.2f} s, and {tenfold / once:.1f} times that at ten times the length"
        )


if __name__ == "__main__":
    main()
