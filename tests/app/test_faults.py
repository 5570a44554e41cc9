"""Each fault happens to the real `olsen listen`, which says so and heals."""

import re
import socket
import threading
import time
from dataclasses import replace

import pytest

from benchmarks import virtual_room
from benchmarks.virtual_room import listen, wait_until
from companion.app import live, pace
from companion.audio import levels, mixer, portaudio
from companion.cli.main import main
from companion.hearing.recogniser import FULL_BUDGET_S, SHORT_BUDGET_S, Recogniser
from companion.language import notices as words
from companion.referee.referee import Referee
from tests.app.playing import TWO_PLAYERS

pytestmark = pytest.mark.slow
SPEAKER = {"table-loudspeaker": "loudspeaker"}
MICROPHONE = {"table-microphone": "microphone.monitor"}


def announced(printed, pins, text):
    blinks = pins.blinks
    printed.expect(signal="fault")
    printed.expect(text=text)
    wait_until(lambda: pins.beeps >= 3 and pins.blinks >= blinks + 2, "buzzer and blinking light")


def hears_again(printed, room, speeches, card="spar konge"):
    printed.expect(text=words.HEARING_AGAIN)
    speeches.until(words.HEARING_AGAIN)
    room.say(card)
    printed.expect(top=card)


@pytest.mark.parametrize("room", [{}, {"rescues": True}], ids=["dies", "moved"], indirect=True)
def test_a_microphone_unplugged_and_restored_in_mid_game(room, pins, speeches):
    def play(printed):
        speeches.until("Klar")
        room.say("spar konge")
        printed.expect(top="spar konge")
        room.unplug("microphone")
        announced(printed, pins, words.NO_MICROPHONE)
        speeches.until("ledningen")
        room.plug("microphone")
        hears_again(printed, room, speeches, "spar dame")
        assert pins.light.state

    last = listen(TWO_PLAYERS, play).lines[-1]
    assert (last["phase"], last["hands"], last["turn"]) == ("playing", [4, 5], 2)


@pytest.mark.parametrize("room", [{"rescues": True}], indirect=True)
def test_a_stream_left_on_a_dummy_by_a_quick_replug(room, speeches):
    def play(printed):
        speeches.until("Klar")
        room.unplug("microphone")
        room.plug("microphone")
        room.stop_hiss()
        time.sleep(4)
        room.say("spar konge")
        printed.expect(top="spar konge")

    listen(TWO_PLAYERS, play)


def test_a_microphone_absent_at_boot(room, pins, speeches, capfd):
    room.name_devices(SPEAKER)
    portaudio.rescan()

    def play(printed):
        announced(printed, pins, words.NO_MICROPHONE)
        room.name_devices(SPEAKER | MICROPHONE)
        hears_again(printed, room, speeches)

    listen(TWO_PLAYERS, play)
    notes = capfd.readouterr().err
    assert notes.count("no microphone") == 2  # as it begins, and when mended
    assert "ALSA" not in notes


def test_a_microphone_that_comes_back_under_another_number(room, pins, speeches):
    def number():
        return next(d.index for d in portaudio.devices() if "microphone" in d.name)

    def play(printed):
        before = number()
        room.name_devices(SPEAKER)
        room.unplug("microphone")
        announced(printed, pins, words.NO_MICROPHONE)
        room.plug("microphone")
        moved = {"table-microphone-card-2": "microphone.monitor"}
        room.name_devices({"webcam": "loudspeaker.monitor"} | SPEAKER | moved)
        hears_again(printed, room, speeches)
        assert number() != before

    listen(TWO_PLAYERS, play)


def test_a_stalled_microphone(room, pins, speeches):
    def play(printed):
        speeches.until("Klar")
        room.pactl("suspend-sink", "microphone", "1")
        announced(printed, pins, words.NO_MICROPHONE)
        room.pactl("suspend-sink", "microphone", "0")
        hears_again(printed, room, speeches)

    listen(TWO_PLAYERS, play)


