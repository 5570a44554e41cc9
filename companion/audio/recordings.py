"""Recordings as a stream of mono 16 kHz blocks, whatever their length."""

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile
import soxr

from companion.base.errors import BadInput
from companion.base.samples import RATE, Samples

LOWEST_RATE = 4000
_BLOCK_S = 0.5
_CURE = "Give a WAV, FLAC, Ogg or MP3 recording."
_COPY_AGAIN = "Copy or record it again."
# A program that writes to a pipe cannot know the length, and puts a huge one in the header.
_UNKNOWN_LENGTH = 0x7FFF0000
_OGG_LONGEST_PAGE = 65307
_OGG_LAST_PAGE = 4


def read_blocks(path: Path) -> Iterator[Samples]:
    with _open(path) as file, _decoder(path, file) as sound:
        resampler = soxr.ResampleStream(sound.samplerate, RATE, 1)
        frames = 0
        while len(block := _read(path, sound)):
            frames += len(block)
            mono = np.nan_to_num(block, posinf=1, neginf=-1).clip(-4, 4).mean(axis=1)
            yield resampler.resample_chunk(mono)
        if not frames:
            raise BadInput(f"{path} holds no sound. {_CURE}")
        # An MP3's stated length may be an estimate.
        if frames < sound.frames * (0.9 if sound.format == "MP3" else 1) and sound.frames < 2**62:
            raise BadInput(
                f"{path} is cut off after {frames / sound.samplerate:.1f} s. {_COPY_AGAIN}"
            )
        yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)


def check_readable(path: Path) -> None:
    """Refuses a bad file before the models are loaded. A pipe can be read only once."""
    if not path.is_fifo():
        next(read_blocks(path))


def read_whole(path: Path) -> Samples:
    return np.concatenate(list(read_blocks(path)))


def _open(path: Path) -> BinaryIO:
    try:
        return path.open("rb", buffering=0)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the name and path.") from error


@contextmanager
def _decoder(path: Path, file: BinaryIO) -> Iterator[soundfile.SoundFile]:
    if file.seekable():
        size = os.fstat(file.fileno()).st_size
        if not size:
            raise BadInput(f"{path} is empty. {_CURE}")
        if _is_cut_off(file, size):
            raise BadInput(f"{path} is cut off before its end. {_COPY_AGAIN}")
        file.seek(0)
    try:
        with _quiet_stderr():
            sound = soundfile.SoundFile(os.dup(file.fileno()))
    except soundfile.LibsndfileError as error:
        raise BadInput(f"{path} is not audio that can be read, or is damaged. {_CURE}") from error
    with sound:
        if sound.samplerate < LOWEST_RATE:
            raise BadInput(
                f"{path} is sampled at {sound.samplerate} Hz, too low for speech. Record at 16 kHz."
            )
        yield sound


def _read(path: Path, sound: soundfile.SoundFile) -> Samples:
    try:
        with _quiet_stderr():
            block: Samples = sound.read(int(sound.samplerate * _BLOCK_S), "float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise BadInput(f"{path} is cut off or damaged. {_COPY_AGAIN}") from error
    return block


@contextmanager
def _quiet_stderr() -> Iterator[None]:
    """The MP3 decoder prints its own complaints, and an error must be one message."""
    saved = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _is_cut_off(file: BinaryIO, size: int) -> bool:
    """libsndfile reads a shortened WAV or Ogg file without a word, so look at their framing."""
    head = file.read(12)
    if head.startswith(b"OggS"):
        file.seek(max(0, size - _OGG_LONGEST_PAGE))
        page = file.read().rpartition(b"OggS\0")[2]
        if len(page) < 22 or not page[0] & _OGG_LAST_PAGE:
            return True
        return len(page) < 22 + page[21] + sum(page[22 : 22 + page[21]])
    if head.startswith(b"RIFF") and head.endswith(b"WAVE"):
        while len(header := file.read(8)) == 8:
            name, length = struct.unpack("<4sI", header)
            if name == b"data":
                return bool(size - file.tell() < length < _UNKNOWN_LENGTH)
            file.seek(length + length % 2, os.SEEK_CUR)
        return True
    return False
