"""Between games: who plays, with how many cards, and the turned-up card."""

from dataclasses import replace
from math import inf

from companion.events import meanings as m
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Action, Say
from companion.events.memory import Introduction, Knock, Setup
from companion.events.moves import Laying, Spoken
from companion.events.questions import Topic
from companion.events.results import person
from companion.events.robot_remarks import Line
from companion.events.state import Talk
from companion.referee import evening, finish, guide, preferences, roll_call, seating, thresholds
from companion.referee.announcements import Correction
from companion.referee.shown import waiting_for, wants_a_number, where_we_are
from companion.referee.state import State
from companion.rules.game import HAND_SIZES, PLAYER_COUNTS

_NAMES = ("names", "seating")
_PROMPTS = (
    r.Fixed.HOW_TO_START,
    r.Fixed.NEXT_NAME,
    r.Fixed.HOW_MANY_PLAYERS,
    r.Fixed.HOW_MANY_CARDS,
)


def due(state: State) -> float:
    is_free = not state.is_resting and state.topic is not Topic.WHERE_SITS
    return state.when_quiet(state.setup.prompt_at) if state.setup and is_free else inf


def plan_of(state: State) -> Setup:
    """The set-up, now that somebody has asked for a game."""
    plan = state.setup or Setup(True, state.players, state.cards, state.overrides)
    return replace(plan, invited=True, early_cards=0, prompt_at=inf)


def invite(state: State) -> State:
    after = opened(state)
    if after.players and (after.players, after.chosen.names) != (state.players, state.chosen.names):
        after = seating.announced(after)
    return prompt_soon(after) if after.topic is Topic.WHERE_SITS else prompt(after)


def opened(state: State) -> State:
    """Anything said of the next game ends the last one."""
    after = replace(without_loose_ends(state), setup=plan_of(state), is_resting=False)
    if state.setup is None:
        return seating.carried_over(after, seating.leavers(state))
    question = state.question if state.topic is Topic.WHERE_SITS else None
    return seating.by_the_names(replace(after, question=question))


def seat_once_opened(state: State, seat: int) -> int:
    """Those who left the last game take their seats with them. They have none, which is 0."""
    left = seating.leavers(state)
    return 0 if seat in left else seat - sum(other < seat for other in left)


def prompt_soon(state: State) -> State:
    """More names may be on their way."""
    plan = replace(plan_of(state), prompt_at=state.now + thresholds.NEXT_NAME_WAIT)
    return replace(state, setup=plan)


def prompt(state: State) -> State:
    """A table that says "tre spillere og fem kort" is not asked how many cards."""
    state = replace(_unprompted(state), setup=state.setup and replace(state.setup, prompt_at=inf))
    return state.asking().tell(waiting_for(state))


def without_loose_ends(state: State) -> State:
    state = finish.tell_now(state)
    knock = replace(state.knock, owed=(), is_pending=False) if state.knock.at > -inf else Knock()
    return replace(
        state, question=None, held=(), overheard=(), lone_call=None, knock=knock, comment_at=inf
    )


def put_away(state: State) -> State:
    """Back to the last game, and to the names and rules that were on offer after it."""
    if state.setup is None:
        return state
    plan, state = state.setup, _as_before(state, state.setup)
    if state.steps:
        return replace(state, setup=None, is_resting=False)
    return replace(
        state, setup=Setup(False, plan.players_before, plan.cards_before, state.overrides)
    )


def undo(state: State) -> State | None:
    """Takes back the last name, or else returns to the game that "nytt spill" ended."""
    plan = state.setup
    if plan and plan.roll:
        names = [one for one in plan.overrides_before if one.name in _NAMES]
        others = [one for one in state.overrides if one.name not in _NAMES]
        state = preferences.restored(state, (*others, *names))
        plan, roll = replace(plan, roll=(), samples=(), prompt_at=inf), plan.roll[:-1]
        state = replace(state, setup=plan, players=plan.stated_players or plan.players_before)
        state = seating.settled(state, plan.table) if plan.table else state
        return _seated(state, roll) if roll else state
    if state.steps is None:
        return None
    state, link = put_away(state), state.history.last_major
    return replace(state, steps=link.before) if isinstance(link.observation, o.Stopped) else state


