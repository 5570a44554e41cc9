"""One who wants to join: when they can, and where they sit."""

from dataclasses import replace

from companion.events import meanings as m
from companion.events import remarks as r
from companion.events.inputs import Voice
from companion.events.memory import Introduction
from companion.events.moves import Spoken
from companion.events.public import ROBOT_NAME
from companion.events.questions import Question, Topic
from companion.events.results import person
from companion.referee import questions, seating, setup
from companion.referee.state import State
from companion.rules.game import PLAYER_COUNTS


def wait(state: State, move: m.Introduces | m.Joins | m.IsBack, spoken: Spoken) -> State | None:
    """In mid-game. At a table with a nameless seat, a new name may be that player's."""
    name, position = _name(state, move), state.position
    seated = seating.of_the_game(state)
    seat = seating.seat_of(name, seated)
    if not name or name == ROBOT_NAME or (seat and seat not in position.left):
        return None
    is_own = isinstance(move, m.Introduces)
    if is_own and not all(one.name for one in seated):
        return state.tell(r.Fixed.WAIT_FOR_THE_NEXT)
    others = tuple(one for one in state.guests if person(one.name) != person(name))
    if len(seated) - len(position.left) + len(others) >= max(PLAYER_COUNTS):
        return state.tell(r.Fixed.PLAYERS_OUT_OF_RANGE)
    guest = Introduction(name, spoken.voice if is_own else ())
    return replace(state, guests=(*others, guest)).tell(r.WaitsForTheNext(name))


def join(state: State, move: m.Joins | m.IsBack, _: Spoken) -> State | None:
    """Between games."""
    name, opened = _name(state, move), setup.opened(state)
    if not name or name == ROBOT_NAME:
        return None
    if seating.seat_of(name, seating.table(opened)):
        return state.tick() if isinstance(move, m.Joins) else None
    if not (state_with := _with_guest(opened, name)):
        return state.tell(r.Fixed.PLAYERS_OUT_OF_RANGE)
    seat = seating.seat_of(name, seating.table(state_with)) or 1
    is_one_more = state_with.players != opened.players
    state = setup.prompt_soon(state_with).tick().chat(r.Welcome(seat))
    return seating.ask_where(state, seat) if is_one_more else state


def sits(state: State, move: m.Sits, spoken: Spoken) -> State | None:
    after, before = (
        seat and setup.seat_once_opened(state, seat) for seat in (move.after, move.before)
    )
    state = setup.opened(state)
    if setup.plan_of(state).roll and max(after or 0, before or 0) > len(seating.table(state)):
        return _among_those_from_before(state, move, spoken)
    if move.name and not seating.seat_of(move.name, seating.table(state)):
        state = _with_guest(state, move.name) or state
    seated = seating.table(state)
    seat = seating.seat_of(move.name, seated) if move.name else _speaker(state, spoken.voice)
    if seat is None:
        return state.tell(r.Fixed.PLAYERS_OUT_OF_RANGE if move.name else r.Fixed.WHAT_IS_YOUR_NAME)
    others = [n for n in range(1, len(seated) + 1) if n != seat]
    if not (follows := _seat_before(others, after, before)):
        return questions.ask(state, Question(Topic.WHERE_SITS, (seat,)))
    others.insert(others.index(follows) + 1, seat)
    state = seating.settled(state, [seated[n - 1] for n in others])
    return setup.prompt(seating.announced(state.tick()))


def sits_after(state: State, question: Question, player: int, spoken: Spoken) -> State | None:
    """The answer to "hvem har tur rett før deg?"."""
    return sits(replace(state, question=question), m.Sits("", after=player), spoken)


def _among_those_from_before(state: State, move: m.Sits, spoken: Spoken) -> State | None:
    """Several new names seemed to be a new table, until one sits next to an old one."""

    def name_at(seat: int | None) -> str:
        return "".join(state.names[: seat or 0][-1:])

    merged = setup.with_the_roll_as_guests(state)
    after, before = (
        seating.seat_of(name_at(seat), seating.table(merged)) for seat in (move.after, move.before)
    )
    return sits(
        merged, m.Sits(move.name or name_at(_speaker(state, spoken.voice)), after, before), spoken
    )


def _name(state: State, move: m.Introduces | m.Joins | m.IsBack) -> str:
    if not isinstance(move, m.IsBack):
        return move.name
    return "".join(state.names[move.player - 1 : move.player]) if move.player else ""


def _with_guest(state: State, name: str) -> State | None:
    """A nameless seat that has not played tonight is the guest's. None at a full table."""
    seated = seating.table(state)
    free = [n for n, one in enumerate(seated) if not one.name and not state.evening.goes_on]
    at = next(iter(free), len(seated))
    seated[at : at + 1] = [Introduction(name)]
    return seating.settled(state, seated) if len(seated) <= max(PLAYER_COUNTS) else None


def _speaker(state: State, voice: Voice) -> int | None:
    """Whoever was asked, or has that voice, or gave their name last."""
    if state.question and state.topic is Topic.WHERE_SITS:
        return state.question.about[0]
    seated = seating.table(state)
    alike = [n for n, one in enumerate(seated, 1) if voice and one.voice[:1] == voice[:1]]
    roll = state.setup.roll if state.setup else ()
    return alike[-1] if alike else seating.seat_of(roll[-1].name, seated) if roll else None


def _seat_before(others: list[int], after: int | None, before: int | None) -> int | None:
    """None if the neighbours that were named do not settle it."""
    previous = dict(zip(others, others[-1:] + others[:-1], strict=True))
    if after and before:
        return (
            after
            if previous.get(before) == after
            else before
            if previous.get(after) == before
            else None
        )
    return after if after in others else previous.get(before or 0)
