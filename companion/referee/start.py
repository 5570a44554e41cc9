"""The first state, from the settings and from what was saved. A restart changes nothing."""

from dataclasses import replace
from math import inf

from companion.belief.history import History
from companion.events import remarks as r
from companion.events.memory import Knock, Saved
from companion.events.public import RobotLevel
from companion.events.state import Preferences
from companion.referee import evening, preferences, questions, seating, setup, thresholds
from companion.referee.shown import where_we_are
from companion.referee.state import State
from companion.rules.game import HAND_SIZES, PLAYER_COUNTS


def resumed(
    saved: Saved, settings: Preferences, players: int | None, cards: int | None, is_faulty: bool
) -> State:
    """Faulty settings may lack a value that the table has overridden, so no override lapses."""
    if players not in (None, *PLAYER_COUNTS) or cards not in (None, *HAND_SIZES):
        raise ValueError(f"cannot deal {cards} cards each to {players} players")
    state = State(**vars(saved.memory), settings=settings, results=saved.results, run=saved.run)
    state = preferences.restored(state, state.overrides, keeps_all=is_faulty)
    if saved.steps:
        game, chosen = state.game, state.chosen
        if game.rules is None:
            names = game.names or chosen.names[: len(saved.steps[-1].position.seats)]
            game = replace(game, names=names, rules=chosen.rules)
        state = replace(state, game=game)
        state = replace(state, steps=History.resumed(saved.steps, state.rules))
    if state.players not in state.people_counts:  # the robot has gone from the settings
        state = replace(state, players=None)
    return _with_options(_after_a_break(state, saved.away), players, cards)


def greeted(state: State) -> State:
    """It says where things stand, and puts its question again."""
    if state.in_mid_game:
        state = state.tell(*where_we_are(state))
        state = state.tell(r.Fixed.RESTING) if state.is_resting else state
    else:
        state = state.tell(r.Fixed.READY)
        if state.setup and state.setup.invited and state.robot_seat:  # there may be nobody to ask
            state = state.tell(*where_we_are(state))
    return questions.put_again(state)


def _after_a_break(state: State, seconds: float) -> State:
    """The table could neither answer nor play while the box was off."""
    now = state.now + min(max(seconds, 0), 2 * thresholds.EVENING_BREAK)
    state = replace(state, now=now, lull_at=state.lull_at if state.lull_at > now else inf)
    if state.active_at + thresholds.REST_AFTER <= now:
        state = replace(state, active_at=now)
    if evening.due(state) <= now:
        state = replace(state, question=None, held=(), knock=Knock(), news_at=inf, comment_at=inf)
        return evening.end(state)
    if state.question and state.question.until <= now:
        return replace(state, question=replace(state.question, until=now + thresholds.ANSWER_WAIT))
    return state


def _with_options(state: State, players: int | None, cards: int | None) -> State:
    """Given both, the first card named is the turned-up card, unless a game is in progress."""
    is_new = (players, cards) != state.options
    state = replace(state, options=(players, cards))
    if players and RobotLevel.NONE not in (state.settings.robot, state.chosen.robot):
        players -= 1  # the robot is one of them
    if is_new or not (state.setup and state.setup.invited):
        state = replace(state, players=players or state.players, cards=cards or state.cards)
        if (players or cards) and not (state.steps and state.in_mid_game):
            plan = replace(setup.plan_of(state), stated_players=players)
            state = replace(state, setup=plan, question=None, is_resting=False)
            state = seating.by_the_names(state)
    elif players or cards:
        state = replace(state, is_resting=False)
    if not state.steps and not state.setup:
        return replace(state, setup=replace(setup.plan_of(state), invited=False))
    return state