def test_a_microphone_that_gives_only_zeros(room, pins, speeches):
    room.stop_hiss()

    def play(printed):
        announced(printed, pins, words.SILENT_MICROPHONE)
        assert printed.lines[-1]["t"] >= levels.MUTED_SECONDS - 1
        speeches.until("slått av")
        room.say("spar konge")  # the first words after the silence are not lost
        printed.expect(top="spar konge")
        assert pins.light.state

    listen(TWO_PLAYERS, play)


def test_a_missing_loudspeaker(room, pins, speeches):
    def play(printed):
        speeches.until("Klar")
        room.unplug("loudspeaker")
        announced(printed, pins, words.NO_LOUDSPEAKER)
        room.say("spar konge")
        printed.expect(top="spar konge")
        room.plug("loudspeaker")
        speeches.until(words.SPEAKING_AGAIN)

    listen(TWO_PLAYERS, play)


def test_the_search_for_a_loudspeaker_leaves_the_microphone_open(room, pins, monkeypatch):
    room.name_devices(MICROPHONE)
    searches, search = [], portaudio.rescan_would_find_loudspeaker
    monkeypatch.setattr(
        portaudio, search.__name__, lambda name: searches.append(search(name)) or searches[-1]
    )

    def play(_):
        stream = room.pactl("list", "short", "source-outputs")
        wait_until(lambda: len(searches) > 1, "two searches")
        assert room.pactl("list", "short", "source-outputs") == stream != ""

    listen([], play)


@pytest.fixture
def quick_button(tmp_path):
    settings = tmp_path / "settings.toml"
    settings.write_text("[panel]\nlong_press_seconds = 1\nstuck_seconds = 4\n")
    return ["--config", str(settings)]


@pytest.fixture
def power_off_request(tmp_path, monkeypatch):
    monkeypatch.setenv("OLSEN_POWER_OFF_FILE", str(tmp_path / "power-off"))
    return tmp_path / "power-off"


def test_a_stuck_button(room, pins, quick_button, power_off_request):
    def play(printed):
        pins.button.drive_low()
        announced(printed, pins, words.STUCK_BUTTON)
        pins.button.drive_high()
        printed.expect(text=words.BUTTON_FREE)

    listen(quick_button, play)
    assert not power_off_request.exists()


def test_a_long_press_powers_off_with_the_game_saved(
    room, pins, speeches, quick_button, power_off_request, models_dir
):
    def play(printed):
        speeches.until("Klar")
        room.say("spar konge")
        printed.expect(top="spar konge")
        pins.button.drive_low()
        time.sleep(1.2)
        pins.button.drive_high()
        wait_until(power_off_request.exists, "the request to power off")
        printed.expect(text=words.POWERING_OFF)
        saved = b"".join(f.read_bytes() for f in (models_dir.parent / "state").iterdir())
        assert b"konge" in saved

    listen([*TWO_PLAYERS, *quick_button], play)


def test_a_slow_machine_skips_long_talk_first_and_says_when_it_hears_worse(
    room, pins, speeches, monkeypatch
):
    slow, budgets, feed = threading.Event(), {}, Recogniser.feed

    def feed_slowly(recogniser, samples, t):
        budgets[recogniser.budget_s] = None
        time.sleep(0.2 * slow.is_set())
        return feed(recogniser, samples, t)

    monkeypatch.setattr(Recogniser, "feed", feed_slowly)
    monkeypatch.setattr(pace, "PATIENCE_SECONDS", 3.0)

    def play(printed):
        slow.set()
        printed.expect(text=words.WEAK_HEARING)
        wait_until(lambda: 0 in budgets, "the second opinion to be left out")
        assert list(budgets) == [FULL_BUDGET_S, SHORT_BUDGET_S, 0]
        announced(printed, pins, words.TOO_SLOW)
        slow.clear()
        speeches.until("mistet noe")
        room.say("spar konge")
        printed.expect(top="spar konge")

    listen(TWO_PLAYERS, play)


class Systemd:
    def __init__(self, channel):
        self._channel = channel

    def next(self, timeout=30):
        self._channel.settimeout(timeout)
        try:
            return self._channel.recv(100).decode()
        except TimeoutError:
            return None

    def falls_silent(self):
        return any(self.next(timeout=1.5) is None for _ in range(100))


