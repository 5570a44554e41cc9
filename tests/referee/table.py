"""Drives a referee from typed lines, in the format of the scenario files."""

import json
import shlex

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
        preferences = preferences or Preferences(HouseRules(**rules))
        self.journal = journal
        self.referee = Referee(preferences, players, cards, journal.saved if journal else saved)
        self.actions = list(self.referee.start(0))
        self.t = -3

    def handle(self, event):
        self.t = event.t
        actions = self.referee.handle(event)
        if self.journal:
            self.journal.append(self.referee.take_records())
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
        return Heard(t, t, t, (reading,), voice=voice) if reading else Ignored(t)

    @property
    def state(self):
        return self.referee.state

    def said(self, kind=None):
        says = [a for a in self.actions if isinstance(a, Say) and kind in (None, a.kind)]
        return [sentence(say.remark, self.state.preferences.names) for say in says]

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


def table_for(options):
    words = shlex.split(options)
    pairs = list(zip(words[::2], words[1::2], strict=True))
    rules = HouseRules()
    for rule in (value for name, value in pairs if name == "--rule"):
        rules = rules.with_rule(*rule.split("="))
    numbers = {name: int(value) for name, value in pairs if name != "--rule"}
    return Table(numbers.get("--players"), numbers.get("--cards"), preferences=Preferences(rules))


def checkpoints(path):
    """Each `#=` line's number, what it wants, and what a replay up to it gives."""
    options, spoken = "", []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("#!"):
            options = line[2:]
        elif line.startswith("#="):
            wanted = json.loads(line[2:])
            got = table_for(options).say(*spoken).wait().summary()
            yield number, wanted, {key: _like(value, got[key]) for key, value in wanted.items()}
        elif words := line.partition("#")[0].strip():
            spoken.append(words)


def _like(wanted, got):
    """A null inside a list stands for any value."""
    if isinstance(wanted, list) and len(wanted) == len(got):
        return [None if want is None else item for want, item in zip(wanted, got, strict=True)]
    return got
