"""Cards and numbers in Norwegian."""

from companion.rules.cards import Card, Rank

_NUMBERS = "null én to tre fire fem seks sju åtte ni ti elleve tolv tretten".split()
_PLURALS = {Rank.JACK: "knekter", Rank.QUEEN: "damer", Rank.KING: "konger", Rank.ACE: "ess"}


def number(value: int) -> str:
    return _NUMBERS[value] if 0 <= value < len(_NUMBERS) else str(value)


def card(which: Card) -> str:
    rank = which.rank
    if rank is None:
        return f"en {which.suit}" if which.suit else "et kort"
    if which.suit:
        return f"{which.suit} {number(int(rank)) if rank.isdigit() else rank}"
    if rank.isdigit():
        return f"en {plural(rank).removesuffix('e')}"
    return f"{'et' if rank is Rank.ACE else 'en'} {rank}"


def plural(rank: Rank) -> str:
    if rank in _PLURALS:
        return _PLURALS[rank]
    word = number(int(rank))
    return {"fire": "fir", "fem": "femm", "åtte": "ått"}.get(word, word) + "ere"
