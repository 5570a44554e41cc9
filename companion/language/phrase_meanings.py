"""What each phrase of phrases.toml means."""

from collections.abc import Callable, Iterator, Sequence

from companion.events import meanings as m
from companion.events.public import ROBOT_NAME, RobotLevel
from companion.language.automaton import PHRASE, Tag, Tags
from companion.rules.cards import Card, Rank, Suit
from companion.rules.house import JOBS, NO_LIMIT, NO_RANK

Slots = dict[str, str]

_RANK_SLOTS = ("rank", "ranks", "numeral", "noun", "definite", "eight", "all")
# For a job that is asked for with no rank. The confirmation says which it got.
_USUAL_RANKS = {"draw_two": Rank.TWO, "skip": Rank.QUEEN, "reverse": Rank.ACE}
_OF_THE_ROBOT: dict[str, m.Meaning] = {
    "ask-hand": m.Plain.ASK_ROBOT_COUNT,
    "ask-last": m.Plain.ASK_ROBOT_MOVE,
    "joins": m.SetRobot(None),
}


def meanings_in(tags: Tags, names: Sequence[str]) -> tuple[m.Meaning, ...]:
    phrases = list(_phrases(tags))
    meanings: list[m.Meaning] = []
    with_or_without: list[Tag] = []
    for phrase, filled in phrases:
        if phrase.startswith("rule-with-"):  # "uten trekk to og stå over" is without both
            filled = with_or_without = filled or with_or_without
        for meaning in _meanings(phrase, filled, names):
            if meanings[-1:] == [meaning] == [m.Call("olsen")]:
                meanings[-1] = m.Call("olsen", twice=True)
            elif meanings[-1:] != [meaning] or not _is_shouted(meaning):
                meanings.append(meaning)
    meanings = _as_one_knock(meanings, tags)
    match meanings:
        case [m.Plain.NO, move, *_] if phrases[0][0] == "no-or-sigh" and _is_sighed(move):
            return tuple(meanings[1:])
        case [m.BareNumber(number) as answer] if str(number) in list(Rank):
            return m.BareRank(Rank(str(number))), answer
    return tuple(meanings)


def _as_one_knock(meanings: list[m.Meaning], tags: Tags) -> list[m.Meaning]:
    """Whoever is named with it is accused, also in the tail: "bank i bordet, Ola"."""
    charges = [meaning for meaning in meanings if isinstance(meaning, m.Accuses)]
    if m.Plain.KNOCK not in meanings:
        return meanings
    tail = [int(value) for slot, value in tags[-1:] if slot == "seat"]
    player = next((one.player for one in charges if one.player), None) or next(iter(tail), None)
    blames = any(one.blames for one in charges)
    at = meanings.index(m.Plain.KNOCK)
    rest = [one for one in meanings[at:] if one is not m.Plain.KNOCK and one not in charges]
    charge = [m.Accuses(player, blames)] if player or blames else []
    return [*meanings[:at], m.Plain.KNOCK, *charge, *rest]


def _is_shouted(meaning: m.Meaning) -> bool:
    """Said twice in one breath, it is still one move."""
    return isinstance(meaning, m.Call) or meaning in (m.Plain.PASS, m.Plain.OUT, m.Plain.KNOCK)


def _is_sighed(meaning: m.Meaning) -> bool:
    return isinstance(meaning, m.Draw) or _is_shouted(meaning)


def _phrases(tags: Tags) -> Iterator[tuple[str, list[Tag]]]:
    filled: list[Tag] = []
    for slot, value in tags:
        if slot == PHRASE:
            yield value, filled
            filled = []
        else:
            filled.append((slot, value))


