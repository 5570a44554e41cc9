"""A penalty from the ruling on: how the table settles it and lifts it."""

from collections.abc import Sequence
from dataclasses import replace

from companion.base.span import Span
from companion.belief import hands
from companion.belief.history import History
from companion.events import meanings as m
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Remark, Say, SayKind, Verdict
from companion.events.moves import Spoken
from companion.events.observations import Evidence
from companion.events.questions import Question, Topic
from companion.referee import disputes, questions, thresholds
from companion.referee.state import State
from companion.referee.verdicts import Finding

UNSETTLED = (Topic.HAS_ONE, Topic.WHO_HAS_ONE)


def ruled(state: State, verdict: Verdict, remark: Remark, named: Sequence[r.Named] = ()) -> State:
    players = tuple(who.player for who in named if who.player)
    state = state.emit(Say(SayKind.RULING, remark, state.names, verdict, players))
    return replace(state, knock=replace(state.knock, verdict=verdict))


def outright(state: State, found: Finding, spared: tuple[int, ...], at: Span) -> State:
    rules, caught = state.rules, _seats(found)
    state = _penalised(state, o.Penalised(caught, _others(state, caught) or spared), at)
    state = ruled(
        state, Verdict.PENALTY, r.Penalty(found.named, rules.knock_penalty, rules.call), found.named
    )
    return questions.ask(state, Question(Topic.PENALTY, state.knock.punished))


def conditional(state: State, found: Finding, spared: tuple[int, ...], at: Span) -> State:
    """Unanswered, it gives the cards in each account where the hand was one."""
    rules, asked = state.rules, _seats(found)
    state = _penalised(state, o.Penalised((), _others(state, asked) or spared), at)
    remark = r.IfOneCard(next(iter(found.named), None), rules.knock_penalty, rules.call)
    state = ruled(state, Verdict.CONDITIONAL, remark, found.named)
    return questions.ask(state, Question(Topic.HAS_ONE, asked))


def without_the_ruling(state: State, since: float | None = None) -> History:
    return state.history.without(_steps_of_the_ruling(state, since))


# Answers


def has_one(state: State, question: Question, spoken: Spoken) -> State | None:
    """ "Ja" to a conditional ruling."""
    player = question.about[0] if question.about else _whom_it_was_about(state, spoken)
    return (
        convicted(state, player, spoken)
        if player
        else questions.ask(state, Question(Topic.WHO_HAS_ONE))
    )


def is_the_one(state: State, _: Question, player: int, spoken: Spoken) -> State | None:
    position = without_the_ruling(state).position
    if player == position.robot and player not in position.called + position.exposed:
        return _cleared(state, Verdict.NONE, r.Fixed.NO_CAUSE, ())
    if player in position.called:
        return _cleared(
            state, Verdict.SAFE, r.Safe(r.Named(player), state.rules.call), (r.Named(player),)
        )
    return convicted(state, player, spoken) if player in position.active else None


def has_more(state: State, question: Question, spoken: Spoken) -> State | None:
    """ "Nei" to a conditional ruling."""
    if not question.about:
        return protest(state, question, spoken)
    player = question.about[0]
    count = max(without_the_ruling(state).position.hands[player - 1], 2)
    return _as_a_denial(_lifted(state, spoken, (player,), o.CountIs(player, count)))


def protest(state: State, _: Question, spoken: Spoken) -> State | None:
    """The punished player's own "nei" is a groan."""
    punished = state.knock.punished
    if state.belief.sounds_like(spoken.voice) in punished:
        return None
    return _lifted(state, spoken, punished, is_own=False)


def did_forget(state: State, question: Question, spoken: Spoken) -> State:
    return _ask_the_next(convicted(state, question.about[0], spoken), question)


def did_not_forget(state: State, question: Question, spoken: Spoken) -> State:
    if question.about[1:] or state.knock.punished:
        return _ask_the_next(state.tick(), question)
    state = ruled(state.tick(), Verdict.NONE, r.Fixed.PENALTY_TAKEN_BACK)
    if state.belief.sounds_like(spoken.voice) in question.about:
        claim = Question(Topic.OWN_LIFT, question.about, spoken.voice)
        return _as_a_denial(questions.ask(state, claim))
    return state


def did_call(state: State, question: Question, spoken: Spoken) -> State:
    facts = [o.Called(player) for player in question.about]
    return _lifted(state, spoken, question.about, *facts, voice=question)


def did_not_call(state: State, question: Question, spoken: Spoken) -> State | None:
    """Nor can the player ask for it again."""
    claim = replace(question, topic=Topic.OWN_LIFT)
    return disputes.overruled(state, claim).tell(r.Fixed.PENALTY_STANDS)


def overrule(state: State, claim: Question, spoken: Spoken) -> State:
    """The penalty that its own player lifted is back."""
    for player in claim.about:
        state = convicted(state, player, spoken)
    return disputes.overruled(state, claim)


# Moves


