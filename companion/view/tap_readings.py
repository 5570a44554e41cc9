"""What each tap means, and the words for it in the log."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from companion.events import meanings as m
from companion.events.inputs import Reading
from companion.events.public import ROBOT_NAME, RobotLevel
from companion.events.state import Phase, TableState
from companion.language import card_names as words
from companion.language.names import BadName, checked_names, unusable
from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import HAND_SIZES, LARGEST_HAND, PLAYER_COUNTS
from companion.rules.house import CHOICES, JOBS, NO_RANK, HouseRules, RankTaken
from companion.view.snapshot import Snapshot, player_name

COUNTS = range(1, LARGEST_HAND + 1)
VOLUMES = range(1, 11)
NUMBERS = range(PLAYER_COUNTS[0], HAND_SIZES[-1] + 1)  # the referee asks for no other number
NOT_UNDERSTOOD = "Dommeren skjønte ikke dette trykket. Last inn siden på nytt."

_PLAIN = {
    "draw": Reading("trekker", (m.Draw(),)),
    "pass": Reading("pass", (m.Plain.PASS,)),
    "knock": Reading("bank i bordet", (m.Plain.KNOCK,)),
    "undo": Reading("angre", (m.Plain.UNDO,)),
    "resume": Reading("fortsett", (m.Plain.RESUME,)),
    "pause": Reading("pause", (m.Plain.PAUSE,)),
    "repeat": Reading("gjenta", (m.Plain.REPEAT,)),
    "other-way": Reading("det går andre veien", (m.Plain.OTHER_WAY,)),
    "robot-count": Reading("hvor mange kort har roboten", (m.Plain.ASK_ROBOT_COUNT,)),
    "again": Reading("en gang til", (m.Plain.AGAIN,)),
    "practice": Reading("vi vil øve", (m.Plain.PRACTICE,)),
    "forget-practice": Reading("glem øvingen", (m.Plain.FORGET_PRACTICE,)),
}
_ABOUT_A_PLAYER: dict[str, tuple[str, Callable[[int], m.Meaning]]] = {
    "turn": ("det er {} sin tur", m.SetTurn),
    "starts": ("{} begynner", m.Starts),
    "out": ("{} er ferdig", m.IsOut),
    "not-out": ("{} er ikke ferdig", m.NotOut),
    "won": ("{} vant", m.Won),
    "leaves": ("{} gir seg", m.Leaves),
    "steps-out": ("vi hopper over {}", m.StepsOut),
    "is-back": ("{} er tilbake", m.IsBack),
}
# In any other phase the referee would ignore the tap, or take it for something else.
_PHASES: dict[str, tuple[Phase, ...]] = {
    **dict.fromkeys(
        ("lay", "draw", "drawn", "pass", "suit", "out", "count", "leaves", "other-way"),
        (Phase.PLAYING,),
    ),
    **dict.fromkeys(("steps-out", "is-back"), (Phase.PLAYING,)),
    **dict.fromkeys(("top", "turn"), (Phase.SETUP, Phase.PLAYING)),
    **dict.fromkeys(("not-out", "won"), (Phase.PLAYING, Phase.OVER)),
    **dict.fromkeys(("undo", "repeat"), (Phase.SETUP, Phase.PLAYING, Phase.OVER)),
}
_NOT_NOW = {
    Phase.SETUP: "Spillet har ikke begynt ennå.",
    Phase.RESTING: "Dommeren har pause. Trykk på «Fortsett» først.",
    Phase.OVER: "Spillet er slutt.",
}

T = TypeVar("T")


class BadTap(ValueError):
    """The message is for the family, in Norwegian."""


class LateTap(BadTap):
    """The table has moved on since the page drew the button."""


def reading_for(tap: object, snapshot: Snapshot) -> Reading:
    state = snapshot.state
    match tap:
        case {"tap": str(name)} if state.phase not in _PHASES.get(name, Phase):
            raise LateTap(_NOT_NOW[state.phase])
        case {"tap": "draw", **more} if state.to_draw and not state.owed and "player" not in more:
            return Reading(f"trekker {words.number(state.to_draw)}", (m.Draw(state.to_draw),))
        case {"tap": str(name)} if name in _PLAIN:
            return _PLAIN[name]
        case {"tap": "practice-yes" | "practice-stop"} if not snapshot.practice:
            raise LateTap("Øvingen er slutt.")
        case {"tap": "practice-yes"}:
            return Reading("ja", (m.Plain.YES,))
        case {"tap": "practice-stop"}:
            return Reading("stopp øvingen", (m.Plain.STOP_PRACTICE,))
        case {"tap": "drawn"} if state.owed:
            return Reading("har trukket straffen", (m.Draw(len(state.owed)),))
        case {"tap": "drawn"}:
            raise LateTap("Ingen skal trekke straffekort nå.")
        case {"tap": "count", "player": player, "count": count}:
            seat, cards = _one_of(_seats(state), player), _one_of(COUNTS, count)
            said = "ett" if cards == 1 else words.number(cards)
            return Reading(
                f"{player_name(state, seat)} har {said} kort", (m.SetCount(seat, cards),)
            )
        case {"tap": "call"} if state.preferences.rules.call == "ett-kort-igjen":
            return Reading("ett kort igjen", (m.Call("ett-kort-igjen"),))
        case {"tap": "call"}:
            return Reading("olsen", (m.Call("olsen"),))
        case {"tap": "lay", "suits": list(suits), "rank": rank}:
            return _lay(suits, rank)
        case {"tap": "top", "suit": suit, "rank": rank} if state.phase is Phase.SETUP:
            return _turn_up(_lay([suit], rank), state)
        case {"tap": "top", "suit": suit, "rank": rank}:
            card = Card(_one_of(Suit, suit), _one_of(Rank, rank))
            return Reading(f"det ligger {words.card(card)}", (m.SetTop(card),))
        case {"tap": "suit", "suit": suit}:
            return Reading(f"fargen er {suit}", (m.SetSuit(_one_of(Suit, suit)),))
        case {"tap": str(name), "player": player} if name in _ABOUT_A_PLAYER:
            text, meaning = _ABOUT_A_PLAYER["starts" if state.phase is Phase.SETUP else name]
            seat = _one_of(_seats(state), player)
            return Reading(text.format(player_name(state, seat)), (meaning(seat),))
        case {"tap": "answer", "asked": asked, "answer": answer}:
            if _one_of(m.Asked, asked) is not snapshot.asked:
                raise LateTap("Dommeren venter ikke på det svaret lenger.")
            return _answer(answer, state)
        case {"tap": "volume", "volume": volume}:
            level = _one_of(VOLUMES, volume)
            return Reading(f"lydstyrke {level}", (m.SetVolume(level),))
        case {
            "tap": "new-game",
            "names": list(names),
            "cards": cards,
            "rules": dict(rules),
            **more,
        }:
            robot = _robot(more.get("robot"), len(names), state)
            people, each = _names(names, robot, state), _one_of(HAND_SIZES, cards)
            return _new_game(people, each, _rules(rules), robot, state)
    raise BadTap(NOT_UNDERSTOOD)


def seat_for(tap: object, snapshot: Snapshot) -> int | None:
    """Whose draw it is, where the page has asked."""
    match tap:
        case {"tap": "draw", "player": player}:
            return _one_of(_seats(snapshot.state), player)
    return None


def _one_of(choices: Iterable[T], value: object) -> T:
    """Strict about types, since JSON's true and 1.0 both equal 1."""
    for choice in choices:
        if choice == value and (type(choice) is type(value) or isinstance(choice, str)):
            return choice
    raise BadTap("Det valget finnes ikke. Last inn siden på nytt.")


