"""Who is out: taking "ferdig", asking when in doubt, and telling the table."""

from dataclasses import replace
from math import inf

from companion.belief import hands
from companion.belief.belief import Belief
from companion.belief.history import History
from companion.events import observations as o
from companion.events import remarks as r
from companion.events import robot_remarks
from companion.events.inputs import Voice
from companion.events.meanings import Plain
from companion.events.moves import Spoken
from companion.events.observations import Evidence
from companion.events.questions import Question, Topic
from companion.referee import disputes, evening, milestones, questions, series, thresholds
from companion.referee.state import State
from companion.rules.cards import Rank
from companion.rules.game import next_player

_NEED_NO_WAIT = (o.ClaimedOut, o.CountIs, o.WinnerIs, o.Left, o.Lull, o.Stopped)


def due(state: State) -> float:
    return state.when_quiet(state.news_at)


def tell_the_news(state: State) -> State:
    position, variant = state.position, len(state.results)
    if position.over:
        state = state.tell(r.GameOver(position.out, position.olsen, variant))
        if position.out and position.robot and position.robot not in position.left:
            state = state.chat(robot_remarks.Thanks(position.out[0] == position.robot, variant))
        if position.out and (wins := state.rules.match):
            state = state.tell(r.MatchStands(series.standing(state), wins))
        elif position.out and evening.earlier_tonight(state):
            state = state.chat(r.Leader(evening.tonight(state)))
        if position.out and (milestone := milestones.of_the_winner(state)):
            state = state.chat(milestone)
    else:
        untold = (p for p in position.out if p not in state.told)
        state = state.tell(*(r.WentOut(p, position.out.index(p) + 1, variant) for p in untold))
    return replace(state, told=position.out, told_over=position.over, news_at=inf)


def tell_now(state: State) -> State:
    return tell_the_news(state) if state.news_at < inf else state


def review(before: History, state: State) -> State:
    """The belief may have put someone out, or brought them back."""
    history, position, was = state.history, state.position, before.position
    if position.over and not was.over:
        state = replace(state, ended_at=state.now)
    if state.told_over and not position.over:
        state = state.chat(r.Fixed.PLAYING_ON) if history.depth > before.depth else state
        state = replace(state, told_over=False)
    if position.over:
        has_news = (not state.told_over or state.told != position.out) and bool(
            position.out or position.left
        )
    else:
        state = replace(state, told=tuple(p for p in state.told if p in position.out))
        has_news = len(state.told) < len(position.out)
    state = replace(state, news_at=_when_to_tell(state, was.out) if has_news else inf)
    just_out = [p for p in position.out if p not in was.out and p != position.robot]
    if just_out and state.question is None and not state.setup:
        state = questions.ask(state, Question(Topic.WENT_OUT, (just_out[-1],)))
    return tell_the_news(state) if state.news_at <= state.now else state


def say_out(state: State, _: Plain, spoken: Spoken) -> State:
    return claim(state, spoken)


def claim(state: State, spoken: Spoken, with_its_card: bool = False) -> State:
    """ "Ferdig"."""
    question, before = state.question, state.position
    speaker = state.belief.seat_of(spoken.voice)
    if (
        question
        and state.topic in (Topic.IS_OUT, Topic.OUT_ON_EIGHT)
        and speaker in (None, *question.about)
    ):
        return confirm(questions.answered(state), question, spoken)
    claimant = speaker or before.layer
    if claimant and (refusal := disputes.refusal(state, Topic.OWN_WIN, spoken, (claimant,))):
        return refusal
    after = state.add(Evidence(o.ClaimedOut(), spoken.voice), at=spoken.at, minor=with_its_card)
    just_out = [p for p in after.position.out if p not in before.out]
    if just_out and not with_its_card and _is_out_on_an_eight(after, just_out[-1]):
        return questions.ask(state, Question(Topic.OUT_ON_EIGHT, (just_out[-1],), spoken.voice))
    if just_out and with_its_card:
        return after.closed()
    if just_out:
        after = after.closed().tick()
        has_cards = state.belief.as_counted.sizes[just_out[-1] - 1, 0] < 0.5
        if spoken.voice and state.belief.seems_careful and has_cards:  # it rests on the word alone
            own = Question(Topic.OWN_WIN, (just_out[-1],), spoken.voice, depth=state.history.depth)
            return questions.ask(after, own)
        return after
    if after.belief.speaker in after.position.out:
        return replace(after, steps=after.history.as_minor())
    if _has_ended_for_somebody(after):
        return questions.ask(
            replace(after, steps=after.history.as_minor()), Question(Topic.WHO_WON)
        )
    if claimant and claimant in before.active and not before.over:
        return _ask(state, claimant, spoken.voice)
    return state


