"""What the referee does when time passes."""

from collections.abc import Iterator
from functools import partial
from math import inf

from companion.events.state import Phase
from companion.referee import knock, phases, thresholds
from companion.referee.dispatch import Handler
from companion.referee.session import Session, Topic, Wait
from companion.rules.counting import doubt_all


def deadline(s: Session) -> float:
    return min((at for at, _ in _timers(s)), default=inf)


def advance(s: Session, t: float) -> None:
    """Does everything that fell due, in order, however far the clock has jumped."""
    while due := [(at, handler) for at, handler in _timers(s) if at <= t]:
        at, handler = min(due, key=lambda timer: timer[0])
        s.now = max(s.now, at)
        handler(s)
    s.now = max(s.now, t)


def _timers(s: Session) -> Iterator[tuple[float, Handler]]:
    for later in s.later:
        yield _when_quiet(s, later.at), partial(_speak, wait=later.wait)
    if s.awaited:
        yield s.awaited.until, _stop_waiting
    if s.knocks.pending:
        yield knock.due(s), knock.rule
    elif s.phase in (Phase.SETUP, Phase.PLAYING):
        yield s.active_at + thresholds.REST_AFTER, phases.rest


def _when_quiet(s: Session, at: float) -> float:
    """Whoever is speaking may be about to make the remark needless."""
    is_interrupting = s.speaking_since is not None and s.speaking_since <= at
    return at + thresholds.SPEECH_WAIT if is_interrupting else at


def _speak(s: Session, wait: Wait) -> None:
    if wait is Wait.SUIT and not s.wants_suit:
        s.cancel(wait)
    else:
        s.release(wait)


def _stop_waiting(s: Session) -> None:
    if s.topic is Topic.COUNTED_OUT:
        s.amend(doubt_all(s.game))
    s.awaited = None
