"""Putting the referee right in one sentence. What the table states changes that one thing."""

from dataclasses import replace

from companion.belief.history import History
from companion.events import meanings as m
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.meanings import Plain
from companion.events.moves import Drawing, Laying, Spoken
from companion.events.questions import Topic
from companion.events.results import name_in_the_tally, with_result
from companion.events.robot_remarks import Line
from companion.events.state import Phase
from companion.referee import (
    answers,
    finish,
    penalties,
    play,
    setup,
    thresholds,
)
from companion.referee.announcements import Correction
from companion.referee.shown import show, where_we_are
from companion.referee.state import State
from companion.rules import legality
from companion.rules.cards import Card, Rank
from companion.rules.game import LARGEST_HAND

_SEQUELS = (o.Called, o.SuitIs, o.ClaimedOut)  # they go with the move before them
_UNDECIDED = (Topic.OBJECTION, Topic.NEW_GAME, Topic.END_GAME, Topic.WHO_WON)
# To any other question, the "nei" of "nei, spar seks" is the answer, and the card a new move.
_CORRECTED_BY_NO = (None, Topic.OBJECTION, Topic.WENT_OUT, Topic.NO_CAUSE, Topic.OWN_MOVE)


def undo(state: State, _: Plain, spoken: Spoken) -> State | None:
    remark: r.Fixed | r.TakenBack = r.Fixed.UNDONE
    if state.setup:
        undone = setup.undo(state)
    elif not _may_change(state, spoken):
        return None
    elif state.topic in _UNDECIDED:
        undone = state
    elif lifted := penalties.undo(state, spoken):
        return lifted
    else:
        link = _step_to_undo(state.history)
        undone = replace(state, steps=link.before) if link.before else None
        remark = r.TakenBack(link.laid.cards[-1]) if link.laid else remark
    if undone is None:
        return state.tell(r.Fixed.NOTHING_TO_UNDO)
    knock = replace(undone.knock, owed=(), punished=(), may_be_beaten=False)
    taken_back = state.history.since(undone.steps) if state.steps else []
    state = replace(undone, question=None, held=(), overheard=(), lone_call=None, knock=knock)
    place = where_we_are(state) if state.phase is not Phase.OVER else ()
    if any(link.is_robots for link in taken_back):  # which nobody can see
        return state.tick().tell(remark, Line.TAKES_BACK, *place)
    return state.tick().chat(remark, *place)


def _step_to_undo(history: History) -> History:
    """With the robot's moves after it, and so far back that the robot does not make them again."""
    link = history.before_the_robot
    while link.before and history.last_major.is_robots:
        earlier, position = link.before.before_the_robot, link.before.position
        if position.turn != position.robot or not earlier.before:
            break
        link = earlier
    return link


def only_joking(state: State, move: Plain, spoken: Spoken) -> State | None:
    """ "Bare tuller" takes back a move that has just been announced."""
    link = state.history.before_the_robot
    is_fresh = link.is_move and spoken.at.start - link.at.end <= thresholds.JOKE
    speaker = state.belief.seat_of(spoken.voice)
    is_theirs = is_fresh and speaker in (None, link.position.mover)
    return undo(state, move, spoken) if is_theirs or state.topic is Topic.OBJECTION else None


def correct(state: State, correction: Correction, spoken: Spoken) -> State | None:
    """ "Nei, spar seks" stands instead of the last move, with that one's call and suit."""
    if not _may_change(state, spoken) or state.position.stopped:
        return None
    if state.history.last_major.is_robots and state.topic in _CORRECTED_BY_NO and not state.held:
        rewound = replace(state, steps=state.history.before_the_robot)
        return correct(rewound.tell(Line.TAKES_BACK), correction, spoken)
    move, question, link = correction.move, state.question, _last_move(state)
    is_counted_out = state.topic is Topic.IS_OUT and link is state.history
    if question and question.move and state.topic is Topic.WHICH_CARD:
        state = _confirmed(state, question.move.spoken.utterance, move, spoken)
    elif state.topic not in _CORRECTED_BY_NO and not is_counted_out:
        state = answers.answer(state, Plain.NO, spoken) or state
    elif state.held:
        held = state.held[-1]
        state = _confirmed(state, _of_one_card(held.move, held.spoken.utterance), move, spoken)
        move, state = _inherit(move, play.held_laying(state) or Laying()), replace(state, held=())
    elif isinstance(move, Laying) and not move.cards and move.twist and _can_retwist(state):
        return play.name_suit(state, move.twist, spoken)
    elif link:
        return _instead_of(state, link, move, spoken)
    elif isinstance(move, Laying) and move.cards:
        if state.history.last_major.before is None:
            state = _confirmed(state, state.history.last_major.evidence.utterance, move, spoken)
        return _stated(state, _top_is(state, move.cards[-1]), spoken)
    return state if state.position.over else play.move(state, move, spoken)


