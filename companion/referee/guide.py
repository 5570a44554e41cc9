"""What a table is told in its first game, so that it need not have read anything."""

from dataclasses import replace
from math import inf

from companion.events import remarks as r
from companion.events.actions import Say
from companion.events.meanings import Plain
from companion.events.moves import Spoken
from companion.events.state import Phase, Talk
from companion.referee import questions, thresholds
from companion.referee.state import State
from companion.rules.cards import Rank


def at_the_deal(state: State) -> State:
    if not _guides(state):
        return state
    opens = r.OpensTheGame(state.position.turn)
    is_said = any(isinstance(one, Say) and one.remark == opens for one in state.actions)
    state = (state if is_said else state.tell(opens)).tell(r.Fixed.SAY_CARDS_ALOUD)
    return state if state.rules.call == "none" else state.tell(r.CallAndKnock(state.rules))


def teach(state: State, _: Plain, __: Spoken) -> State:
    rules = state.rules if state.in_mid_game else state.chosen.rules
    state = replace(state, has_explained_the_eight=False, has_reminded=False)
    state = replace(state, guides_until=_played_out(state) + 1)
    return state.tell(r.Fixed.WILL_GUIDE, r.TheRules(rules))


def stop(state: State, _: Plain, __: Spoken) -> State:
    return replace(state, guides_until=0).tell(r.Fixed.WILL_NOT_GUIDE)


def eight_due(state: State) -> float:
    """Once its suit has been named, or else just before that is asked for."""
    if state.has_explained_the_eight or not _may_speak(state):
        return inf
    position, link = state.position, state.history.last_lay
    if not (link and position.just_laid and position.top.rank is Rank.EIGHT):
        return inf
    breath = 0 if link.is_robots else thresholds.BREATH_WAIT
    at = state.comment_at if position.wants_suit else link.at.end + breath
    return state.when_quiet(at)


def explain_the_eight(state: State) -> State:
    return replace(state, has_explained_the_eight=True).tell(r.AboutARank(Rank.EIGHT, state.rules))


def reminder_due(state: State) -> float:
    """The robot has its own way to ask for a move."""
    if state.has_reminded or not _may_speak(state):
        return inf
    if state.belief.is_counted or state.position.robot:
        return inf
    return state.when_quiet(state.active_at + thresholds.SILENT_TABLE)


def remind(state: State) -> State:
    top = r.OnTop(state.position.top, state.position.suit)
    return replace(state, has_reminded=True).tell(r.Fixed.REMEMBER_TO_SAY, top)


def _may_speak(state: State) -> bool:
    if state.phase is not Phase.PLAYING or not _guides(state):
        return False
    return not (state.knock.is_pending or questions.awaits(state))


def _guides(state: State) -> bool:
    """Not a table that has it talk little."""
    return _played_out(state) < state.guides_until and state.chosen.talk is not Talk.LITTLE


def _played_out(state: State) -> int:
    is_decided = state.steps is not None and state.position.over and bool(state.position.out)
    return len(state.results) + is_decided
