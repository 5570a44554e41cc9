"""Nobody is the judge in their own case, and yet a voice is never proof.

So a player's own word is taken, and said aloud. A word against it in another voice takes it back.
"""

from dataclasses import replace

from companion.belief.voices import differ
from companion.events import remarks as r
from companion.events.inputs import Voice
from companion.events.moves import Spoken
from companion.events.questions import Question, Topic
from companion.referee.state import State

OWN_CASES = (Topic.OWN_LIFT, Topic.OWN_MOVE, Topic.OWN_WIN)


def may_be_own(state: State, spoken: Spoken, players: tuple[int, ...], voice: Voice = ()) -> bool:
    """`voice` is one that the player is known to have just used."""
    if spoken.source.is_exact:
        return False
    if speaker := state.belief.sounds_like(spoken.voice):
        return speaker in players
    return not differ(voice, spoken.voice)


def may_overrule(state: State, spoken: Spoken) -> bool:
    claim = state.question
    if claim is None or not (claim.voice and spoken.voice):
        return True
    is_theirs = state.belief.sounds_like(spoken.voice) in claim.about
    return differ(claim.voice, spoken.voice) and not is_theirs


def refusal(state: State, topic: Topic, spoken: Spoken, players: tuple[int, ...]) -> State | None:
    """For a player who tries again what the table has taken back."""
    claim = state.overruled
    if claim is None or claim.topic is not topic or not set(players) & set(claim.about):
        return None
    if may_be_own(state, spoken, claim.about, claim.voice):
        return state.tell(r.Fixed.TABLE_DECIDES)
    return None


def overruled(state: State, claim: Question) -> State:
    return replace(state, overruled=claim)
