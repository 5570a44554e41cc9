"""What "ja", "jo" and "nei" mean, by what was last asked or decided."""

from companion.events import remarks as r
from companion.referee import counts, knock, phases, play
from companion.referee.session import Session, Topic, Wait


def yes_is_awaited(s: Session) -> bool:
    return s.topic not in (None, Topic.PENALTY, Topic.WENT_OUT)


def no_is_awaited(s: Session) -> bool:
    return s.topic not in (None, Topic.NO_CAUSE)


def yes(s: Session) -> None:
    if s.awaited is None:
        return
    awaited = s.awaited
    s.withdraw_questions()
    if awaited.topic is not Topic.EIGHT_OUT:
        s.awaited = None
    match awaited.topic:
        case Topic.NEW_GAME:
            phases.stop_game(s)
            phases.open_setup(s)
        case Topic.END_GAME:
            phases.stop_game(s)
            s.tell(r.Fixed.STOPPED)
        case Topic.OBJECTION:
            play.insist(s)
        case Topic.KNOCK | Topic.KNOCK_ANYONE:
            knock.answer(s, awaited, yes=True)
        case Topic.NO_CAUSE:
            knock.contest(s)
        case _:
            counts.confirm_out(s, awaited.players[0])


def no(s: Session) -> None:
    if s.awaited is None:
        return
    awaited, s.awaited = s.awaited, None
    match awaited.topic:
        case Topic.NEW_GAME | Topic.END_GAME | Topic.EIGHT_OUT:
            s.tick()
        case Topic.OBJECTION:
            s.held = None
            s.cancel(Wait.QUESTION)
        case Topic.KNOCK | Topic.KNOCK_ANYONE:
            knock.answer(s, awaited, yes=False)
        case Topic.PENALTY:
            knock.take_back(s, awaited.players)
        case Topic.WENT_OUT:  # the loser shouts it too, so it takes a second one
            s.release(Wait.NEWS)
            s.ask(r.AskIfOut(awaited.players[0]), Topic.DISPUTED_OUT, *awaited.players)
        case _:
            counts.deny_out(s, awaited.players[0])