def set_top(state: State, move: m.SetTop, spoken: Spoken) -> State:
    if spoken.source.is_exact and move.card != state.position.top:
        state = play.confirmed(state, _utterance_of_the_top(state, spoken), Laying((move.card,)))
    return _stated(state, _top_is(state, move.card), spoken)


def set_suit(state: State, move: m.SetSuit, spoken: Spoken) -> State:
    if state.position.wants_suit and not state.held:
        return play.name_suit(state, move.suit, spoken)
    return _stated(state, o.SuitIs(move.suit), spoken)


def set_turn(state: State, move: m.SetTurn | m.Starts, spoken: Spoken) -> State | None:
    position = state.position
    if isinstance(move, m.Starts) and len(position.waiting) < len(position.seats):
        return None
    if move.player in position.left:
        return state.tell(r.HasLeft(move.player))
    return _unseated(state, move.player) or _stated(state, o.TurnIs(move.player), spoken)


def set_count(state: State, move: m.SetCount | m.IsOut | m.NotOut, spoken: Spoken) -> State | None:
    position, player = state.position, move.player
    count = move.count if isinstance(move, m.SetCount) else 0 if isinstance(move, m.IsOut) else None
    if not _may_change(state, spoken) or position.stopped:
        return None
    if position.over and count == 0 and player not in position.out:
        return None
    if refusal := _unseated(state, player):
        return refusal
    if count is None:
        return finish.still_in(_cleared(state), player, spoken)
    if count == 0:
        return finish.claimed(
            _cleared(state), o.CountIs(player, 0), spoken, minor=player in position.out
        )
    if not 0 < count <= min(position.hands[player - 1] + position.drawable, LARGEST_HAND):
        return state.tell(r.Fixed.NUMBER_OUT_OF_RANGE)
    return _stated(state, o.CountIs(player, count), spoken)


def set_winner(state: State, move: m.Won, spoken: Spoken) -> State | None:
    """Between two games, and in the first round of the next, it is about the one before."""
    if state.setup:
        return _of_the_game_in_hand(state, move.player, spoken) if state.evening.games else None
    position = state.position
    if (
        state.game_before
        and state.game_before.game in state.evening.games
        and position.waiting
        and not position.out
        and not position.over
    ):
        return _unseated(state, move.player) or _of_the_game_before(state, move.player)
    if not _may_change(state, spoken):
        return None
    seen = o.WinnerIs(move.player, ends=position.over)
    return _unseated(state, move.player) or finish.claimed(_cleared(state), seen, spoken)


def leave(state: State, move: m.Leaves, spoken: Spoken) -> State:
    position, player = state.position, move.player
    if player in position.active:
        state = _stated(state, o.Left(player), spoken)
    return _unseated(state, player) or state.tell(
        r.WentOut(player) if player in position.out else r.HasLeft(player)
    )


def _of_the_game_in_hand(state: State, player: int, spoken: Spoken) -> State | None:
    """The seats may have changed since, so it goes by the name."""
    if state.steps is None:
        return None
    seat = state.game.result(state.position).seat_of(name_in_the_tally(state.names, player))
    if seat is None:
        return state.tell(r.Fixed.NOT_IN_THE_LAST_GAME)
    corrected = replace(state, setup=None).observe(o.WinnerIs(seat, ends=True), spoken).tick()
    return replace(show(finish.tell_the_news(corrected)), setup=state.setup)


