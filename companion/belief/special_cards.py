"""How a table plays its special cards: the odds of each effect, and of what is said about it."""

from functools import cache

from companion.belief import habits
from companion.belief.habits import ALWAYS, Floats, by_care
from companion.events import observations as o
from companion.events.observations import Evidence
from companion.events.position import Effects
from companion.rules.cards import Card
from companion.rules.house import HouseRules

Cards = tuple[Card, ...]
# The cards of a lay that take effect, with the chance that it is those.
Jobs = tuple[tuple[Cards, Floats], ...]

_HAS_THE_RANK = 0.3  # of the draw-two, and so passes it on
_PAYS_UNSAID = by_care(0.4, habits.SILENT_DRAWS.clip(0.3))
PAYS_IN_SILENCE = (1 - _HAS_THE_RANK) * _PAYS_UNSAID
_PAYS_ALOUD: Floats = (1 - _HAS_THE_RANK) * (1 - _PAYS_UNSAID).clip(0.4)
_SEVERAL_AT_ONCE = 0.02  # "trekker to" from a player who owes nothing
# With no voice to go by, all of them are said until the table has shown itself careless.
_TAKEN_AS_SAID = by_care(0.02, 1)
_ONE_RANK = 0.07  # of the lays
_OVERLOOKED = by_care(0, 0.01)  # the table plays on as after a plain card


def as_heard(seen: o.Laid, rules: HouseRules, players: int) -> Jobs:
    """A card that may have been another may have had that one's job: "ti" sounds like "to"."""
    by_job: dict[Cards, float] = {}
    for card, odds in ((seen.cards[-1], 1.0), *seen.rivals):
        cards = (Card(None, card.rank),) * len(seen.cards) if rules.job_of(card.rank) else ()
        by_job[cards] = by_job.get(cards, 0) + odds
    if not any(by_job):
        return (((), ALWAYS),)
    jobs = {cards: ALWAYS * odds / sum(by_job.values()) for cards, odds in by_job.items()}
    jobs[()] = jobs.get((), 0) + _OVERLOOKED
    if seen.cards[-1].rank is rules.skip and len(seen.cards) >= players:  # they may count round
        jobs[(Card(None, rules.skip),) * (len(seen.cards) % players)] = 0.3 * ALWAYS
    return tuple(jobs.items())


@cache
def unheard(rules: HouseRules, players: int, owes: bool) -> Jobs:
    if owes:
        return (((Card(None, rules.draw_two),), _HAS_THE_RANK * ALWAYS),)
    ranks = filter(None, (rules.draw_two, rules.skip, rules.reverse if players > 2 else None))
    special = [((Card(None, rank),), _ONE_RANK * ALWAYS) for rank in ranks]
    return (((), (1 - _ONE_RANK * len(special)) * ALWAYS), *special)


def chance_of_answering(seen: o.Laid, rules: HouseRules) -> float:
    """That a player who owes cards lays this one."""
    readings = ((seen.cards[0], 1.0), *seen.rivals)
    answers = sum(odds for card, odds in readings if card.rank is rules.draw_two)
    return _HAS_THE_RANK / 3 * answers / sum(odds for _, odds in readings)


def chance_of_paying(seen: o.Drew, owed: int) -> Floats:
    """In these words: the sum, a card at a time, a bare "pass", or two at a time."""
    words = {2: 0.1, 0: 0.15, 1: 0.4, owed: 0.5}.get(seen.count, 0.003)
    return _PAYS_ALOUD * words


def by_the_next_player(heard: Evidence) -> Floats:
    """The odds that this is the next player's, while the cards of a draw-two are yet to be said."""
    if not isinstance(seen := heard.observation, o.Drew) or not seen.count:
        return ALWAYS
    if seen.count > 1:
        return _SEVERAL_AT_ONCE * ALWAYS
    return ALWAYS if heard.voice or heard.by_seat else _TAKEN_AS_SAID


def chance_of_tail(seen: o.Drew, effects: Effects) -> float:
    """That whoever has just lost the turn says this: more of the draws, or "pass"."""
    if not seen.count:
        return 0.12
    return 0.9 if seen.count <= effects.paying else 0
