"""How much each clue weighs. The recipe fits the weights, and a model folder holds them."""

import json
from dataclasses import dataclass
from pathlib import Path

from companion.base.errors import MachineFault
from companion.hearing.evidence import Clue

FILE = "thresholds.json"
_VERSION = 1
# A folder that was built with a release from 0.2 to 0.4 lacks weights for some of these.
_OPTIONAL = {
    Clue.USUAL_DRAW,
    Clue.RANK_FIRST,
    Clue.IDLE_WORDS,
    Clue.PREFACED,
    Clue.LOOSE_CARD,
    Clue.SECOND_MARGIN_BEYOND_FAR,
    Clue.SECOND_SHARE,
    Clue.SECOND_CARD_SOUND,
    Clue.SECOND_BLUR,
}

Weights = dict[Clue, float]


@dataclass(frozen=True)
class Thresholds:
    """A reading is believed when its weighted clues sum to more than zero."""

    vosk_alone: Weights
    with_second_opinion: Weights

    @classmethod
    def read(cls, folder: Path) -> "Thresholds":
        path = folder / FILE
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("version") != _VERSION:
                raise MachineFault(f"{path} is from a later Olsen. Upgrade olsen-companion.")
            return cls(**{key: _weights(each) for key, each in stored.items()})
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise MachineFault(
                f"{path} is missing or damaged. Build or install the model again."
            ) from error

    def write(self, folder: Path) -> None:
        stored = {"version": _VERSION, **vars(self)}
        (folder / FILE).write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")


def _weights(stored: dict[str, float]) -> Weights:
    return {c: float(stored.get(c, 0) if c in _OPTIONAL else stored[c]) for c in Clue}
