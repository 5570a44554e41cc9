"""Laying, drawing and passing; objections, and what follows them."""

from dataclasses import replace
from math import inf

from companion.belief.history import History
from companion.events import meanings as m
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Confirmed, SayKind, Signal
from companion.events.inputs import Unclear
from companion.events.moves import Drawing, Held, Laying, Spoken
from companion.events.observations import Evidence, Fate
from companion.events.questions import Question, Topic
from companion.events.robot_remarks import Line
from companion.referee import calls, disputes, doubles, finish, questions, special_cards, thresholds
from companion.referee.announcements import moves_of
from companion.referee.state import State
from companion.rules import legality
from companion.rules.cards import Card, Rank, Suit
from companion.rules.legality import Foul, Lead

_EXCUSABLE = (Foul.MISFIT, Foul.FIRST_ROUND_EIGHT, Foul.TOO_MANY_DRAWS)
_MOST_HELD = 3


def move(state: State, move: Laying | Drawing, spoken: Spoken) -> State | None:
    """None if the game shows that it was only talk."""
    if isinstance(move, Drawing):
        return doubles.same_draw(state, move, spoken) or _draw(state, move, spoken)
    if not move.cards:
        return _twist(state, move, spoken)
    laying = in_full(state, move)
    if spoken.among_words and not _is_a_move_among_words(state, laying, spoken):
        return None
    return _lay(state, laying, spoken)


def take(state: State, held: Held) -> State:
    """A move from a while ago, which it is too late to object to."""
    if _is_the_robots_turn(state):
        return state
    if isinstance(held.move, Drawing) or (held.move.cards and not fits(state, held.move)):
        return _accept(state, held.move, held.spoken, Fate.PLAYED_ON)
    return move(state, held.move, held.spoken) or state


def one_more(state: State, draw: m.Draw, spoken: Spoken) -> State | None:
    """ "Ett til"."""
    is_drawing = state.position.drawn or state.position.effects.paying
    return move(state, Drawing(draw.count), spoken) if is_drawing else None


def bare_suit(state: State, bare: m.BareSuit, spoken: Spoken) -> State | None:
    held = held_laying(state)
    if spoken.among_words and state.belief.seat_of(spoken.voice) not in (
        None,
        state.position.layer,
    ):
        return None
    if state.position.wants_suit:
        return name_suit(state, bare.suit, spoken)
    if held and held.claims(None) and not held.twist:
        return _amend_held(state, Laying(twist=bare.suit))
    return None


def name_suit(state: State, suit: Suit, spoken: Spoken) -> State:
    return state.observe(o.SuitIs(suit), spoken).tick()


def mumble(state: State, unclear: Unclear, spoken: Spoken) -> State:
    seen = Evidence(o.Mumbled(unclear.maybe_call), spoken.voice)
    state = state.add(seen, at=spoken.at, minor=True)
    match moves_of(unclear.likely.meanings if unclear.likely else ()):
        case [Laying(cards=(_,)) as laying] if _is_worth_asking_about(state, laying):
            state = replace(state, card_questions=state.card_questions + 1)
            return questions.ask(state, Question(Topic.WHICH_CARD, move=Held(laying, spoken)))
    return state


def made_out(state: State, question: Question, _: Spoken) -> State | None:
    """The mumble was the card that was asked about."""
    held = question.move
    if held is None or not isinstance(held.move, Laying):
        return None
    links = state.history.said_after(held.spoken.at.start - thresholds.ROUNDING)
    mumbled = next((link for link in links if isinstance(link.observation, o.Mumbled)), None)
    if mumbled is None or mumbled.before is None:
        return None
    later = state.history.since(mumbled)
    state = confirmed(replace(state, steps=mumbled.before), held.spoken.utterance, held.move)
    state = move(state, held.move, held.spoken) or state
    return replace(state, steps=state.history.then_again(later))


def confirmed(state: State, utterance: int | None, laying: Laying) -> State:
    """The table has said which card a sound was."""
    match laying.cards:
        case (card,) if utterance is not None and card.suit and card.rank:
            return state.emit(Confirmed(utterance, card))
    return state


