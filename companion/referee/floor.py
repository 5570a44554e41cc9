"""Who has the floor: the time, whether somebody is speaking, and what the referee has to say."""

from math import inf

from companion.events.actions import Action, Remark, Say, SayKind, Signal
from companion.referee import thresholds


class Floor:
    def __init__(self) -> None:
        self.now = 0.0
        self.speaking_since: float | None = None
        self.speech_closed_at = -inf
        self.last_said: tuple[Remark, ...] = ()
        self.is_terse = False
        self.actions: list[Action] = []

    def speech_began(self, began: float) -> None:
        if self.speaking_since is None:
            self.speaking_since = began

    def speech_ended(self) -> None:
        self.speaking_since, self.speech_closed_at = None, self.now

    def when_quiet(self, at: float) -> float:
        """Whoever is speaking may be about to make the remark needless."""
        is_interrupting = self.speaking_since is not None and self.speaking_since <= at
        return at + thresholds.SPEECH_WAIT if is_interrupting else at

    def emit(self, *actions: Action) -> None:
        if said := tuple(action.remark for action in actions if isinstance(action, Say)):
            is_speaking = any(isinstance(action, Say) for action in self.actions)
            self.last_said = (*self.last_said, *said) if is_speaking else said
        self.actions += actions

    def tick(self) -> None:
        """What was said before the table moved on is not worth repeating."""
        if not any(isinstance(action, Say) for action in self.actions):
            self.last_said = ()
        self.emit(Signal.TICK)

    def tell(self, *remarks: Remark) -> None:
        self.emit(*(Say(SayKind.INFO, remark) for remark in remarks))

    def chat(self, *remarks: Remark) -> None:
        """For what the table can do without."""
        if not self.is_terse:
            self.tell(*remarks)

    def unsay(self, *remarks: Remark) -> None:
        """One utterance or tap may answer a question before it has been put."""
        self.actions = [a for a in self.actions if not (isinstance(a, Say) and a.remark in remarks)]
        self.last_said = tuple(remark for remark in self.last_said if remark not in remarks)

    def take_actions(self) -> list[Action]:
        actions, self.actions = self.actions, []
        return actions
