"""The robot's Norwegian. It is good-humoured, and never unkind."""

from collections.abc import Callable

from companion.events import robot_remarks as r
from companion.events.actions import RobotRemark
from companion.events.public import RobotLevel
from companion.events.robot_remarks import Line
from companion.language.card_names import card, number
from companion.rules.cards import Card, Rank, Suit
from companion.rules.moves import DRAW, PASS, Move

_LINES = {
    Line.OFFERS: "Vil du spille mot meg?",
    Line.DECLINED: "Greit. Da må du finne en å spille med.",
    Line.LEAVES: "Da er jeg bare dommer.",
    Line.TABLE_IS_FULL: "Bordet er fullt, så jeg er bare dommer.",
    Line.JOINS_THE_NEXT: "Det gjør vi fra neste spill.",
    Line.HAS_ITS_OWN_DECK: "Jeg har kortene mine i hodet. Legg på det kortet jeg sier.",
    Line.MY_TURN: "Vent litt, nå er det min tur.",
    Line.TAKES_BACK: "Da tar jeg turen min om igjen.",
    Line.HAS_NOT_MOVED: "Jeg har ikke lagt noe ennå.",
    Line.ASSUMES_THE_DRAW: "Da har du sikkert trukket.",
    Line.MISSED_IT: "Var det et kort? Si det på nytt, er du snill.",
    Line.SAY_PASS: "Kan du ikke legge, sier du pass.",
}
_JOINS = {
    RobotLevel.EASY: "Så gøy! Roboten er med, på lett nivå.",
    RobotLevel.HARD: "Så gøy! Roboten er med, på vanskelig nivå.",
}
_CAUGHT = ("Oi, der tok du meg!", "Pip pip, det glemte jeg!", "Godt sett!")
_WON = ("Takk for spillet! Jeg hadde flaks.", "Takk for spillet! Det var spennende.")
_LOST = ("Godt spilt! Det var gøy.", "Der fikk jeg noe å tenke på!", "Bravo! Jeg må visst øve mer.")


def robot_sentence(remark: RobotRemark, name_of: Callable[[int], str]) -> str:
    match remark:
        case Line():
            return _LINES[remark]
        case r.Joins(level):
            return _JOINS[level]
        case r.Moves(move, call, is_last, drawn):
            cry = {None: "", "olsen": " Olsen!"}.get(call, " Ett kort igjen!")
            return _move(move, drawn) + (" Ferdig!" if is_last else cry)
        case r.Moved(Move(cards, twist)) if cards:
            return f"Jeg la {_laid(remark.move)}" + (f", og vridde til {twist}." if twist else ".")
        case r.Moved(move):
            return f"Jeg trakk {_cards(move.draws)}." if move.draws else "Jeg meldte pass."
        case r.Has(count):
            return f"Jeg har {_cards(count)}." if count else "Jeg har ingen kort igjen."
        case r.Caught(count, variant):
            return f"{_CAUGHT[variant % len(_CAUGHT)]} Jeg trekker {_cards(count)}."
        case r.WaitsFor(_, True):
            return "Det er din tur. Si kortet du legger, eller si trekker."
        case r.WaitsFor(player):
            return f"Jeg venter på {name_of(player)}. Tar jeg feil, si hvem sin tur det er."
        case r.Thanks(has_won, variant):
            wordings = _WON if has_won else _LOST
            return wordings[variant % len(wordings)]
    raise TypeError(f"no sentence for {remark!r}")


def common_remarks() -> list[RobotRemark]:
    """Those worth synthesising ahead."""
    lay, eight = Move((Card(Suit.HEARTS, Rank.FIVE),)), Card(Suit.HEARTS, Rank.EIGHT)
    return [
        *(r.Moves(lay, "olsen"), r.Moves(Move((eight,), Suit.SPADES), is_last=True)),
        *(r.Moves(DRAW), r.Moves(DRAW, drawn=1), r.Moves(PASS), Line.MY_TURN),
    ]


def _move(move: Move, drawn: int) -> str:
    if move.cards:
        return f"Jeg legger {_laid(move)}" + (f", og vrir til {move.twist}." if move.twist else ".")
    if move.draws > 1:
        return f"Jeg trekker {_cards(move.draws)}."
    if move.draws:
        return "Jeg trekker ett til." if drawn else "Jeg trekker."
    return "Jeg melder pass."


def _laid(move: Move) -> str:
    return " og ".join(map(card, move.cards))


def _cards(count: int) -> str:
    return f"{'ett' if count == 1 else number(count)} kort"
