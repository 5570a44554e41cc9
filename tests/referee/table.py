"""Drives a referee from typed lines, in the format of the scenario files."""

from companion.events.actions import Say, SayKind, Signal
from companion.events.inputs import Button, Clock, Heard, Ignored, Unclear
from companion.events.state import Preferences
from companion.language.parser import parse
from companion.language.sentences import sentence
from companion.referee.referee import Referee
from companion.rules.house import HouseRules

FOUR_TWOS = "spar to, ruter to, kløver to og hjerter to"


class Table:
    def __init__(self, players=2, cards=5, saved=None, preferences=None, journal=None, **rules):
        preferences = preferences or Preferences(HouseRules().with_rules(rules))
        self.journal = journal
        self.referee = Referee(preferences, players, cards, journal.saved if journal else saved)
        self.actions = list(self.referee.start(0))
        self.t = -3

    def handle(self, event):
        self.t = event.t
        actions = self.referee.handle(event)
        if self.journal:
            self.journal.append(self.referee.take_records())
            self.journal.wait()
        self.actions += actions
        return actions

    def say(self, *lines):
        for line in lines:
            t = self.t + 3
            if line.startswith("@"):
                stamp, _, line = line.partition(" ")
                t = float(stamp[1:])
            self.handle(self._event(line, t))
        return self

    def wait(self, seconds=5):
        self.handle(Clock(self.t + seconds))
        return self

    def _event(self, line, t):
        voice = ()
        if line.startswith("[stemme "):
            label, _, line = line.removeprefix("[stemme ").partition("] ")
            voice = ((label, 1.0),)
        if line == "[knapp]":
            return Button(t)
        if line == "[uklart]":
            return Unclear(t, t, t, voice=voice)
        reading = parse(line, self.state.preferences.names)
        return Heard(t, t, t, (reading,), voice=voice) if reading else Ignored(t, True)

    @property
    def state(self):
        return self.referee.state

    def said(self, kind=None):
        says = [a for a in self.actions if isinstance(a, Say) and kind in (None, a.kind)]
        return [sentence(say.remark, say.names) for say in says]

    def summary(self):
        state = self.state
        return {
            "phase": state.phase,
            "top": state.top and str(state.top),
            "suit": state.suit,
            "turn": state.turn,
            "hands": list(state.hands),
            "out": list(state.out),
            "names": list(state.preferences.names),
            "objections": len(self.said(SayKind.OBJECTION)),
            "questions": len(self.said(SayKind.QUESTION)),
            "rulings": len(self.said(SayKind.RULING)),
            "knocks": self.actions.count(Signal.KNOCK),
        }
