"""The names are as PortAudio gives them for ALSA cards."""

import os

import pytest

from companion.audio import mixer
from companion.audio.devices import Device, Reason, rank

CARDS = {
    "jack": ("bcm2835 Headphones: -", 0, 8),
    "hdmi": ("vc4-hdmi-0: MAI PCM i2s-hifi-0", 0, 2),
    "jabra": ("Jabra SPEAK 410 USB: Audio", 1, 2),
    "anker": ("Anker PowerConf S330: USB Audio", 2, 2),
    "yeti": ("Yeti Stereo Microphone: USB Audio", 2, 2),
    "array": ("ReSpeaker 4 Mic Array (UAC1.0): USB Audio", 6, 2),
    "stick": ("USB PnP Sound Device: Audio", 1, 0),
    "adapter": ("USB Audio Device: -", 1, 2),
    "speaker": ("UACDemoV1.0: USB Audio", 0, 2),
    "amplifier": ("MAX98357A: bcm2835-i2s-HiFi HiFi-0", 0, 2),
}


def listed(*cards):
    found = [
        Device(n, f"{CARDS[card][0]} (hw:{n},0)", *CARDS[card][1:], 44_100)
        for n, card in enumerate(cards)
    ]
    return [
        *found,
        Device(98, "sysdefault", 128, 128, 44_100),
        Device(99, "default", 32, 32, 44_100),
    ]


@pytest.mark.parametrize(
    ("cards", "microphone", "loudspeaker", "in_doubt"),
    [
        ("jack hdmi jabra", "jabra", "jabra", False),
        ("hdmi speaker stick anker", "anker", "anker", False),
        ("jack yeti speaker", "yeti", "speaker", False),
        ("jack array amplifier", "array", "amplifier", False),
        ("jack adapter speaker", "adapter", "speaker", False),
        ("jack adapter yeti", "yeti", "adapter", True),
        ("hdmi jack yeti", "yeti", "jack", True),
        ("hdmi array", "array", "array", True),
        ("hdmi jack stick", "stick", "jack", True),
        ("hdmi stick", "stick", "hdmi", True),
    ],
)
def test_a_bare_socket_is_the_last_resort_and_never_a_silent_one(
    cards, microphone, loudspeaker, in_doubt
):
    for order in (cards.split(), cards.split()[::-1]):
        hears, speaks = (rank(listed(*order), way, "", 99)[0] for way in ("input", "output"))
        assert (order[hears.device.index], order[speaks.device.index]) == (microphone, loudspeaker)
        assert (hears.doubt, bool(speaks.doubt)) == (None, in_doubt)


def test_a_name_or_a_sound_server_settles_it():
    found = listed("jack", "jabra")
    (named,) = rank(found, "output", "HEADPHONES", 99)
    assert (named.device, named.doubt) == (found[0], None)
    assert [c.device.name for c in rank(found, "input", "default", -1)] == ["default", "sysdefault"]
    assert rank(found, "input", "headphones", 99) == []
    served = rank([*found, Device(100, "pulse", 32, 32, 44_100)], "output", "", 99)[0]
    assert (served.device.name, served.reason) == ("default", Reason.SERVER)


CONTROLS = """\
Simple mixer control 'Mic',0
  Capabilities: pvolume pvolume-joined cvolume cvolume-joined
  Limits: Playback 0 - 31 Capture 0 - 35
  Mono: Playback 3 [10%] [-20.00dB] [off] Capture 16 [46%] [4.00dB] [on]
Simple mixer control 'Speaker',0
  Capabilities: pvolume pswitch pswitch-joined
  Playback channels: Front Left - Front Right
  Limits: Playback 0 - 37
  Mono:
  Front Left: Playback 17 [46%] [{0}dB] [on]
  Front Right: Playback 17 [46%] [{0}dB] [on]
"""
RAISED = ["amixer -c 1 sset 'Speaker',0 playback 0dB unmute", "alsactl store 1"]


@pytest.mark.parametrize(("level", "calls"), [(-20.0, RAISED), (-6.0, []), (-32.5, [])])
def test_a_new_cards_level_is_raised_and_stored_and_a_chosen_one_is_kept(
    level, calls, tmp_path, monkeypatch
):
    (tmp_path / "controls").write_text(CONTROLS.format(level))
    for name in ("amixer", "alsactl"):
        script = f'#!/bin/sh\necho {name} "$@" >>{tmp_path}/log; cat {tmp_path}/controls\n'
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.defpath}")
    assert bool(mixer.raise_new_card(listed("jack", "adapter")[1])) == bool(calls)
    assert (tmp_path / "log").read_text().splitlines()[1:] == calls
