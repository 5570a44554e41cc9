"""Steps as version 1 of the journal has them: each a whole position, with nothing of its cause."""

from companion.events.observations import Evidence, Restored
from companion.events.records import Decided, Step
from companion.journal import codec
from companion.journal.lines import Entry


def read_step(entry: Entry) -> Decided:
    hands = dict(enumerate(entry["hands"], 1))
    with_one = {seat: hand for seat, hand in hands.items() if hand["count"] == 1}
    layer = next(iter(entry["layers"]), None)
    waiting = [seat for seat, hand in hands.items() if not hand["had_turn"]]
    suit, rank = entry["pile"][-1].split()
    position = codec.read_position(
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
