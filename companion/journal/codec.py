"""Records to JSON and back. Every field is spelt out, so that renaming code cannot change it."""

from collections.abc import Iterable
from typing import Any

from companion.events.records import Choice, Decided, Decision, Memory, Result, Step
from companion.events.state import TallyRow
from companion.journal.lines import Entry
from companion.rules.cards import DECK, Card, Rank, Suit
from companion.rules.game import PLAYER_COUNTS, CallState, Certainty, Game, Hand

# What reading JSON of the wrong shape can raise.
MALFORMED = (ValueError, KeyError, TypeError, AttributeError, IndexError)


def write_step(decided: Decided) -> Entry:
    game = decided.step.game
    return {
        "depth": decided.depth,
        "decision": decided.step.decision,
        "blurred": decided.step.blurred,
        "hands": [_write_hand(hand) for hand in game.hands],
        "pile": [str(card) for card in game.pile],
        "stock": game.stock,
        "suit": game.suit,
        "turn": game.turn,
        "drawn": game.drawn,
        "just_laid": game.just_laid,
        "layers": game.layers,
        "out": game.out,
        "left": game.left,
        "over": game.over,
        "stopped": game.stopped,
    }


def read_step(entry: Entry) -> Decided:
    game = Game(
        hands=tuple(_read_hand(hand) for hand in entry["hands"]),
        pile=tuple(_read_card(card) for card in entry["pile"]),
        stock=int(entry["stock"]),
        suit=Suit(entry["suit"]) if entry["suit"] else None,
        turn=int(entry["turn"]),
        drawn=int(entry["drawn"]),
        just_laid=bool(entry["just_laid"]),
        layers=_numbers(entry["layers"]),
        out=_numbers(entry["out"]),
        left=_numbers(entry["left"]),
        over=bool(entry["over"]),
        stopped=bool(entry["stopped"]),
    )
    seated = {game.turn, *game.layers, *game.out, *game.left} <= set(game.seats)
    whole_deck = sum(game.counts) + len(game.pile) + game.stock == len(DECK)
    if not (seated and whole_deck and game.pile and len(game.hands) in PLAYER_COUNTS):
        raise ValueError("not a possible game")
    step = Step(Decision(entry["decision"]), game, bool(entry["blurred"]))
    return Decided(int(entry["depth"]), step)


def write_memory(memory: Memory) -> Entry:
    return {
        "choices": {c.name: {"value": c.value, "instead_of": c.instead_of} for c in memory.choices},
        "players": memory.players,
        "cards": memory.cards,
        "names": memory.names,
        "evening": [write_row(row) for row in memory.evening],
        "family": [write_row(row) for row in memory.family],
    }


def read_memory(entry: Entry) -> Memory:
    return Memory(
        choices=tuple(
            Choice(name, _frozen(choice["value"]), _frozen(choice["instead_of"]))
            for name, choice in entry["choices"].items()
        ),
        players=entry["players"] and int(entry["players"]),
        cards=entry["cards"] and int(entry["cards"]),
        names=tuple(map(str, entry["names"])),
        evening=tuple(_read_row(row) for row in entry["evening"]),
        family=tuple(_read_row(row) for row in entry["family"]),
    )


def write_result(result: Result) -> Entry:
    return {
        "players": result.players,
        "out": result.out,
        "left": result.left,
        "olsen": result.olsen,
    }


def read_result(entry: Entry) -> Result:
    players = tuple(map(str, entry["players"]))
    result = Result(players, _numbers(entry["out"]), _numbers(entry["left"]), entry["olsen"])
    if not {*result.out, *result.left, result.olsen} <= {None, *range(1, len(players) + 1)}:
        raise ValueError("no such seat")
    return result


def write_row(row: TallyRow) -> Entry:
    return {"player": row.player, "games": row.games, "wins": row.wins, "olsens": row.olsens}


def _read_row(row: Entry) -> TallyRow:
    return TallyRow(str(row["player"]), int(row["games"]), int(row["wins"]), int(row["olsens"]))


def _write_hand(hand: Hand) -> Entry:
    return {
        "count": hand.count,
        "certainty": hand.certainty,
        "call": hand.call,
        "laid": hand.laid and str(hand.laid),
        "had_turn": hand.had_turn,
    }


def _read_hand(hand: Entry) -> Hand:
    return Hand(
        count=int(hand["count"]),
        certainty=Certainty(hand["certainty"]),
        call=CallState(hand["call"]),
        laid=_read_card(hand["laid"]) if hand["laid"] else None,
        had_turn=bool(hand["had_turn"]),
    )


def _read_card(text: str) -> Card:
    suit, rank = text.split()
    return Card(None if suit == "?" else Suit(suit), None if rank == "?" else Rank(rank))


def _numbers(values: Iterable[int]) -> tuple[int, ...]:
    return tuple(map(int, values))


def _frozen(value: Any) -> Any:
    return tuple(map(str, value)) if isinstance(value, list) else value
