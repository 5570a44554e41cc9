"""A draw or a pass that is only implied: "jeg kan ikke legge", or "din tur" after three draws."""

from dataclasses import replace

from companion.belief.voices import differ
from companion.events import observations as o
from companion.events.meanings import Plain
from companion.events.moves import Drawing, Spoken
from companion.referee import play, thresholds
from companion.referee.state import State


def cannot_lay(state: State, said: Plain, spoken: Spoken) -> State | None:
    position = state.position
    passes = position.drawn >= state.rules.draw_limit
    is_anothers = state.belief.sounds_like(spoken.voice) not in (None, position.turn)
    if is_anothers or (said is Plain.HANDS_ON and not passes):
        return None
    drawing = Drawing(0, passes=True) if passes else Drawing(position.effects.owed or 1)
    after = play.move(state, drawing, spoken)
    return after and replace(after, inferred_at=spoken.at.start)


def said_after_all(state: State, drawing: Drawing, spoken: Spoken) -> State | None:
    """The words take the place of the move that was implied, so that it counts once."""
    link, seen = state.history, state.history.observation
    if link.at.start != state.inferred_at or not isinstance(seen, o.Drew):
        return None
    is_late = spoken.at.start - link.at.end > thresholds.SAID_AFTER_ALL
    if is_late or differ(link.evidence.voice, spoken.voice) or (seen.passes and drawing.count):
        return None
    return play.move(replace(state, steps=link.before), drawing, spoken)
