"""The knock and its race with the call: when to rule. `verdicts` has what to rule."""

from dataclasses import replace
from itertools import takewhile
from math import inf

from companion.base.span import Span
from companion.belief import hands
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Signal, Verdict
from companion.events.meanings import BarePlayer, Plain
from companion.events.memory import Knock
from companion.events.moves import Spoken
from companion.events.observations import Evidence
from companion.events.questions import Question, Topic
from companion.events.robot_remarks import Has
from companion.referee import penalties, questions, thresholds, verdicts
from companion.referee.announcements import Knocking
from companion.referee.state import State

_TOPICS = (
    Topic.PENALTY,
    Topic.HAS_ONE,
    Topic.WHO_HAS_ONE,
    Topic.DID_CALL,
    Topic.DID_FORGET,
    Topic.NO_CAUSE,
)


def begin(state: State, knocking: Knocking, at: Span) -> State:
    if state.knock.is_pending:
        state = rule(state)
    last, moves = state.knock, state.history.moves_after(state.knock.at)
    if not moves and state.topic in (Topic.HAS_ONE, Topic.WHO_HAS_ONE):
        state = replace(state, steps=penalties.without_the_ruling(state), question=None)
    knock = Knock(idle=0 if moves >= thresholds.MOVES_WITHOUT_A_KNOCK else last.idle)
    if not moves and last.verdict is Verdict.PENALTY:  # it stands, and may still be drawn or lifted
        knock = last
    knock = replace(
        knock, at=at.start, accused=knocking.accused, is_pending=True, may_be_beaten=False
    )
    knock = replace(knock, since=last.since if knock.verdict else at.start)
    return replace(state.emit(Signal.KNOCK), knock=knock)


def once_more(state: State, knocking: Knocking, at: Span) -> State:
    """More of the same knock. Its words may have begun before the press, or name a player."""
    knock, accused = state.knock, knocking.accused or state.knock.accused
    if knock.is_pending:
        began = min(knock.at, at.start)
        return replace(
            state, knock=replace(knock, at=began, since=min(knock.since, began), accused=accused)
        )
    is_unsettled = state.topic is Topic.NO_CAUSE or (
        state.question and state.topic is Topic.HAS_ONE and not state.question.about
    )
    if accused != knock.accused and is_unsettled:
        state = unruled(state)
        return rule(replace(state, knock=replace(state.knock, accused=accused)))
    return state


def accuse(state: State, name: BarePlayer, spoken: Spoken) -> State | None:
    """The button, and then "Ola!"."""
    knock = state.knock
    is_soon = spoken.at.start - knock.at <= thresholds.NAME_AFTER and not knock.accused
    if is_soon and (knock.is_pending or state.topic is Topic.NO_CAUSE):
        return once_more(state, Knocking(name.player), spoken.at)
    return None


def due(state: State) -> float:
    knock = state.knock
    if not knock.is_pending:
        return inf
    last_chance = _last_chance(state)
    ready = max(last_chance + thresholds.SPEECH_ONSET, knock.not_before)
    if state.speaking_since is not None and state.speaking_since <= last_chance:
        ready = inf
    at = min(ready, max(knock.at + thresholds.SPEECH_WAIT, last_chance))
    return max(at, knock.at + thresholds.LONGEST_PRESS) if state.is_button_down else at


def after_speech(state: State) -> State:
    if not state.knock.is_pending:
        return state
    return replace(state, knock=replace(state.knock, not_before=state.now + thresholds.SPEECH_TAIL))


def may_reopen_the_game(state: State, at: Span) -> bool:
    """The last card may have followed a silent draw, and left one that was not called."""
    history = state.history
    is_soon = at.start - history.at.end <= thresholds.KNOCK_AFTER_THE_END
    if not is_soon or history.belief.seems_careful or history.position.stopped or history.is_robots:
        return False
    exposed = history.belief.after(Evidence(o.Knocked())).chances.in_states(*hands.EXPOSED)
    return sum(exposed.values()) > thresholds.WORTH_ASKING


def rule_if_too_late(state: State, began: float, player: int | None = None) -> State:
    """Speech that came too late to save anyone is taken after the ruling."""
    return rule(state) if state.knock.is_pending and began > _last_chance(state, player) else state


def is_beaten_by(state: State, call_began: float) -> bool:
    """Whether a call that is made out after the ruling came in time after all."""
    return state.knock.may_be_beaten and call_began <= _last_chance(state)


