"""Practice on the virtual microphone, with the device's own voice coming back into it."""

import errno
import itertools
import re
import time

import pytest

from benchmarks.virtual_room import listen, wait_until
from companion.audio.sound import Sound
from companion.audio.wav import read_wav
from companion.base import durable
from companion.base.samples import RATE
from companion.clips.manifest import read_manifest
from companion.language import practice as words
from tests.hearing.sounds import meanings, new_recogniser, timeline
from tests.practice.families import CARDS, VOICES, take
from tests.view.phone import Phone

TWO_NAMES = 'names = ["Ingrid", "Ola"]\n[view]\nhost = "127.0.0.1"\nport = 0\n'


@pytest.fixture
def folder(models_dir):
    (models_dir.parent / "olsen/settings.toml").write_text(TWO_NAMES)
    return models_dir.parent / "state/practice"


@pytest.fixture
def echoing_room(room):
    room.pactl("load-module", "module-loopback", "source=loudspeaker.monitor", "sink=microphone")
    return room


def say_with_an_accent(room, text, seed):
    room.play(Sound((take(text, VOICES[seed % 2], seed) * 32767).astype("<i2"), RATE))


def next_prompt(printed, speeches):
    """The words that are asked for, once the device has said them."""
    while "meaning" not in (line := printed.expect(type="say")):
        pass
    asked = re.search(r"[Ss]i (.+)\.", line["text"])[1]
    speeches.until(asked)
    return asked, line


def agree(room, printed, speeches, answer="ja"):
    printed.expect(kind="question")
    speeches.until("?")
    room.say(answer)


@pytest.mark.timeout(900)
def test_a_whole_round_by_voice_is_heard_with_after_a_restart(room, speeches, folder):
    def practise(printed):
        speeches.until("Klar")
        room.say("vi vil øve")
        agree(room, printed, speeches)
        for number in itertools.count():
            if (line := printed.expect(type="say"))["text"] == words.THINKING:
                break
            if "meaning" in line:
                speeches.until(asked := re.search(r"[Ss]i (.+)\.", line["text"])[1])
                assert line["meaning"] == [CARDS.get(asked, *line["meaning"])]
                say_with_an_accent(room, asked, number)
        again = [x["text"] for x in printed.lines if x.get("text", "").startswith("En gang til")]
        assert len(again) <= 6, again
        before, of, after = map(int, re.findall(r"\d+", printed.expect(type="say")["text"]))
        assert before + 10 < after <= of >= 48

    listen([], practise)
    assert {row.speaker for row in read_manifest(folder / "manifest.tsv")} == {"Ingrid", "Ola"}
    game = ["spar ni", "spar sju", "kløver sju", "kløver knekt", "hjerter knekt", "hjerter åtte"]
    takes = {text: take(text, VOICES[n % 2], 500 + n) for n, text in enumerate(game)}
    assert sum(meanings(new_recogniser(), x) == [CARDS[text]] for text, x in takes.items()) <= 3

    def play(printed):
        speeches.until("Klar")
        time.sleep(1)  # these players are espeak-ng too, and would pass for the word's late echo
        for number, text in enumerate(game):
            say_with_an_accent(room, text, 500 + number)
            printed.expect(top=CARDS[text].removeprefix("card:"))
            if not number:
                time.sleep(4)

    speeches.said.clear()
    listen(["--players", "2", "--cards", "7"], play)


def test_nothing_is_kept_without_a_yes(room, speeches, folder):
    def play(printed):
        agree(room, printed, speeches, "nei")
        printed.expect(text=words.DECLINED)
        wait_until(lambda: printed.status is not None, "the command to end")

    assert listen([], play, "practice").status == 0
    assert not folder.exists()


def test_a_round_asks_once_more_never_keeps_its_own_voice_and_goes_on_after_a_stop(
    echoing_room, speeches, pins, folder
):
    room, asked_for = echoing_room, []

    def first_sitting(printed):
        agree(room, printed, speeches)
        silent, _ = next_prompt(printed, speeches)
        assert next_prompt(printed, speeches)[0] == silent
        room.say("kløver dame" if silent.startswith(("hjerter", "ruter")) else "hjerter dame")
        printed.expect(text=words.SKIPPED)
        assert not folder.exists()
        for _ in range(2):
            asked_for.append(next_prompt(printed, speeches)[0])
            room.say(asked_for[-1])
            printed.expect(signal="tick")
        asked_for.append(next_prompt(printed, speeches)[0])
        pins.press()
        printed.expect(text=words.STOPPED)
        wait_until(lambda: printed.status is not None, "the command to end")
        assert "knock" not in [line.get("signal") for line in printed.lines]

    assert listen([], first_sitting, "practice").status == 0
    rows = read_manifest(folder / "manifest.tsv")
    assert [row.text for row in rows] == asked_for[:2]
    for row in rows:
        assert meanings(new_recogniser(), timeline(clip := read_wav(row.path))) == [row.meaning]
        assert len(clip) < 2 * RATE

    def second_sitting(printed):
        speeches.until("")
        room.say("vi vil øve")
        agree(room, printed, speeches)
        assert next_prompt(printed, speeches)[0] == asked_for[2]
        room.say("stopp øvingen")
        printed.expect(text=words.STOPPED)
        speeches.until("slapp")
        room.say("glem øvingen")
        agree(room, printed, speeches)
        printed.expect(text=words.FORGOTTEN)

    listen([], second_sitting)
    assert not folder.exists()


def test_a_full_disk_ends_the_round_aloud(room, speeches, folder, monkeypatch, capfd):
    replace = durable.replace

    def full(path, *data):
        if folder in path.parents:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(path, *data)

    def play(printed):
        agree(room, printed, speeches)
        room.say(next_prompt(printed, speeches)[0])
        printed.expect(text=words.CANNOT_SAVE)
        wait_until(lambda: printed.status is not None, "the command to end")

    monkeypatch.setattr(durable, "replace", full)
    assert listen([], play, "practice").status == 1
    assert "No space left" in capfd.readouterr().err


def test_a_damaged_practice_is_told_and_the_game_is_heard(room, speeches, folder):
    folder.mkdir(parents=True)
    (folder / "manifest.tsv").write_bytes(b"\x00\x01 torn")

    def play(printed):
        printed.expect(text=words.DAMAGED)
        speeches.until("på nytt")
        room.say("spar konge")
        printed.expect(top="spar konge")

    listen(["--players", "2", "--cards", "5"], play)


def test_taps_start_answer_and_stop_a_round(room, speeches, folder):
    def play(printed):
        view = next(line for line in printed.lines if line["type"] == "view")
        phone = Phone(view["url"])
        phone.join(view["code"])
        assert phone.tap("practice").status == 200
        printed.expect(kind="question")
        assert phone.tap("practice-yes").status == 200
        asked, _ = next_prompt(printed, speeches)
        shown = phone.get().json()["practice"]
        assert (shown["text"], shown["player"], shown["total"]) == (asked, "Ingrid", 60)
        assert phone.tap("practice-stop").status == 200
        wait_until(lambda: not phone.get().json()["practice"], "the game's own screen")

    listen(["--view"], play)
