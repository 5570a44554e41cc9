"""Training noise: recordings, effects and music, and made-up dishes, taps, hums, cries and beeps.

None of it is a recording that the test noise draws on.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile
from scipy import fft, ndimage, signal

from models.recipe.data.clips import RATE, Clip, Wave, frame_power, to_mono_16k

LENGTH = 20 * RATE

_EFFECTS = (
    "games/minetest/**/*.ogg",
    "games/fillets-ng/sound/share/sp-*.ogg",
    "games/fillets-ng/sound/*/en/*-x-*.ogg",
    "hydrogen/data/drumkits/**/*.wav",
    "hydrogen/data/drumkits/**/*.flac",
)
_MUSIC = "games/fillets-ng/music/rybky*.ogg"

Rng = np.random.Generator


def recorded(recordings: Sequence[Wave], rooms: Sequence[Wave], rng: Rng) -> Wave:
    """(noises, samples). There are few recordings, so each is also retuned and reversed."""

    def piece() -> Wave:
        wave = recordings[int(rng.integers(len(recordings)))][: 5 * RATE]
        wave = _retuned(wave, rng) if rng.random() < 0.7 else wave
        wave = wave[::-1] if rng.random() < 0.15 else wave
        loud = frame_power(wave) > frame_power(wave).max() / 1000
        # Most of a bark's or a sneeze's recording is silence, which teaches nothing.
        kept = ndimage.binary_dilation(loud, iterations=15).repeat(160)
        return np.asarray(wave[: len(kept)][kept] / (wave.std() + np.float32(1e-5)))

    def run() -> Wave:
        return np.resize(np.concatenate([piece() for _ in range(10)]), LENGTH)

    return _in_rooms([run() for _ in range(400)], rooms, rng, 0.5)


def hisses(rng: Rng) -> Wave:
    """(noises, samples), from white to brown, as of a cheap microphone or a fan."""
    hz = fft.rfftfreq(LENGTH, 1 / RATE).clip(50)
    slopes = (0, 0, 0, 0.15, 0.3, 0.5, 0.5, 0.5, 0.75, 1)
    waves = np.stack([fft.irfft(fft.rfft(rng.standard_normal(LENGTH)) / hz**s) for s in slopes])
    return np.asarray(waves / waves.std(axis=1, keepdims=True), dtype=np.float32)


def household(share: Path, rooms: Sequence[Wave], rng: Rng) -> Wave:
    """(noises, samples), each with unit power."""
    effects = [_read(path, 6) for pattern in _EFFECTS for path in sorted(share.glob(pattern))]
    music = [np.resize(_read(path, 40)[::-1], LENGTH)[::-1] for path in sorted(share.glob(_MUSIC))]
    noises = music + [_steady(rng) for _ in range(50)]
    for _ in range(60):
        chosen = [effects[n] for n in rng.integers(len(effects), size=rng.integers(10, 60))]
        noises.append(_scatter([_retuned(effect, rng) for effect in chosen], rng))
    for maker, count in ((_clink, 50), (_rustle, 25), (_cry, 15)):
        for _ in range(count):
            events = [maker(rng) for _ in range(rng.integers(15, 90))]
            noises.append(_scatter(events, rng) + _steady(rng) * 10 ** rng.uniform(-2, -0.3))
    return _in_rooms(noises, rooms, rng)


def talk(clips: Sequence[Clip], voices: int, rooms: Sequence[Wave], rng: Rng) -> Wave:
    """(noises, samples) of `voices` people talking at once."""

    def voice() -> Wave:
        said = np.concatenate([clips[n].samples for n in rng.integers(len(clips), size=14)])
        return np.resize(_retuned(said.astype(np.float32), rng, 0.15), LENGTH)

    return _in_rooms([np.sum([voice() for _ in range(voices)], 0) for _ in range(40)], rooms, rng)


def wordless_voices(clips: Sequence[Clip], rooms: Sequence[Wave], rng: Rng) -> Wave:
    """Laughs, barks and wails, imitated with the loudest vowel of a clip, raised and repeated."""

    def outburst() -> Wave:
        samples = clips[int(rng.integers(len(clips)))].samples.astype(np.float32)
        middle, reach = int(frame_power(samples).argmax()) * 160, rng.integers(500, 1500)
        vowel = samples[max(0, middle - reach) : middle + reach][::-1]
        vowel = to_mono_16k(vowel, int(rng.integers(150, 330)) * 100)
        rough = np.tanh(vowel / vowel.std() * rng.uniform(0.2, 2)) * np.hanning(len(vowel)) ** 0.5
        beat = np.pad(rough, (0, int(rng.integers(200, 2500)))).astype(np.float32)
        return np.tile(beat, rng.integers(1, 6))

    def voice() -> Wave:
        maker = outburst if rng.random() < 0.6 else lambda: _cry(rng)
        return _scatter([maker() for _ in range(rng.integers(12, 35))], rng)

    return _in_rooms([voice() for _ in range(50)], rooms, rng)


def beep(rng: Rng) -> Wave:
    """A buzzer or a tick from the loudspeaker, perhaps pulsed."""
    seconds = np.arange(int(RATE * 10 ** rng.uniform(-1.7, -0.05))) / RATE
    pitch = 10 ** rng.uniform(2.2, 3.65)
    harmonics = range(1, min(int(7800 / pitch), rng.choice([1, 1, 9])) + 1, rng.integers(1, 3))
    tone = np.sum([np.sin(2 * np.pi * pitch * n * seconds) / n for n in harmonics], 0)
    gate = np.sin(2 * np.pi * rng.uniform(2, 9) * seconds) > rng.choice([-1, -0.4])
    return np.asarray(tone * gate * 1.4, dtype=np.float32)


def _read(path: Path, seconds: int) -> Wave:
    with soundfile.SoundFile(path) as file:
        wave = to_mono_16k(file.read(seconds * file.samplerate, dtype="float32"), file.samplerate)
    return wave / np.float32(np.abs(wave).max() + 1e-6)


def _retuned(wave: Wave, rng: Rng, spread: float = 0.4) -> Wave:
    return to_mono_16k(wave, int(160 * np.exp(rng.uniform(-spread, spread))) * 100)


def _steady(rng: Rng) -> Wave:
    """Fans, taps and fridges: coloured noise that may flutter and hum."""
    hz = fft.rfftfreq(LENGTH, 1 / RATE)
    colour = np.interp(np.sqrt(hz), np.linspace(0, 90, 12), 10 ** rng.normal(0, 0.25, 12))
    colour *= (hz + 60) ** -rng.uniform(0, 1.1)
    wave = fft.irfft(fft.rfft(rng.standard_normal(LENGTH)) * colour)
    wave /= wave.std()
    flutter = np.exp(rng.normal(0, rng.choice([0, 0.3, 0.7]), rng.integers(20, 800)))
    wave *= np.interp(np.linspace(0, len(flutter) - 1, LENGTH), np.arange(len(flutter)), flutter)
    if rng.random() < 0.3:
        phase = 2 * np.pi * rng.uniform(50, 400) * np.arange(LENGTH) / RATE
        wave += sum(rng.random() * np.sin(phase * n) / n for n in range(1, 8))
    return np.asarray(wave / wave.std(), dtype=np.float32)


def _clink(rng: Rng) -> Wave:
    """A plate, a glass or a knuckle on the table: a few resonances that die away."""
    seconds = np.arange(6000, dtype=np.float32)[:, None] / RATE
    lowest = 10 ** rng.uniform(2, 3.4)
    pitches = rng.uniform(lowest, min(lowest * 8, 7800), 7).astype(np.float32)
    decays = (10 ** rng.uniform(0.9, 2.1) * rng.uniform(0.6, 1.6, 7)).astype(np.float32)
    ring = (np.sin(2 * np.pi * pitches * seconds) * np.exp(-decays * seconds)) @ rng.random(7)
    return np.asarray(ring + rng.standard_normal(6000) * np.exp(-250 * seconds[:, 0]), np.float32)


def _rustle(rng: Rng) -> Wave:
    """Cards, paper, a sniff or a scrape."""
    length = rng.integers(600, 9000)
    low = 10 ** rng.uniform(2.2, 3.5)
    band = signal.butter(1, [low, min(low * rng.uniform(1.5, 12), 7800)], "band", fs=RATE)
    grains = rng.standard_normal(length) * rng.random(length // 80 + 1).repeat(80)[:length] ** 2
    envelope = np.sin(np.pi * np.linspace(0, 0.999, length) ** rng.uniform(0.2, 1))
    return np.asarray(signal.lfilter(*band, grains) * envelope, dtype=np.float32)


def _cry(rng: Rng) -> Wave:
    """A baby, a dog or a hinge: a high, gliding tone with no consonants."""
    length = rng.integers(1500, 16000)
    glide = np.interp(np.linspace(0, 4, length), range(5), np.exp(rng.normal(0, 0.15, 5)))
    pitch = rng.uniform(380, 1100)
    phase = (2 * np.pi * np.cumsum(pitch * glide) / RATE).astype(np.float32)
    tone = sum(rng.random() ** 2 * np.sin(phase * n) for n in range(1, int(5500 / pitch)))
    rough = tone + rng.standard_normal(length) * rng.uniform(0, 0.4)
    return np.asarray(rough * np.hanning(length) ** 0.4, dtype=np.float32)


def _scatter(events: Sequence[Wave], rng: Rng) -> Wave:
    wave = np.zeros(LENGTH, np.float32)
    for event in events:
        start = rng.integers(LENGTH - len(event))
        gain = 10 ** rng.uniform(-0.8, 0) / (np.abs(event).max() + 1e-6)
        wave[start : start + len(event)] += event * gain
    return wave / np.float32(wave.std())


def _in_rooms(noises: Sequence[Wave], rooms: Sequence[Wave], rng: Rng, share: float = 0.75) -> Wave:
    heard = np.stack(
        [
            signal.oaconvolve(noise, rooms[int(rng.integers(len(rooms)))])[:LENGTH]
            if rng.random() < share
            else noise
            for noise in noises
        ]
    )
    return np.asarray(heard / heard.std(axis=1, keepdims=True), dtype=np.float32)
