"""How people tend to word a move. The recogniser weighs these beside the sound."""

from itertools import pairwise

from companion.language.vocabulary import Words, vocabulary
from companion.rules.cards import Card

_SPEAKER = "jeg"
_REFEREE = "dommer"


def is_usual_draw(words: Words) -> bool:
    """It is said more than any other phrase: "trekker", "jeg må nok trekke"."""
    return words == ("trekker",) or (_SPEAKER in words and words[-1] in ("trekker", "trekke"))


def addresses_the_referee(words: Words) -> bool:
    """Seldom done before a move, and a good fit for "hvem la" and "hva med"."""
    return words[0] == _REFEREE


def says_it_is_laid(words: Words) -> bool:
    text = f" {' '.join(words)} "
    return any(f" {' '.join(wording)} " in text for wording in vocabulary().talk["laying"])


def opens_with_own_act(words: Words) -> bool:
    return words[0] == _SPEAKER or says_it_is_laid(words)


def has_suit_before_rank(words: Words) -> bool:
    slots = vocabulary().slots
    return any(one in slots["suit"] and other in slots["rank"] for one, other in pairwise(words))


def card_words(card: Card) -> Words:
    """The plainest way to say a card whose suit and rank are known."""
    ranks = vocabulary().slots["rank"]
    return str(card.suit), next(word for word, rank in ranks.items() if rank == card.rank)
