"""Remarks to Norwegian, short enough for a seven-year-old."""

from collections.abc import Sequence

from companion.events import remarks as r
from companion.events.actions import Remark
from companion.events.state import TallyRow
from companion.language import sentences_wording as words
from companion.language.sentences_rules import explain, rule_sentence
from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import PLAYER_COUNTS
from companion.rules.house import HouseRules


def sentence(remark: Remark, names: Sequence[str]) -> str:
    if isinstance(remark, r.Fixed):
        return words.FIXED[remark]
    text = _about_cards(remark) or _about_players(remark, names) or _about_the_game(remark, names)
    return words.capital(text)


def common_sentences(names: Sequence[str]) -> list[str]:
    """Those worth synthesising ahead, the most urgent first."""
    seats = range(1, (len(names) if len(names) in PLAYER_COUNTS else 4) + 1)
    remarks: list[Remark] = [
        r.Fixed.READY,
        r.Fixed.NO_CAUSE,
        r.Fixed.WHICH_SUIT,
        r.DidForget(None, "either"),
        r.Penalty((), HouseRules().knock_penalty),
        *(r.SuitInForce(suit, twisted=True) for suit in Suit),
        *(about(seat) for about in (r.IsOut, r.AskIfOut, r.Turn) for seat in seats),
        *r.Fixed,
    ]
    return list(dict.fromkeys(sentence(remark, names) for remark in remarks))


def _about_cards(remark: Remark) -> str | None:
    match remark:
        case r.Misfit(card, top):
            return f"{words.card(card)} passer ikke på {words.card(top)}."
        case r.SuitInForce(None, _):
            return "Jeg vet ikke fargen."
        case r.SuitInForce(suit, twisted):
            return f"Det er vridd til {suit}." if twisted else f"Fargen er {suit}."
        case r.OnTop(top, suit):
            twist = f" Det er vridd til {suit}." if suit not in (None, top.suit) else ""
            return f"Det ligger {words.card(top)}.{twist}"
        case r.Echo(rank, top_suit, count, twist_to):
            laid = _laid(rank, top_suit, count)
            return f"{laid}, vridd til {twist_to}." if twist_to else f"{laid}."
        case r.DrawLimit(limit):
            return f"Du kan bare trekke {words.cards(limit)}. Legg et kort, eller si pass."
        case r.LaidSoFar(suit, count):
            return f"Det er lagt {words.number(count)} {suit}."
    return None


def _about_players(remark: Remark, names: Sequence[str]) -> str | None:
    match remark:
        case r.Penalty((), cards):
            return f"Den som glemte det, må trekke {words.cards(cards)}."
        case r.Penalty(caught, cards):
            who = words.listed([_named(one, names) for one in caught])
            return f"{who} må trekke {words.cards(cards)}{' hver' if len(caught) > 1 else ''}."
        case r.Safe(r.Named(player, laid), call):
            by_card = f" Det er den som la {words.card(laid)}." if laid else ""
            return f"{_player(player, names)} sa {words.call(call)}.{by_card}"
        case r.DidForget(named, call):
            return f"Glemte {_named(named, names) if named else 'noen'} å si {words.call(call)}?"
        case r.IsOut(player):
            return f"{_player(player, names)} er ferdig."
        case r.AskIfOut(player):
            return f"Er {_player(player, names)} ferdig?"
        case r.StillIn(player):
            return f"{_player(player, names)} er med igjen."
        case r.HasLeft(player):
            return f"{_player(player, names)} har gitt seg."
        case r.Turn(player):
            return f"Det er {_player(player, names)} sin tur."
    return None


def _about_the_game(remark: Remark, names: Sequence[str]) -> str:
    match remark:
        case r.NoSuchPlayer(players):
            return f"Dere er bare {words.number(players)} spillere."
        case r.Offer(players, cards):
            return f"{words.number(players)} spillere, {words.cards(cards)}. Si første kort."
        case r.GameOver(out, olsen):
            return _result(out, olsen, names)
        case r.Tally(rows):
            return "Stillingen i kveld: " + words.listed([_wins(row) for row in rows]) + "."
        case r.RuleIs(name, value):
            return rule_sentence(name, value)
        case r.TheRules(rules):
            return explain(rules)
    raise TypeError(f"no sentence for {remark!r}")


def _laid(rank: Rank | None, top_suit: Suit | None, count: int) -> str:
    if count == 1 or rank is None:
        return words.card(Card(top_suit, rank))
    several = f"{words.number(count)} {words.plural(rank)}"
    return f"{several}, {top_suit} øverst" if top_suit else several


def _player(seat: int, names: Sequence[str]) -> str:
    return (names[seat - 1] if seat <= len(names) else "") or f"spiller {words.number(seat)}"


def _named(who: r.Named, names: Sequence[str]) -> str:
    player = _player(who.player, names)
    return f"{player}, den som la {words.card(who.laid)}," if who.laid else player


def _result(out: Sequence[int], olsen: int | None, names: Sequence[str]) -> str:
    parts = ["Spillet er slutt."]
    for place, seat in enumerate(out, 1):
        how = "vant" if place == 1 else f"ble nummer {words.number(place)}"
        parts.append(f"{_player(seat, names)} {how}.")
    if olsen:
        parts.append(f"{_player(olsen, names)} ble Olsen.")
    return " ".join(words.capital(part) for part in parts)


def _wins(row: TallyRow) -> str:
    return f"{row.player} har {words.number(row.wins)} {'seier' if row.wins == 1 else 'seire'}"