@pytest.fixture
def systemd(room, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.bind(str(room.folder / "notify"))
        monkeypatch.setenv("NOTIFY_SOCKET", str(room.folder / "notify"))
        monkeypatch.setenv("WATCHDOG_USEC", "400000")
        yield Systemd(channel)


@pytest.mark.parametrize(
    "hangs_in", [(Referee, "handle"), (Recogniser, "feed")], ids=["loop", "hearing"]
)
def test_a_hang_starves_the_watchdog(hangs_in, systemd, pins, monkeypatch):
    working, real = threading.Event(), getattr(*hangs_in)
    working.set()
    monkeypatch.setattr(*hangs_in, lambda *given: working.wait() and real(*given))
    monkeypatch.setattr(live, "HUNG_SECONDS", 2.0)

    def play(_):
        assert [systemd.next() for _ in range(4)] == ["READY=1", *["WATCHDOG=1"] * 3]
        working.clear()
        pins.press()
        silent = systemd.falls_silent()
        working.set()
        assert silent
        assert systemd.next() == "WATCHDOG=1"

    listen([], play)
    assert "STOPPING=1" in iter(lambda: systemd.next(0.1), None)


@pytest.mark.parametrize("mistake", ["volum = 3", '[hearing]\nvosk_model = "nowhere"'])
def test_bad_settings_stop_a_person_but_not_the_service(
    mistake, systemd, speeches, tmp_path, monkeypatch
):
    settings = tmp_path / "settings.toml"
    settings.write_text(mistake)
    options = ["--config", str(settings)]
    assert listen(options, lambda _: speeches.until("feil i innstillingene")).status == 0
    assert systemd.next() == "READY=1"
    monkeypatch.delenv("NOTIFY_SOCKET")
    assert main(["listen", *options]) == (2 if "volum" in mistake else 1)


@pytest.fixture
def as_cards(monkeypatch):
    """Gives the room's devices the names of real sound cards, and notes what is opened."""
    opened, listed, made = [], portaudio.devices, portaudio.Stream.__init__

    def make(stream, choice, rate, *rest):
        made(stream, choice, rate, *rest)
        opened.append((choice.direction, rate))

    def name(card):
        def devices():
            microphone, loudspeaker = (d for d in listed() if d.name.startswith("table-"))
            return [
                replace(microphone, name=f"{card} (hw:1,0)", outputs=0),
                replace(loudspeaker, name=f"{card} (hw:1,1)"),
            ]

        monkeypatch.setattr(portaudio, "devices", devices)
        monkeypatch.setattr(portaudio.Stream, "__init__", make)
        monkeypatch.setattr(mixer, "raise_new_card", lambda _: None)
        monkeypatch.setattr(virtual_room, "DEVICES", ("--input", "(hw:1,0)"))
        return opened

    return name


def test_a_speakerphone_plays_at_48_khz_before_it_records_also_after_a_loss(
    room, pins, speeches, as_cards
):
    opened = as_cards("Jabra SPEAK 410 USB: Audio")

    def play(printed):
        speeches.until("Klar")
        assert [way for way, _ in opened] == ["output", "input"]
        assert not any(line.get("signal") for line in printed.lines)
        room.unplug("loudspeaker")
        printed.expect(text=words.NO_LOUDSPEAKER)
        room.plug("loudspeaker")
        speeches.until(words.SPEAKING_AGAIN)
        assert [way for way, _ in opened[-2:]] == ["output", "input"]

    listen([], play)
    assert {rate for way, rate in opened if way == "output"} == {48_000}


def test_speech_to_a_microphones_socket_is_announced(room, pins, as_cards, capfd):
    as_cards("Yeti Stereo Microphone: USB Audio")

    def play(printed):
        printed.expect(signal="fault")
        printed.expect(text=words.DOUBTFUL_LOUDSPEAKER)
        assert pins.light.state

    listen([], play)
    assert "microphone's headphone socket" in capfd.readouterr().err
    assert main(["doctor", "--only", "loudspeaker"]) == 0
    assert re.search("warning.*microphone's headphone socket", capfd.readouterr().out)