def insist(state: State, spoken: Spoken) -> State:
    """ "Jo", or the same again."""
    if not state.held:
        return state
    held, player = state.held[-1], (state.position.turn,)
    if refusal := disputes.refusal(state, Topic.OWN_MOVE, spoken, player):
        return refusal
    is_own = disputes.may_be_own(state, spoken, player, held.spoken.voice)
    claim = Question(Topic.OWN_MOVE, player, spoken.voice, held, depth=state.history.depth)
    insisted = Held(held.move, replace(held.spoken, at=spoken.at))
    state = _accept_held(replace(state, held=(insisted,)), Fate.INSISTED)
    if not is_own or state.question:
        return state
    cards = held.move.cards if isinstance(held.move, Laying) else ()
    return questions.ask(state.tell(r.LetLie(cards[-1]) if cards else r.Fixed.LET_PASS), claim)


def overrule(state: State, claim: Question, _: Spoken) -> State:
    """The move that its own player insisted on is taken back."""
    state = replace(state, steps=state.history.back_to(claim.depth))
    move = claim.move and claim.move.move
    cards = move.cards if isinstance(move, Laying) else ()
    return (
        disputes.overruled(state, claim)
        .tick()
        .tell(r.TakenBack(cards[-1]) if cards else r.Fixed.UNDONE)
    )


def held_laying(state: State) -> Laying | None:
    move = state.held[-1].move if state.held else None
    return move if isinstance(move, Laying) else None


def in_full(state: State, laying: Laying) -> Laying:
    """ "En femmer" is the five of the suit in force."""
    position = state.position
    match laying.cards:
        case (Card(None, rank),) if rank not in (Rank.EIGHT, position.top.rank):
            return replace(laying, cards=(Card(position.suit, rank),))
    return laying


def fits(state: State, laying: Laying, on: Laying | None = None) -> bool:
    """On the top card, or on a laying that has not been accepted."""
    if not laying.cards:
        return True
    lead = _lead_after(state, on) if on else _lead_for(state, laying)
    return not legality.lay_foul(lead, state.rules, laying.cards, laying.twist)


def names_the_top(state: State, laying: Laying) -> bool:
    """Never the robot's card, whose twin a person may hold."""
    position, cards = state.position, laying.cards
    if position.robot_on_top:
        return False
    if position.pile[-len(cards) :] == cards:
        # "To femmere" on "to femmere" may be the other two, and "åtter" on "åtter" a new one.
        return cards[-1].suit is not None or 2 * len(cards) > len(Suit)
    answers_which = position.wants_suit and not laying.is_eight and len(cards) == 1
    return answers_which and position.top == Card(None, cards[0].rank)


def as_it_was_taken(state: State, link: History) -> Laying:
    """The cards of a step, with the suit and the call that have gone with them."""
    if (laid := link.laid) is None:
        return Laying()
    has_called = link.position.layer in state.position.called
    twist = state.position.suit if laid.twisted else None
    return Laying(laid.cards, twist, (calls.words_of_the_house(state),) * has_called)


def _is_a_move_among_words(state: State, laying: Laying, spoken: Spoken) -> bool:
    """It fits, and nothing marks it as another's voice."""
    position, speaker = state.position, state.belief.seat_of(spoken.voice)
    if names_the_top(state, laying):
        return bool(laying.calls or laying.twist or laying.out)
    if _is_the_robots_turn(state):
        return False
    is_new = laying.cards[0].suit is None or laying.cards[0] not in position.pile
    return is_new and speaker in (None, *position.may_move) and fits(state, laying)


def _lay(state: State, laying: Laying, spoken: Spoken) -> State:
    held, top = held_laying(state), state.position.top
    if held and _says_again(laying, held):
        state = _amend_held(state, laying)
        return state if doubles.repeats(state.held[-1].spoken, spoken) else insist(state, spoken)
    if names_the_top(state, laying):
        return _add_to_the_top(state, laying, spoken)
    if link := doubles.same_cards(state, laying, spoken):
        is_on_top = link is state.history.last_lay
        return (
            _add_to_the_top(doubles.filled_in(state, laying, spoken), laying, spoken)
            if is_on_top
            else state
        )
    if link := _lay_to_add_to(state, laying, spoken):
        whole = as_it_was_taken(state, link).with_more(laying)
        spoken = replace(spoken, at=spoken.at._replace(start=link.at.start), utterance=None)
        return _judge(replace(state, steps=link.before, question=None), whole, spoken, True)
    if state.position.robot_on_top:
        is_an_echo = state.belief.seat_of(spoken.voice) not in (None, *state.position.may_move)
        if laying.cards == (top,) and (is_an_echo or _is_the_robots_turn(state)):
            return state
    elif laying.cards[0] == top and top.suit:
        return _judge(state, replace(laying, cards=laying.cards[1:]), spoken)
    return _judge(state, laying, spoken)


