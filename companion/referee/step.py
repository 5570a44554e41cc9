"""The step function: a state and an event in, the next state and its actions out."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from companion.base.span import Span
from companion.events.actions import Action, Say
from companion.events.inputs import (
    Button,
    ClockJumped,
    Event,
    GamesFound,
    Heard,
    Holding,
    Ignored,
    LongPress,
    Played,
    Practised,
    Source,
    SpeechBegan,
    Unclear,
)
from companion.events.memory import Knock
from companion.events.moves import Spoken
from companion.referee import (
    button,
    commentary,
    evening,
    finish,
    guide,
    knock,
    lulls,
    misses,
    questions,
    rest,
    robot_talk,
    robot_turn,
    setup,
    special_cards,
    utterances,
)
from companion.referee.announcements import Knocking
from companion.referee.review import review
from companion.referee.shown import show
from companion.referee.state import State

# When each thing falls due, and what is then done. Of two at one time, the first goes first.
_TIMERS: tuple[tuple[Callable[[State], float], Callable[[State], State]], ...] = (
    (finish.due, finish.tell_the_news),
    (questions.due, questions.on_time),
    (special_cards.due, special_cards.say_the_meaning),
    (guide.eight_due, guide.explain_the_eight),
    (commentary.due, commentary.comment),
    (knock.due, knock.rule),
    (lulls.due, lulls.on_time),
    (robot_talk.due, robot_talk.speak_up),
    (setup.due, setup.prompt),
    (guide.reminder_due, guide.remind),
    (rest.due, rest.begin),
    (evening.due, evening.end),
)


def step(state: State, event: Event) -> tuple[State, tuple[Action, ...]]:
    state, earlier = finished(state, _advanced(state, event.t))
    # Speech that ended may have held something back.
    state, actions = finished(state, _advanced(_handled(state, event), event.t))
    return state, earlier + actions


def deadline(state: State) -> float | None:
    """When a Clock event is next wanted."""
    at = min(due(state) for due, _ in _TIMERS)
    return None if at == inf else max(at, state.now)


def finished(before: State, state: State) -> tuple[State, tuple[Action, ...]]:
    """Hands the actions over, with the table as it now is if that has changed."""
    if state is before:
        return state, ()
    state = show(state)
    last_said = tuple(action.remark for action in state.actions if isinstance(action, Say))
    if not last_said and _place(state) == _place(before):  # else it is not worth repeating
        last_said = state.last_said
    return replace(state, actions=(), last_said=last_said), state.actions


def _handled(state: State, event: Event) -> State:
    match event:
        case SpeechBegan(_, began) if state.speaking_since is None:
            return replace(state, speaking_since=began)
        case Heard():
            return utterances.hear(replace(_speech_ended(state), before_the_press=None), event)
        case Unclear():
            return misses.after_talk(utterances.mumble(_speech_ended(state), event), event.began)
        case Ignored(t, was_talk=True):
            began = t if state.speaking_since is None else state.speaking_since
            return misses.after_talk(_speech_ended(state), began)
        case Ignored():
            return _speech_ended(state)
        case Played():
            return review(state, robot_turn.take(replace(state, before_the_press=None), event))
        case Button(t):
            before = replace(state, taken=None, before_the_press=None)
            pressed = button.press(before, Knocking(), Spoken(Span(t, t), source=Source.TAP))
            pressed = replace(pressed, active_at=state.now, before_the_press=before)
            return review(state, replace(pressed, taken=state.taken))
        case Holding(_, is_down):
            return replace(state, is_button_down=is_down)
        case LongPress() if state.before_the_press:
            return replace(
                state.before_the_press, now=state.now, shown=state.shown, is_button_down=False
            )
        case LongPress() if state.knock.is_pending:
            return replace(state, knock=Knock(idle=state.knock.idle))
        case Practised(_, seat, voice):
            return evening.practised(state, seat, voice)
        case GamesFound(_, results):
            known = {result.game for result in state.results}
            earlier = (result for result in results if result.game not in known)
            return replace(state, results=(*earlier, *state.results))
        case ClockJumped(_, seconds):
            return evening.after_a_longer_break(state, seconds)
    return state


def _speech_ended(state: State) -> State:
    return knock.after_speech(replace(state, speaking_since=None))


def _advanced(state: State, t: float) -> State:
    """Does everything that fell due, in order, however far the clock has jumped."""
    while True:
        at, act = min(((due(state), act) for due, act in _TIMERS), key=lambda timer: timer[0])
        if at > t:
            return replace(state, now=t) if t > state.now else state
        state = review(state, act(replace(state, now=max(state.now, at))))


def _place(state: State) -> object:
    position = state.steps and state.position
    return state.phase, position and (position.pile, position.suit, position.turn, position.drawn)
