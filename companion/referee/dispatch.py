"""Which moves count in which phase, and who deals with them. All others are table talk."""

from collections.abc import Callable
from functools import partial

from companion.events import meanings as m
from companion.events.meanings import Plain
from companion.events.state import Phase
from companion.referee import (
    answers,
    choices,
    counts,
    enquiries,
    knock,
    phases,
    play,
    repairs,
    suits,
    thresholds,
)
from companion.referee.announcements import Correction, Drawing, Laying, Move
from companion.referee.session import Session

Handler = Callable[[Session], None]

_IN_ANY_PHASE: dict[Plain, Handler] = {
    Plain.NEW_GAME: phases.new_game,
    Plain.ASK_TOP: enquiries.top,
    Plain.ASK_SUIT: enquiries.suit,
    Plain.ASK_TURN: enquiries.turn,
    Plain.ASK_RULES: enquiries.rules,
    Plain.ASK_TALLY: enquiries.tally,
    Plain.ASK_CODE: lambda _: None,  # the loop knows the code, and answers
    Plain.HELP: enquiries.give_help,
}
_WHILE_AWAKE: dict[Plain, Handler] = {
    Plain.REPEAT: enquiries.repeat,
    Plain.LOUDER: partial(choices.turn_volume, steps=1),
    Plain.QUIETER: partial(choices.turn_volume, steps=-1),
    Plain.TALK_MORE: partial(choices.turn_talk, steps=1),
    Plain.TALK_LESS: partial(choices.turn_talk, steps=-1),
}
_BY_PHASE: dict[Phase, dict[Plain, Handler]] = {
    Phase.SETUP: {
        **_WHILE_AWAKE,
        Plain.UNDO: repairs.undo,
        Plain.PAUSE: phases.rest,
        Plain.RESUME: phases.wake,
        Plain.END_GAME: phases.end_game,
    },
    Phase.PLAYING: {
        **_WHILE_AWAKE,
        Plain.KNOCK: knock.words,
        Plain.OUT: counts.claim_out,
        Plain.UNDO: repairs.undo,
        Plain.PAUSE: phases.rest,
        Plain.RESUME: phases.wake,
        Plain.END_GAME: phases.end_game,
    },
    Phase.RESTING: {Plain.RESUME: phases.wake, Plain.END_GAME: phases.end_game},
    Phase.OVER: _WHILE_AWAKE,
}


def handler_for(s: Session, move: Move) -> Handler | None:
    return _in_any_phase(s, move) or _PHASES[s.phase](s, move)


def _in_any_phase(s: Session, move: Move) -> Handler | None:
    match move:
        case Plain.YES:
            return answers.yes if answers.yes_is_awaited(s) else None
        case Plain.NO:
            return answers.no if answers.no_is_awaited(s) else None
        case Plain():
            return _IN_ANY_PHASE.get(move) or _BY_PHASE[s.phase].get(move)
        case m.AskLaid(suit):
            return partial(enquiries.laid, of_suit=suit)
        case m.SetNames(names):
            return partial(choices.set_names, names=names)
        case m.SetVolume(volume):
            return partial(choices.set_volume, volume=volume)
        case m.SetRule(name, value) if not s.resting:
            return partial(choices.set_rule, name=name, value=value)
    return None


def _between_games(move: Move) -> Handler | None:
    match move:
        case m.Players(count):
            return partial(phases.set_players, count=count)
        case m.CardsEach(count):
            return partial(phases.set_cards, count=count)
        case m.Starts(player):
            return partial(phases.set_starter, player=player)
    return None


def _in_setup(s: Session, move: Move) -> Handler | None:
    match move:
        case Laying(cards=(card,)) | m.SetTop(card) | Correction(Laying(cards=(card,))):
            return partial(phases.turn_up, card=card)
        case m.BareNumber(number) if phases.asked_in_setup(s):
            return partial(phases.answer_number, number=number)
        case m.SetTurn(player):
            return partial(phases.set_starter, player=player)
    return _between_games(move)


def _in_play(s: Session, move: Move) -> Handler | None:
    match move:
        case Laying():
            return partial(play.lay, laying=move)
        case Drawing():
            return partial(play.draw, drawing=move)
        case m.Call(words):
            return partial(counts.call, words=words)
        case m.BareSuit(suit) if suits.is_awaited(s):
            return partial(suits.answer, suit=suit)
        case m.SetTop(card):
            return partial(repairs.set_top, card=card)
        case m.SetSuit(suit):
            return partial(repairs.set_suit, suit=suit)
        case m.SetTurn(player):
            return partial(repairs.set_turn, player=player)
        case m.Starts(player) if not any(hand.had_turn for hand in s.game.hands):
            return partial(repairs.set_turn, player=player)
        case m.Leaves(player):
            return partial(repairs.leave, player=player)
    return _second_thoughts(move)


def _after_the_end(s: Session, move: Move) -> Handler | None:
    # After a while the result stands, whatever is said at dinner.
    if s.now - max(s.over_at, s.started_at) > thresholds.REST_AFTER:
        return _between_games(move)
    match move:
        case Laying() | Drawing() if phases.may_resume(s):
            return partial(phases.move_after_the_end, move=move)
        case m.Call(words) if counts.can_still_call(s):
            return partial(counts.call, words=words, by=s.game.last_layer)
        case Plain.OUT if isinstance(s.held, Laying) and phases.may_resume(s):
            return phases.out_after_the_end
        case Plain.OUT if s.awaited:
            return counts.claim_out
        case Plain.UNDO:
            return repairs.undo
        case m.SetCount(_, 0):
            return None
    return _between_games(move) or (None if s.game.stopped else _second_thoughts(move))


def _second_thoughts(move: Move) -> Handler | None:
    match move:
        case Correction(instead):
            return partial(repairs.correct, move=instead)
        case m.SetCount(player, count):
            return partial(repairs.set_count, player=player, count=count)
    return None


_PHASES: dict[Phase, Callable[[Session, Move], Handler | None]] = {
    Phase.SETUP: _in_setup,
    Phase.PLAYING: _in_play,
    Phase.RESTING: lambda _session, _move: None,
    Phase.OVER: _after_the_end,
}