def _lay_to_add_to(state: State, laying: Laying, spoken: Spoken) -> History | None:
    """The same player has more of that rank: "og ruter fire", or "spar fire og ruter fire"."""
    link = state.history.last_major
    if not (laid := link.laid) or state.held or laid.cards[-1].rank is not laying.cards[0].rank:
        return None
    if link.is_robots:
        return None
    if laying.cards[: len(laid.cards)] == laid.cards and laid.cards[-1].suit:
        return link
    if spoken.at.start - link.at.end > thresholds.ONE_MORE + thresholds.ROUNDING:
        return None
    is_same_voice = state.belief.seat_of(spoken.voice) == link.position.layer
    return link if spoken.continues or is_same_voice or _is_the_robots_turn(state) else None


def _judge(state: State, laying: Laying, spoken: Spoken, was_accepted: bool = False) -> State:
    if _is_the_robots_turn(state):
        return _out_of_turn(state)
    state, laying = calls.with_the_call_before(state, laying, spoken)
    foul, held = _foul(state, laying, spoken), held_laying(state)
    if foul is None or (was_accepted and foul in _EXCUSABLE):
        return _accept(state, laying, spoken, Fate.INSISTED if foul else Fate.UNOPPOSED)
    if _is_second_try(state, spoken):
        return _object(state, laying, spoken, foul)
    if held and fits(state, laying, on=held) and foul is not Foul.OUT_ON_EIGHT:
        played_on = replace(_accept_held(state, Fate.PLAYED_ON), actions=state.actions)
        return _accept(played_on, laying, spoken, Fate.UNOPPOSED)
    if _is_excused(state, laying, spoken, foul):
        return _accept(state, laying, spoken, Fate.EXCUSED)
    return _object(state, laying, spoken, foul)


def _draw(state: State, drawing: Drawing, spoken: Spoken) -> State:
    effects = state.position.effects
    if _is_the_robots_turn(state) and (spoken.source.is_exact or not _is_a_tail(state, drawing)):
        return _out_of_turn(state) if drawing.count or spoken.source.is_exact else state
    foul = legality.draw_foul(state.position.drawn, state.rules, drawing.count)
    if foul is None or effects.owed or drawing.count <= effects.paying:
        return _accept(state, drawing, spoken, Fate.UNOPPOSED)
    if _is_excused(state, drawing, spoken, foul):
        return _accept(state, drawing, spoken, Fate.EXCUSED)
    if state.held and state.held[-1].move == drawing:
        return state if doubles.repeats(state.held[-1].spoken, spoken) else insist(state, spoken)
    return _object(state, drawing, spoken, foul)


def _is_the_robots_turn(state: State) -> bool:
    return state.position.turn == state.position.robot and not state.position.over


def _is_a_tail(state: State, drawing: Drawing) -> bool:
    """More words from the person who has just lost the turn."""
    effects = state.position.effects
    return bool(effects.passed_by) and drawing.count <= effects.paying


def _out_of_turn(state: State) -> State:
    """The table plays on, so no question holds the robot back any longer."""
    if state.position.wants_suit:
        return state.say(SayKind.QUESTION, r.Fixed.WHICH_SUIT)
    if questions.awaits(state):
        ignored = questions.ignored(state)
        state = state.add(*ignored, at=state.history.at, minor=True) if ignored else state
        state = replace(state, question=None, held=())
    return state.tell(Line.MY_TURN)


def _twist(state: State, laying: Laying, spoken: Spoken) -> State:
    """A lone "vrir til ruter"."""
    held, position = held_laying(state), state.position
    if held and held.claims(laying.twist):
        return _amend_held(state, laying)
    if held == Laying(twist=laying.twist):
        return insist(state, spoken)
    if _belongs_to_the_top(state, laying.twist, spoken):
        return _add_to_the_top(state, laying, spoken)
    if legality.eights_are_plain(position.lead, state.rules):
        card = Card(laying.twist, position.top.rank)
        return _lay(state, replace(laying, cards=(card,), twist=None), spoken)
    return _judge(state, replace(laying, cards=(Card(None, Rank.EIGHT),)), spoken)


