from companion.events.actions import Signal
from companion.events.inputs import Button, Heard
from companion.events.outputs import Sentence
from companion.events.state import Preferences, TableState
from companion.journal.journal import Journal
from companion.language import announcements
from companion.language.parser import parse
from companion.referee.referee import Referee
from companion.table import Table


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
        table = Table(Referee(Preferences(), 2, 5), [log], journal=journal)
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
        Table(Referee(Preferences(), 2, 5), [], journal=journal).run(
            [said(0, "spar ni"), Button(9)]
        )
    for file in tmp_path.iterdir():
        file.write_bytes(file.read_bytes().replace(b"spar", b"sp\xff", 1))
    log = Log()
    with Journal(tmp_path) as journal:
        Table(Referee(Preferences(), saved=journal.saved), [log], journal=journal).run([])
    assert sum("ødelagt" in entry.text for entry in log if isinstance(entry, Sentence)) == 1


def test_the_code_is_read_out_digit_by_digit():
    for code, text in (
        (lambda: "407", "Koden er fire, null, sju."),
        (None, announcements.view_code(None)),
    ):
        log = Log()
        Table(Referee(Preferences()), [log], view_code=code).run([said(0, "hva er koden")])
        assert text in [entry.text for entry in log if isinstance(entry, Sentence)]
