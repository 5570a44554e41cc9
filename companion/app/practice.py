"""Practice on a live box. For a round it borrows the microphone and the button from the game, and
it learns on a thread of its own."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.app.inbox import Inbox, Order
from companion.app.listener import Listener
from companion.app.loop import Announcement, Input, Tap
from companion.base.errors import BadInput, MachineFault
from companion.base.worker import Worker
from companion.clips.manifest import Row
from companion.events.actions import SayKind, Understood
from companion.events.inputs import Button, Practised
from companion.events.meanings import Plain
from companion.events.outputs import Notice, PracticeStage, PracticeState, Sentence
from companion.events.state import Phase, Preferences, TableState
from companion.hearing.recogniser import Recogniser
from companion.language import practice as words
from companion.practice import store
from companion.practice.prompter import Prompter
from companion.practice.round import Round, Told, agrees
from companion.practice.store import NO_BETTER, PracticeStore
from companion.voice.voice import Voice


class Practice:
    """An output of the loop, a filter on its inputs, and the table that a round is played at."""

    def __init__(
        self,
        state_dir: Path,
        recogniser: Recogniser,
        listener: Listener,
        voice: Voice,
        inbox: Inbox,
        note_fault: Callable[[str], None],
    ) -> None:
        self.worker = Worker("practice", self._work, on_fault=inbox.post, interrupt=self._stop)
        self.pressed: bool | None = None
        self._state_dir, self._note_fault = state_dir, note_fault
        self._recogniser, self._listener, self._voice = recogniser, listener, voice
        self._inbox = inbox
        builder = recogniser.builder
        self._store = PracticeStore(state_dir, builder.models, builder.lexicon)
        self._state = TableState(Phase.SETUP, Preferences())
        self._jobs = deque([self._catch_up] if builder.network else [])
        self._has_the_table = self._is_last = False
        self._unsaid: Sentence | None = None
        self._fault: Exception | None = None

    @property
    def could_help(self) -> bool:
        return self._recogniser.second_opinion and not self._jobs

    @property
    def has_been_done(self) -> bool:
        return store.folder_in(self._state_dir).exists()

    def once_and_end(self) -> None:
        """A round as soon as the table is known, and then the program ends."""
        self._is_last = True

    def notify(self, t: float, notice: Notice) -> None:
        match notice:
            case TableState():
                self._state = notice
            case Understood(reading) if Plain.PRACTICE in reading.meanings:
                self._begin(self._round)
            case Understood(reading) if Plain.FORGET_PRACTICE in reading.meanings:
                self._begin(self._forget)
            case Sentence() if notice is self._unsaid:
                self._unsaid = None

    def between(self, inputs: Iterable[Input]) -> Iterator[Input]:
        """In a round the button and the page answer it, and the game gets neither."""
        if self._is_last:
            self._begin(self._round)
        for given in inputs:
            if self._has_the_table and isinstance(given, Button):
                self._stop()
            elif self._has_the_table and isinstance(given, Tap):
                reading = given.request.resolve()
                if reading and reading.meanings in ((Plain.YES,), (Plain.STOP_PRACTICE,)):
                    self.pressed = self.pressed is not False and Plain.YES in reading.meanings
                    yield Understood(reading)
                given.request.finish()
            else:
                yield given

    def tell(self, message: Told | Practised) -> None:
        if isinstance(message, Sentence):
            self._unsaid = message
        self._inbox.post(message)

    def _begin(self, job: Callable[[], None]) -> None:
        if job not in self._jobs:
            self._jobs.append(job)
            self.worker.wake()

    def _stop(self) -> None:
        self.pressed = False

    def _is_speaking(self) -> bool:
        return bool(self._unsaid) or not self._voice.quiet

    def _work(self) -> float | None:
        if self._jobs:
            job = self._jobs[0]
            try:
                job()
            finally:
                self._jobs.popleft()
            if self._is_last and job == self._round:
                self._jobs.append(self._end)
        return 0 if self._jobs else None

    def _end(self) -> None:
        with self._borrowed() as prompter:
            prompter.wait(lambda: self.pressed is False)
            self._inbox.post(self._fault or Order.STOP)

    @contextmanager
    def _borrowed(self) -> Iterator[Prompter]:
        self.pressed, self._has_the_table = (False if self.worker.stopping else None), True
        try:
            with self._listener.lent() as blocks:
                yield Prompter(self._recogniser, blocks, self._is_speaking)
        finally:
            self._has_the_table = False
            self.tell(PracticeState(PracticeStage.OVER))

    def _say(self, text: str) -> None:
        self.tell(Sentence(SayKind.INFO, text))

    def _complain(self, fault: Exception, text: str) -> None:
        self._fault = fault
        if not self._is_last:
            self._note_fault(str(fault))
        self._inbox.post(Announcement(text, alarm=True))

    def _catch_up(self) -> None:
        try:
            if learned := self._store.cached():
                if learned.layer:
                    self._recogniser.builder.teach(learned.layer)
            else:
                self._learn(())
        except MachineFault as fault:
            self._complain(fault, words.DAMAGED)

    def _round(self) -> None:
        if not self._recogniser.second_opinion:
            cause = "Practice needs the second opinion, which is turned off in the settings."
            self._complain(BadInput(cause), words.SWITCHED_OFF)
            return
        try:
            self._store.rows()
        except MachineFault as fault:
            self._complain(fault, words.DAMAGED)
            return
        is_finished = False
        with self._borrowed() as prompter:
            played = Round(self, prompter, self._recogniser, self._store)
            try:
                is_finished = played.play(_players(self._state), self._state.preferences.rules)
            except BadInput as fault:
                self._complain(fault, words.ENOUGH)
            except MachineFault as fault:
                self._complain(fault, words.CANNOT_SAVE)
        if played.added and not self.worker.stopping:
            self._say(words.THINKING)
            try:
                self._say(self._learn(played.added if is_finished else ()))
            except MachineFault as fault:
                self._complain(fault, words.DAMAGED)

    def _learn(self, to_weed: Collection[Row]) -> str:
        """Returns how it went, in words."""
        outcome = self._store.learn(self._recogniser.builder.network)
        self._store.keep(outcome, to_weed, self._note_fault)
        self._recogniser.builder.teach(outcome.learned.layer)
        if not outcome.is_kept and NO_BETTER in outcome.left_out.values():
            return words.NO_BETTER
        return words.score(**vars(outcome.learned.score))

    def _forget(self) -> None:
        if not (self.has_been_done or self._recogniser.builder.newest[1].layer):
            self._say(words.NOTHING_TO_FORGET)
            return
        with self._borrowed() as prompter:
            is_meant = agrees(self, prompter, words.SURE_TO_FORGET)
        try:
            if is_meant:
                self._recogniser.builder.teach(None)
                store.forget(self._state_dir)
            self._say(words.FORGOTTEN if is_meant else words.NOT_FORGOTTEN)
        except MachineFault as fault:
            self._complain(fault, words.CANNOT_FORGET)


def _players(state: TableState) -> list[str]:
    names = state.preferences.names
    seats = range(1, (len(state.hands) or len(names)) + 1)
    return [words.player(seat, names) for seat in seats if seat != state.robot]