def _seats(state: TableState) -> range:
    return range(1, len(state.hands) + 1)


def _lay(suits: list[object], rank: object) -> Reading:
    cards = [Card(_one_of(Suit, suit), _one_of(Rank, rank)) for suit in suits]
    if not cards or len(set(cards)) < len(cards):
        raise BadTap(NOT_UNDERSTOOD)
    return Reading(" og ".join(map(words.card, cards)), tuple(map(m.Lay, cards)))


def _turn_up(card: Reading, state: TableState) -> Reading:
    """A card alone starts nothing until somebody has asked for a game, as after a restart."""
    agreed = [m.CardsEach(state.cards_each)] if state.cards_each else []
    return Reading(card.text, (*agreed, *card.meanings))


def _answer(answer: object, state: TableState) -> Reading:
    match state.asked:
        case m.Asked.SUIT:
            return Reading(f"{answer}", (m.BareSuit(_one_of(Suit, answer)),))
        case m.Asked.RANK:
            return Reading(f"{answer}", (m.BareRank(_one_of(Rank, answer)),))
        case m.Asked.NUMBER:
            number = int(_one_of(map(str, NUMBERS), answer))
            return Reading(words.number(number), (m.BareNumber(number),))
        case m.Asked.PLAYER if answer != "nei":
            seat = _one_of(_seats(state), answer)
            return Reading(player_name(state, seat), (m.BarePlayer(seat),))
    word = _one_of(("ja", "nei"), answer)
    return Reading(word, (m.Plain.YES if word == "ja" else m.Plain.NO,))


