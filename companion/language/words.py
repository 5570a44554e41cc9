"""The parts that sentences are made of: players, counts and lists."""

from collections.abc import Sequence

from companion.events.remarks import Named
from companion.language.card_names import card, number, plural
from companion.rules.cards import Card, Rank, Suit


def laid(rank: Rank | None, top_suit: Suit | None, many: int) -> str:
    if many == 1 or rank is None:
        return card(Card(top_suit, rank))
    several = f"{number(many)} {plural(rank)}"
    return f"{several}, {top_suit} øverst" if top_suit else several


def name(seat: int, names: Sequence[str]) -> str:
    return names[seat - 1] if seat <= len(names) else ""


def player(seat: int, names: Sequence[str]) -> str:
    return name(seat, names) or f"spiller {number(seat)}"


def in_the_tally(who: str) -> str:
    return next((player(n, ()) for n in range(1, 7) if who == f"Spiller {n}"), who)


def named(who: Named, names: Sequence[str], whoever: str = "den") -> str:
    if who.player:
        return player(who.player, names)
    return f"{whoever} som la {card(who.laid) if who.laid else 'sist'}"


def count(many: int) -> str:
    return "ett" if many == 1 else number(many)


def cards(many: int) -> str:
    return f"{count(many)} kort"


def wins(many: int) -> str:
    return "én seier" if many == 1 else f"{number(many)} seire"


def call(rule: str) -> str:
    return "ett kort igjen" if rule == "ett-kort-igjen" else "Olsen"


def listed(parts: Sequence[str], last: str = "og") -> str:
    return ", ".join([*parts[:-2], f" {last} ".join(parts[-2:])])


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
