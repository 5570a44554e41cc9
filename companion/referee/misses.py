"""Speech that was meant for the referee and that it cannot use. It says so, with an example."""

from dataclasses import replace

from companion.events.actions import Say
from companion.events.meanings import Asked, Plain
from companion.events.moves import Spoken
from companion.events.questions import Topic
from companion.events.remarks import NotUnderstood
from companion.referee import questions, thresholds
from companion.referee.shown import awaited
from companion.referee.state import State

_EXAMPLES = {
    Asked.YES_NO: NotUnderstood.YES_NO,
    Asked.SUIT: NotUnderstood.SUIT,
    Asked.PLAYER: NotUnderstood.PLAYER,
}


def spoken_to(state: State, _: Plain, __: Spoken) -> State:
    return state.tell(_answer_wanted(state) or _something_to_say(state))


def after_talk(state: State, began: float, is_addressed: bool = False) -> State:
    """Unless it has been spoken to by name, only just after a question of its own."""
    if any(isinstance(action, Say) for action in state.actions):
        return state
    example = _answer_wanted(state)
    if is_addressed:
        return state.tell(example or _something_to_say(state))
    is_a_reply = 0 <= began - state.asked_at <= thresholds.WORDY_ANSWER
    if not (example and is_a_reply) or state.misses >= thresholds.MISSES:
        return state
    return replace(state, asked_at=state.now, misses=state.misses + 1).tell(example)


def _answer_wanted(state: State) -> NotUnderstood | None:
    asked, question = awaited(state), state.question
    if asked is Asked.NUMBER and state.setup:
        if state.players:
            return NotUnderstood.CARDS
        return NotUnderstood.NAME if state.setup.roll else NotUnderstood.PLAYERS
    is_put = question and questions.awaits(state) and question.put_at > question.until
    is_wanted = asked is Asked.SUIT or (is_put and state.topic is not Topic.OBJECTION)
    return _EXAMPLES.get(asked) if asked and is_wanted else None


def _something_to_say(state: State) -> NotUnderstood:
    if state.is_resting:
        return NotUnderstood.AT_REST
    if state.setup and state.setup.invited:
        return NotUnderstood.TURNED_UP
    return NotUnderstood.IN_PLAY if state.in_mid_game else NotUnderstood.BETWEEN_GAMES