def _meanings(phrase: str, filled: list[Tag], names: Sequence[str]) -> Sequence[m.Meaning]:
    slots = dict(filled)
    suits = [Suit(value) for slot, value in filled if slot == "suit"]
    if phrase in _OF_THE_ROBOT and ROBOT_NAME in names[: _seat(slots) or 0][-1:]:
        return [_OF_THE_ROBOT[phrase]]
    match phrase:
        case "lay-suits":
            return [m.Lay(Card(suit, _rank(slots))) for suit in suits]
        case "rule-no-jobs":
            return [m.SetRule(job, NO_RANK) for job in JOBS]
        case "meant":
            return [m.Plain.NO, m.Lay(_card(slots))]
        case "out-with":
            return [m.Lay(_card(slots)), m.Plain.OUT]
        case "twist-with":
            return [m.Lay(Card(suits[1] if suits[1:] else None, Rank.EIGHT)), m.Twist(suits[0])]
        case "knock" | "accuses":
            return [m.Plain.KNOCK, m.Accuses(_seat(slots), blames=phrase == "accuses")]
        case "set-count" if "only" in slots and _number(slots) == 1:
            return [m.Plain.KNOCK, m.Accuses(int(slots["seat"]), blames=True)]
        case "holds" if "cards" in slots and "other" not in slots and _number(slots) == 1:
            return [m.Call("ett-kort-igjen")]
        case "introduces" | "one-name":
            parts = (names[int(value) - 1] if slot == "seat" else value for slot, value in filled)
            return [m.Introduces(" ".join(parts))]
        case "joins" | "guest-joins":
            return [m.Joins(slots.get("first_name") or names[int(slots["seat"]) - 1])]
        case "sits" | "guest-sits":
            return [_sits(filled, names)]
        case "ask-may-lay":
            return [_may_lay(filled)]
        case "grown-ups-and-children":
            return [m.Players(sum([int(value) for slot, value in filled if slot == "number"][-2:]))]
        case _ if phrase.startswith("ask-rule-"):
            topic = phrase.removeprefix("ask-rule-").replace("-", "_").upper()
            return [m.AskRule(m.RuleTopic[topic])]
        case "unusable":
            numbers = [f"Spiller {slots['seat']}"] if "seat" in slots else []
            return [m.UnusableName(*numbers or [slots["taken"].capitalize()])]
    return [_MEANINGS[phrase](slots) if phrase in _MEANINGS else m.Plain(phrase)]


def _card(slots: Slots) -> Card:
    return Card(Suit(slots["suit"]) if "suit" in slots else None, _rank(slots))


def _rank(slots: Slots) -> Rank:
    return next(Rank(slots[slot]) for slot in _RANK_SLOTS if slot in slots)


def _may_lay(filled: list[Tag]) -> m.AskMayLay:
    at = next((n for n, (slot, _) in enumerate(filled) if slot == "on"), len(filled))
    card, under = (_as_far_as_said(dict(part)) for part in (filled[:at], filled[at:]))
    return m.AskMayLay(card, under if filled[at:] else None)


def _as_far_as_said(slots: Slots) -> Card:
    has_a_rank = any(slot in slots for slot in _RANK_SLOTS)
    return (
        _card(slots) if has_a_rank else Card(Suit(slots["suit"]) if "suit" in slots else None, None)
    )


def _sits(filled: list[Tag], names: Sequence[str]) -> m.Sits:
    at, side = next((n, value) for n, (slot, value) in enumerate(filled) if slot == "side")
    who, seats = dict(filled[:at]), [int(value) for _, value in filled[at + 1 :]]
    name = names[int(who["seat"]) - 1] if "seat" in who else who.get("first_name", "")
    if seats[1:]:
        return m.Sits(name, *seats)
    return m.Sits(name, *(seats[0] if side == one else None for one in ("after", "before")))


def _seat(slots: Slots) -> int | None:
    return int(slots["seat"]) if "seat" in slots else None


def _several(slots: Slots) -> m.LaySeveral:
    top_suit = Suit(slots["suit"]) if "suit" in slots else None
    return m.LaySeveral(Rank(slots["ranks"]), int(slots["few"]), top_suit)


def _number(slots: Slots) -> int:
    return int(slots.get("number") or slots["many"])


def _allowed(slots: Slots) -> bool:
    return (slots.get("allowed", slots.get("with", "true")) == "true") != ("not" in slots)


def _job(job: str, slots: Slots) -> m.SetRule:
    return m.SetRule(job, _USUAL_RANKS[job].value if _allowed(slots) else NO_RANK)


