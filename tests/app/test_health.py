from companion.app.health import Fault, Health
from companion.app.inbox import MOST_WAITING, Inbox, Order
from companion.events.inputs import Heard, Ignored, SpeechBegan
from companion.events.state import Phase, Preferences, TableState
from companion.language import notices as words
from companion.panel import Light

MUTED = (Fault.SILENT_MICROPHONE, "only zeros")
UNMUTED = (Fault.SILENT_MICROPHONE, None)


def said(health, now):
    return [announcement.text for announcement in health.news(now)]


def test_a_fault_that_comes_and_goes_does_not_nag():
    health, times = Health(print, print), []
    for now in range(0, 3000, 15):
        health.report(*MUTED, now)
        times += [now] * said(health, now).count(words.SILENT_MICROPHONE)
        health.report(*UNMUTED, now + 1)
    assert times == [0, 15, 45, 165, 765]


def test_a_resting_box_shows_a_fault_but_tells_it_only_when_woken():
    lights = []
    health = Health(print, lights.append)
    health.notify(0, TableState(Phase.RESTING, Preferences()))
    health.report(*MUTED, 1)
    assert said(health, 2) == []
    assert lights == [Light.RESTING, Light.FAULT]
    health.notify(3, TableState(Phase.PLAYING, Preferences()))
    assert said(health, 3) == [words.SILENT_MICROPHONE]
    assert said(health, 4) == []
    health.remind()
    assert said(health, 5) == [words.SILENT_MICROPHONE]


def test_good_news_talks_over_nobody():
    for ending, expected in ((Ignored(9), [words.HEARING_AGAIN]), (Heard(9, 2, 9, ()), [])):
        health = Health(print, print)
        health.report(*MUTED, 0)
        health.news(0)
        health.report(*UNMUTED, 2)
        health.observe(SpeechBegan(2, 2))
        assert said(health, 8) == []
        health.observe(ending)
        assert said(health, 9) == expected


def test_the_inbox_is_bounded_but_takes_an_order():
    inbox = Inbox()
    for _ in range(3 * MOST_WAITING):
        inbox.press()
    inbox.post(Order.STOP)
    waiting = list(iter(lambda: inbox.take(0), None))
    assert len(waiting) == MOST_WAITING + 1
    assert waiting[-1] is Order.STOP