def unruled(state: State) -> State:
    knock = state.knock
    fresh = Knock(knock.at, knock.at, knock.accused, idle=max(knock.idle - 1, 0))
    state = replace(state, steps=penalties.without_the_ruling(state, knock.at), knock=fresh)
    return state.closed() if state.topic in _TOPICS else state


def with_a_late_call(state: State, began: float) -> State:
    knock = state.knock
    if knock.called_at is None and began - knock.at <= thresholds.RACE:
        return replace(state, knock=replace(knock, called_at=began))
    return state


def who_was_first(state: State, _: Plain, __: Spoken) -> State:
    state = rule(state) if state.knock.is_pending else state
    knock = state.knock
    if knock.at == -inf:
        return state.tell(r.Fixed.NO_KNOCK)
    after = None if knock.called_at is None else knock.called_at - knock.since
    return state.tell(r.WhoWasFirst(after, knock.verdict is Verdict.SAFE, state.rules.call))


def rule(state: State) -> State:
    """On the game as it stood at the last moment at which a call could begin."""
    state = replace(state, knock=replace(state.knock, is_pending=False))
    if state.rules.call == "none":
        return penalties.ruled(state, Verdict.NONE, r.Fixed.NO_CALL_NEEDED)
    knock, last_chance = state.knock, _last_chance(state)
    history, later = state.history.until(last_chance), state.history.said_after(last_chance)
    layers = (link.position.mover for link in history.said_after(knock.at) if link.laid)
    spared, at = tuple(sorted(set(filter(None, layers)))), Span(last_chance, last_chance)
    state = replace(state, steps=history).add(Evidence(o.Knocked(spared)), at=at, minor=True)
    found = verdicts.judge(state, spared)
    is_mashing = knock.idle >= thresholds.IDLE_KNOCKS
    if is_mashing:
        found = verdicts.Finding(Verdict.CONDITIONAL)
    is_open = found.verdict not in (Verdict.SAFE, Verdict.NONE)
    idle = 0 if found.has_cause else knock.idle + 1
    state = replace(
        state, knock=replace(knock, idle=idle, may_be_beaten=found.verdict is not Verdict.SAFE)
    )
    state = _carried_out(state, found, spared, at)
    if is_open:  # a call that came too late saves nobody
        later = [link for link in later if not isinstance(link.observation, o.Called)]
    return replace(state, steps=state.history.then_again(later))


def _carried_out(state: State, found: verdicts.Finding, spared: tuple[int, ...], at: Span) -> State:
    call = state.rules.call
    match found.verdict:
        case Verdict.PENALTY:
            state = penalties.outright(state, found, spared, at)
        case Verdict.CONDITIONAL:
            state = penalties.conditional(state, found, spared, at)
        case Verdict.SAFE | Verdict.NONE if state.knock.punished:
            said = penalties.ruled(state, Verdict.NONE, r.Fixed.NO_MORE_CAUSE)
            return replace(said, knock=state.knock)
        case Verdict.SAFE:
            state = penalties.ruled(
                state, Verdict.SAFE, r.Safe(next(iter(found.named), None), call), found.named
            )
            state = replace(state, knock=replace(state.knock, called_at=_last_call(state)))
        case Verdict.NONE:
            state = penalties.ruled(state, Verdict.NONE, r.Fixed.NO_CAUSE)
            if state.position.robot_on_top:  # nobody can look at its hand and see why
                state = state.chat(Has(state.position.hands[-1]))
    if found.muffled:
        return questions.ask(state, Question(Topic.DID_FORGET, found.muffled))
    return state if state.question else questions.ask(state, Question(Topic.NO_CAUSE))


def _last_call(state: State) -> float | None:
    for link in state.history:
        if isinstance(link.observation, o.Called):
            return link.at.start
        if link.laid and link.laid.call:
            return link.at.end
    return None


def _last_chance(state: State, player: int | None = None) -> float:
    """The latest that a call can begin and still save this player, or anyone."""
    at = state.knock.at
    recent = takewhile(lambda link: link.at.end + thresholds.CALL_GRACE > at, state.history)
    graces = [
        link.at.end + thresholds.CALL_GRACE
        for link in recent
        if link.laid and link.at.start <= at and player in (None, link.position.layer)
        if not link.is_robots  # it calls with the card, or not at all
    ]
    return max([at, *graces]) + thresholds.ROUNDING
