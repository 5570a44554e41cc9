"""Journals of versions 1 and 2, as the records of today."""

from datetime import datetime

from companion.events.memory import Decided, Game, Memory, Step
from companion.events.observations import Evidence, Restored
from companion.journal import codec, steps
from companion.journal.lines import Entry


def read_memory(entry: Entry, game: str) -> Memory:
    """It held neither the game's rules nor anything of the moment."""
    overrides = [{"name": name, **choice} for name, choice in entry["choices"].items()]
    kept = {"overrides": overrides, "players": entry["players"], "cards": entry["cards"]}
    return codec.read(Memory, kept | {"game": codec.written(Game(game, tuple(entry["names"])))})


def games_in(tally: list[Entry]) -> int:
    """They kept tallies of the earlier games, and each game has one winner."""
    return sum(int(row["wins"]) for row in tally)


def written_at(stamp: str) -> float:
    try:
        return datetime.fromisoformat(stamp).timestamp()
    except ValueError:
        return 0.0


def read_step_of_version_2(entry: Entry) -> Decided:
    """A tap was one of a move's fates."""
    tap = {"fate": "unopposed", "source": "tap", "seat": entry["position"].get("mover")}
    evidence = [one | tap if one.get("fate") == "tapped" else one for one in entry["evidence"]]
    return steps.read_step(entry | {"evidence": evidence})


def read_step_of_version_1(entry: Entry) -> Decided:
    """A whole position, with nothing of its cause."""
    hands = dict(enumerate(entry["hands"], 1))
    with_one = {seat: hand for seat, hand in hands.items() if hand["count"] == 1}
    layer = next(iter(entry["layers"]), None)
    waiting = [seat for seat, hand in hands.items() if not hand["had_turn"]]
    suit, rank = entry["pile"][-1].split()
    position = steps.read_position(
        {
            **entry,
            "hands": [hand["count"] for hand in hands.values()],
            "twisted": (rank == "8" and not waiting) or entry["suit"] not in (None, suit),
            "waiting": waiting,
            "layer": layer,
            "mover": layer if entry["just_laid"] else None,
            "called": [seat for seat, hand in with_one.items() if hand["call"] == "made"],
            "exposed": [
                s for s, hand in with_one.items() if hand["laid"] and hand["call"] == "none"
            ],
        }
    )
    sure = all(hands[seat]["certainty"] in ("stated", "counted") for seat in position.active)
    return Decided(int(entry["depth"]), Step((Evidence(Restored(position, sure)),), position))