def set_players(state: State, move: m.Players, _: Spoken) -> State:
    if move.count not in state.people_counts:
        return state.tell(r.Fixed.PLAYERS_OUT_OF_RANGE)
    if move.count == max(PLAYER_COUNTS) and 1 in state.people_counts:
        state = state.tell(Line.TABLE_IS_FULL)
    state = opened(state)
    plan = replace(plan_of(state), stated_players=move.count)
    state = replace(
        state, setup=plan, question=state.question if move.count == state.players else None
    )
    state = _seated(state, plan.roll[: move.count]) if plan.roll else state
    return prompt(replace(state, players=move.count))


def set_cards(state: State, move: m.CardsEach, _: Spoken) -> State:
    if move.count not in HAND_SIZES:
        return state.tell(r.Fixed.CARDS_OUT_OF_RANGE)
    return prompt(replace(opened(state), cards=move.count))


def answer_number(state: State, move: m.BareNumber, spoken: Spoken) -> State | None:
    if not wants_a_number(state):
        return None
    # Too few to be cards, it puts right a number of players that was taken from the names.
    was_assumed = not (plan_of(state).stated_players or plan_of(state).roll)
    if state.players is None or (was_assumed and 1 < move.number < min(HAND_SIZES)):
        return set_players(state, m.Players(move.number), spoken)
    return set_cards(state, m.CardsEach(move.number), spoken)


def answer_name(state: State, move: m.BareName, spoken: Spoken) -> State | None:
    """Only while names are what it has asked for. They may all be in one voice."""
    is_asked = wants_a_number(state) and (state.players is None or bool(plan_of(state).roll))
    if not is_asked:
        return None
    return introduce(state, m.Introduces(move.name), replace(spoken, voice=()))


def set_starter(state: State, move: m.Starts | m.SetTurn, _: Spoken) -> State:
    after, seat = opened(state), seat_once_opened(state, move.player)
    if move.player in seating.leavers(state):
        return state.tell(r.HasLeft(move.player))
    if not 1 <= seat <= ((players := after.seats) or max(PLAYER_COUNTS)):
        return state.tell(r.NoSuchPlayer(players) if players else r.Fixed.PLAYERS_OUT_OF_RANGE)
    return replace(after, setup=replace(plan_of(after), starter=seat)).tick()


def set_names(state: State, move: m.SetNames, _: Spoken) -> State:
    """They are for the next game. The one in hand keeps its own."""
    plan = state.setup and replace(state.setup, roll=(), samples=(), table=())
    state = state.closed() if state.topic is Topic.WHERE_SITS else state
    still_true = (
        a for a in state.actions if not (isinstance(a, Say) and isinstance(a.remark, r.Seating))
    )
    state = replace(state, actions=tuple(still_true))
    return replace(preferences.with_names(state, move.names), setup=plan).tick()


def introduce(state: State, move: m.Introduces, spoken: Spoken) -> State:
    state, roll = opened(state), plan_of(state).roll
    state = _with_the_named(state, move.name)
    one, before = Introduction(move.name, spoken.voice), _at_the_table(state)
    if roll_call.is_repeated(one, roll):
        return state.tick()
    if len(roll) == max(PLAYER_COUNTS):
        return state.tell(r.Fixed.PLAYERS_OUT_OF_RANGE)
    if any(person(one.name) == person(other.name) for other in roll):
        one = replace(one, name="")
    # A lone name may be a guest's, or keep its seat.
    own = (seat for seat, other in enumerate(_seating(state, (one,)), 1) if other is one)
    seat = len(roll) + 1 if roll else next(own, 1)
    state = state if not roll and seating.seat_of(one.name, before) else state.closed()
    state = prompt_soon(_seated(state, (*roll, one))).tick().chat(r.Welcome(seat))
    return seating.ask_where(state, seat) if not roll and seat > len(before) else state


