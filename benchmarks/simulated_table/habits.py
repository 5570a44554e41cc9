"""How a table behaves, and how well it is heard. Every number is a probability."""

from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from random import Random
from typing import Any

from companion.rules.cards import Rank
from companion.rules.house import UNTIL_PLAYABLE, HouseRules


class Speakers(StrEnum):
    NOT_TOLD_APART = "no voices"
    EACH_THEIR_OWN = "own"
    ONE_FOR_ALL = "one announcer"
    TWO_ALIKE = "siblings"
    CLUSTERS = "clusters"  # as from hearing: chances over labels, and several labels a person


@dataclass(frozen=True)
class Habits:
    card_unsaid: float = 0.0
    pass_unsaid: float = 0.0
    silent_draws: float = 0.0  # all the draws of a turn
    misfit: float = 0.01  # a turn starts with one, which is taken back
    forgets_call: float = 0.3
    calls_apart: float = 0.2  # in an utterance of its own, a second after the card
    says_out: float = 0.7
    knocks_rightly: float = 0.8
    knocks_wrongly: float = 0.15  # after any other lay to one or two cards
    saves_eights: float = 0.6
    lays_several: float = 0.66
    comments: float = 0.0  # in a turn, from a guest: the top card again, or a mumble
    wrong_voice: float = 0.0
    unclear: float = 0.0  # an utterance
    missed: float = 0.0  # with no trace
    misheard: float = 0.0  # a card as another, with the truth among the rivals half the time
    invented: float = 0.0  # in a turn, a card from talk
    chatter: float = 0.0  # in a turn, unclear speech that is no move
    speakers: Speakers = Speakers.EACH_THEIR_OWN
    names_the_winner: bool = False  # says "nytt spill", answers, and corrects a wrong winner
    games: int = 1  # in an evening
    rules: HouseRules = field(default_factory=HouseRules)

    def varied(self, random: Random, spread: float) -> "Habits":
        """One table's own habits. How often a voice is wrong stays as stated."""
        changes: dict[str, Any] = {}
        for habit in fields(self):
            chance = getattr(self, habit.name)
            if isinstance(chance, float) and habit.name != "wrong_voice":
                room = min(chance, 1 - chance)
                changes[habit.name] = chance + room * random.uniform(-spread, spread)
        return replace(self, **changes)


_CARELESS = Habits(
    card_unsaid=0.06, pass_unsaid=0.06, silent_draws=0.4, unclear=0.02, wrong_voice=0.1
)
_NOISY = replace(
    _CARELESS,
    card_unsaid=0.02,
    pass_unsaid=0.04,
    missed=0.15,
    unclear=0.04,
    misheard=0.03,
    invented=0.02,
    chatter=0.06,
    speakers=Speakers.CLUSTERS,
)
TABLES = {
    "careless": _CARELESS,
    "children": replace(_CARELESS, wrong_voice=0.2),
    "no-voices": replace(_CARELESS, speakers=Speakers.NOT_TOLD_APART),
    "one-announcer": replace(_CARELESS, speakers=Speakers.ONE_FOR_ALL, wrong_voice=0.0),
    "siblings": replace(_CARELESS, speakers=Speakers.TWO_ALIKE),
    "guest": replace(_CARELESS, comments=0.1),
    "evening": replace(_CARELESS, names_the_winner=True, games=4),
    "special-cards": replace(
        _CARELESS, rules=HouseRules(draw_two=Rank.TWO, skip=Rank.QUEEN, reverse=Rank.ACE)
    ),
    "until-playable": replace(_CARELESS, rules=HouseRules(draw_limit=UNTIL_PLAYABLE)),
    "careful": Habits(wrong_voice=0.1),
    "careful-evening": Habits(wrong_voice=0.1, names_the_winner=True, games=5),
    "noisy": _NOISY,
    "noisy-evening": replace(_NOISY, names_the_winner=True, games=4),
}