def _new_game(
    names: tuple[str, ...], cards: int, rules: list[m.SetRule], robot: RobotLevel, state: TableState
) -> Reading:
    """One reading, so that no speech can come between its parts."""
    changed = _changes(state.next_rules or state.preferences.rules, rules)
    confirmed = [m.Plain.YES] if state.phase in (Phase.PLAYING, Phase.RESTING) else []
    seated = {name.casefold() for name in names}
    people = [name for seat, name in enumerate(state.preferences.names, 1) if seat != state.robot]
    empty_seats = people[len(names) :]
    unseated = (name for name in people[: len(names)] if name and name.casefold() not in seated)
    kept = (next(unseated, "") if name.casefold() in seated else name for name in empty_seats)
    seats, deal = m.SetNames((*names, *kept)), (m.Players(len(names)), m.CardsEach(cards))
    text = f"nytt spill, {words.number(len(names))} spillere, {words.number(cards)} kort hver"
    # The robot needs a free seat, and one person needs the robot.
    room = m.Players(max(len(names), PLAYER_COUNTS[0]))
    invited = () if robot is state.preferences.robot else (room, m.SetRobot(robot))
    return Reading(text, (m.Plain.NEW_GAME, *confirmed, seats, *changed, *invited, *deal))


def _robot(offered: object, people: int, state: TableState) -> RobotLevel:
    if offered is None:
        return state.preferences.robot
    level = _one_of(RobotLevel, offered)
    if level is not RobotLevel.NONE and people == PLAYER_COUNTS[-1]:
        raise BadTap("Bordet er fullt. Med roboten kan dere være høyst fem.")
    return level


def _changes(chosen: HouseRules, rules: list[m.SetRule]) -> list[m.SetRule]:
    """A rank leaves its old job before it gets a new one."""
    try:
        wanted = chosen.with_rules({rule.name: rule.value for rule in rules})
    except RankTaken:
        raise BadTap("Ett kort kan ikke bety to ting. Velg ulike kort under «Husregler».") from None
    old, new = chosen.as_dict(), wanted.as_dict()
    freed = [job for job in JOBS if wanted.job_of(getattr(chosen, job)) not in (None, job)]
    old |= dict.fromkeys(freed, NO_RANK)
    changed = (m.SetRule(name, value) for name, value in new.items() if value != old[name])
    return [*(m.SetRule(job, NO_RANK) for job in freed), *changed]


def _rules(rules: dict[str, object]) -> list[m.SetRule]:
    return [
        m.SetRule(_one_of(CHOICES, name), _one_of(CHOICES[name], value))
        for name, value in rules.items()
    ]


def _names(offered: list[object], robot: RobotLevel, state: TableState) -> tuple[str, ...]:
    plays_the_robot = len(offered) == 1 and robot is not RobotLevel.NONE
    if len(offered) not in PLAYER_COUNTS and not plays_the_robot:
        raise BadTap(f"Dere må være fra {PLAYER_COUNTS[0]} til {PLAYER_COUNTS[-1]} spillere.")
    try:
        names = checked_names(map(_text, offered))
    except BadName as refusal:
        raise BadTap(refusal.norwegian) from None
    for name in names:
        # One from the settings or the journal is not listened for, but must not stop the game.
        is_known = name in state.preferences.names and name != ROBOT_NAME
        if not is_known and (why := unusable(name)):
            raise BadTap(f"«{name}» {why.norwegian}. Velg et annet navn.")
    return names


def _text(offered: object) -> str:
    if not isinstance(offered, str):
        raise BadTap("Et navn må være tekst.")
    return offered
