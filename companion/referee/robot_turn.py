"""The robot's turn: when it comes, what the robot is told, and taking its move."""

from dataclasses import replace
from math import inf

from companion.base.span import Span
from companion.belief.history import History
from companion.events import meanings as m
from companion.events import observations as o
from companion.events import robot_remarks as says
from companion.events.actions import Say, SayKind
from companion.events.inputs import Played, Source
from companion.events.observations import Evidence
from companion.events.public import Announced, Public, RobotLevel, RobotTurn
from companion.events.state import Phase
from companion.referee import calls, questions, thresholds
from companion.referee.state import State
from companion.rules import legality
from companion.rules.house import HouseRules
from companion.rules.moves import Move


def is_up(state: State) -> bool:
    """It is the robot's turn, and nothing is left to settle first."""
    if state.phase is not Phase.PLAYING or state.position.turn != state.position.robot:
        return False
    return not (state.knock.is_pending or questions.awaits(state) or state.position.wants_suit)


def is_waiting_for_draws(state: State) -> bool:
    """Of a draw-two, which the person before it has begun to say one by one."""
    return state.position.effects.paying > 0 and not state.history.evidence.source.is_exact


def due(state: State) -> float:
    if not is_up(state):
        return inf
    last = state.history.last_major
    if last.is_robots and last.position.drawn:
        pause = thresholds.ROBOT_DRAWS
    else:
        pause = thresholds.ROBOT_HINTS if is_waiting_for_draws(state) else thresholds.ROBOT_PAUSE
    settled = max(state.active_at, state.knock.ruled_at) + thresholds.ROBOT_DRAWS
    return state.when_quiet(max(last.at.end + pause, settled))


def turn(state: State) -> RobotTurn:
    position, links, seat = state.position, state.history.since(None), state.position.turn
    players, direction = len(position.seats), position.effects.direction
    others = (p for p in position.people if p not in position.turnless)
    rivals = sorted(others, key=lambda p: (p - seat) * direction % players)
    public = Public(
        state.rules,
        links[0].position.hands[seat - 1],
        seat,
        tuple(rivals),
        position.lead,
        position.drawn,
        tuple(filter(None, (_announced(link, state.rules) for link in links))),
        position.hands[seat - 1],
    )
    level = RobotLevel.HARD if state.game.robot is RobotLevel.HARD else RobotLevel.EASY
    return RobotTurn(level, state.game.seed, public)


def take(state: State, played: Played) -> State:
    """What the table may still contest or owe stays open, since nobody has played on."""
    if not is_up(state):
        return state
    position, rules, move = state.position, state.rules, played.move
    seen: o.Observation = o.Drew(move.draws, passes=not move.draws)
    if move.cards:
        suit = legality.suit_after(position.lead, rules, move.cards, move.twist)
        seen = o.Laid(move.cards, suit, move.twist is not None, played.calls)
    evidence = Evidence(seen, source=Source.ROBOT, seat=position.turn)
    state = replace(state.add(evidence, at=Span(state.now, state.now)), held=())
    call = calls.words_of_the_house(state) if played.calls else None
    remark = says.Moves(
        move, call, len(move.cards) == position.hands[position.turn - 1], position.drawn
    )
    return state.emit(Say(SayKind.INFO, remark, state.names, played=_meanings(remark)))


def last_move(history: History) -> Move | None:
    match next((link.observation for link in history if link.is_robots), None):
        case o.Laid(cards, suit, twisted):
            return Move(cards, suit if twisted else None)
        case o.Drew(count):
            return Move(draws=count)
    return None


def _announced(link: History, rules: HouseRules) -> Announced | None:
    seen, seat = link.observation, link.position.mover
    if not (seat and link.before and link.is_move):
        return None
    if not isinstance(seen, o.Drew):
        return Announced(seat, link.laid.cards if link.laid else ())
    before = link.before.position
    if before.effects.owed:
        return Announced(seat, drew=seen.count if link.is_robots else before.effects.owed)
    if before.turn != seat:  # more words about a draw-two that has been counted
        return None
    unsaid = min(rules.draw_limit, HouseRules.draw_limit) - before.drawn
    drew = max(seen.count, unsaid) if seen.passes and not link.is_robots else seen.count
    return Announced(seat, drew=drew, lacked=before.suit)


def _meanings(remark: says.Moves) -> tuple[m.Meaning, ...]:
    move = remark.move
    if not move.cards:
        return (m.Draw(move.draws) if move.draws else m.Plain.PASS,)
    twist = [m.Twist(move.twist)] if move.twist else []
    call = [m.Call(remark.call)] if remark.call else []
    return (*map(m.Lay, move.cards), *twist, *call, *[m.Plain.OUT] * remark.is_last)
