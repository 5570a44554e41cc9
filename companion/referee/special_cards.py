"""Draw two, skip and reverse: saying what one means, and whose a card is while cards are owed."""

from dataclasses import replace
from math import inf

from companion.belief.history import History
from companion.belief.voices import differ
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Remark
from companion.events.meanings import Plain
from companion.events.moves import Spoken
from companion.referee import thresholds
from companion.referee.state import State
from companion.rules.game import Turn, turn_after


def is_by_who_owes(state: State, spoken: Spoken) -> bool:
    """Not where one voice announces for all."""
    position, link = state.position, state.history.last_lay
    if len(position.may_move) == 1 or spoken.source.is_exact:
        return spoken.source.is_exact
    has_own_voice = link is not None and differ(link.evidence.voice, spoken.voice)
    return has_own_voice and state.belief.sounds_like(spoken.voice) == position.turn


def other_way(state: State, _: Plain, spoken: Spoken) -> State | None:
    """ "Det går andre veien"."""
    if state.rules.reverse is None:
        return None
    state = replace(state, question=None, held=()).observe(o.Reversed(), spoken).tick()
    return state.chat(r.Turn(state.position.turn))


def review(before: History, state: State) -> State:
    """It waits for the rest of the announcement, which may be a call or one more card."""
    link = state.history.last_lay
    if link is before.last_lay:
        return state
    if not (link and link.laid and state.rules.job_of(link.laid.cards[-1].rank)):
        return replace(state, meaning_at=inf)
    if link not in state.history.since(before) or link.at.end + thresholds.JOKE < state.now:
        return state  # an old card, come back by "angre" or weighed anew
    wait = 0 if link.evidence.source.is_exact else thresholds.BREATH_WAIT
    return replace(state, meaning_at=link.at.end + wait)


def due(state: State) -> float:
    return inf if state.knock.is_pending else state.when_quiet(state.meaning_at)


def say_the_meaning(state: State) -> State:
    state, position = replace(state, meaning_at=inf), state.position
    is_news = state.in_mid_game and position.just_laid and not state.is_resting
    return state.chat(meaning) if is_news and (meaning := _meaning(state)) else state


def _meaning(state: State) -> Remark | None:
    """With names only while the turn is sure."""
    position, link, rules = state.position, state.history.last_lay, state.rules
    if not (link and link.laid and link.position.mover):
        return None
    cards, player = link.laid.cards, position.turn if position.turn_is_sure else None
    match rules.job_of(cards[-1].rank):
        case "draw_two" if position.effects.owed and position.turn != position.robot:
            return r.DrawTwo(player, position.effects.owed)
        case "skip":
            laid, gone = Turn(link.position.mover, position.effects.direction), position.turnless
            skipped = turn_after(laid, cards, len(position.hands), gone, rules).skipped
            return r.Skips(skipped if player else (), len(skipped))
        case "reverse" if len(position.active) > 2:
            return r.Reverses(player, len(cards))
    return None
