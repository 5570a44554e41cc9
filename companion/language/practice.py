"""What the device says around a practice round, which is played as follow-my-leader."""

from collections.abc import Sequence

from companion.language.card_names import number

CONSENT = "Når vi øver, tar jeg opp det dere sier, og lagrer det her i boksen. Er det greit?"
YES_OR_NO = "Si ja eller nei."
DECLINED = "Greit. Jeg lagrer ingenting."
BEGIN = "Vi leker hermegåsa! Jeg sier et kort, og dere hermer. Klarer dere fire stjerner?"
TAKE_TURNS = "Bytt på å svare."
HOW_TO_STOP = "Trykk på knappen hvis dere vil stoppe."
GO_ON = "Vi fortsetter der vi slapp."
SKIPPED = "Vi tar neste."
STOPPED = "Vi tar en pause. Si: vi vil øve, så fortsetter vi der vi slapp."
THINKING = "Nå må jeg tenke litt."
NO_BETTER = "Det hjalp ikke denne gangen, så jeg beholder det jeg kunne fra før."
SURE_TO_FORGET = "Skal jeg slette opptakene, og glemme alt vi har øvd på?"
FORGOTTEN = "Nå er øvingen slettet."
NOT_FORGOTTEN = "Greit. Jeg beholder øvingen."
NOTHING_TO_FORGET = "Jeg har ingen øving å glemme."
CANNOT_FORGET = "Jeg får ikke slettet øvingen."
CANNOT_SAVE = "Jeg får ikke lagret øvingen. Kanskje det er fullt."
DAMAGED = "Øvingen er skadet, så jeg hører som før. Si: glem øvingen, for å begynne på nytt."
ENOUGH = "Jeg har ikke plass til mer øving. Si: glem øvingen, for å begynne på nytt."
SWITCHED_OFF = "Øving er slått av i innstillingene."
OFFER = "Jeg hører dere bedre hvis vi øver litt. Si: vi vil øve."
OFFER_AFTER_REPEATS = "Jeg hørte dårlig denne gangen. Si: vi vil øve, så blir jeg flinkere."

_STARS = (
    "Pling! Første stjerne!",
    "To stjerner! Dere er halvveis!",
    "Tre stjerner! Bare én igjen!",
    "Fire stjerner! Dere klarte det!",
)


def player(seat: int, names: Sequence[str]) -> str:
    return "".join(names[seat - 1 : seat]) or f"Spiller {number(seat)}"


def prompt(who: str, words: str, *, again: bool = False) -> str:
    if again:
        return f"En gang til. {prompt(who, words)}"
    return f"{who}, si {words}." if who else f"Si {words}."


def stars(count: int) -> str:
    return _STARS[count - 1]


def score(before: int, after: int, of: int) -> str:
    return f"Før hørte jeg {before} av {of}. Nå hører jeg {after}."
