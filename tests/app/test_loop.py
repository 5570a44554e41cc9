import math
import os
import threading
from types import SimpleNamespace

import pytest

from companion.app.inbox import Inbox
from companion.app.loop import Loop, Tap
from companion.events.actions import Signal
from companion.events.inputs import Button, Clock, Heard, Holding, LongPress
from companion.events.outputs import Sentence
from companion.events.state import Preferences, TableState
from companion.journal.journal import Journal
from companion.language import notices
from companion.language.parser import parse
from companion.referee.referee import Referee


class Log(list):
    def notify(self, t, notice):
        self.append(notice)


def said(t, text):
    return Heard(t, t, t, (parse(text),))


def test_a_tick_waits_for_the_disk_and_a_knock_does_not(tmp_path, monkeypatch):
    log, append = Log(), Journal.append
    monkeypatch.setattr(Journal, "append", lambda *given: (append(*given), log.append("saved")))
    four_twos = "spar to ruter to kløver to hjerter to"
    with Journal(tmp_path) as journal:
        table = Loop(Referee(Preferences(), 2, 5), [log], journal=journal)
        table.run([said(0, "spar ni"), said(3, f"{four_twos} bank i bordet")])
    order = [entry for entry in log if isinstance(entry, str)]
    assert order[order.index(Signal.TICK) - 1 :] == [
        "saved",
        "tick",
        "knock",
        "saved",
        "tick",
        "saved",
    ]
    assert isinstance(log[-1], TableState)


def test_a_damaged_journal_is_announced(tmp_path):
    with Journal(tmp_path) as journal:
        Loop(Referee(Preferences(), 2, 5), [], journal=journal).run([said(0, "spar ni"), Button(9)])
    for file in tmp_path.iterdir():
        file.write_bytes(file.read_bytes().replace(b"spar", b"sp\xff", 1))
    log = Log()
    with Journal(tmp_path) as journal:
        Loop(Referee(Preferences(), saved=journal.saved), [log], journal=journal).run([])
    assert sum("ødelagt" in entry.text for entry in log if isinstance(entry, Sentence)) == 1


def test_the_address_and_the_code_are_read_out_sign_by_sign():
    view = SimpleNamespace(url="http://olsen-2.local:8088/", code="407")
    spoken = [
        "Adressen er olsen bindestrek to punktum, local kolon, åtte null åtte åtte.",
        "Koden er fire, null, sju.",
    ]
    for shown, texts in ((view, spoken), (None, [notices.VIEW_OFF])):
        log = Log()
        Loop(Referee(Preferences()), [log], view=shown).run([said(0, "hva er koden")])
        assert [entry.text for entry in log if isinstance(entry, Sentence)][1:] == texts


def test_a_tap_is_resolved_against_the_table_as_it_is_by_then():
    tops, referee = [], Referee(Preferences(), 2, 5)

    def tap(text):
        def look():
            tops.append(str(referee.state.top))

        return Tap(
            5, SimpleNamespace(ago=0, seat=None, resolve=lambda: look() or parse(text), finish=look)
        )

    Loop(referee, []).run([said(0, "spar ni"), tap("spar to"), tap("")])
    assert tops == ["spar 9", "spar 2", "spar 2", "spar 2"]


def test_a_press_sounds_the_buzzer_while_a_write_is_stalled(tmp_path, monkeypatch):
    """The disk lets go only once the knock has sounded, and the tick would wait for ever."""
    inbox, log, knocked = Inbox(), Log(), threading.Event()
    monkeypatch.setattr("companion.app.loop.DISK_PATIENCE_SECONDS", math.inf)

    def stall(_):
        if not knocked.is_set():
            inbox.press()
            assert knocked.wait(30)

    def inputs():
        yield said(0, "spar ni")
        monkeypatch.setattr(os, "fsync", stall)
        yield said(3, "spar to")
        yield inbox.take(30)
        assert Signal.KNOCK in log
        assert not journal.wait(0)
        knocked.set()

    with Journal(tmp_path) as journal:
        live = {"journal": journal, "clock": inbox.clock, "is_pressed": inbox.is_pressed}
        Loop(Referee(Preferences(), 2, 5), [log], **live).run(inputs())
    assert b"spar 2" in (tmp_path / "journal").read_bytes()


@pytest.mark.parametrize("is_long", [False, True])
def test_a_held_button_is_ruled_on_when_let_go_unless_it_switches_off(is_long):
    referee, log = Referee(Preferences(), 2, 5), Log()
    forgot = [said(0, "spar ni"), said(3, "spar to ruter to kløver to hjerter to")]
    held = [Button(6), Holding(0, True), Clock(11), *[LongPress(0)] * is_long, Holding(0, False)]
    Loop(referee, [log]).run([*forgot, *held])
    rulings = [entry for entry in log if isinstance(entry, Sentence) and entry.verdict]
    assert (referee.state.hands[0], len(rulings)) == ((1, 0) if is_long else (4, 1))