def _belongs_to_the_top(state: State, suit: Suit | None, spoken: Spoken) -> bool:
    position, link = state.position, state.history.last_lay
    if position.robot_on_top:
        return False
    if not position.just_laid or position.suit in (None, suit):
        return position.just_laid
    is_soon = link is not None and spoken.at.start - link.at.end <= thresholds.RETWIST
    is_the_next_player = state.belief.seat_of(spoken.voice) == position.turn
    return position.top.rank is Rank.EIGHT and is_soon and not is_the_next_player


def _add_to_the_top(state: State, laying: Laying, spoken: Spoken) -> State:
    """No move, but its suit, its call or its "ferdig" may be news."""
    position = state.position
    suit = laying.twist if position.top.rank is Rank.EIGHT or not laying.cards else None
    if position.wants_suit and laying.cards and not laying.is_eight:
        suit = laying.cards[-1].suit
    if suit and suit is not position.suit:
        if position.suit and not position.twisted:
            state = _object(state, Laying(twist=suit), spoken, Foul.FIRST_ROUND_EIGHT)
        else:
            state = name_suit(state, suit, spoken)
    if calls.is_in(state, laying) and not laying.out:
        state = calls.of_the_layer(state, spoken)
        state = state if Signal.TICK in state.actions else state.tick()
    return finish.claim(state, spoken) if laying.out else state


def _foul(state: State, laying: Laying, spoken: Spoken) -> Foul | None:
    position, rules = state.position, state.rules
    is_theirs = special_cards.is_by_who_owes(state, spoken)
    lead = position.lead if is_theirs else _lead_for(state, laying)
    foul = legality.lay_foul(lead, rules, laying.cards, laying.twist)
    if foul or rules.out_on_eight or not laying.is_eight:
        return foul
    player = position.may_move[-1]
    count = position.hands[player - 1]
    if state.belief.is_counted:
        return Foul.OUT_ON_EIGHT if count <= len(laying.cards) else None
    # A last card that was never called for passes: objecting would tell on its holder.
    is_counted_out = 1 < count <= len(laying.cards) and state.belief.seems_careful
    empties = (player in position.called or is_counted_out) and not calls.is_in(state, laying)
    return Foul.OUT_ON_EIGHT if laying.out or empties else None


def _is_second_try(state: State, spoken: Spoken) -> bool:
    """By the player whose last try was objected to."""
    if not state.held:
        return False
    first = state.held[-1].spoken
    if first.source.is_exact and spoken.source.is_exact:
        return True
    if state.position.follower == state.position.robot:  # which has not played on
        return True
    seat = state.belief.seat_of(spoken.voice)
    return seat is not None and seat == state.belief.seat_of(first.voice)


def _is_excused(state: State, move: Laying | Drawing, spoken: Spoken, foul: Foul) -> bool:
    """It takes a sign that something was missed: a voice out of turn, or doubtful speech."""
    belief, position = state.belief, state.position
    if foul not in _EXCUSABLE or spoken.source.is_exact:
        return False
    seat = belief.seat_of(spoken.voice)
    is_its_own_mover = seat == position.mover and len(position.active) > 2
    if seat not in (None, *position.may_move) and not is_its_own_mover and not state.held:
        return True
    if not _may_have_missed_something(state, spoken, seat):
        return False
    for evidence in (*_taken_back(state), _evidence(state, move, spoken, Fate.UNOPPOSED)):
        belief = belief.after(evidence)
    return belief.foul < thresholds.WORTH_OBJECTING


def _may_have_missed_something(state: State, spoken: Spoken, seat: int | None) -> bool:
    """At or since the last card. Draws and passes leave the doubt about the top card."""
    belief, position = state.belief, state.position
    for link in state.history:
        seen, laid = link.observation, link.laid
        if (isinstance(seen, o.Mumbled) and seen.maybe_move) or (laid and laid.rivals):
            return True
        if laid or isinstance(seen, o.TopIs):
            break
    if not (spoken.voice and belief.knows_voices):
        return False
    as_shown = belief.chances.of(lambda a: a.top.card == position.top and not a.unheard)
    return seat not in position.may_move or as_shown < thresholds.SURE


