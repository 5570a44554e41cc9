"""Whose a call is: of the card before it, of the card after it, or of a player who is open."""

from dataclasses import replace

from companion.belief import hands
from companion.belief.voices import differ
from companion.events import meanings as m
from companion.events import observations as o
from companion.events.actions import Signal
from companion.events.memory import LoneCall
from companion.events.moves import Laying, Spoken
from companion.events.observations import Evidence
from companion.events.questions import Topic
from companion.referee import knock, thresholds
from companion.referee.announcements import moves_of
from companion.referee.state import State
from companion.rules import legality

_OLSEN, _TWICE = m.Call("olsen"), m.Call("olsen", twice=True)


def words_of_the_house(state: State) -> str:
    return "olsen" if state.rules.call == "either" else state.rules.call


def is_in(state: State, laying: Laying) -> bool:
    return any(legality.is_call(state.rules, words) for words in laying.calls)


def as_meant(
    state: State, meanings: tuple[m.Meaning, ...], spoken: Spoken
) -> tuple[m.Meaning, ...]:
    """ "Olsen Olsen" is "ferdig" from a hand that is sooner empty than down to one card."""
    if meanings[-2:] == (_OLSEN, _OLSEN):
        meanings = (*meanings[:-2], _TWICE)
    if state.setup:
        return meanings
    if meanings == (_OLSEN,) and _is_a_second_shout(state, spoken):
        return (m.Plain.OUT,)
    if _TWICE not in meanings:
        return meanings
    rest = tuple(meaning for meaning in meanings if meaning not in (_OLSEN, _TWICE))
    position, speaker = state.position, state.belief.seat_of(spoken.voice)
    cards = sum(len(move.cards) for move in moves_of(rest) if isinstance(move, Laying))
    is_new = cards and (position.robot_on_top or m.Lay(position.top) not in rest)
    player = position.turn if is_new else speaker or position.layer
    if not player or player == position.robot:
        return meanings
    sizes = state.belief.leaning.sizes[player - 1]
    laid = cards if is_new else 0
    return (
        (*rest, m.Plain.OUT) if sizes[: laid + 1].sum() > max(sizes[laid + 1], 0.01) else meanings
    )


def call(state: State, call: m.Call, spoken: Spoken) -> State | None:
    """It ticks whoever it goes to, so that the tick gives nothing away."""
    if spoken.among_words and not _is_needed(state, spoken):
        return None
    if not spoken.source.is_exact and not legality.is_call(state.rules, call.words):
        return state
    state = state if Signal.TICK in state.actions else state.tick()
    held = state.held[-1] if state.held else None
    is_needed = state.position.exposed_people
    if held and isinstance(held.move, Laying) and held.move.cards and not is_needed:
        amended = replace(held, move=held.move.with_rest(Laying(calls=(call.words,))))
        state = replace(state, held=(*state.held[:-1], amended))
        if state.belief.is_counted or state.position.may_call_ahead:
            return replace(state, lone_call=LoneCall(spoken))  # or it is for the next try
        return state
    return _on_its_own(state, spoken)


def call_after_the_end(state: State, new_call: m.Call, spoken: Spoken) -> State | None:
    """The last card may have followed a silent draw."""
    history = state.history
    is_soon = history.laid and spoken.at.start - history.at.end <= thresholds.NEW_CALL
    is_soon = is_soon and not history.is_robots
    return call(state, new_call, spoken) if is_soon and not state.belief.is_counted else None


def of_the_layer(state: State, spoken: Spoken) -> State:
    position = state.position
    is_news = position.layer in position.exposed if state.belief.is_counted else position.layer
    if not is_news or position.layer in position.called:
        return state
    return state.observe(o.Called(position.layer), spoken)


def with_the_call_before(state: State, laying: Laying, spoken: Spoken) -> tuple[State, Laying]:
    """A lone call that turns out to be this card's is taken back from whoever got it."""
    lone = state.lone_call
    if lone is None:
        return state, laying
    began = lone.spoken.at.start
    given = [
        link
        for link in state.history.said_after(began - thresholds.ROUNDING)
        if isinstance(link.observation, o.Called)
    ]
    before = (given[0].before if given else None) or state.history
    turn, gap = before.position.turn, spoken.at.start - lone.spoken.at.end
    speaker, last = state.belief.sounds_like(lone.spoken.voice), state.history.last_lay_by_a_person
    leaves_one = before.position.hands[turn - 1] - len(laying.cards) == 1
    follows_a_card = last is not None and began - last.at.end <= thresholds.CALL_GRACE
    is_just_before = gap <= thresholds.CALL_GRACE and not follows_a_card
    if speaker not in (None, turn) or (speaker and differ(lone.spoken.voice, spoken.voice)):
        is_its = False
    elif lone.was_needed:
        is_its = leaves_one and is_just_before and not lone.spoken.source.is_exact
    elif lone.is_waiting or state.belief.is_counted:
        is_its = gap <= thresholds.CALL_WAITS and (leaves_one or lone.is_waiting)
        is_its &= before.position.hands[turn - 1] > len(laying.cards)
    else:
        is_theirs = speaker == turn and not follows_a_card
        is_its = is_just_before or (gap <= thresholds.CALL_AHEAD and (leaves_one or is_theirs))
    if not is_its:
        return state, laying
    state = replace(state, steps=state.history.without(given), lone_call=None)
    return state, laying.with_rest(Laying(calls=(words_of_the_house(state),)))


