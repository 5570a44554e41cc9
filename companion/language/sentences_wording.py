"""The fixed sentences, and the small words that the others are made of."""

from collections.abc import Sequence

from companion.events.remarks import Fixed
from companion.rules.cards import Card, Rank

FIXED = {
    Fixed.READY: "Klar.",
    Fixed.HOW_TO_START: "Trykk på knappen, eller si nytt spill.",
    Fixed.HOW_MANY_PLAYERS: "Hvor mange spillere er dere?",
    Fixed.HOW_MANY_CARDS: "Hvor mange kort får hver?",
    Fixed.PLAYERS_OUT_OF_RANGE: "Dere kan være fra to til seks spillere.",
    Fixed.CARDS_OUT_OF_RANGE: "Hver kan få fra fem til åtte kort.",
    Fixed.NUMBER_OUT_OF_RANGE: "Det går ikke an.",
    Fixed.RULES_BETWEEN_GAMES: "Reglene kan dere endre når spillet er slutt.",
    Fixed.NO_GAME: "Vi spiller ikke nå.",
    Fixed.NO_FIRST_ROUND_TWIST: "Du kan ikke vri med åtter i første runde.",
    Fixed.ONE_CARD_AT_A_TIME: "Du kan bare legge ett kort om gangen.",
    Fixed.NO_OUT_ON_EIGHT: "Du kan ikke gå ut på en åtter.",
    Fixed.WHICH_SUIT: "Hvilken farge vrir du til?",
    Fixed.WHICH_ON_TOP: "Hvilken farge ligger øverst?",
    Fixed.CONFIRM_NEW_GAME: "Vil dere begynne på nytt?",
    Fixed.CONFIRM_END_GAME: "Vil dere slutte nå?",
    Fixed.NO_CAUSE: "Ingen har glemt noe.",
    Fixed.NO_CALL_NEEDED: "Ingen straff. Vi spiller uten Olsen.",
    Fixed.PENALTY_TAKEN_BACK: "Da blir det ingen straff.",
    Fixed.UNDONE: "Angret.",
    Fixed.NOTHING_TO_UNDO: "Det er ikke mer å angre.",
    Fixed.PLAYING_ON: "Da spiller vi videre.",
    Fixed.RESTING: "Jeg tar pause. Trykk på knappen.",
    Fixed.STOPPED: "Spillet er avsluttet. Takk for nå.",
    Fixed.HELP_IN_PLAY: (
        "Si kortet du legger, eller si trekker eller pass. "
        "Hører jeg feil, si angre, eller si hva som ligger. "
        "Du kan spørre hva som ligger, hvem sin tur det er, og hvordan reglene er."
    ),
    Fixed.NO_COACH: "Det må dere huske selv.",
    Fixed.NO_TALLY: "Ingen har vunnet ennå.",
    Fixed.LOUDER: "Nå snakker jeg høyere.",
    Fixed.QUIETER: "Nå snakker jeg lavere.",
    Fixed.TALKS_LITTLE: "Jeg sier bare det jeg må.",
    Fixed.TALKS_NORMALLY: "Jeg snakker som vanlig.",
    Fixed.TALKS_EVERY_CARD: "Jeg sier hvert kort høyt.",
    Fixed.JOURNAL_DAMAGED: "Noe av det jeg hadde lagret, var ødelagt. Jeg bruker resten.",
    Fixed.JOURNAL_TOO_NEW: "Spillet er lagret av en nyere utgave. Jeg har lagt det til side.",
    Fixed.CANNOT_SAVE: "Jeg får ikke lagret spillet, men vi kan spille likevel.",
}

_NUMBERS = (
    *("null", "en", "to", "tre", "fire", "fem", "seks", "sju", "åtte", "ni", "ti"),
    *("elleve", "tolv", "tretten"),
)
_PLURALS = {Rank.JACK: "knekter", Rank.QUEEN: "damer", Rank.KING: "konger", Rank.ACE: "ess"}


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def number(value: int) -> str:
    return _NUMBERS[value] if 0 <= value < len(_NUMBERS) else str(value)


def cards(count: int) -> str:
    return f"{'ett' if count == 1 else number(count)} kort"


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


def call(rule: str) -> str:
    return "ett kort igjen" if rule == "ett-kort-igjen" else "Olsen"


def listed(parts: Sequence[str]) -> str:
    first = ", ".join(part.removesuffix(",") for part in parts[:-2])
    return ", ".join(filter(None, [first, " og ".join(parts[-2:])]))
