"""Prints how the referee fares at each kind of table. The figures depend only on the seeds."""

import argparse
from collections import Counter
from collections.abc import Callable

from benchmarks.simulated_table.game import play_games
from benchmarks.simulated_table.habits import TABLES

FIRST_REPORTED_SEED = 300_000  # the referee was tuned on lower seeds

Figure = Callable[[Counter[str]], str]


def _share(part: str, whole: str) -> Figure:
    return lambda c: f"{100 * c[part] / c[whole]:.1f} %" if c[whole] else ""


def _out_of(part: str, whole: str) -> Figure:
    return lambda c: f"{c[part]} of {c[whole]}"


def _a_game(*names: str) -> Figure:
    return lambda c: f"{sum(c[name] for name in names) / c['games']:.2f}"


FIGURES: dict[str, Figure] = {
    "Result right": _share("result right", "games"),
    "Result wrong": _share("result wrong", "games"),
    "Turn, heard moves": _share("turn right, heard", "moves heard"),
    "Turn, all moves": _share("turn right", "moves"),
    "Objections and questions": _a_game("objection", "question"),
    "False news": _a_game("false news"),
    "Rightful knocks ordered": _share("rightful, ordered", "rightful"),
    "Rightful knocks outright": _share("rightful, outright", "rightful"),
    "Wrong name": _out_of("wrong name", "rulings"),
    "Outright and wrong": _out_of("outright wrong", "rulings"),
    "Idle knocks ordered": _share("idle knocks, ordered", "idle knocks"),
    "Winner in the end": _share("winner right", "winners named"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"of {', '.join(TABLES)}; all by default")
    parser.add_argument("--games", type=int, default=600, help="at each table")
    parser.add_argument("--first-seed", type=int, default=FIRST_REPORTED_SEED)
    parser.add_argument("--spread", type=float, default=0.5, help="of the habits between tables")
    parser.add_argument("--from-game", type=int, default=1, help="of each evening")
    args = parser.parse_args()
    print("| Table |", " | ".join(FIGURES), "|")
    print("|---" * (len(FIGURES) + 1) + "|")
    for name in args.tables or TABLES:
        habits = TABLES[name]
        seeds = range(args.first_seed, args.first_seed + args.games // habits.games)
        counts = play_games(habits, seeds, args.spread, min(args.from_game, habits.games))
        print(
            f"| {name} |",
            " | ".join(figure(counts) for figure in FIGURES.values()),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    main()
