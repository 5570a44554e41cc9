"""What is wrong just now, and when to tell the table. Nobody reads the log."""

from collections.abc import Callable
from enum import Enum

from companion.app.loop import Announcement
from companion.events.inputs import Event, Heard, Ignored, SpeechBegan, Unclear
from companion.events.outputs import Notice
from companion.events.state import Phase, TableState
from companion.language import notices as words
from companion.panel import Light

# A fault that comes and goes is told ever more rarely, until it has stayed away for two hours.
PAUSES_SECONDS = (0.0, 20.0, 120.0, 600.0, 3600.0)
GOOD_NEWS_DELAY_SECONDS = 0.8  # long enough to know whether somebody has begun to speak
GOOD_NEWS_PATIENCE_SECONDS = 8.0  # a radio never stops


class Fault(Enum):
    """What the device says when it begins, and when it is over."""

    NO_MICROPHONE = (words.NO_MICROPHONE, words.HEARING_AGAIN)
    SILENT_MICROPHONE = (words.SILENT_MICROPHONE, words.HEARING_AGAIN)
    NO_LOUDSPEAKER = (words.NO_LOUDSPEAKER, words.SPEAKING_AGAIN)
    DOUBTFUL_LOUDSPEAKER = (words.DOUBTFUL_LOUDSPEAKER, None)
    NO_VOICE = (words.NO_VOICE, words.SPEAKING_AGAIN)
    STUCK_BUTTON = (words.STUCK_BUTTON, words.BUTTON_FREE)
    WEAK_HEARING = (words.WEAK_HEARING, None)
    TOO_SLOW = (words.TOO_SLOW, None)


# For each fault, how to ask for its cause and cure, in English. None is no fault.
Probes = dict[Fault, Callable[[], str | None]]


class Health:
    """Also an output, to know whether the game rests. For the loop's thread only."""

    def __init__(
        self,
        note: Callable[[str], None],
        show: Callable[[Light], None],
        keep: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._note = note
        self._keep = keep
        self._show = show
        self._present: dict[Fault, bool] = {}  # whether the table was told
        self._told: dict[Fault, tuple[float, int]] = {}  # when last, and how many times
        self._good_news: dict[str, float] = {}
        self._resting = False
        self._speech = False

    def notify(self, t: float, notice: Notice) -> None:
        if isinstance(notice, TableState):
            self._resting = notice.phase is Phase.RESTING
            self._show_light()

    def report(self, fault: Fault, reason: str | None, now: float) -> None:
        _, good_news = fault.value
        if reason is not None and fault not in self._present:
            self._note(reason)
            self._keep(reason)
            self._present[fault] = False
            self._good_news.pop(good_news or "", None)
            self._show_light()
        elif reason is None and fault in self._present:
            self._note(f"mended: {fault.name.lower().replace('_', ' ')}.")
            if self._present.pop(fault) and good_news:
                self._good_news[good_news] = now + GOOD_NEWS_DELAY_SECONDS
            if fault is Fault.NO_LOUDSPEAKER:
                self.remind()
            self._show_light()

    def observe(self, event: Event) -> None:
        if isinstance(event, SpeechBegan | Heard | Unclear | Ignored):
            self._speech = isinstance(event, SpeechBegan)
        if isinstance(event, Heard):  # its tick says as much, and talks over nobody
            self._good_news.pop(words.HEARING_AGAIN, None)

    def remind(self) -> None:
        """The table may have missed why the device is deaf."""
        for fault in {Fault.NO_MICROPHONE, Fault.SILENT_MICROPHONE} & self._present.keys():
            self._present[fault] = False
            self._told.pop(fault, None)

    def news(self, now: float) -> list[Announcement]:
        news = []
        for fault, told in self._present.items():
            if not told and self._may_tell(fault, now):
                self._present[fault] = True
                news.append(Announcement(fault.value[0], alarm=True))
        for text, due in list(self._good_news.items()):
            if now >= due + GOOD_NEWS_PATIENCE_SECONDS * self._speech:
                del self._good_news[text]
                news.append(Announcement(text))
        return news

    def _may_tell(self, fault: Fault, now: float) -> bool:
        if self._resting:  # the box stays plugged in all night
            return False
        last, times = self._told.get(fault, (now, 0))
        times = 0 if now - last > 2 * PAUSES_SECONDS[-1] else times
        if now - last < PAUSES_SECONDS[min(max(times - 1, 0), len(PAUSES_SECONDS) - 1)]:
            return False
        self._told[fault] = (now, times + 1)
        return True

    def _show_light(self) -> None:
        usual = Light.RESTING if self._resting else Light.LISTENING
        # A socket may well have a loudspeaker in it, and then nothing is wrong.
        self._show(Light.FAULT if self._present.keys() - {Fault.DOUBTFUL_LOUDSPEAKER} else usual)
