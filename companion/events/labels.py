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
        case m.Plain.PLAY_AGAIN:
            return [m.Plain.AGAIN.value]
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
        case m.Sits(name, after, before):
            parts = [name, after and f"after {after}", before and f"before {before}"]
            return [f"sits:{' '.join(str(part) for part in parts if part)}"]
    values = [str(value) for value in vars(meaning).values() if value is not None]
    return [_PREFIXES[type(meaning)] + (f":{' '.join(values)}" if values else "")]


_PREFIXES: dict[type, str] = {
    m.Lay: "card",
    m.Twist: "suit",
    m.BareSuit: "suit",
    m.BareRank: "rank",
    m.BareNumber: "number",
    m.BarePlayer: "name",
    m.BareName: "name",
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
    m.StepsOut: "steps-out",
    m.IsBack: "is-back",
    m.Joins: "joins",
    m.Sits: "sits",
    m.AskLaid: "ask-laid",
    m.AskMayLay: "ask-may-lay",
    m.AskCard: "ask-card",
    m.AskRule: "ask-rule",
    m.AskWins: "ask-wins",
    m.SetVolume: "volume",
}
LABEL_KINDS = frozenset(
    {*_PREFIXES.values(), *m.Plain, "draw", "call", "holds", "rule", "robot", "names"}
    - {m.Plain.PLAY_AGAIN}
)
