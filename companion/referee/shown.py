"""The state as the outputs see it."""

from dataclasses import replace

from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Remark, Verdict
from companion.events.meanings import Asked
from companion.events.questions import Topic
from companion.events.results import wins_by_game
from companion.events.state import Phase, TableState
from companion.referee import evening, questions, series
from companion.referee.state import State

_CHANGE_NO_HAND = (o.SuitIs, o.TopIs, o.Stopped)
_ASK_FOR_A_PLAYER = (Topic.WHO_WON, Topic.WHICH_PLAYER, Topic.WHO_HAS_ONE, Topic.WHERE_SITS)
_MOST_CHART_POINTS = 60


def show(state: State) -> State:
    table = table_state(state)
    return state if table == state.shown else replace(state.emit(table), shown=table)


def table_state(state: State) -> TableState:
    phase, chosen = state.phase, state.chosen
    if state.setup:
        return TableState(
            phase,
            replace(chosen, names=state.names),
            hands=(state.cards,) * state.seats if state.seats and state.cards else (),
            asked=awaited(state),
            can_undo=phase is Phase.SETUP and bool(state.setup.roll or state.steps),
            cards_each=state.cards,
            robot=state.robot_seat,
        )
    history, p = state.history, state.position
    has_moves = history.before_the_robot.before is not None or state.topic is Topic.OBJECTION
    table = TableState(
        phase,
        replace(chosen, names=state.names, rules=chosen.rules if p.over else state.rules),
        p.top,
        p.suit,
        None if p.over else p.turn,
        p.hands,
        p.out,
        awaited(state),
        turn_is_sure=p.over or p.turn_is_sure,
        can_undo=has_moves and phase is not Phase.RESTING,
        cards_each=state.cards,
        last_mover=p.mover,
        owed=state.knock.owed if state.knock.verdict is Verdict.PENALTY else (),
        direction=p.effects.direction,
        robot=p.robot,
        robot_on_top=p.robot_on_top,
        to_draw=0 if p.over else p.effects.owed,
        next_rules=None if p.over or chosen.rules == state.rules else chosen.rules,
        left=p.left,
        away=() if p.over else p.away,
    )
    if not p.over:
        return table
    hands_by_move = tuple(
        link.position.hands
        for link in history.since(None)
        if link is history or not (link.step.minor or isinstance(link.observation, _CHANGE_NO_HAND))
    )
    ever, tonight = evening.ever(state), evening.tonight(state)
    table = replace(table, match=series.standing(state) if chosen.rules.match else ())
    table = replace(
        table, wins_by_game=wins_by_game(evening.results(state), ever, _MOST_CHART_POINTS)
    )
    return replace(table, olsen=p.olsen, hands_by_move=hands_by_move, tally=ever, evening=tonight)


def where_we_are(state: State) -> tuple[Remark, ...]:
    if not state.in_mid_game:
        return (waiting_for(state),)
    position = state.position
    return r.OnTop(position.top, position.suit), r.Turn(position.turn, position.turn_is_sure)


def waiting_for(state: State) -> Remark:
    """Between games."""
    if state.setup is None or not state.setup.invited:
        return r.Fixed.HOW_TO_START
    if state.players is None:
        return r.Fixed.NEXT_NAME if state.setup.roll else r.Fixed.HOW_MANY_PLAYERS
    if state.cards is None:
        return r.Fixed.HOW_MANY_CARDS
    return r.Offer(state.players, state.cards, state.robot_seat is not None)


def wants_a_number(state: State) -> bool:
    is_invited = state.phase is Phase.SETUP and state.setup and state.setup.invited
    return bool(is_invited) and None in (state.players, state.cards)


def awaited(state: State) -> Asked | None:
    if state.topic in _ASK_FOR_A_PLAYER:
        return Asked.PLAYER
    if state.phase is Phase.PLAYING and state.position.wants_suit and not questions.awaits(state):
        return Asked.SUIT
    if state.question:
        return Asked.YES_NO
    return Asked.NUMBER if wants_a_number(state) else None
