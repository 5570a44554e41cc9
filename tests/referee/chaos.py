"""Seeded streams of anything that can reach the referee."""

from companion.events import meanings as m
from companion.events.inputs import (
    Button,
    Clock,
    Heard,
    Ignored,
    Reading,
    Source,
    SpeechBegan,
    Unclear,
)
from companion.rules.cards import DECK, Card, Rank, Suit
from companion.rules.house import CHOICES, JOBS

P = m.Plain


def any_rules(random):
    rules = {name: random.choice(each) for name, each in CHOICES.items() if random.random() < 0.3}
    ranks = random.sample(CHOICES["skip"][1:], len(JOBS))
    return rules | {job: rank for job, rank in zip(JOBS, ranks, strict=True) if job in rules}


def any_laying(random, state):
    """It often fits, so that games get somewhere."""
    card = random.choice(DECK)
    if state.suit and random.random() < 0.7:
        card = Card(state.suit, card.rank)
    suit, call = random.choice(list(Suit)), m.Call(random.choice(["olsen", "ett-kort-igjen"]))
    return random.choice(
        [
            [m.Lay(card)],
            [m.Lay(card)],
            [m.Lay(card), call],
            [m.Lay(card), m.Lay(Card(suit, card.rank))],
            [m.LaySeveral(card.rank, random.randint(2, 4), random.choice([suit, None]))],
            [m.Lay(Card(random.choice([card.suit, None]), Rank.EIGHT))],
            [m.Lay(Card(card.suit, Rank.EIGHT)), m.Twist(suit)],
            [m.Twist(suit)],
        ]
    )


def any_meanings(random, state):
    card, suit = random.choice(DECK), random.choice(list(Suit))
    player, number = random.randint(0, 7), random.choice([0, 1, 1, 2, 3, 5, 6, 10, 20, 99])
    rule = random.choice([*CHOICES, "nonsense"])
    rare = [
        *(m.BareSuit(suit), m.BareRank(card.rank), m.BareNumber(number), m.Draw(number)),
        *(m.Players(number), m.CardsEach(number), m.Starts(player), m.Leaves(player)),
        *(m.SetTop(card), m.SetSuit(suit), m.SetTurn(player), m.SetCount(player, number)),
        *(m.AskLaid(suit), m.SetVolume(number), m.SetNames(("Åse", "", "Per"))),
        *(m.Won(player), m.IsOut(player), m.NotOut(player), m.BarePlayer(player)),
        *(m.Introduces(random.choice(["", "Åse", "Liv"])), m.Draw(only_after_a_draw=True)),
        *(m.Accuses(random.choice([None, player]), True), m.Holds(number), m.Call("olsen", True)),
        m.SetRule(rule, random.choice([*CHOICES.get(rule, ()), 99])),
        *(m.StepsOut(player or None), m.IsBack(player or None), m.Joins("Liv"), m.BareName("Per")),
        m.Sits(random.choice(["", "Åse", "Kim"]), player or None, random.choice([None, 1, 2])),
        *(
            m.AskMayLay(card),
            m.AskMayLay(Card(None, card.rank), Card(suit, None)),
            m.AskWins(player),
        ),
        *(m.AskCard(card.rank), m.AskRule(random.choice(list(m.RuleTopic)))),
        *random.choices(list(P), k=4),
    ]
    common = [m.Draw(), P.PASS, m.Call("olsen"), P.KNOCK, P.OUT, P.YES, P.YES, P.NO, P.NO, P.UNDO]
    roll = random.random()
    meanings = (
        any_laying(random, state) if roll < 0.4 else [random.choice(common if roll < 0.8 else rare)]
    )
    return meanings + (any_meanings(random, state) if random.random() < 0.2 else [])


def any_event(random, table):
    t = (
        table.t
        + random.choice([0, 0.1, 0.3, 0.5, 1, 1, 2, 3, 3, 5])
        + 150 * (random.random() < 0.01)
    )
    t = max(t, 0)
    began, ended = t - random.choice([0, 1, 2.5]), t
    voice = random.choice([(), ((random.choice("ABCD"), 1.0),), (("A", 0.5), (f"{t}", 0.3))])
    if random.random() < 0.3:
        likely = Reading("", (m.Lay(random.choice(DECK)),))
        unclear = Unclear(t, began, ended, voice=voice, likely=random.choice([None, likely]))
        speech = [SpeechBegan(t, began), unclear, Ignored(t, was_talk=bool(voice))]
        return random.choice([Button(t), Button(t), Clock(t), *speech])
    readings = tuple(
        Reading("", tuple(any_meanings(random, table.state)), doubt=1.5 * place)
        for place in range(random.choice([1, 1, 1, 3]))
    )
    source = Source.TAP if random.random() < 0.1 else Source.SPEECH
    return Heard(t, began, ended, readings, random.random() < 0.3, voice, source)


def tap(table, *meanings, after=3, same_breath=False):
    t = table.t + after
    return table.handle(Heard(t, t, t, (Reading("", meanings),), same_breath))