def count_given(state: State, move: m.Meaning, spoken: Spoken) -> State | None:
    """Everyone can see the hand, so a count settles a ruling on it, or lifts one."""
    knock, question = state.knock, state.question
    is_unsettled = state.topic in UNSETTLED or state.topic is Topic.DID_FORGET
    suspects = (question.about if question and is_unsettled else ()) or still_punished(state)
    speaker, penalty = state.belief.sounds_like(spoken.voice), state.rules.knock_penalty
    if not (suspects or is_unsettled):
        return None
    only = suspects[0] if len(suspects) == 1 else None
    match move:
        case m.SetCount(named, count):
            player: int | None = named
        case m.Holds(count, own):
            player = (speaker if own else None) or only
        case m.BareNumber(count) if (
            question and question.about and is_unsettled and count != penalty
        ):
            player = only
        case m.CardsEach(count) if count != penalty:  # "to kort"
            player = only or speaker
        case m.Call("ett-kort-igjen") if (
            state.topic in UNSETTLED and spoken.at.start - knock.at > thresholds.ONE_KNOCK
        ):
            player, count = speaker or only, 1  # "jeg har bare ett kort"
        case _:
            return None
    is_anyone = state.topic in UNSETTLED and not (question and question.about)
    if player is None and is_anyone and count > 1:
        return _lifted(state, spoken, knock.punished, is_own=False)
    if not player or player not in state.position.active or not (player in suspects or is_anyone):
        return None
    if player == state.position.robot:
        return None
    if count == 1 and is_unsettled:
        return (
            is_the_one(state.closed(), Question(Topic.HAS_ONE), player, spoken)
            if state.topic in UNSETTLED
            else None
        )
    if count == 1 or (count == 1 + penalty and player in knock.punished and not is_unsettled):
        # It is as was ruled, before the cards are drawn or after.
        is_counted = count in (1, state.position.hands[player - 1])
        return (state if is_counted else state.observe(o.CountIs(player, count), spoken)).tick()
    if not 1 < count <= state.position.hands[player - 1] + state.position.drawable:
        return None
    if is_anyone and knock.punished and player not in knock.punished:
        return state.observe(o.CountIs(player, count), spoken).tick()
    return _lifted(state, spoken, (player,), o.CountIs(player, count))


def claims_to_have_called(state: State, claim: m.Plain, spoken: Spoken) -> State | None:
    """ "Jeg sa Olsen" is for the table to settle."""
    question, speaker = state.question, state.belief.sounds_like(spoken.voice)
    suspects = still_punished(state) or (
        question.about if question and state.topic is Topic.HAS_ONE else ()
    )
    if state.topic in (Topic.DID_FORGET, Topic.DID_CALL, Topic.NO_CAUSE):
        return state
    if not suspects and state.topic is not Topic.HAS_ONE:
        if claim is m.Plain.VOUCHES:
            return None
        return state.observe(o.Mumbled(maybe_move=False), spoken, minor=True)
    is_own = speaker in suspects or (not suspects and claim is m.Plain.SAID_CALL)
    about = (speaker,) if speaker and is_own else suspects[:1]
    return disputes.refusal(state, Topic.OWN_LIFT, spoken, about) or questions.ask(
        state, Question(Topic.DID_CALL, about, spoken.voice)
    )


def undo(state: State, spoken: Spoken) -> State | None:
    """ "Angre" on a penalty. The same knock is not punished twice."""
    link = state.history.last_major
    if not isinstance(link.observation, o.Penalised) or not link.before:
        return None
    if link.at.start < state.knock.since:  # that of an earlier knock
        state = replace(state, knock=replace(state.knock, since=link.at.start, punished=()))
    return _lifted(state, spoken, state.knock.punished, is_own=None if spoken.voice else False)


def _seats(found: Finding) -> tuple[int, ...]:
    return tuple(who.player for who in found.named if who.player)


def _others(state: State, players: tuple[int, ...]) -> tuple[int, ...]:
    """Whom a ruling spares by naming these."""
    return tuple(p for p in state.position.seats if players and p not in players)


def _penalised(state: State, seen: o.Penalised, at: Span, *before: o.Observation) -> State:
    counts = state.position.hands
    state = state.add(*map(Evidence, (*before, seen)), at=at)
    grown = (p for p in state.position.active if state.position.hands[p - 1] > counts[p - 1])
    punished, knock = seen.certain or tuple(grown), state.knock
    people = (p for p in punished if p != state.position.robot)
    owed = tuple(p for p in people for _ in range(state.rules.knock_penalty))
    knock = replace(knock, punished=(*knock.punished, *punished), owed=knock.owed + owed)
    return replace(state, knock=replace(knock, owed_at=state.now, ruled_at=state.now))


def _steps_of_the_ruling(state: State, since: float | None = None) -> list[History]:
    links = state.history.said_after(
        (state.knock.since if since is None else since) - thresholds.ROUNDING
    )
    return [link for link in links if isinstance(link.observation, o.Knocked | o.Penalised)]