def ask_if_counted_out(state: State, before: Belief, spoken: Spoken) -> State:
    """At a table that draws in silence, a count of none says too little to ask, unless called."""
    belief, player = state.belief, state.position.layer
    if not player or player in belief.position.out or _is_out_on_an_eight(state, player):
        return state
    if belief.leaning.in_states(hands.EMPTIED)[player] <= 0.5:
        return state
    # The robot plays by the belief, so the turns that go by would not put it right.
    has_robot = belief.position.robot in belief.position.active
    if belief.seems_careful or player in before.position.called or has_robot:
        return _ask(state, player, at=spoken.at.end + thresholds.BREATH_WAIT)
    return state


def dispute(state: State, question: Question, _: Spoken) -> State:
    """The loser shouts "nei" too, so it takes a second one."""
    return _ask(tell_now(state), question.about[0])


def confirm(state: State, question: Question, spoken: Spoken) -> State:
    (player,) = question.about
    is_known = player in state.position.out
    return claimed(state, o.CountIs(player, 0), spoken, question.voice, minor=is_known)


def claimed(
    state: State,
    seen: o.CountIs | o.WinnerIs,
    spoken: Spoken,
    voice: Voice = (),
    minor: bool = False,
) -> State:
    """The table's word that a player is out or has won, which may be that player's own."""
    player = (seen.player,)
    if refusal := disputes.refusal(state, Topic.OWN_WIN, spoken, player):
        return refusal
    is_own = bool(spoken.voice) and disputes.may_be_own(state, spoken, player, voice)
    claim = Question(Topic.OWN_WIN, player, spoken.voice, depth=state.history.depth)
    state = state.observe(seen, spoken, minor).tick()
    return questions.ask(state, claim) if is_own and not state.setup else state


def overrule(state: State, claim: Question, spoken: Spoken) -> State:
    state = disputes.overruled(replace(state, steps=state.history.back_to(claim.depth)), claim)
    (player,) = claim.about
    if state.position.over and state.position.out[:1] != (player,) and state.position.out:
        return state.tick()  # the result before the claim is told anew
    return still_in(state, player, spoken, is_news=True)


def deny(state: State, question: Question, spoken: Spoken) -> State:
    return still_in(state, question.about[0], spoken)


def still_in(state: State, player: int, spoken: Spoken, is_news: bool = False) -> State:
    """With the hand and the turn that the player had."""
    was_gone = player not in state.position.active
    if not was_gone:
        state = state.observe(o.CountIs(player, None), spoken, minor=True)
    else:
        state = state.add(*map(Evidence, _as_before(state.history, player)), at=spoken.at)
    state = replace(state.tick(), told_over=False)
    return state.tell(r.StillIn(player)) if was_gone or is_news else state


def _as_before(history: History, player: int) -> list[o.Observation]:
    position = history.position
    last_in = next((link for link in history if player in link.position.active), None)
    if last_in is None:
        return [o.CountIs(player, None)]
    since = history.since(last_in)
    laid = since[0].laid if since[0].position.mover == player else None
    count = last_in.position.hands[player - 1] - (len(laid.cards) if laid else 0)
    facts: list[o.Observation] = [o.CountIs(player, count if count > 1 else None)]
    if not any(link.is_move for link in since):
        had_the_turn = last_in.position.turn == player
    else:
        others = tuple(p for p in position.out + position.left if p != player)
        players, direction = len(position.hands), position.effects.direction
        after = position.mover and next_player(position.mover, players, others, direction)
        had_the_turn = after == player and not position.drawn
    return facts + [o.TurnIs(player)] * had_the_turn


def _has_ended_for_somebody(state: State) -> bool:
    """ "Ferdig" has ended the game, but the seats are too unsure to say who won."""
    return not state.belief.seems_careful and state.belief.chances.over > thresholds.SURE


def _ask(state: State, player: int, voice: Voice = (), at: float = inf) -> State:
    return questions.ask(state, Question(Topic.IS_OUT, (player,), voice), at)


def _is_out_on_an_eight(state: State, player: int) -> bool:
    position = state.position
    is_eight = position.layer == player and position.top.rank is Rank.EIGHT
    return is_eight and not state.rules.out_on_eight


def _when_to_tell(state: State, was_out: tuple[int, ...]) -> float:
    """News that is only probable waits, since the players can see their own hands."""
    history, position, now = state.history, state.position, state.now
    if isinstance(history.observation, _NEED_NO_WAIT) or history.belief.is_counted:
        return now
    untold = [p for p in position.out if p not in state.told]
    if history.is_robots and position.robot in untold:
        return now
    if history.belief.leaning.of(lambda a: all(p in a.out for p in untold)) < thresholds.SURE:
        return now + thresholds.UNSURE_END_WAIT if position.over else inf
    is_by_this_card = history.laid and position.layer not in was_out
    return history.at.end + thresholds.BREATH_WAIT if is_by_this_card else now
