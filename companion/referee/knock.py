"""The knock: when to rule on it, and how."""

from dataclasses import replace
from math import inf

from companion.events import remarks as r
from companion.events.actions import Remark, Say, SayKind, Signal
from companion.events.records import Decision
from companion.events.state import Phase
from companion.referee import thresholds
from companion.referee.session import KNOCK_QUESTIONS, NEVER, Awaited, Session, Topic
from companion.referee.suspects import Suspects, suspects_in
from companion.rules import moves
from companion.rules.counting import doubt_all, mark_call
from companion.rules.game import CallState


def continues_a_run(s: Session) -> bool:
    """Notes a press or "bank i bordet", and tells whether it is more of the one before."""
    previous = s.knocks.run_ended
    s.knocks = replace(s.knocks, run_ended=max(previous, s.spoken.ended))
    soon = s.spoken.began - previous < thresholds.ONE_KNOCK - thresholds.ROUNDING
    return soon and s.moved_at <= previous


def knock(s: Session) -> None:
    if s.knocks.pending:
        rule(s)
    s.emit(Signal.KNOCK)
    s.knocks = replace(s.knocks, at=s.spoken.began, pending=True)


def words(s: Session) -> None:
    if not continues_a_run(s):
        knock(s)
    elif s.knocks.pending:  # the words may have begun before the press
        s.knocks = replace(s.knocks, at=min(s.knocks.at, s.spoken.began))


def due(s: Session) -> float:
    if not s.knocks.pending:
        return inf
    last_chance = _last_chance(s, *s.game.seats)
    ready = max(last_chance + thresholds.SPEECH_ONSET, s.speech_closed_at + thresholds.SPEECH_TAIL)
    if s.speaking_since is not None and s.speaking_since <= last_chance:
        ready = inf
    return min(ready, max(s.knocks.at + thresholds.SPEECH_WAIT, last_chance))


def rule_if_too_late(s: Session, *players: int) -> None:
    """Speech that came too late to save these players is taken after the ruling."""
    if s.knocks.pending and s.spoken.began > _last_chance(s, *players):
        rule(s)


def rule(s: Session) -> None:
    s.knocks = replace(s.knocks, pending=False)
    if s.phase is not Phase.PLAYING:
        return
    if s.rules.call == "none":
        _say(s, r.Fixed.NO_CALL_NEEDED)
        return
    found = _suspects(s)
    mashing = s.knocks.idle >= thresholds.IDLE_KNOCKS
    s.knocks = replace(s.knocks, idle=s.knocks.idle + 1)
    if mashing:
        _ask_about_anyone(s, found.caught or found.likeliest)
    elif found.caught:
        penalise(s, found.caught)
        _ask(s, found.muffled)
    elif found.doubtful and found.evident:
        _ask(s, found.doubtful)
    elif found.doubtful:
        _ask_about_anyone(s, found.doubtful[:1])
    else:
        _clear(s, found.safe)


def contest(s: Session) -> None:
    """The table says "jo" to a cleared knock: the counts were not as sure as they seemed."""
    s.amend(doubt_all(s.game))
    _ask_about_anyone(s, _suspects(s).likeliest)


def answer(s: Session, question: Awaited, yes: bool) -> None:
    players = tuple(p for p in question.players if p in s.game.active)
    if yes and players:
        is_certain = all(s.game.hand(p).sure and s.game.hand(p).open_to_knock for p in players)
        penalise(s, players, by_name=question.topic is Topic.KNOCK or is_certain)
    elif yes:
        _say(s, r.Fixed.NO_CAUSE)
    else:
        s.amend(mark_call(s.game, players, CallState.WAIVED))
        s.tick()
    _ask(s, question.next_up)


def penalise(s: Session, players: tuple[int, ...], by_name: bool = True) -> None:
    caught = tuple(_named(s, p) for p in sorted(players)) if by_name else ()
    game = s.game
    for player in players:
        game = moves.penalise(game, player, s.rules)
    s.push(Decision.PENALTY, game)
    s.knocks = replace(s.knocks, idle=0)
    _say(s, r.Penalty(caught, s.rules.knock_penalty))
    s.expect(Topic.PENALTY, *players)


def take_back(s: Session, players: tuple[int, ...]) -> None:
    """The table knows something that we do not, so the same knock is not punished twice."""
    _lift_penalty(s)
    s.amend(mark_call(doubt_all(s.game), players, CallState.WAIVED))
    s.tell(r.Fixed.PENALTY_TAKEN_BACK)


def retract_if_beaten(s: Session) -> bool:
    """For a call that was made in time, but recognised after the ruling."""
    if not s.awaited or s.topic not in (Topic.PENALTY, *KNOCK_QUESTIONS) or s.knocks.pending:
        return False
    players = s.awaited.players
    saved = next((p for p in players if s.spoken.began <= _last_chance(s, p)), None)
    if saved is None or saved not in s.game.active:
        return False
    punished, s.awaited = s.topic is Topic.PENALTY, None
    if punished:
        _lift_penalty(s)
    s.push(Decision.CALL, moves.call(s.game, saved))
    _say(s, r.Safe(_named(s, saved), s.rules.call))
    if punished and (others := tuple(p for p in players if p != saved)):
        penalise(s, others)
    return True


def _lift_penalty(s: Session) -> None:
    """A suit or a call that was taken since the penalty stays."""
    since = []
    while s.steps[-1].decision is not Decision.PENALTY:
        since.append(s.steps[-1])
        s.pop()
    punished = s.game
    s.pop()
    for step in reversed(since):
        game = moves.name_suit(s.game, step.game.suit) if step.game.suit else s.game
        for player in game.active:
            if step.game.hand(player).called and not punished.hand(player).called:
                game = moves.call(game, player)
        s.push(step.decision, game)


def _last_chance(s: Session, *players: int) -> float:
    """The latest that a call can begin and still save one of these players."""
    cards = (s.laid.get(p, NEVER) for p in players)
    graces = [c.ended + thresholds.CALL_GRACE for c in cards if c.began <= s.knocks.at]
    return max([s.knocks.at, *graces]) + thresholds.ROUNDING


def _suspects(s: Session) -> Suspects:
    laid_since = {p for p, card in s.laid.items() if card.began > s.knocks.at}
    return suspects_in(s.game, laid_since, just_called=s.steps[-1].decision is Decision.CALL)


def _ask(s: Session, players: tuple[int, ...]) -> None:
    if players:
        s.emit(Say(SayKind.QUESTION, r.DidForget(_named(s, players[0]), s.rules.call)))
        s.expect(Topic.KNOCK, players[0], next_up=players[1:])


def _ask_about_anyone(s: Session, likeliest: tuple[int, ...]) -> None:
    """Better than naming the wrong child: the table can always answer it."""
    s.ask(r.DidForget(None, s.rules.call), Topic.KNOCK_ANYONE, *likeliest)


def _clear(s: Session, safe: int | None) -> None:
    _say(s, r.Safe(_named(s, safe), s.rules.call) if safe else r.Fixed.NO_CAUSE)
    may_have_drifted = len(s.steps) > thresholds.MOVES_BEFORE_DRIFT
    if may_have_drifted and s.awaited is None:
        s.expect(Topic.NO_CAUSE)


def _named(s: Session, player: int) -> r.Named:
    return r.Named(player, s.game.hand(player).laid)


def _say(s: Session, ruling: Remark) -> None:
    s.emit(Say(SayKind.RULING, ruling))
