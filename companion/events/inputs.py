"""What reaches the referee. Times are seconds on the table's monotonic clock.

`t` is when the event became known, which for speech is later than when it was spoken.
"""

from dataclasses import dataclass

from companion.events.meanings import Meaning, answers

# Who seems to be speaking: (label, chance), the likeliest first, and empty when nothing is known.
# A label stands for a voice and not for a seat, and one person may go under several.
Voice = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Reading:
    """One way to understand an utterance. It may hold several moves, said with no gap."""

    text: str
    meanings: tuple[Meaning, ...]
    doubt: float = 0.0  # nats behind the best reading
    continues: bool = False  # it begins with "og", as in "og hjerter seks"

    @property
    def is_bare_answer(self) -> bool:
        return all(answers(meaning) for meaning in self.meanings)


@dataclass(frozen=True)
class SpeechBegan:
    """Somebody is speaking. A Heard, an Unclear or an Ignored follows when they stop."""

    t: float
    began: float


@dataclass(frozen=True)
class Heard:
    """A game phrase, spoken, typed or tapped."""

    t: float
    began: float
    ended: float
    readings: tuple[Reading, ...]  # the best first
    # It began so soon after the last Heard that it may be the rest of that announcement, as in
    # "spar fem ... Olsen", "spar fire ... ruter fire" and "spar åtte ... ruter".
    same_breath: bool = False
    voice: Voice = ()
    tapped: bool = False  # on the table view, so it was neither misheard nor table talk
    utterance: int | None = None  # hearing's number for the sound, if it was spoken


@dataclass(frozen=True)
class Unclear:
    """Speech that might have been a move or a call, but was not made out."""

    t: float
    began: float
    ended: float
    maybe_call: bool = True
    voice: Voice = ()
    likely: Reading | None = None  # the one card that it probably was
    utterance: int | None = None


@dataclass(frozen=True)
class Ignored:
    """The speech was not for us. What was said is not kept."""

    t: float


@dataclass(frozen=True)
class Button:
    t: float


@dataclass(frozen=True)
class Clock:
    """Time has passed."""

    t: float


Speech = SpeechBegan | Heard | Unclear | Ignored
Event = Speech | Button | Clock
