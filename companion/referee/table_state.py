"""The belief as the outputs see it."""

from dataclasses import replace

from companion.events.meanings import Asked
from companion.events.records import Decision, tally_with
from companion.events.state import TableState
from companion.referee import phases
from companion.referee.session import Session, Topic

_UNSEEN = (Decision.SUIT, Decision.TOP, Decision.STOP)  # they change no hand


def table_state(s: Session) -> TableState:
    state = TableState(s.phase, s.preferences, asked=_asked(s))
    if s.setup:
        players, cards = s.memory.players, s.memory.cards
        return replace(state, hands=(cards,) * players) if players and cards else state
    game = s.game
    state = replace(state, top=game.top, suit=game.suit, hands=game.counts, out=game.out)
    if not game.over:
        return replace(state, turn=game.turn)
    results = [s.saved.result]
    return replace(
        state,
        olsen=game.olsen,
        hands_by_move=tuple(step.game.counts for step in s.steps if step.decision not in _UNSEEN),
        tally=tally_with(s.memory.family, results),
        evening=tally_with(s.memory.evening, results),
    )


def _asked(s: Session) -> Asked | None:
    if s.wants_suit and s.topic in (None, Topic.WENT_OUT):
        return Asked.SUIT
    return Asked.YES_NO if s.awaited else phases.asked_in_setup(s)
