"""Prints how the referee fares at each kind of table. The figures depend only on the seeds."""

import argparse
from collections import Counter
from collections.abc import Callable

from benchmarks.simulated_table.game import play_games
from benchmarks.simulated_table.habits import TABLES

FIRST_REPORTED_SEED = 200_000  # the referee was tuned on 0 to 199 and 100,000 to 100,499

Figure = Callable[[Counter[str]], str]


def _share(part: str, whole: str) -> Figure:
    return lambda c: f"{c[part] / max(c[whole], 1):.1%} ({c[part]}/{c[whole]})"


def _a_game(name: str) -> Figure:
    return lambda c: f"{c[name] / c['games']:.2f}"


FIGURES: dict[str, Figure] = {
    "Top card right after a card is said": _share("top right", "cards said"),
    "Objections and questions a game, knocks apart": _a_game("interruptions"),
    "Knocks a game": _a_game("knocks"),
    "Questions about a knock, a game": _a_game("knock questions"),
    "Games cut short": _share("cut short", "games"),
    "Players wrongly said to be out, a game": _a_game("wrongly out"),
    "Ends announced too early, a game": _a_game("early ends"),
    "Games whose end was noticed": _share("end seen", "games"),
    "Rightful knocks punished": _share("rightful knocks punished", "rightful knocks"),
    "Rightful knocks that were knocked again": _share("second knocks", "rightful knocks"),
    "Penalties that name the player": _share("penalties by name", "penalties"),
    "Wrong penalties, as first spoken": _share("wrong penalties", "penalties"),
    "Wrong penalties that stood": _share("wrong penalties standing", "penalties"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500, help="at each table")
    parser.add_argument("--first-seed", type=int, default=FIRST_REPORTED_SEED)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.games)
    results = [play_games(habits, seeds) for habits in TABLES.values()]
    print("| |", " | ".join(name.capitalize() for name in TABLES), "|")
    print("|---" * (len(TABLES) + 1) + "|")
    for name, figure in FIGURES.items():
        print(f"| {name} |", " | ".join(map(figure, results)), "|")


if __name__ == "__main__":
    main()
