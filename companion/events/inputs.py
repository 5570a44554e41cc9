"""What reaches the referee. Times are seconds on the table's monotonic clock.

`t` is when the event became known, which for speech is later than when it was spoken.
"""

from dataclasses import dataclass
from enum import StrEnum

from companion.events.meanings import Meaning, answers
from companion.events.results import Result
from companion.rules.moves import Move

# Who seems to be speaking: (label, chance), the likeliest first, and empty when nothing is known.
# A label stands for a voice and not for a seat, and one person may go under several.
Voice = tuple[tuple[str, float], ...]
# The metadata of a field that the journal must never hold.
UNSAVED = {"unsaved": True}


class Source(StrEnum):
    SPEECH = "speech"  # spoken or typed
    TAP = "tap"  # on the table view, or the button
    ROBOT = "robot"

    @property
    def is_exact(self) -> bool:
        """It was neither misheard nor table talk."""
        return self is not Source.SPEECH


@dataclass(frozen=True)
class Reading:
    """One way to understand an utterance. It may hold several moves, said with no gap."""

    text: str
    meanings: tuple[Meaning, ...]
    doubt: float = 0.0  # nats behind the best reading
    continues: bool = False  # it begins with "og", as in "og hjerter seks"
    among_words: bool = False  # it stood beside unknown words, so the game must judge it
    is_addressed: bool = False  # to the referee by name, so it must not go unanswered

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
    source: Source = Source.SPEECH
    utterance: int | None = None  # hearing's number for the sound, if it was spoken
    seat: int | None = None  # whose it is, if the source knows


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
    was_talk: bool = False  # surely a person's, and neither noise nor the device's own voice


@dataclass(frozen=True)
class Played:
    """The robot's move."""

    t: float
    move: Move
    calls: bool = False


@dataclass(frozen=True)
class Button:
    t: float


@dataclass(frozen=True)
class Holding:
    """The button has gone down or come up. While it is down, the press may yet be a long one."""

    t: float
    is_down: bool


@dataclass(frozen=True)
class LongPress:
    """The last press was to switch off, and meant nothing in the game."""

    t: float


@dataclass(frozen=True)
class Practised:
    """The table is busy with practice, and perhaps a known player has spoken."""

    t: float
    seat: int | None = None
    voice: Voice = ()


@dataclass(frozen=True)
class GamesFound:
    """Past games, from a folder that could not be opened at the start."""

    t: float
    results: tuple[Result, ...]


@dataclass(frozen=True)
class ClockJumped:
    """The date has been set since the start, so the box had been off this much longer."""

    t: float
    seconds: float


@dataclass(frozen=True)
class Clock:
    """Time has passed."""

    t: float


@dataclass(frozen=True)
class Silence:
    """For the loop: nothing comes before this time, or before the robot has had its turn."""

    t: float


Speech = SpeechBegan | Heard | Unclear | Ignored
Event = (
    Speech | Played | Button | Holding | LongPress | Practised | GamesFound | ClockJumped | Clock
)