def still_punished(state: State) -> tuple[int, ...]:
    """Of late, and with no move of their own since."""
    knock = state.knock
    if state.now - knock.ruled_at > thresholds.ANSWER_WAIT:
        return ()
    movers = {link.position.mover for link in state.history.said_after(knock.at) if link.is_move}
    movers.add(state.position.robot)  # whose count nobody else can give
    return tuple(p for p in knock.punished if p not in movers and p in state.position.active)


def _whom_it_was_about(state: State, spoken: Spoken) -> int | None:
    """Never for those who mash the button to find out."""
    knocked = next(iter(_steps_of_the_ruling(state)), None)
    if knocked is None or state.knock.idle > thresholds.IDLE_KNOCKS:
        return None
    exposed = knocked.belief.leaning.in_states(*hands.EXPOSED)
    likeliest, total = max(exposed, key=exposed.__getitem__), sum(exposed.values())
    least = 0.5 if state.belief.sounds_like(spoken.voice) == likeliest else thresholds.NAMED
    return (
        likeliest
        if exposed[likeliest] > least * total and likeliest in state.position.active
        else None
    )


def _ruled_anew(
    state: State, at: Span, facts: Sequence[o.Observation], punished: tuple[int, ...]
) -> State:
    """What the table has settled stands where the ruling stood."""
    steps, knock = _steps_of_the_ruling(state), state.knock
    start = (steps[0].before if steps else None) or state.history
    later = [link for link in state.history.since(start) if link not in steps]
    at = steps[0].at if steps else at
    after = replace(
        state, steps=start, knock=replace(knock, punished=(), owed=(), may_be_beaten=False)
    )
    if facts:
        after = after.add(*map(Evidence, facts), at=at, minor=True)
    if punished:
        with_one = (o.CountIs(player, 1) for player in punished)
        after = _penalised(after, o.Penalised(punished, _others(after, punished)), at, *with_one)
        owed = tuple(
            p
            for p in after.knock.owed
            if p not in knock.punished or knock.verdict is not Verdict.PENALTY
        )
        owed += tuple(p for p in knock.owed if p in punished and knock.verdict is Verdict.PENALTY)
        after = replace(after, knock=replace(after.knock, owed=owed))
    return replace(after, steps=after.history.then_again(later))


def convicted(state: State, player: int, spoken: Spoken) -> State:
    knock, rules, named = state.knock, state.rules, (r.Named(player),)
    others = [p for p in knock.punished if p != player and knock.verdict is Verdict.PENALTY]
    state = _ruled_anew(
        replace(state, knock=replace(knock, idle=0)), spoken.at, (), (*others, player)
    )
    state = ruled(state, Verdict.PENALTY, r.Penalty(named, rules.knock_penalty, rules.call), named)
    return questions.ask(state, Question(Topic.PENALTY, state.knock.punished))


def _cleared(state: State, verdict: Verdict, remark: Remark, named: Sequence[r.Named]) -> State:
    state = replace(state, steps=without_the_ruling(state))
    return ruled(
        replace(state, knock=replace(state.knock, punished=(), owed=())), verdict, remark, named
    )


def _lifted(
    state: State,
    spoken: Spoken,
    players: tuple[int, ...],
    *facts: o.Observation,
    voice: Question | None = None,
    is_own: bool | None = None,
) -> State:
    """The table knows something that we do not. `is_own` goes by the voice unless it is given."""
    knock = state.knock
    if is_own is None:
        if refusal := disputes.refusal(state, Topic.OWN_LIFT, spoken, players):
            return refusal
        is_own = disputes.may_be_own(state, spoken, players, voice.voice if voice else ())
    was_outright = knock.verdict is Verdict.PENALTY
    staying = tuple(p for p in knock.punished if p not in players and was_outright)
    penalties = [link.observation for link in _steps_of_the_ruling(state)]
    spared = [seen.spared for seen in penalties if isinstance(seen, o.Penalised)]
    pardoned = tuple(
        p
        for p in state.position.seats
        if p not in staying and any(p not in seats for seats in spared)
    )
    state = _ruled_anew(state.closed(), spoken.at, (o.Pardoned(pardoned), *facts), staying).tick()
    if was_outright and not any(isinstance(fact, o.CountIs) for fact in facts):
        state = state.tell(r.Fixed.PENALTY_TAKEN_BACK)
    else:
        state = ruled(state, Verdict.NONE, r.Fixed.PENALTY_TAKEN_BACK)
    state = replace(
        state, knock=replace(state.knock, verdict=Verdict.PENALTY if staying else Verdict.NONE)
    )
    return (
        questions.ask(state, Question(Topic.OWN_LIFT, players, spoken.voice))
        if is_own and players
        else state
    )


def _as_a_denial(state: State) -> State:
    """The word against a player's own "nei" is "jo"."""
    if state.question and state.topic is Topic.OWN_LIFT and state.question.voice:
        return replace(state, question=replace(state.question, meanings=(m.Plain.NO,)))
    return state


def _ask_the_next(state: State, question: Question) -> State:
    return (
        questions.ask(state, Question(Topic.DID_FORGET, question.about[1:]))
        if question.about[1:]
        else state
    )
