"""What it says as a host: answers, word of who comes and goes, and what it remembers."""

from collections.abc import Sequence

from companion.events import remarks as r
from companion.events.actions import Remark
from companion.events.remarks import NotUnderstood
from companion.events.state import TallyRow
from companion.language import rule_book
from companion.language import words as w
from companion.language.card_names import card, number
from companion.rules.cards import Card, Rank

_EXAMPLES = {
    NotUnderstood.PLAYERS: "Si for eksempel: vi er tre.",
    NotUnderstood.CARDS: "Si for eksempel: fem kort hver.",
    NotUnderstood.NAME: "Si: jeg heter, og så navnet ditt.",
    NotUnderstood.TURNED_UP: "Snu et kort, og si for eksempel: spar ni.",
    NotUnderstood.YES_NO: "Si ja eller nei.",
    NotUnderstood.SUIT: "Si spar, hjerter, ruter eller kløver.",
    NotUnderstood.PLAYER: "Si bare navnet, eller for eksempel: spiller to.",
    NotUnderstood.IN_PLAY: "Du kan for eksempel spørre: hvem sin tur er det?",
    NotUnderstood.AT_REST: "Si fortsett når dere vil spille videre.",
    NotUnderstood.BETWEEN_GAMES: "Du kan for eksempel si: nytt spill.",
}
_ORDINALS = dict(enumerate("tredje fjerde femte sjette sjuende åttende niende tiende".split(), 3))


def sentence(remark: Remark, names: Sequence[str]) -> str | None:
    return _answer(remark, names) or _about_people(remark, names) or _from_memory(remark, names)


def _answer(remark: Remark, names: Sequence[str]) -> str | None:
    match remark:
        case NotUnderstood():
            return f"Det skjønte jeg ikke. {_EXAMPLES[remark]}"
        case r.Fits(which):
            return f"Ja, du kan legge {card(which)}."
        case r.FitsOnlyAs(which, is_a_no):
            return f"{'Nei, bare' if is_a_no else 'Ja,'} hvis det er {card(which)}."
        case r.DoesNotFit(which):
            return f"Nei, ikke {card(which)}."
        case r.WhatFits(lead, eights):
            ranks = dict.fromkeys(filter(None, [lead.rank, Rank.EIGHT if eights else None]))
            fits = [*filter(None, [lead.suit]), *(card(Card(None, rank)) for rank in ranks)]
            return f"Du kan legge {w.listed(fits, 'eller')}."
        case r.WhoLaid(player, cards, twist):
            who = w.player(player, names) if player else "noen"
            laid = w.laid(cards[-1].rank, cards[-1].suit, len(cards))
            return f"{who} la {laid}, og vridde til {twist}." if twist else f"{who} la {laid}."
        case r.AboutARule(topic, rules, direction):
            return rule_book.about(topic, rules, direction)
        case r.AboutARank(rank, rules):
            return rule_book.about_a_rank(rank, rules)
        case r.CallAndKnock(rules):
            return rule_book.call_and_knock(rules)
    return None


def _about_people(remark: Remark, names: Sequence[str]) -> str | None:
    match remark:
        case r.WaitsForTheNext(name):
            return f"Hei, {name}! Vent litt, så blir du med i neste spill."
        case r.WhereDoYouSit(player):
            return f"Hvor sitter du, {w.player(player, names)}? Si hvem som har tur rett før deg."
        case r.Seating(players) if any(names[:players]):
            everyone = w.listed([w.player(seat, names) for seat in range(1, players + 1)])
            return f"Rekkefølgen er {everyone}."
        case r.Seating(players):
            return f"Dere er {number(players)}."
        case r.PassedBy(player):
            return f"Vi hopper over {w.player(player, names)} så lenge."
        case r.WaitingFor(player):
            return f"Da venter vi på {w.player(player, names)}."
        case r.WelcomeBack(player):
            return f"Velkommen tilbake, {w.player(player, names)}!"
    return None


def _from_memory(remark: Remark, names: Sequence[str]) -> str | None:
    match remark:
        case r.Wins(rows, in_all):
            each = " ".join(map(_has_won, rows)) or "Ingen har vunnet ennå."
            return f"Dette er alle kveldene til sammen. {each}" if in_all else each
        case r.LastWinner(name):
            return f"{w.in_the_tally(name)} vant sist."
        case r.NthWin(player, wins, in_a_row=True):
            run = f"{_ORDINALS[wins]} seier" if wins in _ORDINALS else w.wins(wins)
            return f"Det var {run} på rad for {w.player(player, names)}!"
        case r.NthWin(player, 1):
            return f"Det var aller første seier for {w.player(player, names)}!"
        case r.NthWin(player, wins):
            return f"Nå har {w.player(player, names)} vunnet {number(wins)} ganger!"
        case r.MatchPoint(player):
            return f"Matchball! {w.capital(w.player(player, names))} trenger bare én seier til."
    return None


def _has_won(row: TallyRow) -> str:
    who = w.capital(w.in_the_tally(row.player))
    times = "én gang" if row.wins == 1 else f"{number(row.wins)} ganger"
    return f"{who} har vunnet {times}." if row.wins else f"{who} har ikke vunnet ennå."