def _of_the_game_before(state: State, player: int) -> State:
    result = state.game_before
    seat = result and result.seat_of(name_in_the_tally(state.names, player))
    if not result or not seat:
        return state.tell(r.Fixed.NOT_IN_THE_LAST_GAME)
    result = result.won_by(seat)
    state = replace(state, game_before=result, results=with_result(state.results, result))
    return state.tick().tell(r.WonTheLast(player))


def _may_change(state: State, spoken: Spoken) -> bool:
    """After a while the result stands, whatever is said at dinner."""
    if not state.position.over or spoken.source.is_exact:
        return True
    return state.now - state.ended_at <= thresholds.REST_AFTER or (
        spoken.contradicts and state.evening.goes_on
    )


def _instead_of(state: State, link: History, move: Laying | Drawing, spoken: Spoken) -> State:
    old, first, later = play.as_it_was_taken(state, link), link.evidence, state.history.since(link)
    state = _confirmed(state, _of_one_card(old, first.utterance), move, spoken)
    # The correction may be anyone's, so it is the first voice that counts.
    spoken = replace(spoken, voice=first.voice, continues=False, utterance=first.utterance)
    state = replace(state, steps=link.before, question=None)
    state = play.move(state, _inherit(move, old), spoken) or state
    if any(isinstance(one.observation, o.Mumbled) for one in later):
        return state.observe(o.Mumbled(maybe_move=False), spoken, minor=True)
    return state


def _confirmed(
    state: State, utterance: int | None, move: Laying | Drawing, spoken: Spoken
) -> State:
    """Not if the game has helped to choose the correction's own card."""
    is_plain = all(odds < thresholds.PLAINLY_SAID for _, odds in spoken.rivals)
    return (
        play.confirmed(state, utterance, move) if isinstance(move, Laying) and is_plain else state
    )


def _of_one_card(move: Laying | Drawing, utterance: int | None) -> int | None:
    return None if isinstance(move, Laying) and len(move.cards) > 1 else utterance


def _utterance_of_the_top(state: State, spoken: Spoken) -> int | None:
    """If nothing can have been laid since the last thing that was heard as a card."""
    if state.held:
        held = state.held[-1]
        at, move, utterance = held.spoken.at, held.move, held.spoken.utterance
    else:
        link = state.history
        at, move, utterance = link.at, play.as_it_was_taken(state, link), link.evidence.utterance
        if link.is_robots or not (link.laid or link.before is None):
            return None
    return (
        _of_one_card(move, utterance)
        if spoken.at.start - at.end <= thresholds.ANSWER_WAIT
        else None
    )


def _top_is(state: State, card: Card) -> o.TopIs:
    position = state.position
    if card.rank is not Rank.EIGHT or position.layer is None:
        return o.TopIs(card, card.suit)
    if position.top.rank is Rank.EIGHT and position.twisted:
        return o.TopIs(card, position.suit, twisted=True)
    if legality.eights_are_plain(position.lead, state.rules):
        return o.TopIs(card, card.suit)
    return o.TopIs(card, None, twisted=True)


def _cleared(state: State) -> State:
    return replace(finish.tell_now(state), question=None, held=())


def _stated(state: State, seen: o.Observation, spoken: Spoken) -> State:
    before = state.position
    state = _cleared(state).observe(seen, spoken).tick()
    position = state.position
    if replace(position, turn_is_sure=before.turn_is_sure) == before:  # there is nothing to undo
        state = replace(state, steps=state.history.as_minor())
    back = [r.StillIn(player) for player in position.active if player not in before.active]
    return replace(state, told_over=False).tell(*back) if back else state


def _unseated(state: State, player: int) -> State | None:
    seats = state.position.seats
    return None if player in seats else state.tell(r.NoSuchPlayer(len(seats)))


def _can_retwist(state: State) -> bool:
    position = state.position
    return position.just_laid and position.twisted and position.top.rank is Rank.EIGHT


def _last_move(state: State) -> History | None:
    for link in state.history:
        if link.is_move:
            return None if link.is_robots else link
        if not link.step.minor and not isinstance(link.observation, _SEQUELS):
            break
    return None


def _inherit(move: Laying | Drawing, old: Laying) -> Laying | Drawing:
    if isinstance(move, Drawing):
        return move
    twist = move.twist or (old.twist if move.is_eight else None)
    return replace(move, twist=twist, calls=move.calls + old.calls)