def _object(state: State, move: Laying | Drawing, spoken: Spoken, foul: Foul) -> State:
    if ignored := questions.ignored(state):
        state = state.add(*ignored, at=spoken.at, minor=True)
    held = Held(move, spoken)
    state = replace(state, held=(*state.held, held)[-_MOST_HELD:])
    # A call in the same breath would show that the eight is not the last card.
    waits = foul is Foul.OUT_ON_EIGHT and not spoken.source.is_exact
    at = spoken.at.end + thresholds.BREATH_WAIT if waits else inf
    return questions.ask(state, Question(Topic.OBJECTION, move=held, foul=foul), at)


def _amend_held(state: State, rest: Laying) -> State:
    if not (held := held_laying(state)):
        return state
    return replace(
        state, held=(*state.held[:-1], replace(state.held[-1], move=held.with_rest(rest)))
    )


def _accept_held(state: State, fate: Fate) -> State:
    held, state = state.held[-1], replace(state, held=state.held[:-1])
    if isinstance(held.move, Laying) and not held.move.cards and held.move.twist:
        return name_suit(replace(state, held=(), question=None), held.move.twist, held.spoken)
    return _accept(state, held.move, held.spoken, fate)


def _accept(state: State, move: Laying | Drawing, spoken: Spoken, fate: Fate) -> State:
    before = state.belief
    in_passing = [
        *questions.ignored(state),
        *(() if spoken.source.is_exact else _taken_back(state)),
    ]
    state = state.add(*in_passing, _evidence(state, move, spoken, fate), at=spoken.at).tick()
    knock = replace(state.knock, owed=()) if state.knock.owed else state.knock
    state = replace(state, held=(), question=None, overruled=None, lone_call=None, knock=knock)
    if isinstance(move, Laying) and move.out:
        return finish.claim(state, replace(spoken, voice=()), with_its_card=True)
    if isinstance(move, Laying) and fate is Fate.UNOPPOSED:
        return finish.ask_if_counted_out(state, before, spoken)
    return state


def _taken_back(state: State) -> list[Evidence]:
    """The objection may have been wrong, and the table may have ignored it."""
    return [
        _evidence(state, held.move, held.spoken, Fate.TAKEN_BACK)
        for held in state.held
        if not held.spoken.source.is_exact and (isinstance(held.move, Drawing) or held.move.cards)
    ]


def _evidence(state: State, move: Laying | Drawing, spoken: Spoken, fate: Fate) -> Evidence:
    position, rules = state.position, state.rules
    seen: o.Observation
    if isinstance(move, Drawing):
        seen = o.Drew(move.count, move.passes, fate)
    else:
        lead = _lead_for(state, move)
        seen = o.Laid(
            move.cards,
            legality.suit_after(lead, rules, move.cards, move.twist),
            legality.twists(lead, rules, move.cards, move.twist),
            calls.is_in(state, move) and not move.out,
            fate,
            spoken.rivals if len(move.cards) == 1 else (),
        )
    seat = spoken.seat if spoken.seat in position.active else None
    if spoken.source.is_exact:
        seat = seat or position.turn  # as the page showed it
    return Evidence(seen, spoken.voice, (), spoken.source, seat, spoken.utterance)


def _lead_for(state: State, laying: Laying) -> Lead:
    """A card that does not answer a draw-two is the next player's, after a silent draw."""
    position = state.position
    if len(position.may_move) == 1 or laying.cards[0].rank is state.rules.draw_two:
        return position.lead
    return Lead(position.suit, position.top.rank, position.follower in position.waiting)


def _lead_after(state: State, laying: Laying) -> Lead:
    position = state.position
    if not laying.cards:
        return position.lead._replace(suit=laying.twist)
    suit = legality.suit_after(position.lead, state.rules, laying.cards, laying.twist)
    return Lead(suit, laying.cards[-1].rank, len(position.waiting) > 1)


def _is_worth_asking_about(state: State, laying: Laying) -> bool:
    is_free = not questions.awaits(state) and state.card_questions < thresholds.CARD_QUESTIONS
    return is_free and not names_the_top(state, laying) and fits(state, laying)


def _says_again(laying: Laying, held: Laying) -> bool:
    return laying.cards == held.cards or (
        laying.cards == held.cards[-1:] and held.cards[0].rank is not Rank.EIGHT
    )
