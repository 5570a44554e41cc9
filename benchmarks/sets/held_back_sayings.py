"""The wordings that neither the grammar nor the networks were made from, as people's loose talk."""

import csv
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.sets.games import RANK_WORDS
from companion.rules.cards import Suit

_SAYINGS = Path(__file__).resolve().parents[2] / "tests/language/sayings.tsv"
_SUIT = "|".join(Suit)
_RANK = "|".join(RANK_WORDS.values())
# Forms such as "femmer" and "et ess" belong to their own rank, and are left as they are.
_CARD_WORD = re.compile(rf"(?<!\bet )\b({_SUIT}|{_RANK})\b")


@dataclass(frozen=True)
class Saying:
    said: str
    plain: str  # empty for table talk
    after: str  # the announcement before it

    def reworded(self, plain: str) -> str | None:
        """The same wording with the suits and the rank of `plain`, where it can take them."""
        if _shape(plain) != _shape(self.plain):
            return None
        pairs = zip(_CARD_WORD.findall(self.plain), _CARD_WORD.findall(plain), strict=True)
        swaps = {old: new for old, new in pairs if old != new}
        if not swaps.keys() <= set(_CARD_WORD.findall(self.said)):
            return None
        return _CARD_WORD.sub(lambda match: swaps.get(match[0], match[0]), self.said)

    @property
    def changes_suit(self) -> bool:
        """As "jeg vrir med ruter fire" does, which nobody says of a card that follows suit."""
        suits = [re.match(_SUIT, words) for words in (self.plain, self.after)]
        return len({suit[0] for suit in suits if suit}) == 2 and "vrir" not in self.plain

    @property
    def follows_a_card(self) -> bool:
        return bool(re.match(_SUIT, self.after))


def _shape(plain: str) -> str:
    return re.sub(rf"\b({_RANK})\b", "RANK", re.sub(rf"\b({_SUIT})\b", "SUIT", plain))


def _speakable(said: str) -> str:
    """Word by word as the lexicon has them, so "spardama" is two."""
    return re.sub(rf"\b({_SUIT})(?=dam|kong|knekt|ess)", r"\1 ", re.sub("[!?]", "", said.lower()))


@cache
def held_back() -> list[Saying]:
    with _SAYINGS.open(encoding="utf-8") as file:
        return [
            Saying(
                _speakable(row["said"]),
                row["same_as"].lower(),
                row["before"].rpartition(" | ")[2],
            )
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row["part"] == "held-back"
        ]
