import subprocess
import time
from contextlib import closing

import numpy as np
import pytest

from benchmarks.virtual_room import wait_until
from companion.audio.loudspeaker import WAKING_SECONDS, Loudspeaker
from companion.audio.sound import tones

RATE = 16_000


def test_it_is_woken_before_the_first_word_and_never_left_to_fall_asleep(room, tmp_path):
    record = ["parec", "-d", "loudspeaker.monitor", "--format=s16le", f"--rate={RATE}"]
    record += ["--channels=1", "--latency-msec=20"]
    with (
        (raw := tmp_path / "out.raw").open("wb") as file,
        subprocess.Popen(record, stdout=file) as recorder,
        closing(Loudspeaker("table-loudspeaker")) as speaker,
    ):
        try:
            wait_until(lambda: raw.stat().st_size > RATE, "the recorder")
            speaker.volume, stream = 1, speaker.open()
            promised = speaker.speak(tones([(440, 0.3)])) - time.monotonic() - stream.latency
            wait_until(lambda: not speaker.speaking, "the tone to end")
            time.sleep(2)
            assert not speaker.may_be_heard()
        finally:
            recorder.terminate()
    sound = np.fromfile(raw, "<i2")
    peaks = np.abs(sound[: len(sound) // 160 * 160]).reshape(-1, 160).max(axis=1)  # 10 ms each
    (awake,), (loud,) = np.nonzero(peaks), np.nonzero(peaks > 100)
    assert (loud[0] - awake[0]) / 100 >= WAKING_SECONDS - 0.1
    assert (loud[0] - awake[0]) / 100 == pytest.approx(promised, abs=0.2)
    idle = peaks[loud[-1] + 5 :]
    assert len(idle) > 100
    assert np.mean(idle > 0) > 0.9
    assert idle.max() < 32768 * 10 ** (-60 / 20)
