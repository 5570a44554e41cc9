"""From what was heard to what is done: choosing a reading, and joining a broken announcement."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

from companion.events import meanings as m
from companion.events import remarks as r
from companion.events.actions import Action, Say, SayKind, Understood
from companion.events.inputs import Heard, Reading
from companion.events.records import Decision
from companion.events.state import Phase
from companion.referee import counts, knock, thresholds
from companion.referee.announcements import continues, moves_of
from companion.referee.dispatch import handler_for
from companion.referee.session import Session, Span

_BARE = (m.BareSuit, m.BareRank, m.BareNumber)
_PROMPTS = (r.Fixed.HOW_MANY_PLAYERS, r.Fixed.HOW_MANY_CARDS)
_NEXT_WORD = 0.001  # keeps the moves of an utterance in order when it takes no time


@dataclass(frozen=True)
class Taken:
    """An utterance and what came of it."""

    before: Session
    after: Session
    meanings: tuple[m.Meaning, ...]
    began: float
    understood: bool
    given: tuple[Action, ...]  # over all the parts of the announcement


def hear(s: Session, heard: Heard, previous: Taken | None) -> Taken:
    """Legality chooses only between readings that sound equally likely."""
    best, *others = heard.readings
    rivals = [one for one in others if one.doubt - best.doubt < thresholds.EQUALLY_LIKELY]
    taken = _try(s, heard, best, previous)
    for rival in rivals:
        if _strain(taken) and _may_stand_in(rival, best):
            other = _try(s, heard, rival, previous)
            taken = other if other.understood and _strain(other) < _strain(taken) else taken
    if taken.after.phase is Phase.PLAYING and any(_has_call(one.meanings) for one in rivals):
        counts.maybe_call(taken.after)
    return taken


def _try(s: Session, heard: Heard, reading: Reading, previous: Taken | None) -> Taken:
    if previous and heard.same_breath and _can_be_retaken(s, previous, reading):
        taken = _retake(s, heard, reading, previous)
    else:
        taken = _take(s, reading.meanings, Span(heard.began, heard.ended))
    if taken.understood:
        taken.after.actions = (Understood(reading), *taken.after.actions)
    return taken


def _can_be_retaken(s: Session, previous: Taken, rest: Reading) -> bool:
    """The turned-up card is nobody's announcement, so what follows it is a move of its own."""
    is_latest = previous.after.steps is s.steps and previous.after.phase is s.phase
    return is_latest and not previous.before.setup and continues(previous.meanings, rest.meanings)


def _retake(s: Session, heard: Heard, reading: Reading, previous: Taken) -> Taken:
    """Goes back to before the first part and takes the whole, with no sound made twice."""
    before = replace(previous.before, now=s.now, knocks=s.knocks, speaking_since=None)
    before.speech_closed_at = s.speech_closed_at
    taken = _take(before, previous.meanings + reading.meanings, Span(previous.began, heard.ended))
    given, news = list(previous.given), []
    for action in taken.given:
        if action in given:
            given.remove(action)
        else:
            news.append(action)
    taken.after.actions = tuple(news)
    return replace(taken, given=(*previous.given, *news))


def _take(before: Session, meanings: tuple[m.Meaning, ...], spoken: Span) -> Taken:
    s, understood = copy(before), False
    moves = moves_of(meanings)
    each = max((spoken.ended - spoken.began) / max(len(moves), 1), _NEXT_WORD)
    for place, move in enumerate(moves):
        began = spoken.began + place * each
        s.spoken = Span(began, max(began, spoken.ended))
        if move is not m.Plain.KNOCK and s.steps:
            knock.rule_if_too_late(s, *s.game.seats)
        if handler := handler_for(s, move):
            handler(s)
            understood = True
    s.actions = _without_stale_prompts(s)
    return Taken(before, s, meanings, spoken.began, understood, s.actions)


def _without_stale_prompts(s: Session) -> tuple[Action, ...]:
    """A table that says "tre spillere og fem kort" is not asked how many cards."""
    prompts = [
        at
        for at, action in enumerate(s.actions)
        if isinstance(action, Say)
        and (action.remark in _PROMPTS or isinstance(action.remark, r.Offer))
    ]
    stale = prompts if s.setup is None else prompts[:-1]

    return tuple(action for at, action in enumerate(s.actions) if at not in stale)


def _strain(taken: Taken) -> int:
    """How badly a reading sits with the game."""
    after = taken.after
    if not taken.understood:
        return 3
    objected = any(isinstance(a, Say) and a.kind is SayKind.OBJECTION for a in taken.given)
    if objected:
        return 2
    laid = after.steps is not taken.before.steps and after.steps[-1].decision is Decision.LAY
    return int(laid and after.game.top.suit is not None and after.game.top in after.game.pile[:-1])


def _may_stand_in(rival: Reading, best: Reading) -> bool:
    """A bare word never becomes a move, nor a card a command."""
    if _is_bare(best.meanings):
        return _is_bare(rival.meanings)
    return _has_card(best.meanings) and _has_card(rival.meanings)


def _is_bare(meanings: Sequence[m.Meaning]) -> bool:
    return all(isinstance(one, _BARE) or one in (m.Plain.YES, m.Plain.NO) for one in meanings)


def _has_card(meanings: Sequence[m.Meaning]) -> bool:
    return any(isinstance(one, m.Lay | m.LaySeveral) for one in meanings)


def _has_call(meanings: Sequence[m.Meaning]) -> bool:
    return any(isinstance(one, m.Call) for one in meanings)