def _is_a_second_shout(state: State, spoken: Spoken) -> bool:
    """The first "Olsen" after a last card was taken for a new call."""
    link = state.history
    was_out = link.before is not None and link.position.layer in link.before.position.out
    is_soon = spoken.at.start - link.at.end <= thresholds.CALL_GRACE
    return isinstance(link.observation, o.Called) and was_out and is_soon


def _is_needed(state: State, spoken: Spoken) -> bool:
    open_to_a_knock = state.position.exposed_people
    if knock.is_beaten_by(state, spoken.at.start):
        open_to_a_knock += state.knock.punished
    return bool(open_to_a_knock) and state.belief.sounds_like(spoken.voice) in (
        None,
        *open_to_a_knock,
    )


def _on_its_own(state: State, spoken: Spoken) -> State:
    """It is judged by when it began, whenever it was made out."""
    began = spoken.at.start
    if state.knock.is_pending and (seen := _evidence(state, spoken)):
        caller = getattr(seen.observation, "player", None) or state.belief.after(seen).speaker
        state = knock.rule_if_too_late(state, began, caller)
    beats_the_ruling = knock.is_beaten_by(state, began)
    if beats_the_ruling:
        state = knock.unruled(state)
    elif _is_the_punished(state, spoken):
        return knock.with_a_late_call(state, began)
    elif state.topic is Topic.HAS_ONE or state.knock.is_pending:
        state = knock.with_a_late_call(state, began)
    later = state.history.said_after(began)
    state = _given(replace(state, steps=state.history.until(began)), spoken)
    state = replace(state, steps=state.history.then_again(later))
    if state.question and state.topic in (Topic.IS_OUT, Topic.WENT_OUT, Topic.OUT_ON_EIGHT):
        state = state.closed() if state.question.about[0] in state.position.called else state
    return knock.rule(state) if beats_the_ruling else state


def _given(state: State, spoken: Spoken) -> State:
    before = state.position
    if (evidence := _evidence(state, spoken)) is None:
        return replace(state, lone_call=LoneCall(spoken, before.may_call_ahead))
    after = state.add(evidence, at=spoken.at)
    position = after.position
    if (position.hands, position.called) == (before.hands, before.called):
        after = replace(state, steps=after.history.as_minor())  # nothing for "angre" to take back
    was_needed = bool(set(position.called) & set(before.exposed))
    return replace(after, lone_call=LoneCall(spoken, was_needed=was_needed))


def _evidence(state: State, spoken: Spoken) -> Evidence | None:
    """None while it is nobody's."""
    position, speaker = state.position, state.belief.sounds_like(spoken.voice)
    is_open = [
        p
        for p in (position.layer, *position.exposed)
        if p in position.exposed_people and speaker in (None, p)
    ]
    if state.belief.is_counted:
        return Evidence(o.Called(is_open[0])) if is_open else None
    last = state.history.last_lay_by_a_person
    follows_a_card = last is not None and spoken.at.start - last.at.end <= thresholds.CALL_GRACE
    chances = state.belief.leaning.in_states(*hands.EXPOSED, hands.MUFFLED)
    may_be_open = sum(chances[p] for p in position.people) > 0.5
    is_ahead = position.may_call_ahead and not position.over
    if (
        is_ahead
        and not follows_a_card
        and (speaker == position.turn or not (speaker or may_be_open))
    ):
        return None
    return Evidence(o.Called(), spoken.voice)


def _is_the_punished(state: State, spoken: Spoken) -> bool:
    """A call after a ruling is the caught player's, and too late, unless it plainly is not."""
    if state.topic not in (Topic.PENALTY, Topic.HAS_ONE, Topic.DID_CALL) or not set(
        state.knock.punished
    ) - {state.position.robot}:
        return False
    position, speaker = state.position, state.belief.sounds_like(spoken.voice)
    if speaker:
        return speaker in state.knock.punished
    is_late = spoken.at.start - state.knock.at > thresholds.CALL_AHEAD
    return not position.exposed_people and not (is_late and position.may_call_ahead)