def leave(state: State, move: m.Leaves | m.StepsOut, _: Spoken) -> State | None:
    """Somebody goes to bed, or sits this one out."""
    if move.player is None:
        return None
    after, gone = opened(state), seat_once_opened(state, move.player)
    stayers = [one for seat, one in enumerate(seating.table(after), 1) if seat != gone]
    if after.players and not 0 <= gone <= after.players:
        return state.tell(r.NoSuchPlayer(after.players))
    if len(stayers) not in state.people_counts:
        return state.tell(r.Fixed.PLAYERS_OUT_OF_RANGE)
    return prompt(seating.announced(seating.settled(after, stayers)))


def turn_up(state: State, move: Laying | m.SetTop | Correction, spoken: Spoken) -> State | None:
    match move:
        case Laying(cards=(card,)) | m.SetTop(card) | Correction(Laying(cards=(card,))):
            plan = state.setup or Setup()
        case _:
            return None
    if plan.invited and state.cards and not state.players and 1 in state.people_counts:
        state = replace(state, players=1)
    if plan.invited and state.seats and state.cards:
        starter = plan.starter if plan.starter and plan.starter <= state.seats else None
        dealt = o.Dealt(state.seats, state.cards, card, starter, robot=state.robot_seat)
        state = evening.deal(_unprompted(state), dealt, plan.samples, spoken).tick()
        state = guide.at_the_deal(state)
        return state.tell(*where_we_are(state)) if state.chosen.talk is Talk.EVERY_CARD else state
    if spoken.among_words:
        return None
    state = replace(state, setup=replace(plan, early_cards=plan.early_cards + 1))
    # A table that asked for a game may believe that its answer was heard.
    is_due = plan.invited and plan.early_cards % thresholds.CARDS_BETWEEN_PROMPTS == 0
    return prompt(state) if is_due or not plan.early_cards else state


def _as_before(state: State, plan: Setup) -> State:
    of_the_box = (one for one in state.overrides if one.name in preferences.OF_THE_BOX)
    of_the_game = (one for one in plan.overrides_before if one.name not in preferences.OF_THE_BOX)
    state = preferences.restored(state, (*of_the_box, *of_the_game))
    return replace(state, players=plan.players_before, cards=plan.cards_before)


def _with_the_named(state: State, newcomer: str) -> State:
    """A stranger at a table that was seated by its names is a guest, and begins no roll call."""
    plan, seated = plan_of(state), seating.table(state)
    if (
        plan.roll
        or plan.stated_players
        or _at_the_table(state)
        or not preferences.typed_names(state)
    ):
        return state
    is_known = any(roll_call.may_be(newcomer, one.name) for one in seated)
    return state if is_known or not seated else seating.settled(state, seated)


def with_the_roll_as_guests(state: State) -> State:
    """It was taken for a new table, but those who sat there before are still there."""
    before = _at_the_table(state)
    guests = [one for one in plan_of(state).roll if not seating.seat_of(one.name, before)]
    return seating.settled(state, [*before, *guests][: max(PLAYER_COUNTS)])


def _at_the_table(state: State) -> tuple[Introduction, ...]:
    """Before any roll call."""
    if (table := plan_of(state).table) or not (state.steps and state.evening.goes_on):
        return table
    return seating.of_the_game(state)


def _seating(state: State, roll: tuple[Introduction, ...]) -> list[Introduction]:
    typed = preferences.typed_names(state)
    return roll_call.seating(roll, _at_the_table(state), typed, plan_of(state).stated_players)


def _seated(state: State, roll: tuple[Introduction, ...]) -> State:
    plan, seated = plan_of(state), _seating(state, roll)
    before = [one.name for one in _at_the_table(state)]
    are_all_new = not any(seating.seat_of(name, seated) for name in before)
    behind = filter(None, before if are_all_new else ())  # the roll may be of guests
    names = (*(one.name for one in seated), *behind)[: max(PLAYER_COUNTS)]
    return replace(
        preferences.with_seating(state, names),
        setup=replace(plan, roll=roll, samples=tuple(one.voice for one in seated)),
        players=len(seated) if len(seated) in state.people_counts else plan.players_before,
    )


def _unprompted(state: State) -> State:
    def is_a_prompt(action: Action) -> bool:
        return isinstance(action, Say) and (
            action.remark in _PROMPTS or isinstance(action.remark, r.Offer)
        )

    return replace(state, actions=tuple(a for a in state.actions if not is_a_prompt(a)))