# A phrase that is not listed here means the Plain meaning of the same name.
_MEANINGS: dict[str, Callable[[Slots], m.Meaning]] = {
    "lay": lambda s: m.Lay(_card(s)),
    "lay-suit-last": lambda s: m.Lay(_card(s)),
    "lay-any": lambda s: m.Lay(_card(s)),
    "lay-the": lambda s: m.Lay(_card(s)),
    "lay-eight": lambda s: m.Lay(_card(s)),
    "first-card": lambda s: m.Lay(_card(s)),
    "any-eight": lambda s: m.Lay(Card(None, Rank.EIGHT)),
    "several": _several,
    "several-with-top": _several,
    "name-suit": lambda s: m.Twist(Suit(s["suit"])),
    "twist": lambda s: m.Twist(Suit(s["suit"])),
    "draw": lambda s: m.Draw(_number({"many": "1"} | s)),
    "terse-twist": lambda s: m.Twist(Suit(s["suit"])),
    "terse-draw": lambda s: m.Draw(_number({"many": "1"} | s)),
    "one-more": lambda s: m.Draw(only_after_a_draw=True),
    "and-out": lambda s: m.Plain.OUT,
    "olsen": lambda s: m.Call("olsen"),
    "one-card-left": lambda s: m.Call("ett-kort-igjen"),
    "no-or-sigh": lambda s: m.Plain.NO,
    "correct": lambda s: m.Plain.NO,
    "leave": lambda s: m.Leaves(int(s["seat"])),
    "steps-out": lambda s: m.StepsOut(_seat(s)),
    "is-back": lambda s: m.IsBack(_seat(s)),
    "namesake": lambda s: m.Introduces(s["namesake"]),
    "players": lambda s: m.Players(_number(s)),
    "cards-each": lambda s: m.CardsEach(_number(s)),
    "starts": lambda s: m.Starts(int(s["seat"])),
    "set-top": lambda s: m.SetTop(_card(s)),
    "set-suit": lambda s: m.SetSuit(Suit(s["suit"])),
    "set-turn": lambda s: m.SetTurn(int(s["seat"])),
    "set-count": lambda s: m.SetCount(int(s["seat"]), _number(s)),
    "holds": lambda s: m.Holds(_number(s), own="other" not in s),
    "won": lambda s: m.Won(int(s["seat"])),
    "is-out": lambda s: m.IsOut(int(s["seat"])),
    "not-out": lambda s: m.NotOut(int(s["seat"])),
    "bare-player": lambda s: m.BarePlayer(int(s["seat"])),
    "ask-laid": lambda s: m.AskLaid(Suit(s["suit"])),
    "ask-what-fits": lambda s: m.AskMayLay(Card(None, None)),
    "ask-card": lambda s: m.AskCard(_rank(s)),
    "ask-twisting": lambda s: m.AskCard(Rank.EIGHT),
    "ask-wins": lambda s: m.AskWins(_seat(s)),
    "rule-call-olsen": lambda s: m.SetRule("call", "olsen"),
    "rule-call-one-card": lambda s: m.SetRule("call", "ett-kort-igjen"),
    "rule-call-either": lambda s: m.SetRule("call", "either"),
    "rule-call-none": lambda s: m.SetRule("call", "none"),
    "rule-several": lambda s: m.SetRule("several_of_a_rank", _allowed(s)),
    "rule-one-at-a-time": lambda s: m.SetRule("several_of_a_rank", False),
    "rule-first-round": lambda s: m.SetRule("first_round_eights", _allowed(s)),
    "rule-draw-limit": lambda s: m.SetRule("draw_limit", _number(s)),
    "rule-penalty": lambda s: m.SetRule("knock_penalty", _number(s)),
    "rule-out-on-eight": lambda s: m.SetRule("out_on_eight", _allowed(s)),
    "rule-first-out": lambda s: m.SetRule("ends", "first-out"),
    "rule-last-player": lambda s: m.SetRule("ends", "last-player"),
    "rule-until-playable": lambda s: m.SetRule("draw_limit", NO_LIMIT),
    "rule-draw-two": lambda s: m.SetRule("draw_two", _rank(s).value),
    "rule-skip": lambda s: m.SetRule("skip", _rank(s).value),
    "rule-reverse": lambda s: m.SetRule("reverse", _rank(s).value),
    "rule-with-draw-two": lambda s: _job("draw_two", s),
    "rule-with-skip": lambda s: _job("skip", s),
    "rule-with-reverse": lambda s: _job("reverse", s),
    "rule-same-starts": lambda s: m.SetRule("starts", "same"),
    "rule-next-starts": lambda s: m.SetRule("starts", "next"),
    "rule-winner-starts": lambda s: m.SetRule("starts", "winner"),
    "rule-olsen-starts": lambda s: m.SetRule("starts", "olsen"),
    "rule-match": lambda s: m.SetRule("match", _number(s)),
    "rule-best-of": lambda s: m.SetRule("match", _number(s) // 2 + 1),
    "rule-no-match": lambda s: m.SetRule("match", 0),
    "robot-plays": lambda s: m.SetRobot(RobotLevel(s["level"]) if "level" in s else None),
    "robot-leaves": lambda s: m.SetRobot(RobotLevel.NONE),
    "alone-here": lambda s: m.Plain.ALONE,
    "rule-coach": lambda s: m.SetRule("coach", _allowed(s)),
    "bare-suit": lambda s: m.BareSuit(Suit(s["suit"])),
    "bare-rank": lambda s: m.BareRank(_rank(s)),
    "bare-eight": lambda s: m.BareRank(Rank.EIGHT),
    "bare-number": lambda s: m.BareNumber(_number(s)),
}
