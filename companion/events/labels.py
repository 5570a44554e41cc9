"""Meanings as the JSON output and the manifests write them."""

from collections.abc import Iterable

from companion.events import meanings as m
from companion.rules.cards import Card


def labels(meanings: Iterable[m.Meaning]) -> list[str]:
    return [label for meaning in meanings for label in _labels(meaning)]


def _labels(meaning: m.Meaning) -> list[str]:
    match meaning:
        case m.LaySeveral(rank, count, top_suit):
            return [f"card:{Card(None, rank)}"] * (count - 1) + [f"card:{Card(top_suit, rank)}"]
        case m.Draw(count):
            return ["draw"] * count
        case m.Plain():
            return [meaning.value]
        case m.Call():
            return ["call"]
        case m.Accuses(player):
            return [f"accuses:{player}"] if player else []
        case m.Holds(count):
            return [f"holds:{count}"]
        case m.SetRobot(level):
            return [f"robot:{level}" if level else "robot"]
        case m.SetNames():
            return ["names"]
        case m.SetRule(name, value):
            return [f"rule:{name}={str(value).lower()}"]
    values = " ".join(str(value) for value in vars(meaning).values())
    return [f"{_PREFIXES[type(meaning)]}:{values}"]


_PREFIXES: dict[type, str] = {
    m.Lay: "card",
    m.Twist: "suit",
    m.BareSuit: "suit",
    m.BareRank: "rank",
    m.BareNumber: "number",
    m.BarePlayer: "name",
    m.Introduces: "name",
    m.UnusableName: "unusable-name",
    m.Accuses: "accuses",
    m.Won: "won",
    m.IsOut: "is-out",
    m.NotOut: "not-out",
    m.Players: "players",
    m.CardsEach: "cards-each",
    m.Starts: "starts",
    m.Leaves: "leaves",
    m.SetTop: "set-top",
    m.SetSuit: "set-suit",
    m.SetTurn: "set-turn",
    m.SetCount: "set-count",
    m.AskLaid: "ask-laid",
    m.SetVolume: "volume",
}
LABEL_KINDS = frozenset(
    {*_PREFIXES.values(), *m.Plain, "draw", "call", "holds", "rule", "robot", "names"}
)
